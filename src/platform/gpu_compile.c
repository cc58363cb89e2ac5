/* hipRTC and NVRTC, which also name most things alike. */
#include "base/error.h"
#include "platform.h"
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#ifdef __HIP_PLATFORM_AMD__
#include "comgr.h"
#include <hip/hip_runtime_api.h>
#include <hip/hip_version.h>
#include <hip/hiprtc.h>
#define RTC(name) hiprtc##name
#define RTC_SUCCESS HIPRTC_SUCCESS
#define RTC_NAME "hipRTC"
/* hipRTC compiles one program at a time, and in ROCm 5.2 a thread that has to wait for its lock crashes. */
#define RTC_TAKES_TURNS true
#define RTC_WRITES_RULE true
static const char *const fma_flag = NULL; /* hiprtc_defaults.hpp has a pragma */
/* The runtime too, whose release decides which code objects load. To ask its version would start it. */
#define RTC_LIBRARIES (void *)hiprtcVersion, (void *)amd_comgr_get_version, (void *)hipDriverGetVersion
#define rtc_image_size hiprtcGetCodeSize
#define rtc_image hiprtcGetCode

const char *const wfi_compiler_flags[] = {"-std=c++17", "-O3", "-ffp-contract=off",
                                          "-fno-gpu-flush-denormals-to-zero", NULL};
const char *const wfi_include_variables[] = {"CPATH", "CPLUS_INCLUDE_PATH", NULL};
const char *const wfi_compiler_variables[] = {"HIPRTC_COMPILE_OPTIONS_APPEND",
                                              "HIPRTC_LINK_OPTIONS_APPEND",
                                              "AMD_COMGR_DRIVER_OPTIONS_APPEND",
                                              "HIP_DEVICE_LIB_PATH",
                                              "ROCM_PATH",
                                              "HIP_PATH",
                                              "LLVM_PATH",
                                              NULL};

/* hiprtcVersion says 9.0 in every release. The back end's version is that of the library in use. */
void wfi_compiler_name(char name[WFI_COMPILER_TEXT_BYTES]) {
  size_t major = 0;
  size_t minor = 0;
  amd_comgr_get_version(&major, &minor);
  snprintf(name, WFI_COMPILER_TEXT_BYTES, RTC_NAME " %d.%d.%d (comgr %zu.%zu)", HIP_VERSION_MAJOR,
           HIP_VERSION_MINOR, HIP_VERSION_PATCH, major, minor);
}

/* hipRTC crashes the process on an architecture that it does not know, so its back end is asked first. */
static bool knows(const char *target) {
  amd_comgr_metadata_node_t facts;
  if (wfi_describe_target(target, &facts) != AMD_COMGR_STATUS_SUCCESS)
    return false;
  amd_comgr_destroy_metadata(facts);
  return true;
}

static const char *spell_flag(const char *flag) { return flag; }

static const char *const *name_program(const char *const *flags, char name[PATH_MAX]) {
  snprintf(name, PATH_MAX, "wavefold.hip");
  return flags;
}

/* Here the compiler itself refuses a bad constant. */
static wf_status check_group_sizes(hiprtcProgram program) {
  (void)program;
  return WF_OK;
}
#else
#include <cuda_runtime_api.h>
#include <nvrtc.h>
#define RTC(name) nvrtc##name
#define RTC_SUCCESS NVRTC_SUCCESS
#define RTC_NAME "NVRTC"
#define RTC_TAKES_TURNS false
#define RTC_WRITES_RULE false
static const char *const fma_flag = "--fmad=true";
#define RTC_LIBRARIES (void *)nvrtcVersion
#define rtc_image_size nvrtcGetCUBINSize
#define rtc_image nvrtcGetCUBIN

const char *const wfi_compiler_flags[] = {"-std=c++17",  "-default-device", "--fmad=false",
                                          "--ftz=false", "--prec-div=true", "--prec-sqrt=true",
                                          NULL};
const char *const wfi_include_variables[] = {NULL};
const char *const wfi_compiler_variables[] = {NULL};

void wfi_compiler_name(char name[WFI_COMPILER_TEXT_BYTES]) {
  int major = 0;
  int minor = 0;
  (void)nvrtcVersion(&major, &minor);
  snprintf(name, WFI_COMPILER_TEXT_BYTES, RTC_NAME " %d.%d (%d)", major, minor, CUDART_VERSION);
}

