// Where uninitialized bytes came from. Each core keeps a ring of its recent writes, and of the few
// reads that met such bytes. It is searched only for a finding: back from the byte to the write
// that covers it, on to what that call read, and so on until a byte that no write covers.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "checks/check.h"

namespace asctwin::checks {

class Provenance {
 public:
  explicit Provenance(const MemoryMap& memory) : memory_(memory) {}

  void BeginCore(const Core& core);
  void OnVectorScopeEdge() { ++scope_; }
  void OnAllocTensor(const Core& core, const device::Origin& buffer);
  void OnEmptyStore(const Core& core, const device::RegisterAccess& store);
  void OnCopy(const Core& core, const Access& to, const Access* from);
  // For a local memory.
  void OnAccess(const Core& core, const Access& access) {
    if (access.form == AccessForm::kCopy) return;
    if (access.writes()) {
      if (core.simt_thread < 0) OnWrite(core, access);
      return;
    }
    // Data nearly always ends early or is missing altogether, so two bytes tell.
    const uint8_t* shadow = core.memory(access.space).shadow();
    if ((shadow[access.offset] | shadow[access.end() - 1]) != 0) OnDoubtfulRead(core, access);
  }

  // These add notes: for an uninitialized byte, and for one that the current call has read.
  void ExplainLocal(const Core& core, Space space, int64_t offset, RawFinding& finding) const;
  static void ExplainGm(const GmRegion& region, int64_t offset, RawFinding& finding);
  void ExplainOperand(const Core& core, RawFinding& finding) const;

 private:
  enum class Act : uint8_t { kWrite, kScratch, kCopy, kEmptyStore, kAllocTensor, kPoisonedRead };

  struct Event {
    bool Covers(int64_t offset) const;
    // Where the last run that starts at or before `offset` does.
    int64_t RunBefore(int64_t offset) const;

    Act act;
    AccessForm form;
    Space space;
    Site site;
    int64_t begin;  // Of a read, its first uninitialized byte.
    int64_t bytes;
    int64_t count = 1;
    int64_t pitch = 0;
    uint64_t scope = 0;
    uint64_t loads = 0;  // A register's tokens.
    // A copy's source, or all that a store could have written without its mask.
    struct {
      Space space;
      const GmRegion* region;
      int64_t offset;
      int64_t extent;  // The source's pitch, or the store's bytes.
    } other{};
  };

  struct Ring {
    static constexpr uint64_t kSize = 256;

    const Event& operator[](uint64_t time) const { return events[time % kSize]; }
    uint64_t oldest() const { return count > kSize ? count - kSize : 0; }

    std::array<Event, kSize> events;
    uint64_t count;
    // A loop's writes share an event, but none from before this time, whose order matters.
    uint64_t settled;
    std::array<uint64_t, 16> latest_writes;  // By the hash of their site.
  };

  // An uninitialized byte, as it was before the event at `time`.
  struct Trail {
    Space space;
    int64_t offset;
    uint64_t time;
  };

  void OnWrite(const Core& core, const Access& access);
  void OnDoubtfulRead(const Core& core, const Access& access);
  void AddSettled(const Core& core, const Event& event);
  void Follow(const Core& core, Trail trail, RawFinding& finding) const;
  std::optional<uint64_t> LastWrite(const Core& core, const Trail& trail,
                                    RawFinding& finding) const;
  static std::optional<Trail> PoisonedSource(const Ring& ring, const Event& write, uint64_t time);

  const MemoryMap& memory_;
  PerCore<Ring> rings_;
  uint64_t scope_ = 1;
};

}  // namespace asctwin::checks
