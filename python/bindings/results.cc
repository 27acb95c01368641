#include "results.h"

#include <algorithm>
#include <vector>

#define ASCTWIN_IMPORTS_NUMPY
#include "numpy_api.h"

namespace asctwin::python {
namespace {

namespace nb = nanobind;

// The system clears each page of a large new block, which takes longer than most operators do. So
// the blocks of results that were just dropped serve the next results of the same size.
constexpr size_t kSmallestReusedBytes = 1 << 20;
constexpr size_t kMostSpareBytes = 256 << 20;

struct Block {
  void* data;
  size_t bytes;
};

PyDataMemAllocator numpys;
std::vector<Block>& spares = *new std::vector<Block>;  // Arrays may be freed at exit.
size_t spare_bytes = 0;

void* Allocate(void* context, size_t bytes) {
  if (const auto fit = std::ranges::find(spares, bytes, &Block::bytes); fit != spares.end()) {
    void* data = fit->data;
    spares.erase(fit);
    spare_bytes -= bytes;
    return data;
  }
  // The sizes in use have changed, and spares must not add to the peak.
  for (const Block& block : spares) numpys.free(context, block.data, block.bytes);
  spares.clear();
  spare_bytes = 0;
  return numpys.malloc(context, bytes);
}

void Free(void* context, void* data, size_t bytes) {
  if (bytes < kSmallestReusedBytes || spare_bytes + bytes > kMostSpareBytes) {
    return numpys.free(context, data, bytes);
  }
  spares.push_back({data, bytes});
  spare_bytes += bytes;
}

PyObject* ReusingHandler() {
  static PyObject* const capsule = [] {
    constexpr const char* kName = "mem_handler";
    numpys = static_cast<PyDataMem_Handler*>(PyCapsule_GetPointer(PyDataMem_DefaultHandler, kName))
                 ->allocator;
    static PyDataMem_Handler handler{
        "asctwin", 1, {numpys.ctx, Allocate, numpys.calloc, numpys.realloc, Free}};
    return PyCapsule_New(&handler, kName, nullptr);
  }();
  return capsule;
}

PyArray_Descr* DescriptorOf(Dtype dtype) {
  static PyArray_Descr* descriptors[kNumDtypes] = {};
  PyArray_Descr*& descriptor = descriptors[static_cast<int>(dtype)];
  if (descriptor == nullptr &&
      PyArray_DescrConverter(nb::str(Name(dtype)).ptr(), &descriptor) == 0) {
    throw nb::python_error();
  }
  Py_INCREF(descriptor);
  return descriptor;
}

}  // namespace

void ImportNumpy() {
  if (_import_array() < 0) throw nb::python_error();
}

nb::object NewArray(Dtype dtype, const Dims& shape) {
  const auto create = [&] {
    return nb::steal(PyArray_NewFromDescr(&PyArray_Type, DescriptorOf(dtype), shape.rank(),
                                          shape.begin(), nullptr, nullptr, 0, nullptr));
  };
  nb::object array;
  if (static_cast<size_t>(shape.Count()) * ItemBytes(dtype) < kSmallestReusedBytes) {
    array = create();
  } else {
    const nb::object previous = nb::steal(PyDataMem_SetHandler(ReusingHandler()));
    array = create();
    const nb::error_scope keeps_a_memory_error;
    nb::steal(PyDataMem_SetHandler(previous.ptr()));
  }
  if (!array.is_valid()) throw nb::python_error();
  return array;
}

}  // namespace asctwin::python
