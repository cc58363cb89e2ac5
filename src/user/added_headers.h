/* The headers of wf_header_add. They are written out where users' text includes them, so a kernel's source
 * holds all of its code, and no compiler needs their files. */
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Prints `text`, which is called `name` in a log, with the added headers in it. An #include of a header that
 * the prelude stands for is left out. */
void wfi_print_with_headers(FILE *source, const char *text, const char *name);

/* Visits each added header that the text reaches, once, and stops with false where `visit` gives false. */
typedef bool wfi_header_visitor(void *context, const char *name, const char *text);
bool wfi_visit_added_headers(const char *text, wfi_header_visitor *visit, void *context);

/* Of the text and the added headers that it reaches, whatever file and line it was written at. */
uint64_t wfi_digest_text(const char *text);
