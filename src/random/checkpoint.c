/* Export and import. Users store these bytes, so a change to them or to a state needs a new format. */
#include "base/error.h"
#include "engines.h"
#include <inttypes.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { CHECKPOINT_FORMAT = 1 };

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "checkpoints are little-endian");

/* Followed by the states, as the descriptor holds them. */
struct header {
  char magic[8];
  uint64_t format, checksum; /* XXH3 of all that follows it */
  uint64_t kind, count, state_bytes;
  char library[16]; /* whose states they are; empty for oneMKL's kinds */
};
static const char magic[8] = {'W', 'F', 'E', 'N', 'G', 'I', 'N', 'E'};

static struct header header_of(const wf_engines *engines) {
  struct header header = {.format = CHECKPOINT_FORMAT,
                          .kind = engines->kind,
                          .count = engines->count,
                          .state_bytes = engines->state_bytes};
  memcpy(header.magic, magic, sizeof magic);
  if (engines->vendor)
    snprintf(header.library, sizeof header.library, "%s", engines->vendor->library);
  return header;
}

static uint64_t checksum(const void *checkpoint, size_t bytes) {
  return XXH3_64bits((const char *)checkpoint + offsetof(struct header, kind),
                     bytes - offsetof(struct header, kind));
}

size_t wf_engines_export_size(const wf_engines *engines) {
  return engines ? sizeof(struct header) + engines->count * engines->state_bytes : 0;
}

static wf_status export_to(wf_queue *queue, const wf_engines *engines, char *buffer, size_t bytes) {
  WFI_TRY(wfi_check_engines_device(queue, engines));
  const size_t size = wf_engines_export_size(engines);
  if (bytes < size)
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "the buffer is too small: it has %zu bytes, and wf_engines_export_size is %zu", bytes,
                    size);
  struct header header = header_of(engines);
  struct wfi_turn turn;
  WFI_TRY(wfi_turn_begin(queue, (const void *)&engines->states, sizeof engines->states, &turn));
  WFI_TRY(wfi_turn_end(&turn, wf_copy(queue, buffer + sizeof header, engines->states, size - sizeof header)));
  memcpy(buffer, &header, sizeof header);
  header.checksum = checksum(buffer, size);
  memcpy(buffer, &header, sizeof header);
  return WF_OK;
}

wf_status wf_engines_export(wf_queue *queue, const wf_engines *engines, void *buffer, size_t bytes) {
  WFI_REQUIRE(queue);
  WFI_REQUIRE(engines);
  WFI_REQUIRE(buffer);
  WFI_RETURN_ON_DEVICE(queue, __func__, export_to(queue, engines, buffer, bytes));
}

static wf_status read_header(const char *buffer, size_t bytes, struct header *header) {
  if (memcmp(buffer, magic, bytes < sizeof magic ? bytes : sizeof magic) != 0)
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "this is no checkpoint from wf_engines_export, or its start is damaged");
  if (bytes < sizeof *header)
    return wfi_fail(WF_ERROR_ARGUMENT, "the checkpoint is cut short, at %zu bytes", bytes);
  memcpy(header, buffer, sizeof *header);
  if (header->format != CHECKPOINT_FORMAT)
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "the checkpoint has format %" PRIu64 ", and this Wavefold reads format %d",
                    header->format, CHECKPOINT_FORMAT);
  uint64_t state_bytes = 0;
  if (__builtin_mul_overflow(header->count, header->state_bytes, &state_bytes) ||
      state_bytes > bytes - sizeof *header)
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "the checkpoint is cut short or damaged: %zu bytes cannot hold its %" PRIu64 " engines",
                    bytes, header->count);
  if (header->checksum != checksum(buffer, sizeof *header + state_bytes))
    return wfi_fail(WF_ERROR_ARGUMENT, "the checkpoint is damaged: its checksum differs");
  return WF_OK;
}

static wf_status import_from(wf_queue *queue, wf_engines *engines, const char *buffer, size_t bytes) {
  WFI_TRY(wfi_check_engines_device(queue, engines));
  struct header header;
  WFI_TRY(read_header(buffer, bytes, &header));
  const struct header ours = header_of(engines);
  if (header.kind != ours.kind)
    return wfi_fail(WF_ERROR_ARGUMENT, "the checkpoint's kind is %s, and the descriptor's is %s",
                    wfi_engine_facts(header.kind) ? wfi_engine_facts(header.kind)->name : "unknown",
                    wf_engine_name(engines->kind));
  if (header.count != ours.count)
    return wfi_fail(WF_ERROR_ARGUMENT, "the checkpoint's count is %" PRIu64 ", and the descriptor's is %zu",
                    header.count, engines->count);
  if (header.state_bytes != ours.state_bytes ||
      memcmp(header.library, ours.library, sizeof ours.library) != 0)
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "the checkpoint has %.16s states of %" PRIu64
                    " bytes, and this build has %s states of %zu; "
                    "only oneMKL's kinds move between platforms",
                    header.library, header.state_bytes, ours.library, engines->state_bytes);
  struct wfi_turn turn;
  WFI_TRY(wfi_turn_begin(queue, (const void *)&engines->states, sizeof engines->states, &turn));
  const wf_status status =
      wf_copy(queue, engines->states, buffer + sizeof header, engines->count * engines->state_bytes);
  if (status == WF_OK)
    engines->spacing.drawn = (struct wfi_outputs){0};
  return wfi_turn_end(&turn, status);
}

wf_status wf_engines_import(wf_queue *queue, wf_engines *engines, const void *buffer, size_t bytes) {
  WFI_REQUIRE(queue);
  WFI_REQUIRE(engines);
  WFI_REQUIRE(buffer);
  WFI_RETURN_ON_DEVICE(queue, __func__, import_from(queue, engines, buffer, bytes));
}
