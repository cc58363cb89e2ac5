/* Under `wavefold bundle`, WAVEFOLD_RECORD names a folder. Its file `targets` lists the architectures that
 * are wanted, and the program's processes leave a file there for each kernel and target. */
#pragma once
#include "bundles.h"
#include "platform/platform.h"
#include <jansson.h>

#define WFI_RECORD_ENDING ".record"
#define WFI_TARGETS_FILE "targets"

bool wfi_is_recorded(void);

typedef wf_status wfi_for_target(const char *target, void *context);
/* If none is listed, the device's own architecture is wanted. */
wf_status wfi_each_recorded_target(const struct wfi_device *device, wfi_for_target *work, void *context);

/* Fails unless a call can be planned for it with no such device. */
wf_status wfi_check_pretended_target(const char *target);

/* A NULL `recipe` means that memory ran out. */
wf_status wfi_record(const char *target, json_t *recipe, struct wfi_purpose purpose);
/* `record` has a target and a recipe, which name its file. A file of that name is left as it is. */
wf_status wfi_write_record(const char *folder, const json_t *record);
