#include "ops/aclnn/arrays.h"

#include <type_traits>

#include "acl/handles.h"
#include "ops/aclnn/status.h"

namespace asctwin::aclnn {
namespace {

template <class Handle, class Item>
class Sequences {
 public:
  explicit Sequences(const char* kind) : table_(kind) {}

  Handle* Create(const char* name, const Item* items, uint64_t count) {
    void* handle = nullptr;
    Guarded(name, [&] {
      if (count != 0) RequireNotNull(items, "value");
      handle = table_.Create(std::vector<Item>(items, items + count));
    });
    return static_cast<Handle*>(handle);
  }

  std::vector<Item> Get(const Handle* handle) { return table_.Get(const_cast<Handle*>(handle)); }

  aclnnStatus Count(const char* name, const Handle* handle, uint64_t* count) {
    return Guarded(name, [&] {
      RequireNotNull(handle, "the first argument");
      RequireNotNull(count, "size");
      *count = Get(handle).size();
    });
  }

  aclnnStatus Destroy(const char* name, const Handle* handle) {
    if (handle == nullptr) return ACLNN_SUCCESS;
    return Guarded(name, [&] {
      if constexpr (std::is_same_v<Handle, aclTensorList>) {
        for (const aclTensor* member : Get(handle)) aclDestroyTensor(member);
      } else if constexpr (std::is_same_v<Handle, aclScalarList>) {
        for (const aclScalar* member : Get(handle)) aclDestroyScalar(member);
      }
      table_.Destroy(const_cast<Handle*>(handle));
    });
  }

 private:
  acl::HandleTable<std::vector<Item>> table_;
};

Sequences<aclIntArray, int64_t> int_arrays("int array");
Sequences<aclFloatArray, float> float_arrays("float array");
Sequences<aclBoolArray, bool> bool_arrays("bool array");
Sequences<aclTensorList, const aclTensor*> tensor_lists("tensor list");
Sequences<aclScalarList, const aclScalar*> scalar_lists("scalar list");

}  // namespace

std::vector<int64_t> ItemsOf(const aclIntArray* array) { return int_arrays.Get(array); }
std::vector<float> ItemsOf(const aclFloatArray* array) { return float_arrays.Get(array); }
std::vector<bool> ItemsOf(const aclBoolArray* array) { return bool_arrays.Get(array); }
std::vector<const aclTensor*> ItemsOf(const aclTensorList* list) { return tensor_lists.Get(list); }
std::vector<const aclScalar*> ItemsOf(const aclScalarList* list) { return scalar_lists.Get(list); }

}  // namespace asctwin::aclnn

using namespace asctwin::aclnn;

aclIntArray* aclCreateIntArray(const int64_t* values, uint64_t count) {
  return int_arrays.Create(__func__, values, count);
}
aclnnStatus aclGetIntArraySize(const aclIntArray* array, uint64_t* count) {
  return int_arrays.Count(__func__, array, count);
}
aclnnStatus aclDestroyIntArray(const aclIntArray* array) {
  return int_arrays.Destroy(__func__, array);
}

aclFloatArray* aclCreateFloatArray(const float* values, uint64_t count) {
  return float_arrays.Create(__func__, values, count);
}
aclnnStatus aclGetFloatArraySize(const aclFloatArray* array, uint64_t* count) {
  return float_arrays.Count(__func__, array, count);
}
aclnnStatus aclDestroyFloatArray(const aclFloatArray* array) {
  return float_arrays.Destroy(__func__, array);
}

aclBoolArray* aclCreateBoolArray(const bool* values, uint64_t count) {
  return bool_arrays.Create(__func__, values, count);
}
aclnnStatus aclGetBoolArraySize(const aclBoolArray* array, uint64_t* count) {
  return bool_arrays.Count(__func__, array, count);
}
aclnnStatus aclDestroyBoolArray(const aclBoolArray* array) {
  return bool_arrays.Destroy(__func__, array);
}

aclTensorList* aclCreateTensorList(const aclTensor* const* members, uint64_t count) {
  return tensor_lists.Create(__func__, members, count);
}
aclnnStatus aclGetTensorListSize(const aclTensorList* list, uint64_t* count) {
  return tensor_lists.Count(__func__, list, count);
}
aclnnStatus aclDestroyTensorList(const aclTensorList* list) {
  return tensor_lists.Destroy(__func__, list);
}

aclScalarList* aclCreateScalarList(const aclScalar* const* members, uint64_t count) {
  return scalar_lists.Create(__func__, members, count);
}
aclnnStatus aclGetScalarListSize(const aclScalarList* list, uint64_t* count) {
  return scalar_lists.Count(__func__, list, count);
}
aclnnStatus aclDestroyScalarList(const aclScalarList* list) {
  return scalar_lists.Destroy(__func__, list);
}
