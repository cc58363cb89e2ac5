/* Assembles the stiffness matrix of a network of springs: triplets with repeats become a CSR matrix. The
 * number of entries stays on the device, so the assembly is one graph, which serves any network of this size.
 * Only `stiffen` is compiled at run time. */
#include "triplets_to_csr.h"
#include "graph.h"
#include "shared_headers.h"

/* A spring adds its stiffness to the diagonal at both of its ends, and takes it off between them. */
static const char stiffen[] = "#include <triplets_to_csr.h>" WF_CODE([](wf::item it, assembly *a) {
  const size_t t = it.global_id(0), spring = t / 4, from = t / 2 % 2, to = t % 2;
  const uint32_t row = a->ends[2 * spring + from], column = a->ends[2 * spring + to];
  a->triplets.column[t] = column;
  a->triplets.key[t] = uint64_t(row) * NODES + column;
  a->triplets.value[t] = from == to ? a->stiffness[spring] : -a->stiffness[spring];
});

static void assemble(wf_queue *queue, void *context) {
  struct assembly *a = context;
  uint64_t *key = a->triplets.key;
  uint32_t *column = a->triplets.column;
  uint32_t *order = a->triplets.order;
  double *value = a->triplets.value;
  check(wf_parallel_for(queue, WF_RANGE(.dimensions = 1, .global = {TRIPLETS}),
                        WF_FUNCTION(stiffen, WF_ARG(a)), NULL));

  const wf_column sorted[] = {{column, a->triplets.sorted_column, sizeof *column},
                              {value, a->triplets.sorted_value, sizeof *value}};
  check(wf_sequence(queue, WF_U32, 0, 1, order, TRIPLETS, NULL));
  check(wf_sort_pairs(queue, WF_U64, WF_U32, WF_ASCENDING, key, key, order, order, TRIPLETS, NULL));
  check(wf_gather(queue, WF_U32, order, TRIPLETS, sorted, 2, TRIPLETS, NULL));

  /* Each run of equal keys is an entry. It has the sum of their values, and the first one's column. */
  const wf_options *each_entry = WF_OPTIONS(.device_n = &a->entries);
  const wf_column firsts = {a->triplets.sorted_column, a->columns, sizeof *column};
  check(wf_reduce_by_key(queue, WF_U64, WF_F64, WF_SUM, key, a->triplets.sorted_value, a->entry_key,
                         a->values, TRIPLETS, &a->entries, NULL));
  check(wf_runs(queue, WF_U64, WF_U32, key, NULL, a->first_triplet, NULL, TRIPLETS, &a->entries, NULL));
  check(wf_gather(queue, WF_U32, a->first_triplet, TRIPLETS, &firsts, 1, TRIPLETS, each_entry));

  /* A row starts after all the entries whose keys are below that of its column 0. */
  check(wf_sequence(queue, WF_U64, 0, NODES, a->row_key, NODES + 1, NULL));
  check(wf_lower_bound(queue, WF_U64, WF_U32, a->entry_key, TRIPLETS, a->row_key, a->offsets, NODES + 1,
                       each_entry));
}

/* The stiffnesses are whole numbers above 0, so sums are exact in any order, and no entry cancels. */
static void assemble_on_host_and_compare(const struct assembly *found) {
  uint32_t entry = 0;
  for (uint32_t row = 0; row < NODES; ++row) {
    double dense[NODES] = {0};
    for (int end = 0; end < 2 * SPRINGS; ++end)
      if (found->ends[end] == row) {
        dense[row] += found->stiffness[end / 2];
        dense[found->ends[end ^ 1]] -= found->stiffness[end / 2];
      }
    expect(found->offsets[row] == entry, "a row's offset");
    for (uint32_t column = 0; column < NODES; ++column)
      if (dense[column] != 0) {
        expect(found->columns[entry] == column && found->values[entry] == dense[column], "an entry");
        ++entry;
      }
  }
  expect(found->offsets[NODES] == entry && found->entries == entry, "the number of entries");
}

int main(void) {
  static struct assembly host;
  wf_queue *queue = NULL;
  check(shared_headers_add());
  check(wf_queue_create(0, &queue));
  struct assembly *device = device_array(queue, 1, sizeof host);
  struct graph graph = {queue, assemble, .context = device};

  for (uint32_t reach = 13; reach >= 7; reach -= 6) {
    for (size_t spring = 0; spring < SPRINGS; ++spring) {
      host.ends[2 * spring] = spring * spring % 1009 % (NODES - 20); /* the last rows stay empty */
      host.ends[2 * spring + 1] = host.ends[2 * spring] + 1 + spring % reach;
      host.stiffness[spring] = (double)(1 + spring % 5);
    }
    check(wf_copy(queue, device->ends, host.ends, sizeof host.ends));
    check(wf_copy(queue, device->stiffness, host.stiffness, sizeof host.stiffness));
    replay(&graph);
    check(wf_copy(queue, &host, device, sizeof host));
    assemble_on_host_and_compare(&host);
    printf("%d triplets, assembled " REPLAYED ", make %u entries\n", TRIPLETS, (unsigned)host.entries);
  }

  destroy_graph(&graph);
  check(wf_free(queue, device));
  wf_queue_destroy(queue);
  return EXIT_SUCCESS;
}
