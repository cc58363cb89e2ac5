/* wf_mpi_reduce and wf_mpi_inclusive_scan beside the local calls, each with its wait. With few items, the
 * difference is the exchange.
 *   mpirun -n RANKS ranks ITEMS_A_RANK... */
#include "../examples/ranks.h"

enum { ROUNDS = 41 };
enum rival { LOCAL_REDUCE, SPREAD_REDUCE, LOCAL_SCAN, SPREAD_SCAN, BARE_ALLREDUCE, RIVALS };

static void run(enum rival rival, wf_queue *queue, const float *in, float *out, size_t n) {
  double word = 0;
  if (rival == BARE_ALLREDUCE)
    MPI_Allreduce(MPI_IN_PLACE, &word, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  else if (rival == LOCAL_REDUCE || rival == LOCAL_SCAN)
    check((rival == LOCAL_SCAN ? wf_inclusive_scan : wf_reduce)(queue, WF_F32, WF_SUM, in, out, n, NULL));
  else
    check((rival == SPREAD_SCAN ? wf_mpi_inclusive_scan : wf_mpi_reduce)(MPI_COMM_WORLD, queue, WF_F32,
                                                                         WF_SUM, in, out, n, NULL));
  if (rival == LOCAL_REDUCE || rival == LOCAL_SCAN)
    check(wf_queue_wait(queue));
}

static int compare(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void measure(struct share share, size_t n) {
  float *in = device_array(share.queue, n, sizeof *in);
  float *out = device_array(share.queue, n, sizeof *out);
  check(wf_parallel_for(
      share.queue, WF_RANGE(.dimensions = 1, .global = {n}),
      WF_FUNCTION("[](wf::item it, float *x) { x[it.global_id(0)] = it.global_id(0) % 1009 / 7.0f; }",
                  WF_ARG(in)),
      NULL));
  double seconds[RIVALS][ROUNDS];
  for (int round = 0; round < ROUNDS; ++round)
    for (enum rival rival = 0; rival < RIVALS; ++rival) {
      run(rival, share.queue, in, out, n); /* it pays for the cache lines that the last rival left dirty */
      MPI_Barrier(MPI_COMM_WORLD);
      const double start = MPI_Wtime();
      run(rival, share.queue, in, out, n);
      seconds[rival][round] = MPI_Wtime() - start;
    }

  double us[RIVALS];
  MPI_Allreduce(MPI_IN_PLACE, seconds, RIVALS * ROUNDS, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  for (enum rival rival = 0; rival < RIVALS; ++rival) {
    qsort(seconds[rival], ROUNDS, sizeof(double), compare);
    us[rival] = seconds[rival][ROUNDS / 2] * 1e6;
  }
  if (share.rank == 0)
    printf("%d ranks of %zu floats: reduce %.1f us, %.3f times the local call; scan %.1f us, %.3f times; "
           "a bare MPI_Allreduce %.1f us\n",
           share.ranks, n, us[SPREAD_REDUCE], us[SPREAD_REDUCE] / us[LOCAL_REDUCE], us[SPREAD_SCAN],
           us[SPREAD_SCAN] / us[LOCAL_SCAN], us[BARE_ALLREDUCE]);
  check(wf_free(share.queue, in));
  check(wf_free(share.queue, out));
}

int main(int argc, char **argv) {
  const struct share share = start(0);
  for (int i = 1; i < argc; ++i)
    measure(share, strtoull(argv[i], NULL, 0));
  stop(share);
  if (argc < 2)
    fputs("usage: mpirun -n RANKS ranks ITEMS_A_RANK...\n", stderr);
  return argc < 2 ? EXIT_FAILURE : EXIT_SUCCESS;
}
