// Flags in GM that one core writes and another waits for, by copying them in until they change.
//
// Such a read races by design, and only the loop around it makes it sound. A loop shows as a second
// copy of the same bytes. When the writer happened to run first, the first copy would end the loop
// unseen, so the scalar that tests it gets the older value, as it may on the card.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "checks/check.h"
#include "checks/ordering.h"

namespace asctwin::checks {

class GmFlags {
 public:
  explicit GmFlags(const CheckContext& context) : log_(context.log), ordering_(context.ordering) {}

  void OnCoreBegin(const Core& core) { reads_.Begin(core) = {}; }
  // Any access to GM but a thread's. Returns whether it reads a flag that cores wait for.
  bool OnGmAccess(Core& core, const Access& access);
  void OnCopied(const Core& core, const Access& to, const Access& from);
  void OnLocalScalarRead(const Core& core, const Access& access) {
    if (Read& read = reads_[core]; read.address != nullptr && !read.is_tested) {
      Test(read, access);
    }
  }
  // The log's last finding is about the access at hand.
  void OnRace(const Core& core, const Access& access);

  // What the writers of these bytes had finished comes before the core's next instructions.
  void Acquire(const Core& core, const Access& read);

  // Whether `earlier` is a wait for a flag at `address`, or a write that this core's wait has seen.
  bool Explains(const Core& core, const Stamp& earlier, const uint8_t* address) const {
    return !flags_.empty() && IsFlag(address, 1) &&
           (earlier.kind == AccessKind::kRead || HasSeen(core, earlier, address));
  }

 private:
  static constexpr int64_t kMostWrittenBytes = 512;
  static constexpr int64_t kMostReadBytes = 8192;
  static constexpr size_t kWritesKept = 4096;

  struct Write {
    const uint8_t* address;
    int64_t bytes;
    Stamp stamp;
    Clock finished;
    uint64_t seen_by;
    std::array<uint8_t, 32> before;
  };

  // The core's last access to GM, if that was a small copy in.
  struct Read {
    const uint8_t* address = nullptr;
    int64_t bytes = 0;
    uint8_t* copy = nullptr;
    bool is_tested = false;
    uint64_t writes_acquired = 0;
    std::vector<size_t> findings{};
    std::vector<uint8_t> older{};  // If it races: the bytes from before the racing writes.
  };

  static uint64_t BitOf(const Core& core) { return uint64_t{1} << core.number % 64; }
  void Remember(const Core& core, const Access& write);
  static void Test(Read& read, const Access& access);
  bool IsFlag(const uint8_t* address, int64_t bytes) const;
  bool HasSeen(const Core& core, const Stamp& write, const uint8_t* address) const;
  // Newest first.
  template <class Visit>
  void ForEachWrite(uint64_t since, const uint8_t* address, int64_t bytes, Visit visit);

  FindingLog& log_;
  Ordering& ordering_;
  PerCore<Read> reads_;
  std::map<const uint8_t*, int64_t> flags_;  // Their sizes, by address.
  std::vector<Write> writes_;                // A ring.
  uint64_t write_count_ = 0;
};

}  // namespace asctwin::checks
