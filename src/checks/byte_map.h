// A 31-bit value for each byte of a GM allocation, stored once for a stretch that shares it.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "checks/zeroed_array.h"

namespace asctwin::checks {

// A tree for each 256 bytes, whose cells cover 256, 32, 4 and 1 bytes. All values start at 0.
class ByteMap {
 public:
  void Allocate(int64_t bytes) { roots_.Allocate(bytes / kRootBytes + 1); }
  bool allocated() const { return roots_.allocated(); }

  // Calls visit(value, begin, end) for the stretches of [begin, end), in order.
  template <class Visit>
  void Read(int64_t begin, int64_t end, Visit visit) const {
    ForEachRoot(begin, end, [&](uint32_t root, int64_t start) {
      ReadCell<kRootBytes>(root, start, begin, end, visit);
    });
  }

  // The value of a few bytes, if one cell holds them all.
  std::optional<uint32_t> SoleValue(uint64_t begin, uint64_t end) const {
    uint32_t cell = roots_[begin / kRootBytes];
    int64_t bytes = kRootBytes;
    while (cell >= kSplit) {
      const uint64_t within = begin & (bytes - 1);
      bytes = ChildBytes(bytes);
      cell = nodes_[cell - kSplit][within >> std::countr_zero<uint64_t>(bytes)];
    }
    return (begin ^ (end - 1)) < static_cast<uint64_t>(bytes) ? std::optional(cell) : std::nullopt;
  }

  // Replaces each value in [begin, end) with update(value).
  template <class Update>
  void Write(int64_t begin, int64_t end, Update update) {
    ForEachRoot(begin, end, [&](uint32_t& root, int64_t start) {
      WriteCell<kRootBytes>(root, start, begin, end, update);
    });
  }

 private:
  static constexpr int64_t kRootBytes = 256;
  static constexpr int64_t kFanOut = 8;
  static constexpr uint32_t kSplit = uint32_t{1} << 31;  // The other bits then name a node.
  using Node = std::array<uint32_t, kFanOut>;

  static constexpr int64_t ChildBytes(int64_t bytes) {
    return std::max<int64_t>(bytes / kFanOut, 1);
  }

  template <class Visit>
  void ForEachRoot(int64_t begin, int64_t end, Visit visit) const {
    for (int64_t index = begin / kRootBytes; index * kRootBytes < end; ++index) {
      visit(roots_[index], index * kRootBytes);
    }
  }

  template <int64_t kBytes, class Visit>
  static void ForEachChild(int64_t start, int64_t begin, int64_t end, Visit visit) {
    constexpr uint64_t kChildBytes = ChildBytes(kBytes);
    const uint64_t last = (std::min(end, start + kBytes) - 1 - start) / kChildBytes;
    for (uint64_t child = (std::max(begin, start) - start) / kChildBytes; child <= last; ++child) {
      visit(child, static_cast<int64_t>(start + child * kChildBytes));
    }
  }

  template <int64_t kBytes, class Visit>
  void ReadCell(uint32_t cell, int64_t start, int64_t begin, int64_t end, Visit& visit) const {
    if (cell < kSplit) return visit(cell, std::max(begin, start), std::min(end, start + kBytes));
    if constexpr (kBytes > 1) {
      const Node& node = nodes_[cell - kSplit];
      ForEachChild<kBytes>(start, begin, end, [&](size_t child, int64_t child_start) {
        ReadCell<ChildBytes(kBytes)>(node[child], child_start, begin, end, visit);
      });
    }
  }

  template <int64_t kBytes, class Update>
  void WriteCell(uint32_t& cell, int64_t start, int64_t begin, int64_t end, Update& update) {
    if (cell < kSplit) {
      const uint32_t value = update(cell);
      if (value == cell || (begin <= start && end >= start + kBytes)) {
        cell = value;
        return;
      }
      cell = Split(cell);
    }
    if constexpr (kBytes > 1) {
      Node& node = nodes_[cell - kSplit];
      ForEachChild<kBytes>(start, begin, end, [&](size_t child, int64_t child_start) {
        WriteCell<ChildBytes(kBytes)>(node[child], child_start, begin, end, update);
      });
      constexpr int64_t kChildren = kBytes / ChildBytes(kBytes);
      if (node[0] == node[kChildren - 1] &&
          std::count(node.begin(), node.begin() + kChildren, node[0]) == kChildren) {
        free_nodes_.push_back(cell);
        cell = node[0];
      }
    }
  }

  uint32_t Split(uint32_t value) {
    if (free_nodes_.empty()) {
      free_nodes_.push_back(kSplit + nodes_.size());
      nodes_.emplace_back();
    }
    const uint32_t cell = free_nodes_.back();
    free_nodes_.pop_back();
    nodes_[cell - kSplit].fill(value);
    return cell;
  }

  ZeroedArray<uint32_t> roots_;
  std::deque<Node> nodes_;
  std::vector<uint32_t> free_nodes_;
};

}  // namespace asctwin::checks
