/* A program for the tests to bundle: sample N CALL... Each call prints what it gives for N items. */
#include "../../examples/check.h"
#include <string.h>

static wf_queue *queue;
static size_t n;
static int64_t *out;

static void print_out(const char *call) {
  int64_t result = 0;
  check(wf_copy(queue, &result, out, sizeof result));
  printf("%s %lld\n", call, (long long)result);
}

static void reduce(void) {
  check(wf_reduce(queue, WF_I64, WF_SUM, NULL, out, n,
                  WF_OPTIONS(.map = WF_LAMBDA("[](int64_t, uint64_t i) { return 2 * i + 1; }"))));
}

/* Types that are built on one another, an identity that is not zero, and text in Latin-1. */
static void structs(void) {
  wf_type half = 0;
  wf_type pair = 0;
  wf_op op = 0;
  check(wf_type_create("part", "struct part { int x; }; // caf\xe9", sizeof(int), &half));
  check(wf_type_create("pair", "struct pair { part low, high; };", 2 * sizeof(int), &pair));
  check(wf_op_create(pair, "[](pair a, pair b) { return pair{{a.low.x + b.low.x}, {a.high.x * b.high.x}}; }",
                     (const int[]){0, 1}, &op));
  const wf_function *map = WF_LAMBDA("[](pair, uint64_t i) { return pair{{1}, {i == 0 ? 7 : 1}}; }");
  const wf_function *store =
      WF_FUNCTION("[](pair y, uint64_t, int64_t *out) { *out = y.low.x * y.high.x; }", WF_ARG(out));
  check(wf_reduce(queue, pair, op, NULL, NULL, n, WF_OPTIONS(.map = map, .store = store)));
}

/* Its header is a file. */
static void named(void) {
  wf_kernel *kernel = NULL;
  check(wf_kernel_compile(
      queue, "answer",
      "#include <answer.h>\n__device__ void answer(wf::item, int64_t *out) { *out = ANSWER + N; }",
      "-Iinclude -DN=2", &kernel));
  check(wf_parallel_for_kernel(queue, WF_RANGE(.dimensions = 1, .global = {1}), kernel,
                               (const wf_arg[]){WF_ARG(out)}, 1, NULL));
  wf_kernel_destroy(kernel);
}

/* Its headers are added, and one comes from the environment. */
static void added(void) {
  const char *inner = getenv("INNER");
  check(wf_header_add("shared/inner.h", inner ? inner : "#define INNER 1"));
  check(wf_header_add("shared/outer.h", "#include \"inner.h\"\n#define OUTER (10 * INNER)"));
  const char *lambda = "#include \"shared/outer.h\"\n" WF_CODE([](wf::item, int64_t *out) { *out = OUTER; });
  check(wf_parallel_for(queue, WF_RANGE(.dimensions = 1, .global = {1}), WF_FUNCTION(lambda, WF_ARG(out)),
                        WF_OPTIONS(.allow_fma = getenv("FUSED") != NULL)));
}

/* As WF_CODE is in two builds of one program. */
static void placed(void) {
  char lambda[256];
  snprintf(lambda, sizeof lambda, "\n#line 7 \"%s\"\n[](wf::item, int64_t *out) { *out = __LINE__; }",
           getenv("PLACE"));
  check(wf_parallel_for(queue, WF_RANGE(.dimensions = 1, .global = {1}), WF_FUNCTION(lambda, WF_ARG(out)),
                        NULL));
}

/* As many bins as items. */
static void bins(void) {
  uint32_t *indices = device_array(queue, n, sizeof *indices);
  double *sums = device_array(queue, n, sizeof *sums);
  check(wf_sequence(queue, WF_U32, 0, 1, indices, n, NULL));
  check(wf_scatter_reduce(queue, WF_F64, WF_SUM, WF_U32, indices, NULL, n, sums, n,
                          WF_OPTIONS(.map = WF_LAMBDA("[](double, uint64_t) { return 3.0; }"))));
  const wf_function *whole = WF_LAMBDA("[](double sum, uint64_t) { return int64_t(sum); }");
  check(wf_reduce(queue, WF_F64, WF_SUM, sums, out, n, WF_OPTIONS(.map = whole, .out_type = WF_I64)));
  check(wf_free(queue, indices));
  check(wf_free(queue, sums));
}

static size_t number_in(const char *variable) {
  const char *text = getenv(variable);
  return text ? strtoull(text, NULL, 10) : 1;
}

/* ROWS equal rows, whose types have no kernels built in, and the first K of each. */
static void rows(void) {
  const size_t count = number_in("ROWS");
  const size_t k = number_in("K");
  const wf_segments *segments = WF_SEGMENTS(.count = count);
  int16_t *keys = device_array(queue, n, sizeof *keys);
  uint64_t *places = device_array(queue, n, sizeof *places);
  const wf_options *mapped = WF_OPTIONS(.map = WF_LAMBDA("[](double, uint64_t) { return 1.0; }"));
  check(wf_segmented_reduce(queue, WF_F64, WF_EXACT_SUM, NULL, places, n, segments, mapped));
  check(wf_segmented_reduce(queue, WF_F64, WF_SUM, NULL, places, n, segments, mapped));
  check(wf_segmented_inclusive_scan(queue, WF_F64, WF_SUM, NULL, places, n, segments, mapped));
  check(wf_sequence(queue, WF_I16, 0, 1, keys, n, NULL));
  check(wf_arg_reduce(queue, WF_I16, WF_MAX, keys, NULL, places, n, segments, NULL));
  check(wf_segmented_sort(queue, WF_I16, WF_I32, WF_DESCENDING, keys, keys, NULL, places, n, segments, NULL));
  check(wf_top_k(queue, WF_I16, WF_DESCENDING, keys, NULL, places, n, k, segments, NULL));
  check(wf_copy(queue, out, places + k - 1, sizeof *out));
  check(wf_free(queue, keys));
  check(wf_free(queue, places));
}

static void load(void) {
  enum { MOST_BYTES = 1 << 24 };
  char *bytes = malloc(MOST_BYTES);
  const wf_status status = wf_bundle_load(bytes, bytes ? fread(bytes, 1, MOST_BYTES, stdin) : 0);
  free(bytes);
  check(status);
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*make)(void);
  } calls[] = {{"reduce", reduce}, {"structs", structs}, {"named", named}, {"added", added},
               {"placed", placed}, {"bins", bins},       {"rows", rows}};
  check(wf_queue_create(0, &queue));
  n = argc > 1 ? strtoull(argv[1], NULL, 10) : 0;
  out = device_array(queue, 1, sizeof *out);
  for (int i = 2; i < argc; ++i) {
    if (strcmp(argv[i], "load") == 0)
      load();
    for (size_t c = 0; c < sizeof calls / sizeof *calls; ++c) {
      if (strcmp(argv[i], calls[c].name) == 0) {
        calls[c].make();
        print_out(calls[c].name);
      }
    }
  }
  check(wf_free(queue, out));
  wf_queue_destroy(queue);
  return EXIT_SUCCESS;
}
