#include "ops/offload/work_split.h"

#include <algorithm>

namespace asctwin {

std::vector<TilingField> NameFields(std::string_view names,
                                    std::initializer_list<std::vector<int64_t>> values) {
  std::vector<TilingField> fields;
  fields.reserve(values.size());
  for (const std::vector<int64_t>& field : values) {
    const std::string_view name = names.substr(0, names.find(", "));
    names.remove_prefix(std::min(name.size() + 2, names.size()));
    fields.push_back({std::string(name), field});
  }
  return fields;
}

}  // namespace asctwin
