/* A stand-in for hipRTC or NVRTC. The real one compiles, unwatched, and what it made is kept in
 * $REMEMBERED_KERNELS, so that hundreds of processes with a cold cache compile each kernel once.
 * Their headers are left out, since releases differ in what is const. */
#include "kernel/cache.h"
#include "platform/platform.h"
#include "wrap.h"
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter): the real ones have them */

#ifdef __HIP_PLATFORM_AMD__
#define RTC(name) hiprtc##name
#define GET_IMAGE GetCode
#define GET_IMAGE_SIZE GetCodeSize
#else
#define RTC(name) nvrtc##name
#define GET_IMAGE GetCUBIN
#define GET_IMAGE_SIZE GetCUBINSize
#endif
#define REAL(name) JOINED(__real_, RTC(name))
#define COMPILER(name, parameters) \
  int REAL(name) parameters; /* NOLINT(bugprone-macro-parentheses) */ \
  UNCHECKED_STAND_IN(RTC(name), int, parameters)

enum { SUCCESS = 0, INTERNAL_ERROR = 11, MOST_IMAGE_BYTES = 1 << 26 };

#define FAIL_IN_TURN() \
  if (fails(__func__)) \
  return INTERNAL_ERROR

struct program {
  const char *source;
  struct wfi_bytes image;
};

COMPILER(CreateProgram, (struct program * *made, const char *source, const char *name, int count,
                         const char **headers, const char **names)) {
  FAIL_IN_TURN();
  *made = hold(sizeof **made);
  **made = (struct program){.source = source};
  return SUCCESS;
}

COMPILER(DestroyProgram, (struct program * *program)) {
  free((*program)->image.data);
  free(*program);
  FAIL_IN_TURN();
  return SUCCESS;
}

COMPILER(GET_IMAGE_SIZE, (struct program * program, size_t *size)) {
  FAIL_IN_TURN();
  *size = program->image.size;
  return SUCCESS;
}

COMPILER(GET_IMAGE, (struct program * program, char *image)) {
  FAIL_IN_TURN();
  memcpy(image, program->image.data, program->image.size);
  return SUCCESS;
}

static bool compile_and_keep(const char *source, int count, const char **flags, const char *path);

COMPILER(CompileProgram, (struct program * program, int count, const char **flags)) {
  FAIL_IN_TURN();
  const bool watched = watch(false);
  if (strncmp(flags[count - 1], "-MF", strlen("-MF")) == 0) /* no rule is kept, and its path varies */
    count -= 2;
  char compiler[WFI_COMPILER_TEXT_BYTES];
  char hashes[2][WFI_HASH_TEXT_BYTES];
  char path[PATH_MAX];
  wfi_compiler_name(compiler);
  wfi_hash_with_flags((const char *[]){compiler, program->source}, 2, hashes[0]);
  wfi_hash_with_flags(flags, (size_t)count, hashes[1]);
  snprintf(path, sizeof path, "%s/%s%s", getenv("REMEMBERED_KERNELS"), hashes[0], hashes[1]);
  const bool has_image = wfi_read_file(path, MOST_IMAGE_BYTES, &program->image) == WF_OK ||
                         (compile_and_keep(program->source, count, flags, path) &&
                          wfi_read_file(path, MOST_IMAGE_BYTES, &program->image) == WF_OK);
  watch(watched);
  return has_image ? SUCCESS : INTERNAL_ERROR;
}

static bool compile_and_keep(const char *source, int count, const char **flags, const char *path) {
  struct program *real = NULL; /* of which only the address is used */
  if (REAL(CreateProgram)(&real, source, "wavefold.hip", 0, NULL, NULL) != SUCCESS)
    return false;
  size_t size = 0;
  char *image = NULL;
  wfi_make_parents(path, 0700);
  const bool kept = REAL(CompileProgram)(real, count, flags) == SUCCESS &&
                    REAL(GET_IMAGE_SIZE)(real, &size) == SUCCESS && (image = malloc(size)) &&
                    REAL(GET_IMAGE)(real, image) == SUCCESS &&
                    wfi_replace_file(path, image, size, false) == WF_OK;
  free(image);
  REAL(DestroyProgram)(&real);
  return kept;
}

/* The log and the PTX are empty. */
COMPILER(GetProgramLogSize, (struct program * program, size_t *size)) { return SUCCESS; }
COMPILER(GetProgramLog, (struct program * program, char *log)) { return SUCCESS; }

#define UNWATCHED(call) \
  const bool watched = watch(false); \
  const int result = call; \
  watch(watched); \
  return result

#ifdef __HIP_PLATFORM_AMD__
int __real_amd_comgr_get_isa_metadata(const char *isa, void *facts);
UNCHECKED_STAND_IN(amd_comgr_get_isa_metadata, int, (const char *isa, void *facts)) {
  FAIL_IN_TURN();
  UNWATCHED(__real_amd_comgr_get_isa_metadata(isa, facts));
}
#else
COMPILER(GetPTXSize, (struct program * program, size_t *size)) {
  return fails(__func__) ? INTERNAL_ERROR : SUCCESS;
}
COMPILER(GetPTX, (struct program * program, char *ptx)) { return fails(__func__) ? INTERNAL_ERROR : SUCCESS; }

COMPILER(GetNumSupportedArchs, (int *count)) {
  FAIL_IN_TURN();
  UNWATCHED(REAL(GetNumSupportedArchs)(count));
}

COMPILER(GetSupportedArchs, (int *known)) {
  FAIL_IN_TURN();
  UNWATCHED(REAL(GetSupportedArchs)(known));
}
#endif
/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */
