#include "report/symbolizer.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <mutex>
#include <sstream>
#include <string_view>
#include <tuple>

#include "asctwin/base/error.h"

namespace asctwin::report {
namespace {

bool ContainsAny(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts,
                             [&](std::string_view part) { return text.find(part) != text.npos; });
}

bool IsUsersFile(std::string_view path) {
  return !ContainsAny(path,
                      {"include/asctwin/", "include/vendor/", "/usr/include/", "/asctwin_entry.cc",
                       "/include/c++/", "/include/hwy/", "/lib/gcc/", "/lib/clang/"});
}

bool IsUsersModule(std::string_view path) {
  return !ContainsAny(path,
                      {"libasctwin.so", "/libc.so", "/libstdc++", "/libgcc_s", "vdso", "libasan"});
}

std::string OutputOf(std::vector<std::string> command) {
  std::array<int, 2> ends;
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return "";
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::string output;
  std::array<char, 4096> chunk;
  while (const ssize_t bytes = TEMP_FAILURE_RETRY(read(ends[0], chunk.data(), chunk.size()))) {
    if (bytes < 0) break;
    output.append(chunk.data(), bytes);
  }
  close(ends[0]);
  if (error == 0) waitpid(child, nullptr, 0);
  return output;
}

// addr2line prints each offset, then a function line and a FILE:LINE line for each inlined frame.
std::vector<std::vector<Place>> LookUp(const std::string& module,
                                       const std::vector<uintptr_t>& offsets) {
  std::vector<std::string> command = {"addr2line", "-a", "-f", "-i", "-C", "-e", module};
  for (const uintptr_t offset : offsets) command.push_back(Concat("0x", std::hex, offset));
  std::istringstream output(OutputOf(std::move(command)));
  std::vector<std::vector<Place>> frames;
  for (std::string function, location; std::getline(output, function);) {
    if (function.starts_with("0x")) {
      frames.emplace_back();
    } else if (std::getline(output, location) && !frames.empty()) {
      const size_t colon = location.rfind(':');
      const int line = std::atoi(location.c_str() + colon + 1);
      const std::string file = std::filesystem::path(location.substr(0, colon)).lexically_normal();
      if (line > 0 && IsUsersFile(file)) frames.back().push_back({file, line, function});
    }
  }
  frames.resize(offsets.size());
  return frames;
}

// A module may be unloaded and another take its addresses or its name, so lines are remembered by
// file and offset.
struct ModuleFile {
  std::string path;
  ino_t inode;
  bool operator<(const ModuleFile& other) const {
    return std::tie(path, inode) < std::tie(other.path, other.inode);
  }
};

struct Cache {
  std::mutex mutex;
  std::map<ModuleFile, std::map<uintptr_t, std::vector<Place>>> modules;
};

// Never destroyed: a static object's destructor may launch.
Cache* const cache = [] {
  const auto unlock = [] { cache->mutex.unlock(); };
  pthread_atfork([] { cache->mutex.lock(); }, unlock, unlock);
  return new Cache;
}();

}  // namespace

std::map<const void*, std::vector<Place>> Symbolize(std::span<const void* const> return_addresses) {
  std::map<ModuleFile, std::map<const void*, uintptr_t>> wanted;
  for (const void* address : return_addresses) {
    Dl_info symbol;
    link_map* module = nullptr;
    if (dladdr1(address, &symbol, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0)
      continue;
    const std::string path =
        *module->l_name != '\0' ? module->l_name : Concat("/proc/", getpid(), "/exe");
    struct stat file;
    if (!IsUsersModule(path) || stat(path.c_str(), &file) != 0) continue;
    // One byte back is inside the call.
    wanted[{path, file.st_ino}][address] =
        reinterpret_cast<uintptr_t>(address) - 1 - module->l_addr;
  }

  std::map<const void*, std::vector<Place>> places;
  const std::lock_guard lock(cache->mutex);
  for (const auto& [module, offsets] : wanted) {
    auto& known = cache->modules[module];
    std::vector<uintptr_t> missing;
    for (const auto& [address, offset] : offsets) {
      if (!known.contains(offset)) missing.push_back(offset);
    }
    if (!missing.empty()) {
      std::vector<std::vector<Place>> found = LookUp(module.path, missing);
      for (size_t index = 0; index < missing.size(); ++index)
        known[missing[index]] = std::move(found[index]);
    }
    for (const auto& [address, offset] : offsets) places[address] = known[offset];
  }
  return places;
}

}  // namespace asctwin::report
