#include "includes.h"

#include <string.h>

static const char *past(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static const char *past_blanks(const char *text) {
  for (;;) {
    text += strspn(text, " \t");
    if (past(text, "\\\n") || past(text, "\\\r\n"))
      text = strchr(text, '\n') + 1;
    else if (past(text, "/*") && strstr(text + 2, "*/"))
      text = strstr(text + 2, "*/") + 2;
    else
      return text;
  }
}

static bool is_directive(const char *text, const char *word) {
  const char *line_end = memrchr(text, '\n', (size_t)(word - text));
  const char *start = past_blanks(wfi_skip_bom(line_end ? line_end + 1 : text));
  return *start == '#' && past_blanks(start + 1) == word;
}

bool wfi_next_include(const char *text, const char **at, struct wfi_include *include) {
  for (const char *word; (word = strstr(*at, "include"));) {
    *at = word + strlen("include");
    const char *next = past_blanks(past(*at, "_next") ? past(*at, "_next") : *at);
    const bool is_test = *next == '(' && word - text >= 6 && past(word - 6, "__has_");
    if (is_test)
      next = past_blanks(next + 1);
    *include = (struct wfi_include){{next + 1, 0}, *next == '"', is_test};
    if (*next == '"' || *next == '<')
      include->name.length = strcspn(next + 1, include->is_quoted ? "\"\n" : ">\n");
    if (include->name.length > 0 || is_test || is_directive(text, word))
      return true;
  }
  return false;
}

static const char *past_any(const char *flag, const char *const *prefixes) {
  for (; *prefixes; ++prefixes) {
    const char *rest = past(flag, *prefixes);
    if (rest)
      return rest + (*rest == '=');
  }
  return NULL;
}

const char *wfi_folder_in_flag(const char *flag) {
  return past_any(flag, (const char *[]){"-I", "-iquote", "-isystem", "-idirafter",
                                         "--include-path=", "--include-directory=", NULL});
}

const char *wfi_header_in_flag(const char *flag) {
  return past_any(flag, (const char *[]){"-include", "-imacros", "--include=", "--pre-include=", NULL});
}

bool wfi_flag_reads_other_files(const char *flag) {
  return past_any(flag, (const char *[]){"-L", "-Wl,", "-fplugin", "-fprofile-use", "-use-pch", "--use-pch",
                                         NULL}) != NULL;
}

char *wfi_next_rule_word(char **rule) {
  char *from = *rule;
  while (*from == ' ' || *from == '\n' || past(from, "\\\n"))
    ++from;
  char *word = from;
  char *to = from;
  for (; *from && *from != ' ' && *from != '\n'; *to++ = *from++)
    from += past(from, "\\ ") || past(from, "\\#") || past(from, "$$");
  *rule = *from ? from + 1 : from;
  *to = '\0';
  return *word ? word : NULL;
}
