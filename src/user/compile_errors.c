#include "compile_errors.h"

#include "base/error.h"
#include "headers.h"
#include "places.h"
#include "source.h"
#include "type_sources.h"
#include <stdlib.h>
#include <string.h>

/* "file:12:5: error: ..." from GCC and Clang, and "file(12): error: ..." from NVRTC. */
struct diagnostic {
  struct wfi_place place;
  const char *text; /* after the place */
};

static const char *next_line(const char *line) {
  line = strchrnul(line, '\n');
  return line + (*line != '\0');
}

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

/* The lines that quote the source are indented, except Clang's. */
static bool read_diagnostic(const char *line, struct diagnostic *found) {
  for (const char *at = line; *line != ' ' && *(at += strcspn(at, ":(\n")) && *at != '\n'; ++at) {
    char *end = NULL;
    const long number = at[1] >= '0' && at[1] <= '9' ? strtol(at + 1, &end, 10) : -1;
    if (number < 0 || !starts_with(end, *at == '(' ? "):" : ":"))
      continue;
    *found = (struct diagnostic){{{line, (size_t)(at - line)}, number}, end + strspn(end, "):0123456789 ")};
    return true;
  }
  return false;
}

/* What an error's line says, or NULL. NVRTC may put a number after "error". */
static const char *error_in(const char *line, struct diagnostic *found) {
  if (!read_diagnostic(line, found))
    return NULL;
  const char *text = found->text;
  const bool is_error = starts_with(text, "error") || starts_with(text, "fatal error") ||
                        starts_with(text, "catastrophic error");
  const char *colon = text + strcspn(text, ":\n");
  return is_error && *colon == ':' ? colon + 1 + (colon[1] == ' ') : NULL;
}

/* Not ours, and not the compiler's own header. */
static bool is_users(struct wfi_span file) {
  return !wfi_is_own_file(file.start, file.length) && !memmem(file.start, file.length, "/lib/clang/", 11) &&
         !memmem(file.start, file.length, "hiprtc_runtime.h", 16) &&
         !memmem(file.start, file.length, "__nv_nvrtc_builtin", 18);
}

/* NVRTC ends each step of an instantiation with "at line 12 of file". */
static bool read_step(const char *line, struct wfi_place *place) {
  const char *at = memmem(line, strcspn(line, "\n"), " at line ", strlen(" at line "));
  char *end = NULL;
  const long number = at ? strtol(at + strlen(" at line "), &end, 10) : 0;
  if (number == 0 || !starts_with(end, " of "))
    return false;
  end += strlen(" of ");
  *place = (struct wfi_place){wfi_trim(end, strcspn(end, "\n")), number};
  return true;
}

static bool find_users_place(const char *line, const char *end, struct wfi_place *place) {
  for (struct diagnostic found; line < end; line = next_line(line)) {
    if ((read_diagnostic(line, &found) || read_step(line, &found.place)) && is_users(found.place.file)) {
      *place = found.place;
      return true;
    }
  }
  return false;
}

static bool is_error_or_warning(const char *line) {
  struct diagnostic found;
  return read_diagnostic(line, &found) && (starts_with(found.text, "warning") || error_in(line, &found));
}

struct first_error {
  struct wfi_span says;
  /* GCC lists what led to an error before it. The others do so after it, as all do with their notes. */
  const char *before, *line, *end;
};

static bool find_first_error(const char *log, struct first_error *error) {
  struct diagnostic found;
  const char *says = NULL;
  error->before = log;
  for (error->line = log; *error->line && !(says = error_in(error->line, &found));
       error->line = next_line(error->line))
    if (read_diagnostic(error->line, &found) &&
        (starts_with(found.text, "warning") || starts_with(found.text, "note")))
      error->before = next_line(error->line);
  if (!says)
    return false;
  error->says = (struct wfi_span){says, strcspn(says, "\n")};
  for (error->end = next_line(error->line); *error->end && !is_error_or_warning(error->end);)
    error->end = next_line(error->end);
  return true;
}

static void lead_with(const struct first_error *error, struct wfi_place place) {
  if (!find_users_place(error->line, error->end, &place))
    find_users_place(error->before, error->line, &place);
  wfi_lead_error("%.*s:%ld: error: %.*s", (int)(place.file.length < 1024 ? place.file.length : 1024),
                 place.file.start, place.line, (int)(error->says.length < 1024 ? error->says.length : 1024),
                 error->says.start);
}

void wfi_lead_with_first_error(const char *name) {
  struct first_error error;
  if (find_first_error(wf_last_error(), &error))
    lead_with(&error, (struct wfi_place){{name, strlen(name)}, 1});
}

/* Each step out from an error has more of the kernel's parts in its types. So the function that is named
 * nearest to the error is the one at fault. */
static const struct wfi_definition *suspect(const struct first_error *error,
                                            const struct wfi_user_code *code) {
  const struct {
    const char *holder;
    const struct wfi_definition *function;
  } parts[] = {{WFI_LAMBDA_HOLDER, wfi_definition(WFI_LAMBDA, code->lambda)},
               {WFI_OP_HOLDER, wfi_definition(WFI_OP, code->op)},
               {WFI_STORE_HOLDER, wfi_definition(WFI_STORE, code->store)}};
  const struct wfi_definition *nearest = wfi_foremost_definition(code);
  const char *end = error->end;
  for (size_t i = 0; i < sizeof parts / sizeof *parts; ++i) {
    const char *named = strstr(error->before, parts[i].holder);
    if (parts[i].function && named && named < end) {
      nearest = parts[i].function;
      end = named;
    }
  }
  return nearest;
}

wf_status wfi_explain_compile_error(wf_status status, const struct wfi_user_code *code) {
  /* Only the first error counts: a mistake in a type's text also makes its size wrong. */
  struct first_error error;
  if (status != WF_ERROR_COMPILE || !find_first_error(wf_last_error(), &error))
    return status;
  const char *refusal = memmem(error.says.start, error.says.length, WFI_REFUSAL, strlen(WFI_REFUSAL));
  if (refusal) {
    char cause[256];
    refusal += strlen(WFI_REFUSAL);
    snprintf(cause, sizeof cause, "%.*s", (int)strcspn(refusal, "\"\n"), refusal);
    return wfi_fail(WF_ERROR_ARGUMENT, "%s", cause);
  }
  const struct wfi_definition *at_fault = suspect(&error, code);
  struct wfi_place start;
  wfi_origin_of(at_fault->text, at_fault->name, &start);
  lead_with(&error, start);
  return status;
}
