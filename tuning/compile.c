/* `wavefold compile`: a file of kernels into an image for wf_kernel_load. */
#include "cli/files.h"
#include "cli/options.h"
#include "commands.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SOURCE_BYTES = 16 * MIB };

static const char help[] =
    "Usage: wavefold compile FILE -o IMAGE [--arch A] [--flags TEXT]\n\n"
    "Compiles the kernels that FILE exports with WF_KERNEL into an image for wf_kernel_load. It needs no "
    "GPU.\n\n"
    "  -o, --out IMAGE  the file to write\n"
    "  --arch A         gfx942, gfx90a:xnack+, sm_90...; default: this machine's GPU, or else the first\n"
    "                   architecture that Wavefold was built for\n"
    "  --flags TEXT     for the compiler, as in \"-DN=4 -Iinclude\"\n\n"
    "Example:\n"
    "  wavefold compile saxpy.hip -o saxpy.image --arch gfx942\n";

static char *read_source(const char *path) {
  FILE *file = fopen(path, "rbe");
  char *text = allocate(MAX_SOURCE_BYTES + 1, 1);
  const size_t size = file ? fread(text, 1, MAX_SOURCE_BYTES + 1, file) : 0;
  if (!file || ferror(file))
    die("cannot read %s: %s", path, strerror(errno));
  fclose(file);
  if (size > MAX_SOURCE_BYTES)
    die("%s is longer than the limit of %d bytes", path, MAX_SOURCE_BYTES);
  if (memchr(text, 0, size))
    die("%s holds NUL bytes, as UTF-16 does; save it as UTF-8", path);
  return text;
}

static bool is_same_file(const char *a, const char *b) {
  char *paths[] = {realpath(a, NULL), realpath(b, NULL)};
  const bool same = paths[0] && paths[1] && strcmp(paths[0], paths[1]) == 0;
  free(paths[0]);
  free(paths[1]);
  return same;
}

int compile_command(int argc, char **argv) {
  const char *out = NULL;
  const char *arch = NULL;
  const char *flags = "";
  const struct option_spec specs[] = {
      {"out", .value = &out, .letter = 'o'}, {"arch", .value = &arch}, {"flags", .value = &flags}, {NULL}};
  const struct operands operands = parse_options(argc, argv, specs, help);
  if (operands.count != 1 || !out)
    die_of_usage("compile needs one source file and -o IMAGE; see `wavefold compile --help`");
  const char *path = operands.words[0];
  if (is_same_file(path, out))
    die_of_usage("the image would overwrite its source, %s", path);

  char *source = read_source(path);
  void *image = NULL;
  size_t bytes = 0;
  require(wf_image_compile(arch, path, source, flags, &image, &bytes));
  save_file(out, image, bytes);
  wf_image_free(image);
  free(source);
  return 0;
}
