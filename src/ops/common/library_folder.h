// Where the library's own helpers are.
#pragma once

#include <filesystem>

namespace asctwin {

// The folder of libasctwin.so itself, even if it was loaded through a link.
const std::filesystem::path& LibraryFolder();

}  // namespace asctwin
