#include "ops/aclnn/custom/child.h"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <system_error>

#include "ops/aclnn/status.h"

namespace asctwin::aclnn {
namespace {

// Unlike a pipe it never fills, so neither side has to wait for the other.
class MemoryFile {
 public:
  explicit MemoryFile(const std::string& text = "") : fd_(memfd_create("asctwin", MFD_CLOEXEC)) {
    if (pwrite(fd_, text.data(), text.size(), 0) != std::ssize(text)) Fail();
  }
  ~MemoryFile() { close(fd_); }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;

  int fd() const { return fd_; }

  std::string Text() const {
    struct stat file {};
    fstat(fd_, &file);
    std::string text(file.st_size, '\0');
    if (pread(fd_, text.data(), text.size(), 0) != std::ssize(text)) Fail();
    return text;
  }

 private:
  static void Fail() {
    throw std::system_error(errno, std::generic_category(), "a temporary file");
  }

  int fd_;
};

}  // namespace

std::string AskProgram(std::vector<std::string> words, const std::string& request,
                       aclnnStatus status) {
  const MemoryFile input(request), output, messages;
  std::vector<char*> argv(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.fd(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.fd(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, messages.fd(), STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawn(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    throw Refusal(status, Concat("cannot run ", words[0], ": ", std::strerror(error)));
  int ending = 0;
  while (waitpid(child, &ending, 0) < 0 && errno == EINTR) continue;
  std::string said = messages.Text(), reply = output.Text();
  if (WIFSIGNALED(ending)) {
    throw Refusal(status, Concat(said, "the host code crashed: ", strsignal(WTERMSIG(ending))));
  }
  if (WEXITSTATUS(ending) != 0 || reply.empty()) {
    if (said.ends_with('\n')) said.pop_back();
    throw Refusal(status, said.empty() ? "the host code called exit" : said);
  }
  std::fputs(said.c_str(), stderr);
  return reply;
}

}  // namespace asctwin::aclnn
