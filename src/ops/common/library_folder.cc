#include "ops/common/library_folder.h"

#include <dlfcn.h>

namespace asctwin {
namespace {

// Found at load time, since the path may be relative to a working directory that changes.
const std::filesystem::path library_folder = [] {
  Dl_info library{};
  dladdr(&library_folder, &library);
  return std::filesystem::weakly_canonical(std::filesystem::absolute(library.dli_fname))
      .parent_path();
}();

}  // namespace

const std::filesystem::path& LibraryFolder() { return library_folder; }

}  // namespace asctwin
