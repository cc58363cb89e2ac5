/* Making engines, and moving them on. */
#include "base/text.h"
#include "engines.h"
#include "poisson_table.h"
#include "set_up.h"
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* All but the states. */
static wf_status describe(const wf_queue *queue, wf_engine_kind kind, size_t count, wf_engines *engines) {
  const struct wfi_engine_facts *facts = wfi_engine_facts(kind);
  if (!facts)
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "engine kind %d is unknown; the kinds run from WF_PHILOX4X32_10 (%d) to WF_MCG59 (%d), "
                    "and from WF_HIPRAND_XORWOW (%d) to WF_HIPRAND_MRG32K3A (%d)",
                    (int)kind, WF_PHILOX4X32_10, WF_MCG59, WF_HIPRAND_XORWOW, WF_HIPRAND_MRG32K3A);
  *engines = (wf_engines){queue->device.index, kind, .count = count, .state_bytes = facts->state_bytes};
  if (wfi_is_vendor_engine(kind)) {
    engines->vendor = wfi_find_vendor_engine(kind);
    if (!engines->vendor)
      return wfi_fail(WF_ERROR_UNSUPPORTED,
                      "%s needs hipRAND (cuRAND on NVIDIA), and this build for the %s platform has neither; "
                      "oneMKL's kinds, such as WF_PHILOX4X32_10, run everywhere",
                      facts->name, queue->device.info.platform);
    engines->state_bytes = engines->vendor->state_bytes;
  }
  if (count > PTRDIFF_MAX / engines->state_bytes)
    return wfi_fail(WF_ERROR_ARGUMENT, "count is %zu, and with %zu bytes a state its size overflows", count,
                    engines->state_bytes);
  if (count * engines->state_bytes > queue->device.info.memory_bytes)
    return wfi_fail(WF_ERROR_MEMORY, "out of memory: %zu engines take %zu bytes, and the device has %" PRIu64,
                    count, count * engines->state_bytes, queue->device.info.memory_bytes);
  return WF_OK;
}

static wf_status allocate(const struct wfi_device *device, const wf_engines *described,
                          wf_engines **engines) {
  wf_engines *made = malloc(sizeof *made);
  if (!made)
    return wfi_out_of_memory();
  *made = *described;
  const size_t state_bytes = made->count * made->state_bytes;
  const bool has_table = !made->vendor && made->count > 0;
  const wf_status status = wfi_shared_create(device, state_bytes + (has_table ? WFI_POISSON_TABLE_BYTES : 0),
                                             &made->shared, &made->states);
  made->poisson_words = status == WF_OK && has_table ? (void *)((char *)made->states + state_bytes) : NULL;
  made->tabulated_mean = NAN;
  if (status == WF_OK)
    *engines = made;
  else
    free(made);
  return status;
}

static wf_status hand_over(wf_status status, wf_engines *made, wf_engines **engines) {
  if (status == WF_OK)
    *engines = made;
  else
    wf_engines_destroy(made);
  return status;
}

struct words {
  const uint64_t *list;
  size_t count;
};

static wf_status check_words(const char *name, struct words words, size_t most, wf_engine_kind kind) {
  if (words.count > 0 && !words.list)
    return wfi_fail(WF_ERROR_ARGUMENT, "`%s` is NULL, and its number of words is %zu", name, words.count);
  if (words.count > PTRDIFF_MAX / sizeof *words.list)
    return wfi_fail(WF_ERROR_ARGUMENT, "`%s` has %zu words, a size that overflows", name, words.count);
  for (size_t i = most; i < words.count; ++i)
    if (words.list[i] != 0)
      return wfi_fail(WF_ERROR_ARGUMENT, "%s[%zu] is not 0, and %s takes at most %zu %s word%s", name, i,
                      wf_engine_name(kind), most, name, most == 1 ? "" : "s");
  return WF_OK;
}