static bool knows(const char *target) {
  int known[64];
  int count = 0;
  if (nvrtcGetNumSupportedArchs(&count) != NVRTC_SUCCESS || count > 64 ||
      nvrtcGetSupportedArchs(known) != NVRTC_SUCCESS)
    return false;
  for (int i = 0; i < count; ++i) {
    char name[32];
    snprintf(name, sizeof name, "sm_%d", known[i]);
    if (strcmp(name, target) == 0)
      return true;
  }
  return false;
}

/* NVRTC's names for the flags that the other compilers share. It has levels of optimisation only for its last
 * stage. */
static const char *spell_flag(const char *flag) {
  if (strcmp(flag, "-g") == 0)
    return "-lineinfo";
  if (strcmp(flag, "-ffp-contract=fast") == 0)
    return fma_flag;
  static const char *const levels[] = {"--ptxas-options=-O0", "--ptxas-options=-O1", "--ptxas-options=-O2",
                                       "--ptxas-options=-O3"};
  return strlen(flag) == 3 && flag[1] == 'O' && flag[2] >= '0' && flag[2] <= '3' ? levels[flag[2] - '0']
                                                                                 : flag;
}

/* NVRTC has no -iquote, but looks beside the program's name. Returns the flags that are left. */
static const char *const *name_program(const char *const *flags, char name[PATH_MAX]) {
  const bool has_folder = *flags && strncmp(*flags, "-iquote", strlen("-iquote")) == 0;
  const char *folder = has_folder ? *flags + strlen("-iquote") : "";
  const bool lacks_slash = folder[0] && folder[strlen(folder) - 1] != '/';
  snprintf(name, PATH_MAX, "%s%swavefold.hip", folder, lacks_slash ? "/" : "");
  return flags + has_folder;
}

/* A size that is constant and bad leaves only the first comment of is_bad_group_size. */
static wf_status check_group_sizes(nvrtcProgram program) {
  size_t size = 0;
  (void)nvrtcGetPTXSize(program, &size);
  char *ptx = calloc(size + 1, 1);
  if (!ptx)
    return wfi_out_of_memory();
  (void)nvrtcGetPTX(program, ptx);
  bool bad = false;
  for (char *function = ptx, *next = NULL; function && !bad; function = next) {
    if ((next = strstr(function, "\n}\n")))
      *next++ = '\0';
    bad = strstr(function, "wavefold: bad group size") && !strstr(function, "wavefold: good group size");
  }
  free(ptx);
  return bad ? wfi_fail(WF_ERROR_COMPILE,
                        "a logical group's size must be a power of two, and at most the wave (32)")
             : WF_OK;
}
#endif

enum { MAX_FLAGS = 16 + WFI_MAX_USER_FLAGS, MAX_RULE_BYTES = 16 << 20 };

/* The versions that the libraries report leave out their patches, so their files tell those apart. */
wf_status wfi_compiler_identify(const char *const *flags, struct wfi_compiler *identity) {
  (void)flags;
  char name[WFI_COMPILER_TEXT_BYTES];
  wfi_compiler_name(name);
  uint64_t hash = XXH3_64bits(name, strlen(name));
  void *const functions[] = {RTC_LIBRARIES};
  for (size_t i = 0; i < sizeof functions / sizeof *functions; ++i) {
    Dl_info library;
    struct stat facts;
    if (!dladdr(functions[i], &library) || stat(library.dli_fname, &facts) != 0)
      return wfi_fail(WF_ERROR_COMPILE, "cannot find the file of " RTC_NAME);
    hash = XXH3_64bits_withSeed((const int64_t[]){facts.st_size, facts.st_mtime}, 2 * sizeof(int64_t), hash);
  }
  *identity = (struct wfi_compiler){hash, hash, hash, hash, true};
  return WF_OK;
}

static wf_status fail_with_log(RTC(Program) program, RTC(Result) result) {
  size_t size = 0;
  (void)RTC(GetProgramLogSize)(program, &size);
  char *log = calloc(size + 1, 1);
  if (!log)
    return wfi_out_of_memory();
  (void)RTC(GetProgramLog)(program, log);
  wfi_set_error(RTC_NAME " failed (%s):\n%s", RTC(GetErrorString)(result), log);
  free(log);
  return WF_ERROR_COMPILE;
}

