/* What every kernel's arguments are made of. The C host code includes this too. */
#pragma once

enum {
  WFI_MAX_ITEM_BYTES = 64,
  /* Besides its tiles, a kernel keeps at most this many items in shared memory, or one a wave. */
  WFI_STATIC_SHARED_ITEMS = 144,
  /* A published value has at least a 32-byte sector to itself: polling one that a neighbour writes is slow.
   */
  WFI_MIN_SLOT_WORDS = 4,
  WFI_MAX_PIPELINE_DEPTH = 6,
  WFI_MAX_TILE_INDEX_BITS = 48,
  /* Of a lambda that starts early. That gains a microsecond, and costs each of its small blocks a little. */
  WFI_MOST_EARLY_ITEMS = 1 << 20,
};

/* What every primitive's launch gets. It works on tiles [first_tile, first_tile + launch_tiles). */
struct wfi_launch_span {
  const void *in;
  void *out;
  const unsigned long long *device_n; /* or NULL */
  unsigned long long n, tiles, first_tile;
  unsigned launch_tiles, blocks, prefetch;
  unsigned index_base; /* of the indices that the kernel reads or writes */
};

/* The scratch through which a call's blocks pass totals to each other. */
struct wfi_tagged_slots {
  unsigned long long *words; /* tagged words */
  unsigned *counters;        /* zero between calls */
  unsigned tag;
};

/* A bad value that only the device can see. `call` and `rule` are the host's texts, which it only hands back.
 */
struct wfi_mistake {
  const char *call, *rule;
  unsigned long long value, is_signed;
};

struct wfi_reporter {
  struct wfi_mistake *to; /* host memory */
  const char *call, *rule;
};

/* For a kernel that needs nothing else. */
struct wfi_plain_arguments {
  struct wfi_launch_span span;
};

struct wfi_init {
  unsigned long long bytes[WFI_MAX_ITEM_BYTES / 8];
  unsigned given; /* 0: the operator's identity */
};
