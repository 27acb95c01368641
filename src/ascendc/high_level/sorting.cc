// Sorting and merging. One uninitialized key makes the whole order, and so every result, unknown.
#include <algorithm>
#include <bit>
#include <cstring>
#include <span>

#include "asctwin/ascendc/high_level/routines.h"
#include "asctwin/device/argument_limits.h"
#include "asctwin/numerics/convert.h"
#include "device/vector/walk.h"

namespace asctwin::vec {
namespace {

using device::AccessKind;

constexpr int kIndexBytes = 4;

// A copy of a value and its index, so that results may overwrite sources.
struct Item {
  uint64_t key;
  uint64_t value;
  uint64_t index;
  bool index_poisoned;
};

uint64_t Load(const uint8_t* address, int width) {
  uint64_t code = 0;
  std::memcpy(&code, address, width);
  return code;
}

void Store(uint8_t* address, int width, uint64_t code, bool poisoned) {
  std::memcpy(address, &code, width);
  SetPoisoned(address, width, poisoned);
}

// Keys ascend as the values do.
uint64_t KeyOf(uint64_t code, Dtype dtype) {
  const uint64_t sign = SignBit(dtype);
  if (IsInteger(dtype)) return code ^ sign;
  if (Unpack(code, dtype).kind == Number::kNan) return CodeMask(dtype);
  return (code & sign) != 0 ? sign - (code ^ sign) : sign + code;
}

Item LoadItem(const uint8_t* value, Dtype dtype, const uint8_t* index, int index_width) {
  const uint64_t code = Load(value, ItemBytes(dtype));
  return {KeyOf(code, dtype), code, Load(index, index_width), IsPoisoned(index, index_width)};
}

std::span<Item> NewItems(int64_t count) {
  return {reinterpret_cast<Item*>(Scratch(count * sizeof(Item))), static_cast<size_t>(count)};
}

void SortItems(std::span<Item> items, bool descending) {
  std::stable_sort(items.begin(), items.end(), [&](const Item& a, const Item& b) {
    return descending ? a.key > b.key : a.key < b.key;
  });
}

void StoreRecords(uint8_t* records, std::span<const Item> items, bool poisoned) {
  for (const Item& item : items) {
    Store(records, kRecordBytes - kIndexBytes, item.value, poisoned);
    Store(records + kRecordBytes - kIndexBytes, kIndexBytes, item.index,
          poisoned || item.index_poisoned);
    records += kRecordBytes;
  }
}

void MergeOnce(const RecordMerge& merge, int lists, int64_t total, int64_t offset) {
  const Dtype dtype = merge.dst.dtype;
  const uint8_t* sources[4] = {};
  for (int i = 0; i < lists; ++i) {
    sources[i] = Touch(AccessKind::kRead, merge.lists[i], offset, merge.lengths[i] * kRecordBytes,
                       kRecordBytes);
  }
  uint16_t* const taken = device::CurrentCore().vector.merged_counts;
  std::fill_n(taken, 4, 0);
  const std::span<Item> items = NewItems(total);
  bool poisoned = false;
  int64_t count = 0;
  while (count < total) {
    int best = -1;
    for (int i = 0; i < lists; ++i) {
      if (taken[i] == merge.lengths[i]) continue;
      const uint8_t* const record = sources[i] + taken[i] * kRecordBytes;
      const Item head = LoadItem(record, dtype, record + kRecordBytes - kIndexBytes, kIndexBytes);
      poisoned = poisoned || IsPoisoned(record, ItemBytes(dtype));
      if (best >= 0 && head.key <= items[count].key) continue;
      best = i;
      items[count] = head;
    }
    ++count;
    if (++taken[best] == merge.lengths[best] && merge.stop_when_one_is_empty) break;
  }
  StoreRecords(Touch(AccessKind::kWrite, merge.dst.start, offset, count * kRecordBytes),
               items.first(count), poisoned);
}

}  // namespace

void SortValues(const Array& dst, const Array& dst_indices, const Array& src,
                const Array& src_indices, int64_t count, bool descending) {
  RequireInRange("calCount", count, 0, INT32_MAX);
  const int width = ItemBytes(src.dtype);
  const int given = src_indices.start.address != nullptr ? ItemBytes(src_indices.dtype) : 0;
  const int wanted = dst_indices.start.address != nullptr ? ItemBytes(dst_indices.dtype) : 0;
  const uint8_t* const values = Touch(AccessKind::kRead, src.start, 0, count * width);
  const uint8_t* const indices =
      given != 0 ? Touch(AccessKind::kRead, src_indices.start, 0, count * given) : values;
  uint8_t* const sorted = Touch(AccessKind::kWrite, dst.start, 0, count * width);
  uint8_t* const order = Touch(AccessKind::kWrite, dst_indices.start, 0, count * wanted);
  const bool poisoned = IsPoisoned(values, count * width);
  const std::span<Item> items = NewItems(count);
  for (int64_t i = 0; i < count; ++i) {
    items[i] = LoadItem(values + i * width, src.dtype, indices + i * given, given);
    if (given == 0) items[i].index = i;
  }
  SortItems(items, descending);
  for (int64_t i = 0; i < count; ++i) {
    Store(sorted + i * width, width, items[i].value, poisoned);
    if (wanted != 0)
      Store(order + i * wanted, wanted, items[i].index, poisoned || items[i].index_poisoned);
  }
}

void SelectTop(const Selection& job) {
  const Rows& shape = job.shape;
  RequireInRange("TopK's n", shape.length, 1, shape.pitch);
  RequireInRange("TopK's k", job.k, 1, shape.length);
  const int width = ItemBytes(job.src.dtype);
  const int given = job.src_indices.present ? kIndexBytes : 0;
  const auto result = [&](const Array& array, int64_t row, int64_t bytes) {
    const int64_t pitch = job.small ? bytes : (bytes + kBlockBytes - 1) / kBlockBytes * kBlockBytes;
    return Touch(AccessKind::kWrite, array.start, row * pitch, bytes);
  };
  const std::span<Item> items = NewItems(shape.length);
  for (int64_t row = 0; row < shape.count; ++row) {
    const uint8_t* const values =
        Touch(AccessKind::kRead, job.src.start, row * shape.pitch * width, shape.length * width);
    const uint8_t* const indices =
        given == 0 ? values
                   : Touch(AccessKind::kRead, job.src_indices.start,
                           job.small ? row * shape.pitch * given : 0, shape.length * given);
    const bool finished =
        job.finished.present && *Touch(AccessKind::kRead, job.finished.start, row, 1) != 0;
    const bool poisoned = IsPoisoned(values, shape.length * width);
    for (int64_t i = 0; i < shape.length; ++i) {
      Item& item = items[i] =
          LoadItem(values + i * width, job.src.dtype, indices + i * given, given);
      if (given == 0) item.index = i;
      if (finished) item.index = shape.length;
      if (!job.largest && !IsInteger(job.src.dtype) && item.key == CodeMask(job.src.dtype))
        item.key = 0;
    }
    SortItems(items, job.largest);
    uint8_t* const top = result(job.dst, row, job.k * width);
    uint8_t* const order = result(job.dst_indices, row, job.k * kIndexBytes);
    for (int64_t i = 0; i < job.k; ++i) {
      Store(top + i * width, width, items[i].value, poisoned);
      Store(order + i * kIndexBytes, kIndexBytes, items[i].index,
            poisoned || items[i].index_poisoned);
    }
  }
}

void SortIntoRecords(const device::Endpoint& dst, const Array& scores,
                     const device::Endpoint& indices, int64_t count, int64_t run_length) {
  const int width = ItemBytes(scores.dtype);
  const uint8_t* const values = Touch(AccessKind::kRead, scores.start, 0, count * width);
  const uint8_t* const labels = Touch(AccessKind::kRead, indices, 0, count * kIndexBytes);
  uint8_t* const records = Touch(AccessKind::kWrite, dst, 0, count * kRecordBytes);
  const std::span<Item> items = NewItems(run_length);
  for (int64_t first = 0; first < count; first += run_length) {
    for (int64_t i = 0; i < run_length; ++i) {
      items[i] = LoadItem(values + (first + i) * width, scores.dtype,
                          labels + (first + i) * kIndexBytes, kIndexBytes);
    }
    SortItems(items, true);
    StoreRecords(records + first * kRecordBytes, items,
                 IsPoisoned(values + first * width, run_length * width));
  }
}

void SplitRecords(const Array& scores, const device::Endpoint& indices, const device::Endpoint& src,
                  int64_t count) {
  RequireInRange("the number of records", count, 0, INT32_MAX);
  const int width = ItemBytes(scores.dtype);
  const uint8_t* const records = Touch(AccessKind::kRead, src, 0, count * kRecordBytes);
  uint8_t* const values = Touch(AccessKind::kWrite, scores.start, 0, count * width);
  uint8_t* const labels = Touch(AccessKind::kWrite, indices, 0, count * kIndexBytes);
  for (int64_t i = 0; i < count; ++i) {
    MoveBytes(values + i * width, records + i * kRecordBytes, width);
    MoveBytes(labels + i * kIndexBytes, records + (i + 1) * kRecordBytes - kIndexBytes,
              kIndexBytes);
  }
}

void MergeRecords(const RecordMerge& merge) {
  const int lists = std::countr_one(static_cast<unsigned>(merge.valid_bits));
  if (lists < 1 || lists > 4 || merge.valid_bits >> lists != 0) {
    device::Fail(device::Fault::kInvalidArgument, "validBit is %d; expected 3, 7 or 15",
                 merge.valid_bits);
  }
  int64_t total = 0;
  for (int i = 0; i < lists; ++i) total += merge.lengths[i];
  for (int64_t repeat = 0; repeat < merge.repeats; ++repeat) {
    MergeOnce(merge, lists, total, repeat * total * kRecordBytes);
  }
}

}  // namespace asctwin::vec