/* As in oneMKL, words that an engine has no place for are ignored. */
static wf_status take_seed(struct words seed, wf_engine_kind kind, struct wfi_set_up_arguments *arguments) {
  const struct wfi_engine_facts *facts = wfi_engine_facts(kind);
  WFI_TRY(check_words("seed", seed, wfi_is_vendor_engine(kind) ? 1 : SIZE_MAX, kind));
  for (size_t i = 0; facts->has_narrow_seed && i < seed.count; ++i)
    if (seed.list[i] > UINT32_MAX)
      return wfi_fail(WF_ERROR_ARGUMENT, "seed word %zu is %" PRIu64 "; for %s it must be below 2^32", i,
                      seed.list[i], facts->name);
  for (size_t i = 0; i < WFI_SEED_WORDS; ++i)
    arguments->seed[i] = i < seed.count ? seed.list[i] : facts->absent_seed;
  return WF_OK;
}

/* Three words pass every period. Later ones are whole periods of Philox and MCG59, but not of the others. */
static wf_status take_offset(const char *name, struct words offset, wf_engine_kind kind,
                             struct wfi_set_up_arguments *arguments) {
  const size_t most = wfi_is_vendor_engine(kind)                  ? 1
                      : kind == WF_MRG32K3A || kind == WF_MCG31M1 ? WFI_OFFSET_WORDS
                                                                  : SIZE_MAX;
  WFI_TRY(check_words(name, offset, most, kind));
  for (size_t i = 0; i < WFI_OFFSET_WORDS && i < offset.count; ++i)
    arguments->offset[i] = offset.list[i];
  return WF_OK;
}

/* All but the launch. */
static wf_status make(wf_queue *queue, wf_engine_kind kind, uint64_t first, size_t count, struct words seed,
                      struct words offset, struct wfi_set_up_arguments *arguments, wf_engines **made) {
  wf_engines described;
  WFI_TRY(describe(queue, kind, count, &described));
  if (count > 0 && count - 1 > UINT64_MAX - first)
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "`first` (%" PRIu64 ") plus `count` (%zu) overflows; the last index is 2^64 - 1", first,
                    count);
  *arguments = (struct wfi_set_up_arguments){.first = first, .kind = kind};
  WFI_TRY(take_seed(seed, kind, arguments));
  WFI_TRY(take_offset("offset", offset, kind, arguments));
  WFI_TRY(wfi_space_engines(kind, first, count, arguments->seed[0], wfi_outputs_of(offset.list, offset.count),
                            &described.spacing));
  return allocate(&queue->device, &described, made);
}

static wf_status make_on_device(const char *name, wf_queue *queue, wf_engine_kind kind, uint64_t first,
                                size_t count, struct words seed, struct words offset,
                                struct wfi_set_up_arguments *arguments, wf_engines **made) {
  WFI_RETURN_ON_DEVICE(queue, name, make(queue, kind, first, count, seed, offset, arguments, made));
}

static wf_status create(const char *name, wf_queue *queue, wf_engine_kind kind, uint64_t first, size_t count,
                        struct words seed, struct words offset, wf_engines **engines) {
  struct wfi_set_up_arguments arguments;
  wf_engines *made = NULL;
  WFI_TRY(make_on_device(name, queue, kind, first, count, seed, offset, &arguments, &made));
  return hand_over(wfi_set_up(name, queue, made, (struct wfi_outputs){0}, &arguments), made, engines);
}

wf_status wf_engines_create(wf_queue *queue, wf_engine_kind kind, size_t count, uint64_t seed,
                            uint64_t offset, wf_engines **engines) {
  WFI_REQUIRE(queue);
  WFI_REQUIRE(engines);
  return create(__func__, queue, kind, 0, count, (struct words){&seed, 1}, (struct words){&offset, 1},
                engines);
}

wf_status wf_engines_create_wide(wf_queue *queue, wf_engine_kind kind, uint64_t first, size_t count,
                                 const uint64_t *seed, size_t seed_words, const uint64_t *offset,
                                 size_t offset_words, wf_engines **engines) {
  WFI_REQUIRE(queue);
  WFI_REQUIRE(engines);
  return create(__func__, queue, kind, first, count, (struct words){seed, seed_words},
                (struct words){offset, offset_words}, engines);
}

