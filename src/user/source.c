#include "source.h"

#include "added_headers.h"
#include "flags.h"
#include "headers.h"
#include "places.h"
#include "type_sources.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* The end of the directives before a lambda's bracket, without a conditional that the lambda is in. */
static const char *end_of_preamble(const char *text) {
  struct wfi_token first = {.end = text};
  while (wfi_next_token(&first) && first.in_directive) {
  }
  const char *end = text;
  int depth = 0;
  for (struct wfi_directive directive = {.end = text};
       *first.start && wfi_next_directive(&directive) && directive.start < first.start;)
    if ((depth += wfi_nesting_of(&directive)) == 0)
      end = directive.end;
  return end;
}

/* In a function, since only there is a lambda device code for every compiler. */
static void print_function(FILE *source, const char *holder, const struct wfi_definition *function) {
  struct wfi_cursor cursor = wfi_cursor_on(function->text, function->name);
  wfi_print_place(source, cursor.place);
  wfi_print_up_to(source, &cursor, end_of_preamble(function->text));
  /* NVRTC refuses `[] __device__ (...)` in device code, and with -default-device needs the word nowhere. */
  fputs("\n#ifdef __CUDACC_RTC__\n#undef __host__\n#undef __device__\n#define __host__\n#define "
        "__device__\n#endif" WFI_OWN_LINES,
        source);
  /* Returning it directly would put code on the user's line, where a debugger would stop before the call. */
  fprintf(source, "struct %s {\nstatic WF_DEVICE auto function() { auto wf_lambda =", holder);
  wfi_move_cursor(&cursor, cursor.at + (*cursor.at == '\n')); /* after `#line 1`, its own line counts as 0 */
  wfi_print_place(source, cursor.place);
  fprintf(source, "%s\n" WFI_OWN_LINES "; return wf_lambda; }\n", cursor.at);
  if (function->facts.kind == WFI_OP) {
    unsigned long long words[WFI_MAX_ITEM_BYTES / 8];
    memcpy(words, function->facts.identity, sizeof words);
    fputs("static WF_DEVICE wfi_init identity() { return {{", source);
    for (size_t i = 0; i < sizeof words / sizeof *words; ++i)
      fprintf(source, "0x%llxULL, ", words[i]);
    fputs("}, 1}; }\n", source);
  }
  fputs("};\n", source);
}

static bool print_parts(FILE *source, const struct wfi_user_code *code) {
  if (!wfi_print_types(source, code))
    return false;
  if (code->op)
    print_function(source, WFI_OP_HOLDER, wfi_definition(WFI_OP, code->op));
  if (code->lambda)
    print_function(source, WFI_LAMBDA_HOLDER, wfi_definition(WFI_LAMBDA, code->lambda));
  if (code->store)
    print_function(source, WFI_STORE_HOLDER, wfi_definition(WFI_STORE, code->store));
  return true;
}

static void print_macro(FILE *source, const char *flag) {
  const char *name = flag + 2;
  const int length = (int)strcspn(name, "=\r\n");
  const char *value = name[length] == '=' ? name + length + 1 : "1";
  fputs("\n#line 1 \"flags\"\n", source);
  if (flag[1] == 'U')
    fprintf(source, "#undef %.*s\n\n", length, name);
  else
    fprintf(source, "#define %.*s %.*s\n\n", length, name, (int)strcspn(value, "\r\n"), value);
}

bool wfi_print_user_code(FILE *source, const struct wfi_user_code *code) {
  struct wfi_flags flags;
  if (wfi_read_flags(NULL, &flags) == WF_OK) /* the caller reports a failure, when it reads the others */
    for (const char *const *macro = flags.macros; *macro; ++macro)
      print_macro(source, *macro);
  struct wfi_text parts;
  const bool printed = wfi_text_open(&parts) && print_parts(parts.stream, code);
  char *text = wfi_text_close(&parts);
  const bool is_whole = printed && text;
  if (is_whole)
    wfi_print_with_headers(source, text, "");
  free(text);
  return is_whole;
}

char *wfi_named_kernel_source(const char *file_name, const char *text, const char *function,
                              const char *const *macros) {
  struct wfi_text whole;
  FILE *source = wfi_text_open(&whole);
  if (!source || !wfi_print_headers(source, (const char *[]){WFI_USER_PRELUDE}, 1)) {
    free(wfi_text_close(&whole));
    return NULL;
  }
  if (function)
    fputs("#undef WF_KERNEL\n#define WF_KERNEL(name)\n", source);
  while (*macros)
    print_macro(source, *macros++);
  char name[PATH_MAX];
  snprintf(name, sizeof name, "%s", file_name);
  for (char *c = name; *c; ++c)
    if (*c == '"' || *c == '\\' || (unsigned char)*c < ' ')
      *c = '_';
  fprintf(source, "#line 1 \"%s\"\n", name);
  wfi_print_with_headers(source, wfi_skip_bom(text), name);
  fputs("\n" WFI_OWN_LINES, source);
  if (function)
    fprintf(source, "WF_NAMED_KERNEL_(" WFI_USER_KERNEL "_%s, %s)\n", function, function);
  return wfi_text_close(&whole);
}
