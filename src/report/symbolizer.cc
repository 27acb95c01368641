#include "report/symbolizer.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <string_view>
#include <utility>

#include "report/debug_info.h"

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

// A module may be unloaded and another take its addresses or its name, so the inode is in the key.
struct KnownModules {
  std::mutex mutex;
  std::map<std::pair<std::string, ino_t>, DebugInfo> by_file;
};

// Never destroyed: a static object's destructor may launch.
KnownModules* const known_modules = [] {
  const auto unlock = [] { known_modules->mutex.unlock(); };
  pthread_atfork([] { known_modules->mutex.lock(); }, unlock, unlock);
  return new KnownModules;
}();

}  // namespace

std::vector<Place> UsersLines(const void* return_address) {
  Dl_info symbol;
  link_map* module = nullptr;
  if (dladdr1(return_address, &symbol, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0) {
    return {};
  }
  const std::string path = *module->l_name != '\0' ? module->l_name : "/proc/self/exe";
  struct stat file;
  if (!IsUsersModule(path) || stat(path.c_str(), &file) != 0) return {};

  const std::lock_guard lock(known_modules->mutex);
  DebugInfo& info = known_modules->by_file.try_emplace({path, file.st_ino}, path).first->second;
  // One byte back is inside the call.
  std::vector<Place> places =
      info.FramesAt(reinterpret_cast<uintptr_t>(return_address) - 1 - module->l_addr);
  std::erase_if(places, [](const Place& place) { return !IsUsersFile(place.file); });
  return places;
}

Place UsersLine(const void* return_address) {
  std::vector<Place> places = UsersLines(return_address);
  return places.empty() ? Place{} : std::move(places[0]);
}

}  // namespace asctwin::report
