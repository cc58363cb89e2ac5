#include "trial.hpp"

#include "../../support/host.hpp"
#include "injection.h"
#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

extern "C" {
#include "base/error.h"
}

namespace fs = std::filesystem;

namespace {

constexpr unsigned seconds_that_are_a_hang = 300;

// In memory that the parent shares, so that it outlasts a crash.
struct child_notes {
  const char *failed_operation;
  size_t held_blocks;
};
child_notes *notes;

size_t open_files() { return files_in("/proc/self/fd").size(); }

void expect_nothing_left(const fs::path &folder, size_t files_before) {
  expect(open_files() == files_before, "a file is left open");
  expect(waitpid(-1, nullptr, WNOHANG) < 0, "a process is left");
  expect(fs::is_empty(folder / "tmp"), "something is left in TMPDIR");
  for (const fs::directory_entry &file : fs::recursive_directory_iterator(folder))
    expect(file.path().extension() != ".tmp", "a temporary file is left");
}

[[noreturn]] void run_in_child(const scenario &chosen, unsigned doomed, const fs::path &folder) try {
  const int output = open((folder / "output").c_str(), O_WRONLY | O_CREAT, 0600);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  alarm(seconds_that_are_a_hang);
  fs::create_directory(folder / "tmp");
  setenv("TMPDIR", (folder / "tmp").c_str(), 1);

  const size_t files_before = open_files();
  fail_operation(doomed, &notes->failed_operation);
  chosen.run(folder / "first");
  notes->held_blocks = held_blocks();
  if (doomed == 0) {
    chosen.run(folder / "second");
    expect(held_blocks() == notes->held_blocks, "a second run holds more memory than the first");
  }
  expect_nothing_left(folder, files_before);
  _exit(EXIT_SUCCESS);
} catch (const std::exception &failure) {
  watch(false);
  std::fputs(failure.what(), stderr);
  _exit(EXIT_FAILURE);
}

wf_status watched(const std::function<wf_status()> &call) {
  wfi_set_error("%s", "");
  watch(true);
  const wf_status status = call();
  watch(false);
  if (const char *disturbed = runtime_disturbance())
    expect(false, std::string("a call has changed ") + disturbed);
  return status;
}

} // namespace

bool attempt(const std::function<wf_status()> &call, const std::function<void()> &undo) {
  const bool failed_before = notes->failed_operation;
  const wf_status status = watched(call);
  const bool failed_now = !failed_before && notes->failed_operation;
  if (status == WF_OK)
    return failed_now;
  const std::string said = wf_status_name(status) + std::string(": ") + wf_last_error();
  expect(failed_now, "a later call fails with " + said);
  expect(wf_last_error()[0], "there is no message for " + said);
  // A pointer that the runtime cannot place is, as far as can be known, a bad one.
  const bool blames_caller = status == WF_ERROR_ARGUMENT || status == WF_ERROR_CONFIG;
  expect(!blames_caller || std::strstr(notes->failed_operation, "PointerGetAttributes"),
         "the caller is blamed, with " + said);
  undo();
  const wf_status second = watched(call);
  expect(second == WF_OK, "after " + said + ", a second try fails with " + wf_last_error());
  return true;
}

void attempt_release(const std::function<void()> &call) {
  watched([&] { return call(), WF_OK; });
}

trial_result run_trial(const scenario &chosen, unsigned doomed) {
  if (!notes)
    notes = static_cast<child_notes *>(
        mmap(nullptr, sizeof *notes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  *notes = {};
  const temporary_folder folder;
  const pid_t child = fork();
  expect(child >= 0, "cannot start a process");
  if (child == 0)
    run_in_child(chosen, doomed, folder.path);
  int status = 0;
  waitpid(child, &status, 0);
  std::string complaint = read_file(folder / "output"); // the library never prints, so anything is one
  if (WIFSIGNALED(status))
    complaint += strsignal(WTERMSIG(status));
  else if (status != 0 && complaint.empty())
    complaint = "the process exits";
  return {notes->failed_operation ? notes->failed_operation : "", complaint, notes->held_blocks};
}
