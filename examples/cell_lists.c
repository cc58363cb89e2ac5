/* Drops the particles that have left the box, sorts the others by cell, and builds the cell lists: where
 * each cell's particles start, and their mass. */
#include "check.h"
#include <inttypes.h>

enum { PARTICLES = 10000, CELLS = 8 };

typedef struct particle {
  float x, mass;
} particle;

static const char particle_source[] = "struct particle { float x, mass; };";

int main(void) {
  static particle particles[PARTICLES];
  for (int i = 0; i < PARTICLES; ++i) /* the box is [0, CELLS), and a fifth lie outside it */
    particles[i] = (particle){(float)(i * 7919 % PARTICLES) / 1000 - 1, (float)(1 + i % 3)};

  wf_queue *queue = NULL;
  wf_type particle_type = 0;
  check(wf_queue_create(0, &queue));
  check(wf_type_create("particle", particle_source, sizeof(particle), &particle_type));
  particle *all = device_array(queue, PARTICLES, sizeof(particle));
  uint32_t *cells = device_array(queue, PARTICLES, sizeof(uint32_t));
  uint32_t *starts = device_array(queue, CELLS + 1, sizeof(uint32_t));
  float *masses = device_array(queue, CELLS, sizeof(float));
  uint64_t *count = device_array(queue, 1, sizeof(uint64_t));
  check(wf_copy(queue, all, particles, sizeof particles));

  const uint32_t cell_count = CELLS;
  uint64_t n = 0;
  check(
      wf_select_if(queue, particle_type, all,
                   WF_FUNCTION("[](particle p, uint64_t, uint32_t cells) { return p.x >= 0 && p.x < cells; }",
                               WF_ARG(cell_count)),
                   all, PARTICLES, count, NULL));
  check(wf_copy(queue, &n, count, sizeof n));

  check(wf_parallel_for(queue, WF_RANGE(.dimensions = 1, .global = {n}),
                        WF_FUNCTION("[](wf::item it, const particle *all, uint32_t *cells) {"
                                    "  cells[it.global_id(0)] = uint32_t(all[it.global_id(0)].x);"
                                    "}",
                                    WF_ARG(all), WF_ARG(cells)),
                        NULL));
  check(wf_sort_pairs(queue, WF_U32, particle_type, WF_ASCENDING, cells, cells, all, all, n, NULL));

  /* Each particle, and the end, starts the cells since the particle before it, so empty ones too. */
  check(wf_parallel_for(
      queue, WF_RANGE(.dimensions = 1, .global = {n + 1}),
      WF_FUNCTION("[](wf::item it, const uint32_t *cells, uint64_t n, uint32_t last, uint32_t *starts) {"
                  "  const uint64_t i = it.global_id(0);"
                  "  for (uint32_t c = i ? cells[i - 1] + 1 : 0; c <= (i < n ? cells[i] : last); ++c)"
                  "    starts[c] = i;"
                  "}",
                  WF_ARG(cells), WF_ARG(n), WF_ARG(cell_count), WF_ARG(starts)),
      NULL));
  check(wf_segmented_reduce(
      queue, particle_type, WF_SUM, all, masses, n,
      WF_SEGMENTS(.count = CELLS, .offsets = starts, .offset_type = WF_U32),
      WF_OPTIONS(.out_type = WF_F32, .map = WF_FUNCTION("[](particle p, uint64_t) { return p.mass; }"))));

  uint32_t host_starts[CELLS + 1];
  float host_masses[CELLS];
  check(wf_copy(queue, host_starts, starts, sizeof host_starts));
  check(wf_copy(queue, host_masses, masses, sizeof host_masses));
  printf("%" PRIu64 " particles in the box; each cell's start and mass:", n);
  for (int cell = 0; cell < CELLS; ++cell)
    printf(" %" PRIu32 ":%g", host_starts[cell], host_masses[cell]);
  printf("\n");

  void *arrays[] = {all, cells, starts, masses, count};
  for (size_t i = 0; i < sizeof arrays / sizeof *arrays; ++i)
    check(wf_free(queue, arrays[i]));
  wf_queue_destroy(queue);
  return EXIT_SUCCESS;
}
