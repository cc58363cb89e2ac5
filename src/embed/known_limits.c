/* Where a name gives the wave's size: on NVIDIA, on the CPU, and for the architectures that have tables. */
#include "embed.h"

struct wfi_limits embed_limits(const char *target) {
  return wfi_architecture(target)->limits;
}
