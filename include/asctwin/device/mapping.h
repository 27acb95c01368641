// Address space with inaccessible gaps, for stacks, UB and GM.
#pragma once

#include <cstddef>
#include <cstdint>

namespace asctwin::device {

// A multiple of every page size in use.
inline constexpr int64_t kMappingUnit = 64 << 10;

// Owns a stretch of address space, which is inaccessible until opened. Throws std::bad_alloc.
class Mapping {
 public:
  explicit Mapping(int64_t bytes);
  ~Mapping();
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;

  // Makes the bytes from `offset`, a multiple of kMappingUnit, usable, and returns their start.
  uint8_t* Open(int64_t offset, int64_t bytes);
  void CloseAll();

 private:
  void* start_;
  size_t bytes_;
};

}  // namespace asctwin::device
