#include "records.h"

#include "base/error.h"
#include "config/architectures.h"
#include "config/config_text.h"
#include "recipe.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_TARGETS_BYTES = 1 << 16 };

static const char *record_folder(void) {
  const char *folder = getenv("WAVEFOLD_RECORD");
  return folder ? folder : "";
}

bool wfi_is_recorded(void) { return record_folder()[0]; }

wf_status wfi_each_recorded_target(const struct wfi_device *device, wfi_for_target *work, void *context) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/" WFI_TARGETS_FILE, record_folder());
  struct wfi_bytes list;
  WFI_TRY(wfi_blame("WAVEFOLD_RECORD must name a folder that every process can reach",
                    wfi_read_file(path, MAX_TARGETS_BYTES, &list)));
  wf_status status = list.size == 0 ? work(device->info.arch, context) : WF_OK;
  char *rest = NULL;
  for (char *target = strtok_r(list.data, "\n", &rest); target && status == WF_OK;
       target = strtok_r(NULL, "\n", &rest))
    status = work(target, context);
  free(list.data);
  return status;
}

/* All of NVIDIA's have waves of 32, and the limits that an unknown one is given. */
wf_status wfi_check_pretended_target(const char *target) {
  if (wfi_is_known(target) || strncmp(target, "sm_", strlen("sm_")) == 0)
    return WF_OK;
  return wfi_fail(WF_ERROR_UNSUPPORTED,
                  "the wave size and shared memory of %s are unknown, so only such a GPU can record for it",
                  target);
}

wf_status wfi_write_record(const char *folder, const json_t *record) {
  char id[WFI_HASH_TEXT_BYTES];
  json_t *identity = json_pack("[OO]", json_object_get(record, "target"), json_object_get(record, "recipe"));
  const bool is_identified = identity && wfi_identify(identity, id);
  json_decref(identity);
  if (!is_identified)
    return wfi_out_of_memory();
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s" WFI_RECORD_ENDING, folder, id);
  if (access(path, F_OK) == 0)
    return WF_OK;
  char *text = json_dumps(record, JSON_COMPACT);
  const wf_status status = text ? wfi_replace_file(path, text, strlen(text), false) : wfi_out_of_memory();
  free(text);
  return status;
}

static json_t *purpose_to_json(struct wfi_purpose purpose) {
  char config[WFI_CONFIG_TEXT_BYTES];
  if (!purpose.config || wf_config_format(purpose.config, config, sizeof config) != WF_OK)
    return json_null();
  return json_pack("[ssI]", purpose.tunable, config,
                   (json_int_t)(purpose.n < INT64_MAX ? purpose.n : INT64_MAX));
}

wf_status wfi_record(const char *target, json_t *recipe, struct wfi_purpose purpose) {
  char folder[PATH_MAX]; /* from which its headers are found */
  const char *flags = getenv("WAVEFOLD_FLAGS");
  json_t *record = json_pack("{ss,sO,so,so,so,ss}", "target", target, "recipe", recipe, "purpose",
                             purpose_to_json(purpose), "folder",
                             wfi_text_to_json(getcwd(folder, sizeof folder) ? folder : ""), "flags",
                             wfi_text_to_json(flags ? flags : ""), "recorded_by", WAVEFOLD_VERSION);
  const wf_status status = record ? wfi_write_record(record_folder(), record) : wfi_out_of_memory();
  json_decref(record);
  return wfi_blame("cannot record a kernel for `wavefold bundle`", status);
}
