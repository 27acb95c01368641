#include "asctwin/op_host/template_key.h"

#include <algorithm>
#include <string>

#include "asctwin/base/error.h"

namespace asctwin::op_host {
TemplateParameter ListedParameter(const char* name, int bits, TemplateValues values) {
  TemplateParameter parameter{name, bits, false, {}};
  for (const TemplateValue& listed : values) parameter.values.push_back(listed.value);
  return parameter;
}

TemplateParameter UintParameter(const char* name, int bits, TemplateValues values) {
  const std::vector<uint64_t> words = ListedParameter(name, bits, values).values;
  TemplateParameter parameter{name, bits, true, {}};
  size_t next = 1;
  if (words.at(0) != ASCENDC_TPL_UI_LIST) {
    for (uint64_t ranges = words.at(next++); ranges > 0; --ranges, next += 2) {
      for (uint64_t value = words.at(next); value <= words.at(next + 1); ++value) {
        parameter.values.push_back(value);
      }
    }
  }
  parameter.values.insert(parameter.values.end(), words.begin() + next, words.end());
  return parameter;
}

uint64_t EncodeTilingKey(const TemplateParameters& declared, TemplateValues arguments) {
  if (arguments.size() != declared.size()) {
    throw InvalidArgument(Concat("GET_TPL_TILING_KEY has ", arguments.size(),
                                 " arguments, and ASCENDC_TPL_ARGS_DECL declares ",
                                 declared.size()));
  }
  uint64_t key = 0;
  int shift = 0;
  const TemplateValue* argument = arguments.begin();
  for (const auto& [name, bits, is_indexed, values] : declared) {
    const uint64_t value = argument++->value;
    const uint64_t field =
        is_indexed ? std::find(values.begin(), values.end(), value) - values.begin() : value;
    if ((is_indexed && field == values.size()) || shift + bits > 64 ||
        (bits < 64 && field >> bits != 0)) {
      throw InvalidArgument(Concat("GET_TPL_TILING_KEY: ", name, " = ", value,
                                   " is not declared, or does not fit its ", bits, " bits"));
    }
    key |= field << shift;
    shift += bits;
  }
  return key;
}

}  // namespace asctwin::op_host
