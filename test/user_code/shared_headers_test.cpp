// WF_CODE and wf_header_add. Headers last as long as the process, so each test has names of its own.
#include "support/user_code.hpp"
#include <sstream>

namespace {

class SharedHeaders : public device_test {
protected:
  wf_status run(const std::string &lambda) {
    const device_memory out(queue, sizeof(int));
    const wf_status status =
        wf_parallel_for(queue, range({1}), function(lambda.c_str(), out.data()), nullptr);
    result = status == WF_OK ? out.read<int>()[0] : 0;
    return status;
  }
  int result = 0;
};

TEST_F(SharedHeaders, ServeATypeAnOperatorAMapAndAStoreAtOnce) {
  require(wf_header_add("shapes/span.h", "\xef\xbb\xbf#pragma once\r\n#include <stdint.h>\r\n"
                                         "typedef struct { int32_t low, high; } span;\r\n"));
  require(wf_header_add(
      "shapes/hull.h",
      "#ifndef HULL_H\n#define HULL_H\n#include \"span.h\"\n#include \"../shapes/./span.h\"\n"
      "static inline span hull(span a, span b) { return {min(a.low, b.low), max(a.high, b.high)}; }\n"
      "#endif // HULL_H"));
  const int32_t empty[] = {INT32_MAX, INT32_MIN};
  wf_type span = 0;
  wf_op hull = 0;
  require(wf_type_create("span", "#include <shapes/span.h>", sizeof empty, &span));
  require(wf_op_create(span, "#include \"shapes/hull.h\"" WF_CODE([](span a, span b) { return hull(a, b); }),
                       empty, &hull));
  const device_memory width(queue, sizeof(int));
  const function map("// A comment first.\n # include <shapes/hull.h> // and after\n[](span, uint64_t i) {"
                     "  return hull({int(i), int(i)}, {3, 3}); }");
  const function store(WF_CODE([](span all, uint64_t, int *width) { *width = all.high - all.low; }),
                       width.data());
  require(wf_reduce(queue, span, hull, nullptr, nullptr, 100, WF_OPTIONS(.map = map, .store = store)));
  EXPECT_EQ(width.read<int>()[0], 99);
}

TEST_F(SharedHeaders, AreIncludedAsACompilerWould) {
  require(wf_header_add("terms.def", "TERM(1) TERM(20)"));
  require(wf_header_add("ping.h", "#pragma once\n#include \"pong.h\"\nenum { PING = 300 };"));
  require(wf_header_add("pong.h", "#pragma once\n#include \"ping.h\"\nenum { PONG = 4000 };"));
  require(run("#if 0\n#include \"ping.h\"\n#endif\n#include \"ping.h\"\n#include \"pong.h\"\n"
              "/*\n#include \"terms.def\"\n*/\n#ifdef UNDEFINED\n[](wf::item) {}\n#else\n"
              "[](wf::item, int *out) { *out = PING + PONG\n#define TERM(x) + x\n"
              "#include \"terms.def\"\n#include \"terms.def\"\n + 10000 * __LINE__; }\n#endif"));
  EXPECT_EQ(result, 164342);
}

TEST_F(SharedHeaders, ThatShareOthersAreWrittenOnce) {
  require(wf_header_add("level0.h", "#pragma once\nenum { F0 = 0 };"));
  require(wf_header_add("level1.h", "#pragma once\nenum { F1 = 1 };"));
  for (int level = 2; level <= 40; ++level) {
    const std::string own = std::to_string(level);
    const std::string last = std::to_string(level - 1);
    const std::string earlier = std::to_string(level - 2);
    std::ostringstream text;
    text << "#ifndef L" << own << "\n#define L" << own << "\n#include \"level" << last
         << ".h\"\n#include \"level" << earlier << ".h\"\nenum { F" << own << " = int(F" << last
         << ") + int(F" << earlier << ") };\n#endif\n";
    require(wf_header_add(("level" + own + ".h").c_str(), text.str().c_str()));
  }
  require(run("#include \"level40.h\"\n[](wf::item, int *out) { *out = F40; }"));
  EXPECT_EQ(result, 102334155);
}

TEST_F(SharedHeaders, MayComeAfterAFailureAndServeANamedKernel) {
  const std::string lambda = "#include \"late.h\"\n[](wf::item, int *out) { *out = LATE; }";
  EXPECT_TRUE(refused(run(lambda), WF_ERROR_COMPILE, "functor:1: error: "));
  require(wf_header_add(" late.h ", "#define LATE 5"));
  require(run(lambda));
  EXPECT_EQ(result, 5);
  const device_memory out(queue, sizeof(int));
  require(launch(
      queue, range({1}),
      compiled(queue, "put", "#include <late.h>" WF_CODE(void put(wf::item, int *out) { *out = LATE; })),
      function("", out.data())));
  EXPECT_EQ(out.read<int>()[0], 5);
}

TEST_F(SharedHeaders, WithoutAGuardMayNotIncludeThemselves) {
  require(wf_header_add("endless.h", "#include \"endless.h\"\n#include \"endless.h\"\n"));
  EXPECT_TRUE(refused(run("#include \"endless.h\"\n[](wf::item, int *) {}"), WF_ERROR_COMPILE,
                      "limit of 200 levels"));
}

TEST_F(SharedHeaders, ACodesPlaceBringsNoType) {
  wf_type type = 0;
  require(wf_type_create("line", "#error it was brought in", 4, &type));
  require(run(WF_CODE([](wf::item, int *out) { *out = sizeof "a \"quote\"\n" + '\\'; })));
  EXPECT_EQ(result, 11 + 92);
}

TEST(HeaderNames, AreChecked) {
  require(wf_header_add("twice.h", "int a;\nint b;\n"));
  require(wf_header_add("./twice.h", "\xef\xbb\xbfint a;\r\nint b;\r\n"));
  EXPECT_TRUE(refused(wf_header_add("twice.h", "int c;"), WF_ERROR_ARGUMENT, "other text"));
  const std::string long_name(256, 'a');
  for (const char *name : {"", "/usr/a.h", "a\".h", "a\n.h", "a\\b.h", "<a.h>", long_name.c_str()})
    EXPECT_TRUE(refused(wf_header_add(name, ""), WF_ERROR_ARGUMENT, "relative path")) << name;
  for (const char *name : {"math.h", "wavefold/device.hpp"})
    EXPECT_TRUE(refused(wf_header_add(name, ""), WF_ERROR_ARGUMENT, "is taken")) << name;
  EXPECT_TRUE(
      refused(wf_header_add("huge.h", std::string(2 << 20, ' ').c_str()), WF_ERROR_ARGUMENT, "limit"));
  EXPECT_TRUE(refused(wf_header_add(nullptr, ""), WF_ERROR_ARGUMENT, "`name` is NULL"));
  EXPECT_TRUE(refused(wf_header_add("null.h", nullptr), WF_ERROR_ARGUMENT, "`text` is NULL"));
}

} // namespace
