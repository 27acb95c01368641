#include "asctwin/device/vector/lane_rules.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>
#include <vector>

#include "device/vector/operand_rules.h"

namespace asctwin::vec {
namespace {

// For each byte of UB, the last scatter that started an element there. No core pauses within one.
struct ScatterLog {
  std::vector<uint32_t> last;
  uint32_t current = 0;
};
thread_local ScatterLog scatter_log;

// When each of the latest unaligned registers of one direction was first and last used.
class UnalignedLives {
 public:
  // Returns how many others were needed both before and after this one's previous use.
  int Use(const void* ureg, bool is_first) {
    auto* life = std::ranges::find(lives_, ureg, &Life::ureg);
    const bool is_known = life != lives_.end();
    if (!is_known) life = std::ranges::min_element(lives_, {}, &Life::last);
    ++now_;
    if (is_first || !is_known) {
      *life = {ureg, now_, now_};
      return 0;
    }
    const uint64_t previous = std::exchange(life->last, now_);
    return std::ranges::count_if(lives_, [&](const Life& other) {
      return &other != life && other.first < previous && previous < other.last;
    });
  }

 private:
  struct Life {
    const void* ureg;
    uint64_t first;
    uint64_t last;
  };

  std::array<Life, 8> lives_{};
  uint64_t now_ = 0;
};
thread_local UnalignedLives load_lives;
thread_local UnalignedLives store_lives;

}  // namespace

void CheckBaseAddress(const void* address, int alignment) {
  const int past = reinterpret_cast<uintptr_t>(address) % alignment;
  if (past == 0) return;
  ComplainOfCall(Severity::kError, Fault::kMisaligned,
                 "uses UB offset %ld, which must be a multiple of %d and is %d past one",
                 device::CurrentCore().ub().OffsetOf(address), alignment, past);
}

void CheckIdleAddress(const void* address, int alignment) {
  const device::LocalMemory& ub = device::CurrentCore().ub();
  const int64_t offset = ub.OffsetOf(address);
  if (offset >= 0 && offset <= ub.bytes) return CheckBaseAddress(address, alignment);
  ComplainOfCall(Severity::kWarning, Fault::kOutOfBounds,
                 "has an empty mask, and an address outside UB");
}

void BeginScatter() {
  scatter_log.last.resize(device::CurrentCore().ub().bytes + device::kLocalSlackBytes);
  if (++scatter_log.current != 0) return;
  std::ranges::fill(scatter_log.last, 0);
  scatter_log.current = 1;
}

void NoteScattered(const uint8_t* address, const uint8_t* value, int width) {
  const int64_t offset = device::CurrentCore().ub().OffsetOf(address);
  if (std::exchange(scatter_log.last[offset], scatter_log.current) != scatter_log.current) return;
  const bool differ = std::memcmp(address, value, width) != 0;
  ComplainOfCall(differ ? Severity::kError : Severity::kWarning, Fault::kOverlap,
                 "writes UB offset %ld twice, with %s; its offsets must all differ", offset,
                 differ ? "values of which either may win" : "one value");
}

void NoteUnalignedUse(const void* ureg, UnalignedUse use) {
  const bool stores = use >= UnalignedUse::kFirstStore;
  const bool is_first = use == UnalignedUse::kFirstLoad || use == UnalignedUse::kFirstStore;
  const int most = device::CurrentChip().vector.unaligned_registers;
  if ((stores ? store_lives : load_lives).Use(ureg, is_first) < most) return;
  ComplainOfCall(Severity::kError, Fault::kUnsupported,
                 "needs more than the %d %s that a vector function may use at once", most,
                 stores ? "UnalignRegForStore" : "UnalignRegForLoad");
}

void ComplainOfLostBytes(const device::Site& last_store, int bytes) {
  device::Core& core = device::CurrentCore();
  const device::ScopedApiDepth busy(core, device::kLibraryDepth);
  core.site = last_store;
  ComplainOfCall(Severity::kError, Fault::kInvalidArgument,
                 "never writes its last %d bytes: StoreUnAlignPost must follow it", bytes);
}

void NoteSqueeze() {
  device::VectorState& state = device::CurrentCore().vector;
  if (!std::exchange(state.address_register_cleared, true)) {
    ComplainOfCall(Severity::kError, Fault::kUninitialized,
                   "adds to the AR register, which no ClearSpr has cleared");
  }
  if (std::exchange(state.squeeze_is_pending, true)) {
    ComplainOfCall(Severity::kError, Fault::kInvalidArgument,
                   "with STORE_REG follows another; each needs its StoreUnAlign first");
  }
}

void NoteSqueezedStore() {
  if (std::exchange(device::CurrentCore().vector.squeeze_is_pending, false)) return;
  ComplainOfCall(
      Severity::kError, Fault::kInvalidArgument,
      "stores through the AR register, so a Squeeze with STORE_REG must come before each");
}

}  // namespace asctwin::vec
