// Lets a check see the value of a store, which is announced before it happens. The bytes are looked
// at just before anything else is written, or when the threads or the core end.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "asctwin/device/access.h"
#include "checks/finding_log.h"

namespace asctwin::checks {

class StoreWatch {
 public:
  using Bytes = std::span<const uint8_t>;
  using Judge = std::function<void(Bytes before, Bytes after)>;

  explicit StoreWatch(FindingLog& log) : log_(log) {}

  // For the store that the core is announcing.
  void Watch(const device::Core& core, const device::Access& store, Judge judge) {
    const auto* const first = static_cast<const uint8_t*>(store.address);
    watched_.push_back({first, {first, first + store.bytes}, std::move(judge)});
    std::vector<const void*>& stack = stacks_[core.site.return_address];
    if (stack.empty()) stack = StackFrom(core.site);
  }

  // As FindingLog's, for a judge: by then the store's callers have left the stack.
  RawFinding* Open(const device::Core& core, Fault fault, const Site& site, const Site& other,
                   Severity severity) {
    RawFinding* const finding = log_.Open(core, fault, site, other, severity);
    if (finding != nullptr) finding->stack = stacks_[site.return_address];
    return finding;
  }

  void Settle() {
    if (!watched_.empty()) [[unlikely]]
      JudgeAll();
  }

  // From now on no thread's store joins a batch.
  void AskForEveryStore() { wants_every_store_ = true; }
  bool lets_stores_pass() const { return watched_.empty() && !wants_every_store_; }

 private:
  struct Watched {
    const uint8_t* address;
    std::vector<uint8_t> before;
    Judge judge;
  };

  [[gnu::noinline]] void JudgeAll() {
    for (const Watched& store : std::exchange(watched_, {})) {
      store.judge(store.before, {store.address, store.before.size()});
    }
  }

  FindingLog& log_;
  std::vector<Watched> watched_;
  std::map<const void*, std::vector<const void*>> stacks_;  // By site.
  bool wants_every_store_ = false;
};

}  // namespace asctwin::checks
