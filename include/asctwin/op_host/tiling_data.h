// BEGIN_TILING_DATA_DEF: a host class whose fields are saved as the struct that the kernel reads.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace optiling {

// Fields are laid out in order, each at a multiple of its size. A struct is padded to 8 bytes.
class TilingDef {
 public:
  struct Field {
    const char* name;
    const char* type;       // A C++ type, or a nested struct's name.
    size_t count;           // Of an array, or else 0.
    size_t bytes;           // In all.
    ptrdiff_t host_offset;  // From this object, so that a copy's fields are its own.
    size_t offset;          // In the saved bytes.
    bool is_struct;
  };

  size_t GetDataSize() const;
  // Throws if the buffer is too small.
  void SaveToBuffer(void* buffer, size_t capacity) const;
  // From now on each setter also writes to `buffer`.
  void SetDataPtr(void* buffer);

  const char* struct_name() const { return name_; }
  const std::vector<Field>& fields() const { return fields_; }
  const TilingDef& nested(const Field& field) const;

 protected:
  explicit TilingDef(const char* name) : name_(name) {}

  template <class T>
  bool Declare(const char* name, const T* values, size_t count) {
    return AddField(
        {name, TypeName<T>(), count, sizeof(T) * std::max<size_t>(count, 1), 0, 0, false}, values,
        sizeof(T));
  }
  bool DeclareStruct(const char* name, const TilingDef& value);
  void WriteThrough() const {
    if (mirror_ != nullptr) SaveToBuffer(mirror_, GetDataSize());
  }

 private:
  template <class T>
  static const char* TypeName() {
    static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8, "a tiling field is a number");
    if (std::is_same_v<T, bool>) return "bool";
    if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? "float" : "double";
    constexpr const char* kSigned[] = {"int8_t", "int16_t", "int32_t", "int64_t"};
    constexpr const char* kUnsigned[] = {"uint8_t", "uint16_t", "uint32_t", "uint64_t"};
    return (std::is_signed_v<T> ? kSigned : kUnsigned)[__builtin_ctz(sizeof(T))];
  }
  bool AddField(Field field, const void* address, size_t alignment);

  const char* name_;
  std::vector<Field> fields_;
  uint8_t* mirror_ = nullptr;
};

}  // namespace optiling

namespace asctwin::op_host {

using TilingDataFactory = std::shared_ptr<optiling::TilingDef> (*)();

// By "Op" for an operator's default struct, and "Op_KEY" for one tiling key's.
std::map<std::string, TilingDataFactory>& TilingDataClasses();
bool RegisterTilingData(const char* owner, TilingDataFactory factory);

template <class Class>
std::shared_ptr<optiling::TilingDef> MakeTilingData() {
  return std::make_shared<Class>();
}

}  // namespace asctwin::op_host

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names.
#define BEGIN_TILING_DATA_DEF(Class)           \
  class Class : public ::optiling::TilingDef { \
   public:                                     \
    Class() : ::optiling::TilingDef(#Class) {}

#define TILING_DATA_FIELD_DEF(Type, field)                \
 private:                                                 \
  Type field##_ = {};                                     \
  bool field##_declared_ = Declare(#field, &field##_, 0); \
                                                          \
 public:                                                  \
  Type get_##field() const { return field##_; }           \
  void set_##field(Type asctwin_value) {                  \
    field##_ = asctwin_value;                             \
    WriteThrough();                                       \
  }

#define TILING_DATA_FIELD_DEF_ARR(Type, count, field)             \
 private:                                                         \
  mutable Type field##_[count] = {};                              \
  bool field##_declared_ = Declare(#field, field##_, count);      \
                                                                  \
 public:                                                          \
  Type* get_##field() const { return field##_; }                  \
  void set_##field(const Type* asctwin_values) {                  \
    __builtin_memmove(field##_, asctwin_values, sizeof field##_); \
    WriteThrough();                                               \
  }

#define TILING_DATA_FIELD_DEF_STRUCT(Struct, field) \
 public:                                            \
  Struct field;                                     \
  bool field##_declared_ = DeclareStruct(#field, field);

#define END_TILING_DATA_DEF \
  }                         \
  ;

#define REGISTER_TILING_DATA_CLASS(owner, Class)                            \
  [[maybe_unused]] static const bool asctwin_registered_##owner##_##Class = \
      ::asctwin::op_host::RegisterTilingData(#owner, ::asctwin::op_host::MakeTilingData<Class>);
// NOLINTEND(bugprone-macro-parentheses)
