/* Writes one output of each of 4096 Philox engines in turn, without end, for a battery of statistical tests:
 *   interleaved_bits | dieharder -g 200 -d 0 */
#include "check.h"

enum { ENGINES = 4096, EACH = 16 };

int main(void) {
  static uint32_t by_engine[ENGINES][EACH], by_turn[EACH][ENGINES];
  wf_queue *queue = NULL;
  wf_engines *engines = NULL;
  check(wf_queue_create(0, &queue));
  check(wf_engines_create(queue, WF_PHILOX4X32_10, ENGINES, 777, UINT64_C(1) << 40, &engines));
  uint32_t *bits = device_array(queue, ENGINES, sizeof by_engine[0]);
  do {
    check(wf_generate(queue, engines, WF_DISTRIBUTION(.kind = WF_BITS), WF_U32, bits, EACH, NULL));
    check(wf_copy(queue, by_engine, bits, sizeof by_engine));
    for (int engine = 0; engine < ENGINES; ++engine)
      for (int turn = 0; turn < EACH; ++turn)
        by_turn[turn][engine] = by_engine[engine][turn];
  } while (fwrite(by_turn, sizeof by_turn, 1, stdout) == 1);

  check(wf_free(queue, bits));
  wf_engines_destroy(engines);
  wf_queue_destroy(queue);
  return EXIT_SUCCESS;
}
