#include "checks/gm_flags.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace asctwin::checks {

template <class Visit>
void GmFlags::ForEachWrite(uint64_t since, const uint8_t* address, int64_t bytes, Visit visit) {
  for (uint64_t next = write_count_; next > std::max(since, write_count_ - writes_.size());
       --next) {
    Write& write = writes_[(next - 1) % kWritesKept];
    if (write.address < address + bytes && address < write.address + write.bytes) visit(write);
  }
}

bool GmFlags::OnGmAccess(Core& core, const Access& access) {
  Read& read = reads_[core];
  const auto* address = static_cast<const uint8_t*>(access.address);
  if (access.writes() || access.form != AccessForm::kCopy || access.count != 1 ||
      access.bytes > kMostReadBytes) {
    read.address = nullptr;
    if (access.writes() && access.count == 1 && access.bytes <= kMostWrittenBytes) {
      Remember(core, access);
    }
    return false;
  }
  if (read.address == address && read.bytes == access.bytes && read.is_tested) {
    flags_[address] = std::max(flags_[address], access.bytes);
    for (const size_t finding : std::exchange(read.findings, {})) log_.Withdraw(finding);
    read.is_tested = false;
  } else {
    read = {address, access.bytes};
  }
  if (!IsFlag(address, access.bytes)) return false;
  Acquire(core, access);
  read.writes_acquired = write_count_;
  return true;
}

void GmFlags::OnCopied(const Core& core, const Access& to, const Access& from) {
  Read& read = reads_[core];
  if (from.address == read.address) read.copy = core.memory(to.space).base + to.offset;
}

void GmFlags::OnRace(const Core& core, const Access& access) {
  Read& read = reads_[core];
  if (read.address == nullptr) return;
  read.findings.push_back(log_.last_opened());
  read.older.assign(read.address, read.address + read.bytes);
  ForEachWrite(0, read.address, read.bytes, [&](const Write& write) {
    if (ordering_.HappensBefore(write.stamp, core, access.pipe)) return;
    const uint8_t* begin = std::max(write.address, read.address);
    const uint8_t* end = std::min(write.address + std::min(write.bytes, std::ssize(write.before)),
                                  read.address + read.bytes);
    if (begin >= end) return;
    std::memcpy(&read.older[begin - read.address], &write.before[begin - write.address],
                end - begin);
  });
}

void GmFlags::Remember(const Core& core, const Access& write) {
  if (writes_.size() < kWritesKept) writes_.emplace_back();
  Write& kept = writes_[write_count_++ % kWritesKept];
  kept.address = static_cast<const uint8_t*>(write.address);
  kept.bytes = write.bytes;
  kept.stamp = {core.number, ordering_.Now(core, write.pipe), write.pipe, write.kind, core.site};
  kept.finished =
      write.form == AccessForm::kCopy ? ordering_.OnFlagCopied(core, write.pipe) : Clock{};
  kept.seen_by = 0;
  std::memcpy(kept.before.data(), kept.address, std::min<size_t>(kept.bytes, kept.before.size()));
}

void GmFlags::Test(Read& read, const Access& access) {
  read.is_tested = true;
  const auto* tested = static_cast<const uint8_t*>(access.address);
  if (read.findings.empty() || read.copy == nullptr) return;
  if (tested < read.copy || tested >= read.copy + read.bytes) return;
  std::ranges::copy(read.older, read.copy);
}

void GmFlags::Acquire(const Core& core, const Access& read) {
  const uint64_t since = read.form == AccessForm::kCopy ? reads_[core].writes_acquired : 0;
  ForEachWrite(since, static_cast<const uint8_t*>(read.address), read.bytes, [&](Write& write) {
    write.seen_by |= BitOf(core);
    if (write.stamp.core != core.number) ordering_.OnPolled(core, write.stamp.core, write.finished);
  });
}

bool GmFlags::IsFlag(const uint8_t* address, int64_t bytes) const {
  auto flag = flags_.upper_bound(address);
  if (flag == flags_.begin()) return false;
  --flag;
  return address + bytes <= flag->first + flag->second;
}

bool GmFlags::HasSeen(const Core& core, const Stamp& write, const uint8_t* address) const {
  return std::ranges::any_of(writes_, [&](const Write& kept) {
    return (kept.seen_by & BitOf(core)) != 0 && kept.stamp.core == write.core &&
           kept.stamp.epoch == write.epoch && kept.address <= address &&
           address < kept.address + kept.bytes;
  });
}

}  // namespace asctwin::checks
