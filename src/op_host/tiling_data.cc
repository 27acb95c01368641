#include "asctwin/op_host/tiling_data.h"

#include <cstring>

#include "asctwin/base/arithmetic.h"
#include "asctwin/base/error.h"

namespace optiling {
namespace {

constexpr size_t kStructAlignment = 8;

size_t EndOf(const std::vector<TilingDef::Field>& fields, size_t alignment) {
  return fields.empty() ? 0
                        : asctwin::RoundUp(fields.back().offset + fields.back().bytes, alignment);
}

}  // namespace

size_t TilingDef::GetDataSize() const { return EndOf(fields_, kStructAlignment); }

void TilingDef::SaveToBuffer(void* buffer, size_t capacity) const {
  if (capacity < GetDataSize()) {
    throw asctwin::InvalidArgument(asctwin::Concat("SaveToBuffer: ", name_, " has ", GetDataSize(),
                                                   " bytes, and the buffer only ", capacity));
  }
  std::memset(buffer, 0, GetDataSize());
  for (const Field& field : fields_) {
    uint8_t* place = static_cast<uint8_t*>(buffer) + field.offset;
    if (field.is_struct) {
      nested(field).SaveToBuffer(place, field.bytes);
    } else {
      std::memcpy(place, reinterpret_cast<const uint8_t*>(this) + field.host_offset, field.bytes);
    }
  }
}

void TilingDef::SetDataPtr(void* buffer) {
  mirror_ = static_cast<uint8_t*>(buffer);
  for (const Field& field : fields_) {
    if (field.is_struct) const_cast<TilingDef&>(nested(field)).SetDataPtr(mirror_ + field.offset);
  }
}

const TilingDef& TilingDef::nested(const Field& field) const {
  return *reinterpret_cast<const TilingDef*>(reinterpret_cast<const uint8_t*>(this) +
                                             field.host_offset);
}

bool TilingDef::DeclareStruct(const char* name, const TilingDef& value) {
  return AddField({name, value.name_, 0, value.GetDataSize(), 0, 0, true}, &value,
                  kStructAlignment);
}

bool TilingDef::AddField(Field field, const void* address, size_t alignment) {
  field.host_offset = static_cast<const uint8_t*>(address) - reinterpret_cast<uint8_t*>(this);
  field.offset = EndOf(fields_, alignment);
  fields_.push_back(field);
  return true;
}

}  // namespace optiling

namespace asctwin::op_host {

std::map<std::string, TilingDataFactory>& TilingDataClasses() {
  static std::map<std::string, TilingDataFactory> classes;
  return classes;
}

bool RegisterTilingData(const char* owner, TilingDataFactory factory) {
  TilingDataClasses()[owner] = factory;
  return true;
}

}  // namespace asctwin::op_host
