// The lines of GM in a core's own cache, direct-mapped.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace asctwin::profile {

class LineCache {
 public:
  void Resize(int64_t lines) { tags_.resize(lines); }

  // Returns whether it was there already.
  bool Touch(uint32_t line) {
    return std::exchange(tags_[line % static_cast<uint32_t>(tags_.size())], line + 1) == line + 1;
  }

 private:
  std::vector<uint32_t> tags_;
};

}  // namespace asctwin::profile