/* A parallel_for, whose functor wraps `make` and takes the accessor after its values. */
static wf_status set_up_with(wf_queue *queue, const wf_engines *engines, const wf_function *make) {
  const wf_engine_accessor accessor = wf_engines_access(engines);
  wf_arg args[WFI_MAX_VALUES];
  for (size_t i = 0; i < make->arg_count; ++i)
    args[i] = make->args[i];
  args[make->arg_count] = (wf_arg)WF_ARG(accessor);

  struct wfi_span lambda = wfi_trimmed(wfi_skip_bom(make->lambda));
  lambda.length -= lambda.length > 0 && lambda.start[lambda.length - 1] == ';';
  struct wfi_text text;
  FILE *source = wfi_text_open(&text);
  if (source)
    fprintf(source, "wf::detail::storing_result_of<wf::%s>(%.*s\n)", wf_engine_name(engines->kind),
            (int)lambda.length, lambda.start);
  char *functor = wfi_text_close(&text);
  if (!functor)
    return wfi_out_of_memory();
  const wf_status status = wf_parallel_for(queue, WF_RANGE(.dimensions = 1, .global = {engines->count}),
                                           &(wf_function){functor, args, make->arg_count + 1}, NULL);
  free(functor);
  return wfi_blame("`make`, to whose arguments Wavefold adds one", status);
}

static wf_status create_with(wf_queue *queue, wf_engine_kind kind, size_t count, const wf_function *make,
                             wf_engines **engines) {
  wf_engines described;
  WFI_TRY(describe(queue, kind, count, &described));
  if (described.vendor)
    return wfi_fail(WF_ERROR_UNSUPPORTED,
                    "%s's headers do not compile at run time; use wf_engines_create, and then store your own "
                    "states from a kernel in your program",
                    described.vendor->library);
  if (!make->lambda)
    return wfi_fail(WF_ERROR_ARGUMENT, "the `lambda` of `make` is NULL");
  if (make->arg_count >= WFI_MAX_VALUES)
    return wfi_fail(WF_ERROR_ARGUMENT, "`make` has %zu arguments, and the limit is %d", make->arg_count,
                    WFI_MAX_VALUES - 1);
  if (make->arg_count > 0 && !make->args)
    return wfi_fail(WF_ERROR_ARGUMENT, "`args` is NULL, and `arg_count` is %zu", make->arg_count);
  wf_engines *made = NULL;
  WFI_TRY(allocate(&queue->device, &described, &made));
  return hand_over(set_up_with(queue, made, make), made, engines);
}

wf_status wf_engines_create_with(wf_queue *queue, wf_engine_kind kind, size_t count, const wf_function *make,
                                 wf_engines **engines) {
  WFI_REQUIRE(queue);
  WFI_REQUIRE(make);
  WFI_REQUIRE(engines);
  WFI_RETURN_ON_DEVICE(queue, __func__, create_with(queue, kind, count, make, engines));
}

wf_status wf_engines_skip(wf_queue *queue, wf_engines *engines, const uint64_t *outputs, size_t words) {
  WFI_REQUIRE(queue);
  WFI_REQUIRE(engines);
  WFI_TRY(wfi_blame(__func__, wfi_check_engines_device(queue, engines)));
  if (engines->vendor)
    return wfi_fail(WF_ERROR_UNSUPPORTED,
                    "%s: only oneMKL's kinds skip; for %s, give wf_engines_create an offset, or call "
                    "skipahead in a kernel",
                    __func__, wf_engine_name(engines->kind));
  struct wfi_set_up_arguments arguments = {.kind = engines->kind, .only_skips = true};
  WFI_TRY(
      wfi_blame(__func__, take_offset("outputs", (struct words){outputs, words}, engines->kind, &arguments)));
  return wfi_set_up(__func__, queue, engines, wfi_outputs_of(outputs, words), &arguments);
}
