#include "bench/spread.h"

#include <math.h>
#include <stdlib.h>

enum { WORST_SHOWN = 10 };

struct scored {
  double score;
  const struct row *row;
};

static int by_score(const void *a, const void *b) {
  const double first = ((const struct scored *)a)->score;
  const double second = ((const struct scored *)b)->score;
  return (first > second) - (first < second);
}

/* A map with no input moves next to nothing, so the memory's speed says nothing of it. */
static double share_of_memory(const struct row *row) {
  return map_has(row->problem.map, MAP_HAS_NO_INPUT) ? 0 : share_of_copy(row);
}

/* Of the rows that have a score. */
static void print_worst(const struct row *rows, size_t count, const struct device *device, const char *by,
                        double (*score)(const struct row *)) {
  struct scored *order = allocate(count, sizeof *order);
  size_t scored = 0;
  double logarithms = 0;
  for (const struct row *row = rows; row < rows + count; ++row)
    if (score(row) > 0) {
      order[scored++] = (struct scored){score(row), row};
      logarithms += log(score(row));
    }
  qsort(order, scored, sizeof *order, by_score);
  if (scored > 0)
    printf("\nThe worst of %zu calls, %s:\n", scored, by);
  for (size_t i = 0; i < scored && i < WORST_SHOWN; ++i)
    print_row(order[i].row, device->info.arch);
  if (scored > 0)
    printf("worst %.2f, quartiles %.2f %.2f %.2f, best %.2f; geometric mean %.2f\n", order[0].score,
           order[scored / 4].score, order[scored / 2].score, order[3 * scored / 4].score,
           order[scored - 1].score, exp(logarithms / (double)scored));
  free(order);
}

void print_spread(const struct row *rows, size_t count, const struct device *device) {
  print_worst(rows, count, device, "by their share of a copy", share_of_memory);
  print_worst(rows, count, device, device->is_cpu ? "beside a plain loop" : "beside the vendor",
              ratio_to_peer);
}
