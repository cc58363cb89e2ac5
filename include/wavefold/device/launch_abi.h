/* What the library and a user's kernel tell each other. Users' images and programs are built against
 * these layouts, so a change to one needs a new image format beside the old. C includes this too. */
#pragma once

enum { WFI_MAX_VALUES = 64, WFI_MAX_VALUE_BYTES = 3584, WFI_SIGNATURE_LABEL_BYTES = 160 };

/* A parameter's type is a code: WFI_POINTER for each star, plus a wf_type or WFI_BOOL for a number, and
 * plus nothing for any other type. An enum counts as its underlying type. Among `values`, a pointer to what
 * is not const has WFI_WRITES too. */
enum { WFI_MAX_CREATED_TYPES = 8, WFI_BOOL = 0xff, WFI_POINTER = 0x100, WFI_WRITES = 0x4000 };

struct wfi_parameter_types {
  unsigned long long mark; /* WFI_TYPES_MARK; an image without it ends at `engine_kinds`: it has no types, and
                              ignores a box's `device_n` */
  unsigned short values[WFI_MAX_VALUES];
  unsigned short item, index, operands[2];         /* as a primitive's lambda takes them, and its operator */
  unsigned char alignments[WFI_MAX_CREATED_TYPES]; /* of the created types in a primitive's key */
  unsigned short result;                           /* of its operator */
  unsigned short stored_item, stored_index;        /* as options.store takes them */
  unsigned short stored_values;                    /* how many of the values, the last, are for it */
};
#define WFI_TYPES_MARK 0x5be1c4a7390d62f8ULL

/* A kernel's parameters, as constant data that the host finds in the code object by its label. */
struct wfi_parameters {
  unsigned count;
  unsigned short bytes[WFI_MAX_VALUES];
  unsigned unused;
  unsigned char engine_kinds[WFI_MAX_VALUES]; /* of each engine_accessor; 0 for any other parameter */
  struct wfi_parameter_types types;
};
struct wfi_signature {
  char label[WFI_SIGNATURE_LABEL_BYTES];
  struct wfi_parameters parameters;
};
#define WFI_SIGNATURE_LABEL "wavefold signature 1 of "

/* n / divisor = (the high word of n * multiplier, plus n) >> shift, for n below 2^31. */
struct wfi_divisor {
  unsigned divisor, multiplier, shift;
};

enum { WFI_FAULT_GROUP_SIZE = 1, WFI_FAULT_NOT_ND_RANGE = 2 };

/* One launch's part of a range: a box of units, which are groups in an nd-range and items in a plain one.
 * Dimensions past the range's have size 1. */
struct wfi_box {
  unsigned long long global[3], offset[3], groups[3];
  unsigned long long origin[3]; /* in units */
  unsigned *fault;              /* host memory for a WFI_FAULT_, and the value at fault above its low byte */
  const unsigned long long *device_n; /* limits global[0], in a plain range of one dimension; or NULL */
  unsigned unused;
  struct wfi_divisor inner_extent[2], local[3]; /* the box's extent in dimensions 1 and 2 */
  unsigned units, block_size, items_per_thread, grouped;
};
