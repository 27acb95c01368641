// What the operators' tiling functions share.
#pragma once

#include <span>
#include <string_view>
#include <type_traits>

#include "asctwin/base/arithmetic.h"
#include "asctwin/ops/plan.h"

namespace asctwin {

inline constexpr int64_t kMebibyte = 1 << 20;
inline constexpr int64_t kDeviceCacheLineBytes = 128;

// `total` things in parts of `size`, of which the last may be smaller but is never empty.
struct Split {
  static Split BySize(int64_t total, int64_t size) {
    const int64_t parts = CeilDiv(total, size);
    return {size, parts, total - size * (parts - 1)};
  }
  // Into at most `parts`, in whole units.
  static Split Over(int64_t total, int64_t parts, int64_t unit = 1) {
    return BySize(total, CeilDiv(CeilDiv(total, unit), parts) * unit);
  }

  int64_t size;
  int64_t parts;
  int64_t last;
};

// What a buffer takes of UB.
constexpr int64_t UbFootprint(int64_t bytes) { return RoundUp(bytes, kUbBlockBytes); }

template <class Field>
std::vector<int64_t> FieldValues(const Field& field) {
  if constexpr (std::is_array_v<Field>) {
    return {std::begin(field), std::end(field)};
  } else {
    return {static_cast<int64_t>(field)};
  }
}

// `names` is a list like "a, b, c".
std::vector<TilingField> NameFields(std::string_view names,
                                    std::initializer_list<std::vector<int64_t>> values);

template <class Data, class... Field>
void RecordTiling(Plan& plan, const Data& data, std::string_view names, const Field&... fields) {
  static_assert(std::has_unique_object_representations_v<Data>, "tiling data has no padding");
  const auto* bytes = reinterpret_cast<const uint8_t*>(&data);
  plan.tiling.assign(bytes, bytes + sizeof data);
  plan.fields = NameFields(names, {FieldValues(fields)...});
}

// Stores a tiling struct in a plan. It compiles only with one name for each field.
#define ASCTWIN_RECORD_TILING(plan, data, ...)           \
  do {                                                   \
    const auto& [__VA_ARGS__] = data;                    \
    RecordTiling(plan, data, #__VA_ARGS__, __VA_ARGS__); \
  } while (false)

}  // namespace asctwin
