#include "tune/merge.h"

#include <math.h>

#define LEAST_NOISE 0.005
#define WORST_LOSS 100.0 /* finite, so that some pick is always the cheapest */

double noise_between(struct timing a, struct timing b) {
  return fmax(fmax(LEAST_NOISE, LAUNCH_NOISE / fmin(a.seconds, b.seconds)), (a.spread + b.spread) / 2);
}

/* In units where a further class costs MERGE_TOLERANCE. A loss within the tolerance only breaks ties, and
 * does so in favour of the largest size, where it costs the most time. */
static double cost_at(const struct finals *finals, size_t size, size_t finalist) {
  const struct timing *timings = finals->timings[size];
  struct timing best = timings[finalist];
  for (size_t i = 0; i < finals->count; ++i)
    if (timings[i].seconds < best.seconds)
      best = timings[i];
  const double loss = fmin(timings[finalist].seconds / best.seconds - 1, WORST_LOSS);
  const double excess = loss - fmax(MERGE_TOLERANCE, noise_between(timings[finalist], best));
  const double weight = size + 1 == finals->size_count ? 0.7 : 0.25 / (double)finals->size_count;
  return weight * loss + 10 * fmax(excess, 0);
}

struct way {
  double cost;
  size_t first, finalist; /* of its last class */
};

/* ways[k][end]: the cheapest way to serve the sizes before `end` with k classes. */
static struct way cheapest_way(const struct finals *finals, const struct way *with_one_fewer, size_t end) {
  struct way cheapest = {INFINITY, 0, 0};
  for (size_t finalist = 0; finalist < finals->count; ++finalist) {
    double cost = MERGE_TOLERANCE;
    for (size_t first = end; first-- > 0;) {
      cost += cost_at(finals, first, finalist);
      if (with_one_fewer[first].cost + cost < cheapest.cost)
        cheapest = (struct way){with_one_fewer[first].cost + cost, first, finalist};
    }
  }
  return cheapest;
}

void merge_sizes(const struct finals *finals, size_t picks[MAX_SIZES]) {
  const size_t sizes = finals->size_count;
  struct way ways[MAX_CLASSES + 1][MAX_SIZES + 1] = {{{0}}};
  for (size_t end = 1; end <= sizes; ++end)
    ways[0][end].cost = INFINITY;
  size_t classes = 1;
  for (size_t k = 1; k <= MAX_CLASSES; ++k) {
    for (size_t end = 0; end <= sizes; ++end)
      ways[k][end] = cheapest_way(finals, ways[k - 1], end);
    if (ways[k][sizes].cost < ways[classes][sizes].cost)
      classes = k;
  }
  for (size_t end = sizes; end > 0; --classes) {
    const struct way way = ways[classes][end];
    for (; end > way.first; --end)
      picks[end - 1] = way.finalist;
  }
}
