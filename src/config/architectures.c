#include "architectures.h"

#include <fnmatch.h>
#include <stddef.h>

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
    {"gfx12??", "gfx1201", {32, 1024, 64 * KIB, KIB, 0}},
    {"*", NULL, {32, 1024, 64 * KIB, KIB, 0}},
};

const struct wfi_architecture *wfi_architecture(const char *arch) {
  const struct wfi_architecture *known = architectures;
  while (fnmatch(known->pattern, arch, 0) != 0)
    ++known;
  return known;
}
