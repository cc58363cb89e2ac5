#include "host.hpp"

#include <array>
#include <dlfcn.h>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <spawn.h>
#include <sstream>
#include <sys/wait.h>
#include <unistd.h>

namespace fs = std::filesystem;

static void set_variable(const char *name, const std::optional<std::string> &value) {
  value ? setenv(name, value->c_str(), 1) : unsetenv(name);
}

uint64_t setting(const char *variable, uint64_t fallback) {
  const char *text = std::getenv(variable);
  return text && text[0] ? std::stoull(text) : fallback;
}

bool is_sanitized() { return dlsym(RTLD_DEFAULT, "__sanitizer_set_report_path"); }

scoped_variable::scoped_variable(const char *name, const std::optional<std::string> &value) : name(name) {
  if (const char *text = std::getenv(name))
    previous = text;
  set_variable(name, value);
}

scoped_variable::~scoped_variable() { set_variable(name, previous); }

temporary_folder::temporary_folder() : path(fs::temp_directory_path() / "wavefold-test-XXXXXX") {
  if (!mkdtemp(path.data()))
    throw std::runtime_error("cannot make " + path);
}

temporary_folder::~temporary_folder() {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

std::string temporary_folder::write(const std::string &name, const std::string &contents) const {
  fs::create_directories(fs::path(*this / name).parent_path());
  write_file(*this / name, contents);
  return *this / name;
}

std::string read_file(const std::string &path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file)
    throw std::runtime_error("cannot read " + path + "; the tests run from the repository's root");
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

void write_file(const std::string &path, const std::string &contents) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << contents).flush())
    throw std::runtime_error("cannot write " + path);
}

std::vector<std::string> files_in(const std::string &folder) {
  std::error_code missing;
  std::vector<std::string> paths;
  for (const auto &file : fs::directory_iterator(folder, missing))
    paths.push_back(file.path());
  return paths;
}

std::string own_program() { return fs::read_symlink("/proc/self/exe"); }

static std::vector<std::string> run_in_new_processes(std::string flag, int count) {
  const temporary_folder outputs;
  std::string program = own_program();
  const std::array<char *, 3> words = {program.data(), flag.data(), nullptr};
  std::vector<pid_t> children(count);
  for (int i = 0; i < count; ++i) {
    const std::string output = outputs / std::to_string(i);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    const int refused = posix_spawn(&children[i], words[0], &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (refused)
      throw std::runtime_error("cannot start " + program);
  }
  std::vector<std::string> printed;
  for (int i = 0; i < count; ++i) {
    int status = -1;
    waitpid(children[i], &status, 0);
    printed.push_back(read_file(outputs / std::to_string(i)) + (status == 0 ? "" : " (and it failed)"));
  }
  return printed;
}

std::vector<std::string> scan_in_new_processes(const std::string &config, int count) {
  return run_in_new_processes("--scan=" + config, count);
}

std::string lambda_in_new_process(const std::string &lambda) {
  return run_in_new_processes("--lambda=" + lambda, 1)[0];
}
