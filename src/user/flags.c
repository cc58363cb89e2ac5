#include "flags.h"

#include "base/error.h"
#include <stdlib.h>
#include <string.h>

struct splitting {
  char *end;
  size_t bytes, count;
};

/* Spaces part words, except within quotes. A lone -D, -U or -I joins the next, as runtime compilers need. */
static wf_status split(const char *given, struct splitting *done, const char **words) {
  done->bytes += strnlen(given, WFI_MAX_FLAG_BYTES + 1);
  if (done->bytes > WFI_MAX_FLAG_BYTES)
    return wfi_fail(WF_ERROR_ARGUMENT, "the flags are longer than the limit of %d bytes", WFI_MAX_FLAG_BYTES);
  while (*(given += strspn(given, " \t\r\n"))) {
    if (done->count == WFI_MAX_USER_FLAGS)
      return wfi_fail(WF_ERROR_ARGUMENT, "there are more flags than the limit of %d", WFI_MAX_USER_FLAGS);
    const char *word = words[done->count++] = done->end;
    char quote = 0;
    for (; *given; ++given) {
      const bool is_space = !quote && strchr(" \t\r\n", *given);
      if (is_space && !(done->end - word == 2 && word[0] == '-' && strchr("DUI", word[1])))
        break;
      if (quote ? *given == quote : *given == '"' || *given == '\'')
        quote = (char)(quote ? 0 : *given);
      else if (!is_space)
        *done->end++ = *given;
    }
    *done->end++ = '\0';
    if (quote)
      return wfi_fail(WF_ERROR_ARGUMENT, "the flags have a quote that is not closed");
    if (word[0] != '-')
      return wfi_fail(WF_ERROR_ARGUMENT, "the flag \"%.64s\" must start with a hyphen, as -DN=4 does", word);
  }
  return WF_OK;
}

wf_status wfi_read_flags(const char *given, struct wfi_flags *flags) {
  const char *variable = getenv("WAVEFOLD_FLAGS");
  struct splitting done = {.end = flags->text};
  WFI_TRY(split(given ? given : "", &done, flags->words));
  WFI_TRY(wfi_blame("WAVEFOLD_FLAGS", split(variable ? variable : "", &done, flags->words)));
  const char **kept = flags->words;
  const char **macro = flags->macros;
  for (size_t i = 0; i < done.count; ++i) {
    const char *word = flags->words[i];
    *(word[1] == 'D' || word[1] == 'U' ? macro++ : kept++) = word;
  }
  *kept = *macro = NULL;
  return WF_OK;
}
