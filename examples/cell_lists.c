/* Moves particles along a line, and builds their cell lists: the particles sorted by cell, where each cell's
 * start, and their mass. A step is one graph, and only `drift` is compiled at run time. */
#include "cell_lists.h"
#include "graph.h"
#include "shared_headers.h"

/* Particles outside the box get one more cell, which sorts last and has no list. */
static const char drift[] = "#include <cell_lists.h>" WF_CODE([](wf::item it, particles *p) {
  const size_t i = it.global_id(0);
  const float x = p->x[i] += p->velocity[i];
  p->cell[i] = x >= 0 && x < CELLS ? uint32_t(x) : CELLS;
});

static void step(wf_queue *queue, void *context) {
  struct particles *p = context;
  uint32_t *cell = p->cell;
  const wf_column columns[] = {{p->x, p->sorted_x, sizeof(float)}, {p->mass, p->sorted_mass, sizeof(float)}};
  check(wf_parallel_for(queue, WF_RANGE(.dimensions = 1, .global = {PARTICLES}),
                        WF_FUNCTION(drift, WF_ARG(p)), NULL));
  check(wf_sequence(queue, WF_U32, 0, 1, p->order, PARTICLES, NULL));
  check(wf_sort_pairs(queue, WF_U32, WF_U32, WF_ASCENDING, cell, cell, p->order, p->order, PARTICLES, NULL));
  check(wf_gather(queue, WF_U32, p->order, PARTICLES, columns, 2, PARTICLES, NULL));
  check(wf_lower_bound(queue, WF_U32, WF_U32, cell, PARTICLES, NULL, p->starts, CELLS + 1, NULL));
  check(wf_segmented_reduce(queue, WF_F32, WF_SUM, p->sorted_mass, p->cell_mass, PARTICLES,
                            WF_SEGMENTS(.count = CELLS, .offsets = p->starts, .offset_type = WF_U32), NULL));
}

/* The masses are whole numbers, so any order of adding them gives the same sum. */
static void step_on_host_and_compare(struct particles *host, const struct particles *found) {
  for (int i = 0; i < PARTICLES; ++i)
    host->x[i] += host->velocity[i];
  uint32_t place = 0;
  for (int cell = 0; cell < CELLS; ++cell) {
    float mass = 0;
    for (int i = 0; i < PARTICLES; ++i)
      if (host->x[i] >= 0 && (int)host->x[i] == cell) {
        expect(found->sorted_x[place++] == host->x[i], "a sorted position");
        mass += host->mass[i];
      }
    expect(found->starts[cell + 1] == place && found->cell_mass[cell] == mass, "a cell's end or mass");
  }
}

int main(void) {
  static struct particles host, found;
  for (int i = 0; i < PARTICLES; ++i) {
    host.x[i] = (float)(i * 7919 % PARTICLES) / 1024;
    host.velocity[i] = (float)(i % 7 - 3) / 8;
    host.mass[i] = (float)(1 + i % 3);
  }

  wf_queue *queue = NULL;
  check(shared_headers_add());
  check(wf_queue_create(0, &queue));
  struct particles *device = device_array(queue, 1, sizeof host);
  check(wf_copy(queue, device, &host, sizeof host));
  struct graph graph = {queue, step, .context = device};
  for (int i = 0; i < STEPS; ++i) {
    replay(&graph);
    check(wf_copy(queue, &found, device, sizeof found));
    step_on_host_and_compare(&host, &found);
  }

  printf("%d steps, each " REPLAYED ", leave %u particles in the box\neach cell's start and mass:", STEPS,
         (unsigned)found.starts[CELLS]);
  for (int cell = 0; cell < CELLS; ++cell)
    printf(" %u:%g", (unsigned)found.starts[cell], found.cell_mass[cell]);
  printf("\n");

  destroy_graph(&graph);
  check(wf_free(queue, device));
  wf_queue_destroy(queue);
  return EXIT_SUCCESS;
}
