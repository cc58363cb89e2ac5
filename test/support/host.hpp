// Environment variables, files and processes, each put back or removed at the end of its scope.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

uint64_t setting(const char *variable, uint64_t fallback);
// Asked at run time, so that every build can share the tests' object files.
bool is_sanitized();
// WAVEFOLD_TEST_MAX_ITEMS keeps sizes small for emulators and sanitizers.
inline size_t capped(size_t n) {
  return std::min<size_t>(n, setting("WAVEFOLD_TEST_MAX_ITEMS", is_sanitized() ? 1 << 20 : SIZE_MAX));
}

class scoped_variable {
public:
  scoped_variable(const char *name, const std::optional<std::string> &value); // no value: unset
  scoped_variable(const scoped_variable &) = delete;
  ~scoped_variable();

private:
  const char *name;
  std::optional<std::string> previous;
};

struct temporary_folder {
  std::string path;

  temporary_folder();
  temporary_folder(const temporary_folder &) = delete;
  ~temporary_folder();
  std::string operator/(const std::string &name) const { return path + "/" + name; }
  // Makes any missing folders, and returns the file's path.
  std::string write(const std::string &name, const std::string &contents) const;
};

std::string read_file(const std::string &path);
void write_file(const std::string &path, const std::string &contents);
std::vector<std::string> files_in(const std::string &folder);
std::string own_program();
// A file of test/data, which is found from the repository's root.
inline std::string data_file(const std::string &name) { return "test/data/" + name; }

// A process remembers its kernels, so a test of where they come from needs new ones. This starts `count`
// at once. Each checks an i32 scan, under `config` unless that is empty, and prints its kernel's origin.
std::vector<std::string> scan_in_new_processes(const std::string &config, int count = 1);
// Runs a lambda (wf::item, int *out) once, and returns *out and its kernel's origin: "7 cached".
std::string lambda_in_new_process(const std::string &lambda);
