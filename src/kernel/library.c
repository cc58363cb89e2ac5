/* The text of the device headers, which the build has joined into three files. */
#define EMBED(name, file) \
  __asm__(".section .rodata\n.global " #name "\n.hidden " #name "\n" #name ": .incbin \"" file \
          "\"\n.byte 0\n.previous")

EMBED(wfi_kernel_library, "kernel_library.hpp");
EMBED(wfi_user_library, "user_library.hpp");
EMBED(wfi_random_library, "random_library.hpp");
