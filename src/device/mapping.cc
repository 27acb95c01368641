#include "asctwin/device/mapping.h"

#include <sys/mman.h>

#include <new>

namespace asctwin::device {

Mapping::Mapping(int64_t bytes)
    : start_(mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)), bytes_(bytes) {
  if (start_ == MAP_FAILED) throw std::bad_alloc();
}

Mapping::~Mapping() { munmap(start_, bytes_); }

uint8_t* Mapping::Open(int64_t offset, int64_t bytes) {
  uint8_t* first = static_cast<uint8_t*>(start_) + offset;
  // qemu refuses an empty range.
  if (bytes > 0 && mprotect(first, bytes, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  return first;
}

void Mapping::CloseAll() { mprotect(start_, bytes_, PROT_NONE); }

}  // namespace asctwin::device
