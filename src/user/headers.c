#include "headers.h"

#include <stdlib.h>
#include <string.h>

/* wfi_header_count if there is none, as for the headers of other platforms. */
static size_t find(const char *folder, size_t folder_length, const char *name, size_t length) {
  size_t i = 0;
  for (; i < wfi_header_count; ++i) {
    const char *known = wfi_header_names[i];
    if (strlen(known) == folder_length + length && memcmp(known, folder, folder_length) == 0 &&
        memcmp(known + folder_length, name, length) == 0)
      break;
  }
  return i;
}

/* The name in a line that includes one of our headers; else NULL. */
static const char *included_by(const char *line) {
  const bool is_ours = strncmp(line, "#include \"", 10) == 0 || strncmp(line, "#include <wavefold/", 19) == 0;
  return is_ours ? line + 10 : NULL;
}

static void print_header(FILE *source, size_t index, bool *printed) {
  if (index == wfi_header_count || printed[index])
    return;
  printed[index] = true;
  const char *path = wfi_header_names[index];
  const char *file = strrchr(path, '/') + 1;
  for (const char *line = wfi_header_texts[index]; *line; line = strchr(line, '\n') + 1) {
    const char *name = included_by(line);
    if (!name)
      continue;
    const size_t beside = find(path, (size_t)(file - path), name, strcspn(name, "\">"));
    print_header(source, beside < wfi_header_count ? beside : find("", 0, name, strcspn(name, "\">")),
                 printed);
  }
  fprintf(source, "#line 1 \"wavefold/%s\"\n", file);
  for (const char *line = wfi_header_texts[index], *end = NULL; *line; line = end + 1) {
    end = strchr(line, '\n');
    if (!included_by(line) && strncmp(line, "#pragma once", 12) != 0)
      fwrite(line, 1, (size_t)(end - line), source);
    fputc('\n', source);
  }
}

bool wfi_print_headers(FILE *source, const char *const *names, size_t count) {
  bool *printed = calloc(wfi_header_count, sizeof *printed);
  if (!printed)
    return false;
  for (size_t i = 0; i < count; ++i)
    if (names[i])
      print_header(source, find("", 0, names[i], strlen(names[i])), printed);
  free(printed);
  return true;
}

static bool is_named(const char *name, size_t length, const char *file) {
  const size_t folder = strlen("wavefold/");
  return length == folder + strlen(file) && memcmp(name, "wavefold/", folder) == 0 &&
         memcmp(name + folder, file, length - folder) == 0;
}

bool wfi_is_own_file(const char *name, size_t length) {
  for (size_t i = 0; i < wfi_header_count; ++i)
    if (is_named(name, length, strrchr(wfi_header_names[i], '/') + 1))
      return true;
  return is_named(name, length, "entry");
}
