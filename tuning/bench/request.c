#include "bench/request.h"

#include "measure/timing.h"
#include "primitives/random.h"
#include <string.h>

static const char help[] =
    "Usage: wavefold bench [PRIMITIVE...] [OPTION...]\n\n"
    "Checks Wavefold's own kernel, then times it beside a copy and the vendor's library (on the CPU, a\n"
    "plain C loop). With no primitive named: scan, reduce and adjacent_difference, and with no\n"
    "option that picks a call either, a standard comparison of their types, forms and sizes.\n\n"
    "  --type LIST      i8 ... u64, f32, f64, f16, bf16, or all (default i32,f32)\n"
    "  --size LIST      items (1000003, 1e6, 2^20), bytes of input (1GiB), or doubling ranges (2^10..2^20)\n"
    "  --config TEXT    fields that replace the table's, as in block_size=256,items_per_thread=8\n"
    "  --op OP          sum, min, max, product, and, or, xor, subtract\n"
    "  --out-type TYPE  the output's type\n"
    "  --exclusive      the exclusive scan\n"
    "  --right          the adjacent difference to the right\n"
    "  --in-place       the output replaces the input\n"
    "  --offset N       start both arrays N items off alignment\n"
    "  --keep LIST      select: percentages of the items to keep (default 50)\n"
    "  --partition      select: the other items are stored too\n"
    "  --unique         select: the first of each run of equal items\n"
    "  --segment LIST   segmented_scan, segmented_reduce: items in a segment (default: a mix of lengths)\n"
    "  --rows           with --segment: equal rows in place of offsets\n"
    "  --engine KIND    random: philox4x32_10 (default), mrg32k3a, mcg31m1, mcg59, hiprand_xorwow...\n"
    "  --engines N      random: how many engines share the items (default 1)\n"
    "  --distribution D random: uniform (default), gaussian, lognormal or exponential\n"
    "  --samples N      timings of each rival, up to 255 (default 21; on the CPU 9)\n"
    "  --device N       the device's number (default 0)\n"
    "  --json           print JSON, which `wavefold report` reads\n\n"
    "Example:\n  wavefold bench scan --type f32,i64 --size 2^10..2^24\n";

static void require_variant(const struct request *request, bool given, const char *name) {
  for (size_t i = 0; i < request->primitives.count; ++i) {
    const char *variant = request->primitives.primitives[i]->variant;
    if (variant && strcmp(variant, name) == 0)
      return;
  }
  if (given)
    die_of_usage("--%s applies to none of the primitives named", name);
}

static bool names(const struct request *request, wf_primitive id) {
  for (size_t i = 0; i < request->primitives.count; ++i)
    if (request->primitives.primitives[i]->id == id)
      return true;
  return false;
}

static void parse_selection(struct request *request, const char *keep) {
  if (!names(request, WF_PRIMITIVE_SELECT)) {
    if (keep || request->unique)
      die_of_usage("--keep and --unique apply to select alone");
    return;
  }
  if (request->op || request->out_type)
    die_of_usage("select takes no --op or --out-type");
  if (request->unique && request->partition)
    die_of_usage("--unique and --partition are two calls; give one");
  if (request->unique && request->in_place)
    die_of_usage("--unique cannot be timed --in-place, since each call would remove the next one's runs");
  if (keep)
    request->percents = parse_counts("--keep", keep, 100);
}

static void parse_segments(struct request *request, const char *segment) {
  if (segment && !names(request, WF_PRIMITIVE_SEGMENTED_SCAN) &&
      !names(request, WF_PRIMITIVE_SEGMENTED_REDUCE))
    die_of_usage("--segment applies to segmented_scan and segmented_reduce alone");
  if (request->as_rows && !segment)
    die_of_usage("--rows needs their length, from --segment");
  if (segment)
    request->segment_lengths = parse_counts("--segment", segment, UINT64_C(1) << 40);
}

/* One that takes no type runs on its own. */
static void settle_primitives(struct request *request, bool named, bool has_types) {
  struct primitive_list *list = &request->primitives;
  size_t kept = 0;
  for (size_t i = 0; i < list->count; ++i) {
    const struct primitive *primitive = list->primitives[i];
    const bool is_given_its_own = request->types.count == 1 && takes_type(primitive, request->types.types[0]);
    if (named && primitive->only_type &&
        (request->op || request->out_type || (has_types && !is_given_its_own)))
      die_of_usage("%s is timed on %s alone, and takes no --op or --out-type",
                   wf_primitive_name(primitive->id), wf_type_name(primitive->only_type));
    if (named || primitive->id <= WF_PRIMITIVE_ADJACENT_DIFFERENCE)
      list->primitives[kept++] = primitive;
  }
  list->count = kept;
}

struct request parse_request(int argc, char **argv) {
  struct request request = {.config.struct_size = sizeof request.config};
  struct {
    const char *type, *size, *config, *op, *out_type, *offset, *samples, *device, *engine, *engines,
        *distribution, *keep, *segment;
  } given = {NULL};
  const struct option_spec specs[] = {{"type", .value = &given.type},
                                      {"size", .value = &given.size},
                                      {"config", .value = &given.config},
                                      {"op", .value = &given.op},
                                      {"out-type", .value = &given.out_type},
                                      {"offset", .value = &given.offset},
                                      {"engine", .value = &given.engine},
                                      {"engines", .value = &given.engines},
                                      {"distribution", .value = &given.distribution},
                                      {"keep", .value = &given.keep},
                                      {"segment", .value = &given.segment},
                                      {"samples", .value = &given.samples},
                                      {"device", .value = &given.device},
                                      {"exclusive", .flag = &request.exclusive},
                                      {"right", .flag = &request.right},
                                      {"partition", .flag = &request.partition},
                                      {"unique", .flag = &request.unique},
                                      {"rows", .flag = &request.as_rows},
                                      {"in-place", .flag = &request.in_place},
                                      {"json", .flag = &request.json},
                                      {NULL}};
  const struct operands operands = parse_options(argc, argv, specs, help);
  request.primitives = parse_primitives(operands);
  request.types = parse_types(given.type ? given.type : "i32,f32");
  if (given.size)
    request.sizes = parse_sizes(given.size);
  if (given.config && wf_config_parse(given.config, &request.config) != WF_OK)
    die_of_usage("--config: %s", wf_last_error());
  if (request.config.use_vendor)
    die_of_usage("--config: use_vendor does not apply, since the vendor's kernel is timed beside every row");
  request.op = given.op ? parse_op(given.op) : 0;
  request.out_type = given.out_type ? parse_type("--out-type", given.out_type) : 0;
  request.offset = given.offset ? parse_count("--offset", given.offset, 0, MIB) : 0;
  request.samples = given.samples ? (unsigned)parse_count("--samples", given.samples, 1, MAX_SAMPLES) : 0;
  request.device = parse_device(given.device);
  settle_primitives(&request, operands.count > 0, given.type != NULL);
  if (names(&request, WF_PRIMITIVE_RANDOM))
    request.stream = parse_stream(given.engine, given.distribution, given.engines);
  if (!request.stream.engine && (given.engine || given.engines || given.distribution))
    die_of_usage("--engine, --engines and --distribution apply to random alone");
  require_variant(&request, request.exclusive, "exclusive");
  require_variant(&request, request.right, "right");
  require_variant(&request, request.partition, "partition");
  parse_selection(&request, given.keep);
  parse_segments(&request, given.segment);
  request.is_bare = operands.count == 0 && !given.type && !given.size && !given.config && !given.op &&
                    !given.out_type && !given.offset && !request.exclusive && !request.right &&
                    !request.in_place;
  return request;
}
