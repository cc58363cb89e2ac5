#include "architectures.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

enum { KIB = 1024 };

/* The first match answers. A GPU's work-item has about 256 registers of 4 bytes. */
static const struct wfi_architecture architectures[] = {
    {"cpu", NULL, WFI_CPU_LIMITS},
    {"sm_90", NULL, {32, 1024, 227 * KIB, KIB, 0}},
    {"sm_10[03]", "sm_90", {32, 1024, 227 * KIB, KIB, 0}},
    {"sm_8[07]", NULL, {32, 1024, 163 * KIB, KIB, 0}},
    {"sm_8?", NULL, {32, 1024, 99 * KIB, KIB, 0}},
    {"sm_12?", NULL, {32, 1024, 99 * KIB, KIB, 0}},
    {"gfx950", NULL, {64, 1024, 160 * KIB, KIB, 0}},
    {"gfx942", NULL, {64, 1024, 64 * KIB, KIB, 0}},
    {"gfx9[45]?", "gfx942", {64, 1024, 64 * KIB, KIB, 0}},
    {"gfx90[68a]", NULL, {64, 1024, 64 * KIB, KIB, 0}},
    {"gfx9??", "gfx906", {64, 1024, 64 * KIB, KIB, 0}},
    {"gfx[678]??", NULL, {64, 1024, 64 * KIB, KIB, 0}},
    {"gfx1030", NULL, {32, 1024, 64 * KIB, KIB, 0}},
    {"gfx10??", "gfx1030", {32, 1024, 64 * KIB, KIB, 0}},
    {"gfx1100", NULL, {32, 1024, 64 * KIB, KIB, 0}},
    {"gfx11??", "gfx1100", {32, 1024, 64 * KIB, KIB, 0}},
    {"gfx1201", NULL, {32, 1024, 64 * KIB, KIB, 0}},
    {"gfx120?", "gfx1201", {32, 1024, 64 * KIB, KIB, 0}},
    {"gfx125[01]", "gfx1201", {32, 1024, 320 * KIB, KIB, 0}},
    /* A table's name has underscores for these hyphens. */
    {"gfx9?generic", "gfx906", {64, 1024, 64 * KIB, KIB, 0}},
    {"gfx9?4?generic", "gfx942", {64, 1024, 64 * KIB, KIB, 0}},
    {"gfx10?[13]?generic", "gfx1030", {32, 1024, 64 * KIB, KIB, 0}},
    {"gfx11?generic", "gfx1100", {32, 1024, 64 * KIB, KIB, 0}},
    {"gfx12?generic", "gfx1201", {32, 1024, 64 * KIB, KIB, 0}},
    {"generic", NULL, {32, 1024, 64 * KIB, KIB, 0}},
    {"*", NULL, {32, 1024, 64 * KIB, KIB, 0}},
};

/* As HIP's loader lists them. A GPU that is missing here compiles its own kernels. */
static const struct {
  const char *name, *members;
} generic_targets[] = {
    {"gfx9-generic", "gfx90[02469c]"},         {"gfx9-4-generic", "gfx9@(42|50)"},
    {"gfx10-1-generic", "gfx101[0-3]"},        {"gfx10-3-generic", "gfx103[0-6]"},
    {"gfx11-generic", "gfx11@(0[0-3]|5[01])"}, {"gfx12-generic", "gfx120[01]"},
};

static bool matches(const char *pattern, const char *target) {
  char arch[64];
  snprintf(arch, sizeof arch, "%.*s", (int)strcspn(target, ":"), target);
  return fnmatch(pattern, arch, FNM_EXTMATCH) == 0;
}

const struct wfi_architecture *wfi_architecture(const char *target) {
  const struct wfi_architecture *known = architectures;
  while (!matches(known->pattern, target))
    ++known;
  return known;
}

bool wfi_is_known(const char *target) { return strcmp(wfi_architecture(target)->pattern, "*") != 0; }

static bool has_instructions_of(const char *built, const char *target) {
  for (size_t i = 0; i < sizeof generic_targets / sizeof *generic_targets; ++i)
    if (matches(generic_targets[i].name, built) && matches(generic_targets[i].members, target))
      return true;
  const size_t length = strcspn(built, ":");
  return length == strcspn(target, ":") && strncmp(built, target, length) == 0;
}

bool wfi_runs_on(const char *built, const char *target) {
  for (const char *feature = strchr(built, ':'); feature; feature = strchr(feature + 1, ':'))
    if (!memmem(target, strlen(target), feature, strcspn(feature + 1, ":") + 1))
      return false;
  return has_instructions_of(built, target);
}
