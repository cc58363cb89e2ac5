#include "radix.h"

#include "primitives/segments.h"

enum {
  NARROWEST_WAVE = 32,
  COUNTS_AT = 256, /* bytes after the ticket, so that they share no line */
  ROW_BYTES = WFI_DIGITS * sizeof(uint64_t)
};

/* A variant that names one kernel has it above the kind of values. */
static enum wfi_carried values_of(const struct wfi_call *call) { return call->variant % WFI_KINDS_OF_VALUES; }

static unsigned carried_bytes(const struct wfi_call *call) {
  return values_of(call) == WFI_NO_VALUES ? 0 : values_of(call) == WFI_VALUES_OF_8 ? 8 : 4;
}

static uint32_t lanes_of(const wf_config *config, uint32_t wave_size) {
  const uint32_t even_part = config->block_size & -config->block_size;
  return even_part < wave_size ? even_part : wave_size;
}

static uint64_t bytes_to_sort(const wf_config *config, size_t item_bytes) {
  return wfi_radix_shared_bytes((uint64_t)config->block_size * config->items_per_thread,
                                config->block_size / lanes_of(config, NARROWEST_WAVE), (unsigned)item_bytes);
}

/* With one item a work-item there is none to give up for wider values, so there must be room for them. */
uint64_t wfi_bytes_to_sort_keys(const wf_config *config, wf_type type, bool is_aligned) {
  (void)is_aligned;
  return bytes_to_sort(config, wfi_accumulator_size(type) + (config->items_per_thread < 3 ? 8 : 0));
}

uint64_t wfi_bytes_to_sort_pairs(const wf_config *config, wf_type type, bool is_aligned) {
  (void)is_aligned;
  return bytes_to_sort(config, wfi_accumulator_size(type) + (config->items_per_thread < 2 ? 8 : 4));
}

/* A work-item keeps its config's bytes, so it holds fewer items where values are wider than those allow for.
 */
static uint32_t items_under(const struct wfi_call *call, const wf_config *config) {
  const size_t key = wfi_accumulator_size(call->type);
  const size_t allowed = call->primitive->tunable->id == WF_PRIMITIVE_SORT_PAIRS ? 4 : 0;
  const size_t items = config->items_per_thread * (key + allowed) / (key + carried_bytes(call));
  return items > 0 ? (uint32_t)items : 1;
}

static uint32_t items_per_thread(const struct wfi_call *call) { return items_under(call, &call->config); }

bool wfi_radix_fits_a_block(const struct wfi_call *call, const wf_config *config) {
  return call->n <= (uint64_t)config->block_size * items_under(call, config);
}

/* Bit k says that kernel k has work, or may have. */
static unsigned kernels_needed(const struct wfi_call *call) {
  const wf_segments *segments = call->details;
  const uint64_t window =
      (uint64_t)lanes_of(&call->config, call->queue->device.limits.wave_size) * items_per_thread(call);
  const uint64_t tile = (uint64_t)call->config.block_size * items_per_thread(call);
  const unsigned sweeps = 1 << WFI_COUNT_DIGITS | 1 << WFI_SWEEP;
  if (segments->offsets)
    return 1 << WFI_FIND_WINDOWS | 1 << WFI_IN_WAVES |
           (call->n > window && tile > window ? 1 << WFI_IN_BLOCK : 0) | (call->n > tile ? sweeps : 0);
  if (segments->count <= 1)
    return call->n > tile ? sweeps : 1 << WFI_IN_BLOCK;
  const uint64_t row = call->n / segments->count;
  if (row > tile)
    return 1 << WFI_FIND_WINDOWS | sweeps;
  return row > window ? 1 << WFI_IN_BLOCK : 1 << WFI_FIND_WINDOWS | 1 << WFI_IN_WAVES;
}

/* The call's own kernel, which its report describes, is the first that it needs. */
static enum wfi_radix_kernel kernel_of(const struct wfi_call *call) {
  const unsigned named = call->variant / WFI_KINDS_OF_VALUES;
  return named ? named : (unsigned)__builtin_ctz(kernels_needed(call));
}

void wfi_choose_radix_kernel(const struct wfi_call *call, struct wfi_key *key) {
  static const struct wfi_form forms[] = {
      [WFI_SWEEP] = {"sweep", "wfi_sort_arguments", "sort/sweep.hpp", NULL},
      [WFI_IN_BLOCK] = {"sort_in_block", "wfi_sort_arguments", "sort/block_sort.hpp", NULL},
      [WFI_IN_WAVES] = {"sort_in_waves", "wfi_sort_arguments", "sort/wave_sort.hpp", NULL},
      [WFI_COUNT_DIGITS] = {"count_digits", "wfi_sort_arguments", "sort/count_digits.hpp", NULL},
      [WFI_FIND_WINDOWS] = {"find_windows", "wfi_window_arguments", "sort/find_windows.hpp", NULL}};
  static const struct wfi_term values[] = {
      {.name = "no_values"}, {.types = {WF_U32}}, {.types = {WF_U64}}, {.name = "any_values"}};
  const enum wfi_radix_kernel kernel = kernel_of(call);
  key->form = &forms[kernel];
  key->items_per_thread = kernel == WFI_FIND_WINDOWS ? 1 : (int32_t)items_per_thread(call);
  key->terms[0] = (struct wfi_term){.types = {kernel == WFI_FIND_WINDOWS ? 0 : wfi_as_bits(call->type)}};
  key->terms[1] = kernel < WFI_COUNT_DIGITS ? values[values_of(call)] : (struct wfi_term){0};
}

