// The process's GM allocations, whose exact bounds the checker knows. Thread-safe.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace asctwin::device {

// This much on either side of an AllocateGm is mapped, so a small overrun harms nothing else.
inline constexpr int64_t kGmSlackBytes = 4096;

enum class GmContents : uint8_t { kInitialized, kUninitialized };

// aclrtMalloc, aclrtMallocHost, or anything else.
enum class GmSource : uint8_t { kOther, kDeviceMalloc, kHostMalloc };

struct GmAllocation {
  uint8_t* base = nullptr;
  int64_t bytes = 0;
  bool owned = false;                              // From AllocateGm, not RegisteredGm.
  GmContents contents = GmContents::kInitialized;  // Whether every byte has been written.
  GmSource source = GmSource::kOther;
  const void* allocated_at = nullptr;  // A return address, if it is known.
};

// Zeroed and page-aligned. Throws std::bad_alloc.
uint8_t* AllocateGm(int64_t bytes, GmContents contents = GmContents::kInitialized,
                    GmSource source = GmSource::kOther, const void* caller = nullptr);
// Throws InvalidArgument unless `base` is a live result of AllocateGm.
void FreeGm(void* base);

// All of the allocation that holds `address`, if one does, now counts as written.
void MarkGmInitialized(const void* address);

// The allocation that holds `address`, or in whose slack it lies, or that ends exactly there.
std::optional<GmAllocation> FindGm(const void* address);

// Every allocation, in no order.
std::vector<GmAllocation> ListGm();

// While alive, memory that the host owns counts as a GM allocation. Ranges may overlap.
class RegisteredGm {
 public:
  RegisteredGm(const void* base, int64_t bytes, GmContents contents = GmContents::kInitialized);
  ~RegisteredGm();
  RegisteredGm(const RegisteredGm&) = delete;
  RegisteredGm& operator=(const RegisteredGm&) = delete;

 private:
  GmAllocation allocation_;
};

}  // namespace asctwin::device
