/* The text of the device headers, which the build has joined into one file. */
__asm__(".section .rodata\n"
        ".global wfi_kernel_library\n"
        ".hidden wfi_kernel_library\n"
        "wfi_kernel_library:\n"
        ".incbin \"kernel_library.hpp\"\n"
        ".byte 0\n"
        ".previous\n");
extern const char wfi_kernel_library[];
