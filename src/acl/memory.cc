// Device and host memory. Both kinds are GM allocations, so that their bounds are known.
#include <cstring>
#include <limits>
#include <new>

#include "acl/capture.h"
#include "acl/status.h"
#include "asctwin/acl/runtime.h"
#include "asctwin/device/global_memory.h"

using namespace asctwin;
using acl::Guarded;

namespace {

void Allocate(void** address, size_t bytes, device::GmContents contents) {
  acl::Required(address, "the pointer to fill") = nullptr;
  if (bytes == 0) throw InvalidArgument("the size is 0");
  if (bytes > std::numeric_limits<int64_t>::max() / 2) throw std::bad_alloc();
  *address = device::AllocateGm(static_cast<int64_t>(bytes), contents);
}

void CheckRange(const char* role, const void* address, size_t bytes) {
  if (address == nullptr) throw InvalidArgument(Concat("the ", role, " is null"));
  const auto allocation = device::FindGm(address);
  if (!allocation || !allocation->owned) return;
  const int64_t offset = static_cast<const uint8_t*>(address) - allocation->base;
  if (offset < 0 || offset > allocation->bytes ||
      bytes > static_cast<size_t>(allocation->bytes - offset)) {
    throw InvalidArgument(Concat("the ", role, ", ", bytes, " bytes at offset ", offset,
                                 ", leaves its allocation of ", allocation->bytes, " bytes"));
  }
}

void CheckDestination(void* to, size_t capacity, size_t bytes) {
  if (bytes > capacity) {
    throw InvalidArgument(Concat(bytes, " bytes exceed the destination's stated ", capacity));
  }
  CheckRange("destination", to, bytes);
}

void Copy(void* to, size_t capacity, const void* from, size_t bytes) {
  if (bytes == 0) return;
  CheckDestination(to, capacity, bytes);
  CheckRange("source", from, bytes);
  std::memmove(to, from, bytes);
  device::MarkGmInitialized(to);
}

void Fill(void* to, size_t capacity, int32_t value, size_t bytes) {
  if (bytes == 0) return;
  CheckDestination(to, capacity, bytes);
  std::memset(to, value, bytes);
  device::MarkGmInitialized(to);
}

}  // namespace

aclError aclrtMalloc(void** address, size_t bytes, aclrtMemMallocPolicy /*policy*/) {
  return Guarded(__func__, [&] { Allocate(address, bytes, device::GmContents::kUninitialized); });
}

aclError aclrtFree(void* address) {
  return Guarded(__func__, [&] { device::FreeGm(address); });
}

aclError aclrtMallocHost(void** address, size_t bytes) {
  return Guarded(__func__, [&] { Allocate(address, bytes, device::GmContents::kInitialized); });
}

aclError aclrtFreeHost(void* address) {
  return Guarded(__func__, [&] { device::FreeGm(address); });
}

aclError aclrtMemcpy(void* to, size_t capacity, const void* from, size_t bytes,
                     aclrtMemcpyKind /*kind*/) {
  return Guarded(__func__, [&] { Copy(to, capacity, from, bytes); });
}

aclError aclrtMemcpyAsync(void* to, size_t capacity, const void* from, size_t bytes,
                          aclrtMemcpyKind /*kind*/, aclrtStream stream) {
  return Guarded(__func__, [&] {
    acl::Submit(stream, "aclrtMemcpyAsync", [=](aclrtStream) { Copy(to, capacity, from, bytes); });
  });
}

aclError aclrtMemset(void* to, size_t capacity, int32_t value, size_t bytes) {
  return Guarded(__func__, [&] { Fill(to, capacity, value, bytes); });
}

aclError aclrtMemsetAsync(void* to, size_t capacity, int32_t value, size_t bytes,
                          aclrtStream stream) {
  return Guarded(__func__, [&] {
    acl::Submit(stream, "aclrtMemsetAsync", [=](aclrtStream) { Fill(to, capacity, value, bytes); });
  });
}