void wfi_list_radix_kernel(wfi_build_in *add, enum wfi_radix_kernel kernel, enum wfi_carried values,
                           wf_type last) {
  for (wf_type type = WF_I32; type <= last; ++type)
    add((struct wfi_everyday_call){type, .variant = kernel * WFI_KINDS_OF_VALUES + values});
}

/* `prepare_only` readies all that a call of any size may need. A bundle gets them for any number of segments
 * too, and for whatever a top-k leaves to sort. */
static wf_status find_kernels(struct wfi_call *call) {
  struct wfi_radix *sort = call->details;
  unsigned wanted = kernels_needed(call);
  if (call->options.prepare_only)
    wanted |= 1 << WFI_SWEEP | 1 << WFI_IN_BLOCK | 1 << WFI_COUNT_DIGITS;
  if (call->queue->device.is_pretended && call->primitive == &wfi_segmented_sort)
    wanted = ~0U;
  struct wfi_call each = *call;
  each.report.table = NULL; /* the config is settled, so none may fall back on another */
  for (unsigned kernel = WFI_SWEEP; kernel < WFI_RADIX_KERNELS; ++kernel) {
    struct wfi_user_code none;
    each.variant = kernel * WFI_KINDS_OF_VALUES + values_of(call);
    each.kernel = kernel == kernel_of(call) ? call->kernel : NULL;
    if (wanted >> kernel & 1 && !each.kernel)
      WFI_TRY(wfi_pick_kernel(&each, &none));
    sort->kernels[kernel] = kernels_needed(call) >> kernel & 1 ? each.kernel : NULL;
  }
  return WF_OK;
}

static uint32_t waves_of(const struct wfi_call *call) {
  return call->config.block_size / lanes_of(&call->config, call->queue->device.limits.wave_size);
}

static uint64_t window_count(const struct wfi_call *call) { return call->tiles * waves_of(call) + 1; }

/* Values of any size are fetched as they are stored, so a short sort in place fetches them from a copy. */
static bool copies_values(const struct wfi_call *call) {
  const struct wfi_radix *sort = call->details;
  return values_of(call) == WFI_ANY_VALUES && sort->in.values == sort->out.values &&
         (sort->kernels[WFI_IN_BLOCK] || sort->kernels[WFI_IN_WAVES]);
}

static size_t bytes_of_values(const struct wfi_call *call) {
  const struct wfi_radix *sort = call->details;
  return call->n * sort->value_size.unit_bytes * sort->value_size.count;
}

wf_status wfi_plan_radix(struct wfi_call *call) {
  struct wfi_radix *sort = call->details;
  const size_t key_bytes = wf_type_size(call->type);
  WFI_TRY(find_kernels(call));
  call->tile_items = (uint64_t)call->config.block_size * items_per_thread(call);
  call->tiles = call->n > 0 ? (call->n - 1) / call->tile_items + 1 : 1;
  call->shared_bytes = (uint32_t)wfi_radix_shared_bytes(call->tile_items, waves_of(call),
                                                        (unsigned)key_bytes + carried_bytes(call));
  call->starts_early = true;

  if (sort->kernels[WFI_FIND_WINDOWS] || sort->kernels[WFI_SWEEP])
    wfi_reserve(call, WFI_SLOTS, WFI_SORT_WORDS * sizeof(uint64_t));
  if (sort->kernels[WFI_FIND_WINDOWS])
    sort->windows_at = wfi_reserve(call, WFI_PLAIN, window_count(call) * sizeof(struct wfi_window));
  if (sort->kernels[WFI_SWEEP] || copies_values(call))
    sort->spare_values_at = wfi_reserve(call, WFI_PLAIN, bytes_of_values(call));
  if (!sort->kernels[WFI_SWEEP])
    return WF_OK;
  const uint64_t most_long =
      sort->request.segments.count < call->tiles ? sort->request.segments.count : call->tiles;
  wfi_reserve(call, WFI_COUNTERS, COUNTS_AT + most_long * wfi_passes((unsigned)key_bytes) * ROW_BYTES);
  sort->progress_at = wfi_reserve(call, WFI_PLAIN, (WFI_LOOK_BACK + call->tiles) * ROW_BYTES) +
                      (size_t)WFI_LOOK_BACK * ROW_BYTES;
  sort->spare_keys_at = wfi_reserve(call, WFI_PLAIN, call->n * key_bytes);
  if (sort->drops_keys)
    sort->dropped_keys_at = wfi_reserve(call, WFI_PLAIN, call->n * key_bytes);
  return WF_OK;
}

