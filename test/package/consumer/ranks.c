#include <stdio.h>
#include <wavefold/mpi.h>

int main(void) {
  int x[3] = {3, 1, 4};
  wf_queue *queue = NULL;
  MPI_Init(NULL, NULL);
  if (wf_queue_create(0, &queue) || wf_mpi_reduce(MPI_COMM_WORLD, queue, WF_I32, WF_SUM, x, x, 3, NULL))
    return puts(wf_last_error());
  printf("sum %d\n", x[0]);
  wf_queue_destroy(queue);
  return MPI_Finalize();
}
