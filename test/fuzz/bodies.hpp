// What must hold for any input. Each returns whether its input was accepted, and throws if a rule is broken.
//
// fuzz_test.cpp runs them briefly. For libFuzzer, from the repository's root:
//   CC=clang CXX=clang++ cmake --preset cpu -B build/fuzz
//   -DWAVEFOLD_SANITIZE=address,undefined,fuzzer-no-link cmake --build build/fuzz --target config_fuzzer
//   table_fuzzer build/fuzz/bin/config_fuzzer -max_total_time=60 build/fuzz/bin/table_fuzzer
//   -max_total_time=60 "$(mktemp -d)" test/data
#pragma once
#include <string>

bool fuzz_config(const std::string &text);
bool fuzz_table(const std::string &text);
