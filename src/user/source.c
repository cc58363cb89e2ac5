#include "source.h"

#include "base/error.h"
#include "base/text.h"
#include "headers.h"
#include "tokens.h"
#include "type_sources.h"
#include <stdlib.h>
#include <string.h>

/* In a function, since only there is a lambda device code for every compiler. */
static void print_function(FILE *source, const char *holder, const struct wfi_definition *function) {
  /* NVRTC refuses `[] __device__ (...)` in device code, and with -default-device needs the word nowhere. */
  fputs("#ifdef __CUDACC_RTC__\n#undef __host__\n#undef __device__\n#define __host__\n#define "
        "__device__\n#endif\n",
        source);
  fprintf(source,
          "struct %s {\nstatic WF_DEVICE auto function() { return\n#line 1 \"%s\"\n%s\n" WFI_OWN_LINES
          "; }\n",
          holder, function->name, function->text);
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

bool wfi_print_user_code(FILE *source, const struct wfi_user_code *code) {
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

/* The header is there already, and a runtime compiler could not find it. A lone # is left. */
static void print_without_header(FILE *source, const char *text) {
  for (struct wfi_token token = {.end = text}; wfi_next_token(&token);) {
    int length = 0;
    if (token.in_directive && wfi_token_is(token, "include"))
      (void)sscanf(token.end, " %*1[<\"]wavefold/device.hpp%*1[>\"]%n", &length);
    if (length > 0) {
      fwrite(text, 1, (size_t)(token.start - text), source);
      text = token.end + length;
    }
  }
  fputs(text, source);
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
  fputs("#line 1 \"", source);
  for (const char *c = file_name; *c; ++c)
    fputc(*c == '"' || *c == '\\' || (unsigned char)*c < ' ' ? '_' : *c, source);
  fputs("\"\n", source);
  print_without_header(source, wfi_skip_bom(text));
  fputs("\n" WFI_OWN_LINES, source);
  if (function)
    fprintf(source, "WF_NAMED_KERNEL_(" WFI_USER_KERNEL "_%s, %s)\n", function, function);
  return wfi_text_close(&whole);
}

wf_status wfi_explain_compile_error(wf_status status) {
  /* Only the first error counts: a mistake in a type's text also makes its size wrong. */
  const char *error = status == WF_ERROR_COMPILE ? strstr(wf_last_error(), "error: ") : NULL;
  const char *found = error ? memmem(error, strcspn(error, "\n"), WFI_REFUSAL, strlen(WFI_REFUSAL)) : NULL;
  if (!found)
    return status;
  char cause[256];
  found += strlen(WFI_REFUSAL);
  snprintf(cause, sizeof cause, "%.*s", (int)strcspn(found, "\"\n"), found);
  return wfi_fail(WF_ERROR_ARGUMENT, "%s", cause);
}