static wf_status build(RTC(Program) program, const char *target, bool allows_fma, const char *const *extra,
                       const char *rule_path, struct wfi_bytes *image) {
  char target_flag[128];
  snprintf(target_flag, sizeof target_flag, "--gpu-architecture=%s", target);
  const char *flags[MAX_FLAGS] = {target_flag};
  int count = 1;
  for (const char *const *flag = wfi_compiler_flags; *flag; ++flag)
    flags[count++] = *flag;
  if (strstr(target, "-generic"))
    flags[count++] = "-mcode-object-version=6"; /* the first that has AMD's generic targets */
  if (allows_fma && fma_flag)
    flags[count++] = fma_flag;
  while (*extra)
    flags[count++] = spell_flag(*extra++);
  char rule_flag[WFI_MEMORY_PATH_BYTES + 8];
  if (rule_path) {
    snprintf(rule_flag, sizeof rule_flag, "-MF%s", rule_path);
    flags[count++] = "-MD";
    flags[count++] = rule_flag;
  }

  RTC(Result) result = RTC(CompileProgram)(program, count, flags);
  if (result == RTC_SUCCESS)
    result = rtc_image_size(program, &image->size);
  if (result != RTC_SUCCESS)
    return fail_with_log(program, result);
  WFI_TRY(check_group_sizes(program));
  image->data = calloc(image->size + 1, 1);
  if (!image->data)
    return wfi_out_of_memory();
  result = rtc_image(program, image->data);
  if (result == RTC_SUCCESS)
    return WF_OK;
  free(image->data);
  return fail_with_log(program, result);
}

static wf_status compile(const char *target, const char *source, const char *const *flags,
                         const char *rule_path, struct wfi_bytes *image) {
  if (strlen(target) > 63 || !knows(target))
    return wfi_fail(WF_ERROR_COMPILE, "this " RTC_NAME " does not know the architecture \"%.64s\"", target);
  char name[PATH_MAX];
  flags = name_program(flags, name);
  RTC(Program) program = NULL;
  const RTC(Result) result = RTC(CreateProgram)(&program, source, name, 0, NULL, NULL);
  if (result != RTC_SUCCESS)
    return wfi_fail(WF_ERROR_COMPILE, RTC_NAME " cannot start: %s", RTC(GetErrorString)(result));
  const wf_status status = build(program, target, wfi_allows_fma(source), flags, rule_path, image);
  (void)RTC(DestroyProgram)(&program);
  return status;
}

static wf_status compile_with_rule(const char *target, const char *source, const char *const *flags,
                                   struct wfi_bytes *image, char **rule) {
  struct wfi_memory_file file;
  WFI_TRY(wfi_open_memory_file(&file));
  struct wfi_bytes written = {0};
  wf_status status = compile(target, source, flags, file.path, image);
  if (status == WF_OK) {
    status = wfi_read_open_file(file.descriptor, file.path, MAX_RULE_BYTES, &written);
    if (status != WF_OK)
      free(image->data);
  }
  close(file.descriptor);
  *rule = written.data;
  return status;
}

/* A child that is forked while a thread compiles would wait for ever at the compiler's own locks. */
static atomic_int compiling;
static bool was_forked_while_compiling;
static void in_child(void) { was_forked_while_compiling |= compiling > 0; }
__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(NULL, NULL, in_child); }

wf_status wfi_compile(const char *target, const char *source, const char *const *flags,
                      struct wfi_bytes *image, struct wfi_compiler_reading *reading) {
  static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
  if (was_forked_while_compiling)
    return wfi_fail(WF_ERROR_UNSUPPORTED,
                    "this process was forked while another thread was in " RTC_NAME
                    ", and cannot compile; fork before compiling, or start a new program");
  ++compiling;
  if (RTC_TAKES_TURNS)
    pthread_mutex_lock(&turn);
  const wf_status status = RTC_WRITES_RULE ? compile_with_rule(target, source, flags, image, &reading->rule)
                                           : compile(target, source, flags, NULL, image);
  if (RTC_TAKES_TURNS)
    pthread_mutex_unlock(&turn);
  --compiling;
  return status == WF_ERROR_IO ? WF_ERROR_COMPILE : status;
}
