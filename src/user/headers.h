/* The device headers, which the library holds as text, since a runtime compiler may have no files. */
#pragma once
#include <stdbool.h>
#include <stdio.h>

/* Prints these headers and all that they include, each once, and before any that needs it. A name may be
 * NULL. False if there is no memory. */
bool wfi_print_headers(FILE *source, const char *const *names, size_t count);

/* Whether a #line of ours gives this name to its text. */
bool wfi_is_own_file(const char *name, size_t length);

/* The build lists them. A name is as an #include has it, from hip/ or include/. */
extern const char *const wfi_header_names[], *const wfi_header_texts[];
extern const size_t wfi_header_count;
