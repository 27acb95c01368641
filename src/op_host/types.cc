#include "asctwin/op_host/types.h"

#include <algorithm>
#include <iterator>

#include "asctwin/base/arithmetic.h"

namespace ge {
namespace {

struct TypeFacts {
  const char* name;
  DataType type;
  int bits;
};

#define ASCTWIN_FACTS(name, code, bits, ...) {"DT_" #name, DT_##name, bits},
constexpr TypeFacts kTypes[] = {ASCTWIN_TYPE_CODES(ASCTWIN_FACTS)};
#define ASCTWIN_NAME(name) #name,
constexpr const char* kFormatNames[] = {ASCTWIN_GE_FORMATS(ASCTWIN_NAME)};

const TypeFacts& FactsOf(DataType type) {
  const auto* found = std::find_if(std::begin(kTypes), std::end(kTypes),
                                   [&](const TypeFacts& facts) { return facts.type == type; });
  return found == std::end(kTypes) ? FactsOf(DT_UNDEFINED) : *found;
}

}  // namespace

int GetSizeByDataType(DataType type) {
  const int bits = FactsOf(type).bits;
  if (bits == 0) return -1;
  return bits < 8 ? kDataTypeSizeBitOffset + bits : bits / 8;
}

int64_t GetSizeInBytes(int64_t element_count, DataType type) {
  int64_t bits = FactsOf(type).bits;
  if (bits == 0 || element_count < 0 || MulOverflow(bits, element_count, bits)) return -1;
  return asctwin::CeilDiv(bits, 8);
}

const char* GetFormatName(Format format) {
  const int32_t primary = GetPrimaryFormat(format);
  return kFormatNames[primary < FORMAT_END ? primary : FORMAT_RESERVED];
}

std::string TypeUtils::DataTypeToSerialString(DataType type) { return FactsOf(type).name; }
std::string TypeUtils::FormatToSerialString(Format format) { return GetFormatName(format); }
AscendString TypeUtils::DataTypeToAscendString(DataType type) { return FactsOf(type).name; }
AscendString TypeUtils::FormatToAscendString(Format format) { return GetFormatName(format); }

DataType TypeUtils::SerialStringToDataType(const std::string& name) {
  for (const TypeFacts& facts : kTypes) {
    if (name == facts.name) return facts.type;
  }
  return DT_UNDEFINED;
}

Format TypeUtils::SerialStringToFormat(const std::string& name) {
  const auto* found = std::find(std::begin(kFormatNames), std::end(kFormatNames), name);
  return found == std::end(kFormatNames) ? FORMAT_RESERVED : Format(found - kFormatNames);
}

bool TypeUtils::GetDataTypeLength(DataType type, uint32_t& length) {
  const int size = GetSizeByDataType(type);
  if (size > 0) length = size;
  return size > 0;
}

}  // namespace ge
