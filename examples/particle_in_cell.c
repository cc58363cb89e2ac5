/* Two streams of electrons in a periodic box, by particle in cell. The instability multiplies any rounding
 * error, yet the field has the same bits after 100 steps on every CPU and GPU, on any number of MPI ranks,
 * and with the particles in any order. That is because each node's charge is an exact sum. */
#include "ranks.h"
#include <inttypes.h>

enum { PARTICLES = 20011, NODES = 128, STEPS = 100 };

struct plasma {
  struct share share;
  double *place, *speed; /* of this rank's particles, in cells and in cells a step */
  double *field;         /* in each cell, and then its sum */
};

static wf_range particles_of(struct plasma plasma) {
  return (wf_range){sizeof(wf_range), .dimensions = 1, .global = {plasma.share.n}};
}

/* Slot i gets particle i * stride. Their number is prime, so every stride gives another order. */
static void load(struct plasma plasma, size_t stride) {
  const wf_range range = particles_of(plasma);
  const size_t particles = PARTICLES;
  const double length = NODES;
  check(wf_parallel_for(plasma.share.queue, &range,
                        WF_FUNCTION(WF_CODE([](wf::item it, size_t first, size_t stride, size_t particles,
                                               double length, double *place, double *speed) {
                                      const size_t i = it.global_id(0), id = (first + i) * stride % particles;
                                      place[i] = length * id / particles;
                                      speed[i] = (id % 2 ? 1 : -1) + 1e-4 * (id * id % 1009 - 504.0);
                                    }),
                                    WF_ARG(plasma.share.first), WF_ARG(stride), WF_ARG(particles),
                                    WF_ARG(length), WF_ARG(plasma.place), WF_ARG(plasma.speed)),
                        NULL));
}

/* Each particle shares its charge between the nodes either side. The ions' charge is each node's start. */
static void deposit(struct plasma plasma) {
  const wf_range range = particles_of(plasma);
  const int nodes = NODES;
  const wf_function *body =
      WF_FUNCTION(WF_CODE([](wf::item it, wf::emitter<double> emit, const double *place, int nodes) {
                    const double x = place[it.global_id(0)];
                    const int left = int(x);
                    emit(left % nodes, left + 1 - x);
                    emit((left + 1) % nodes, x - left);
                  }),
                  WF_ARG(plasma.place), WF_ARG(nodes));
  const wf_options *ions = WF_OPTIONS(WF_INIT(-(double)PARTICLES / NODES));
#ifdef WITH_MPI
  check(wf_mpi_parallel_scatter(MPI_COMM_WORLD, plasma.share.queue, &range, body, WF_F64, WF_SUM,
                                plasma.field, NODES, ions));
#else
  check(wf_parallel_scatter(plasma.share.queue, &range, body, WF_F64, WF_SUM, plasma.field, NODES, ions));
#endif
}

/* By Gauss's law, the field in a cell is the charge to its left, less the mean of that. Every rank has all of
 * it. */
static void push(struct plasma plasma) {
  wf_queue *queue = plasma.share.queue;
  const wf_range range = particles_of(plasma);
  const int nodes = NODES;
  const double coupling = 0.04 * NODES / PARTICLES;
  check(wf_inclusive_scan(queue, WF_F64, WF_SUM, plasma.field, plasma.field, NODES, NULL));
  check(wf_reduce(queue, WF_F64, WF_EXACT_SUM, plasma.field, plasma.field + NODES, NODES, NULL));
  check(wf_parallel_for(queue, &range,
                        WF_FUNCTION(WF_CODE([](wf::item it, const double *field, int nodes, double coupling,
                                               double *place, double *speed) {
                                      const size_t i = it.global_id(0);
                                      speed[i] +=
                                          coupling * (field[int(place[i]) % nodes] - field[nodes] / nodes);
                                      const double x = place[i] + speed[i];
                                      place[i] = x < 0 ? x + nodes : x >= nodes ? x - nodes : x;
                                    }),
                                    WF_ARG(plasma.field), WF_ARG(nodes), WF_ARG(coupling),
                                    WF_ARG(plasma.place), WF_ARG(plasma.speed)),
                        NULL));
}

/* A hash of the last field's bits. */
static uint64_t run(struct plasma plasma, size_t stride) {
  load(plasma, stride);
  for (int step = 0; step < STEPS; ++step) {
    deposit(plasma);
    push(plasma);
  }
  uint64_t bits[NODES];
  uint64_t hash = 0;
  check(wf_copy(plasma.share.queue, bits, plasma.field, sizeof bits));
  for (int node = 0; node < NODES; ++node)
    hash = hash * 1000003 + bits[node];
  return hash;
}

int main(void) {
  struct plasma plasma = {.share = start(PARTICLES)};
  plasma.place = device_array(plasma.share.queue, 2 * plasma.share.n + NODES + 1, sizeof(double));
  plasma.speed = plasma.place + plasma.share.n;
  plasma.field = plasma.speed + plasma.share.n;
  const uint64_t in_order = run(plasma, 1);
  const uint64_t shuffled = run(plasma, 7919);
  if (plasma.share.rank == 0)
    printf("field after %d steps: %016" PRIx64 " in order, %016" PRIx64 " shuffled\n", STEPS, in_order,
           shuffled);
  check(wf_free(plasma.share.queue, plasma.place));
  stop(plasma.share);
  return EXIT_SUCCESS;
}