static wf_status launch(const struct wfi_call *call, enum wfi_radix_kernel kernel, uint64_t tiles,
                        struct wfi_launch_span *arguments, size_t argument_bytes) {
  struct wfi_call each = *call;
  each.kernel = ((const struct wfi_radix *)call->details)->kernels[kernel];
  each.shared_bytes = kernel < WFI_COUNT_DIGITS ? call->shared_bytes : 0;
  each.keeps_blocks = kernel == WFI_SWEEP;
  return each.kernel ? wfi_launch_tiles(&each, tiles, arguments, argument_bytes) : WF_OK;
}

static wf_status find_windows(const struct wfi_call *call, struct wfi_window *windows) {
  const uint32_t block_size = call->config.block_size;
  struct wfi_window_arguments arguments = {
      .slots = wfi_slots(call),
      .segments = wfi_segment_list_of(call),
      .reporter = call->reporter,
      .window_count = window_count(call),
      .window_items = call->tile_items / waves_of(call),
      .tile_items = call->tile_items,
  };
  if (arguments.segments.offsets) {
    const uint64_t blocks = (arguments.segments.count - 1) / wfi_checked_by_a_block(block_size) + 1;
    arguments.bad_block = arguments.slots.words + WFI_BAD_BLOCK;
    WFI_TRY(launch(call, WFI_FIND_WINDOWS, blocks, &arguments.span, sizeof arguments));
  }
  arguments.windows = windows;
  return launch(call, WFI_FIND_WINDOWS, (arguments.window_count - 1) / block_size + 1, &arguments.span,
                sizeof arguments);
}

static wf_status sort_short(const struct wfi_call *call, struct wfi_sort_arguments arguments) {
  const struct wfi_radix *sort = call->details;
  if (copies_values(call)) {
    arguments.in.values = wfi_plain_at(call, sort->spare_values_at);
    WFI_TRY(wfi_copy_async(call->queue->stream, arguments.in.values, sort->in.values, bytes_of_values(call)));
  }
  const uint64_t blocks = arguments.windows ? call->tiles : arguments.segments.count;
  WFI_TRY(launch(call, WFI_IN_WAVES, blocks, &arguments.span, sizeof arguments));
  return launch(call, WFI_IN_BLOCK, blocks, &arguments.span, sizeof arguments);
}

/* A block that counts digits hands over a thousand counts or two, which several tiles should share. */
static uint64_t tiles_to_count_at_once(const struct wfi_call *call) {
  enum { BLOCKS_A_UNIT = 4, MOST = 16 };
  const uint64_t even_share =
      call->tiles / ((uint64_t)BLOCKS_A_UNIT * call->queue->device.info.compute_units) + 1;
  return even_share < MOST ? even_share : MOST;
}

static wf_status sort_long(const struct wfi_call *call, struct wfi_sort_arguments arguments) {
  const struct wfi_radix *sort = call->details;
  arguments.spare = (struct wfi_sort_arrays){wfi_plain_at(call, sort->spare_keys_at),
                                             wfi_plain_at(call, sort->spare_values_at)};
  arguments.in_place =
      sort->in.keys == sort->out.keys || (sort->in.values && sort->in.values == sort->out.values);
  arguments.drops_keys = sort->drops_keys;
  if (sort->drops_keys)
    arguments.out.keys = wfi_plain_at(call, sort->dropped_keys_at);
  arguments.counts = (void *)((char *)arguments.slots.counters + COUNTS_AT);
  arguments.progress = wfi_plain_at(call, sort->progress_at);
  arguments.tiles_a_block = tiles_to_count_at_once(call);
  WFI_TRY(launch(call, WFI_COUNT_DIGITS, (call->tiles - 1) / arguments.tiles_a_block + 1, &arguments.span,
                 sizeof arguments));
  for (; arguments.pass < wfi_passes((unsigned)wf_type_size(call->type)); ++arguments.pass)
    WFI_TRY(launch(call, WFI_SWEEP, call->tiles, &arguments.span, sizeof arguments));
  return WF_OK;
}

wf_status wfi_launch_radix(struct wfi_call *call) {
  const struct wfi_radix *sort = call->details;
  const wf_segments *segments = &sort->request.segments;
  if (segments->count == 0)
    return WF_OK;
  struct wfi_window *windows = sort->kernels[WFI_FIND_WINDOWS] ? wfi_plain_at(call, sort->windows_at) : NULL;
  const struct wfi_sort_arguments arguments = {
      .slots = wfi_slots(call),
      .order = wfi_key_order_of(call->type, sort->request.order),
      .value_size = sort->value_size,
      .in = sort->in,
      .out = sort->out,
      .segments = wfi_segment_list_of(call),
      .windows = windows,
  };
  if (windows)
    WFI_TRY(find_windows(call, windows));
  WFI_TRY(sort_short(call, arguments));
  const wf_status status = sort->kernels[WFI_SWEEP] ? sort_long(call, arguments) : WF_OK;
  if (status != WF_OK) /* no last pass has left the counts at zero */
    wfi_scratch_distrust(&call->queue->scratch);
  return status;
}
