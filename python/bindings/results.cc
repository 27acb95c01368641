#include "results.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#define ASCTWIN_IMPORTS_NUMPY
#include "numpy_api.h"

namespace asctwin::python {
namespace {

namespace nb = nanobind;

// The system clears each page of a large new block, which takes longer than most operators do. So
// the blocks of results that were just dropped serve the next results of the same size.
constexpr size_t kSmallestReusedBytes = 128 << 10;
constexpr size_t kMostSpareBytes = 256 << 20;

struct Block {
  void* data;
  size_t bytes;
};

std::vector<Block>& spares = *new std::vector<Block>;  // Arrays may be freed at exit.
size_t spare_bytes = 0;

// Unlike NumPy's, it is aligned, so that no store straddles two cache lines.
void* NewBlock(size_t bytes) {
  constexpr size_t kPageBytes = 4096;
  constexpr size_t kSmallestInHugePages = 4 << 20;
  void* data = nullptr;
  if (posix_memalign(&data, kPageBytes, bytes) != 0) return nullptr;
  if (bytes >= kSmallestInHugePages) madvise(data, bytes, MADV_HUGEPAGE);
  return data;
}

void* Allocate(void*, size_t bytes) {
  if (const auto fit = std::ranges::find(spares, bytes, &Block::bytes); fit != spares.end()) {
    void* data = fit->data;
    spares.erase(fit);
    spare_bytes -= bytes;
    return data;
  }
  // The sizes in use have changed, and spares must not add to the peak.
  for (const Block& block : spares) std::free(block.data);
  spares.clear();
  spare_bytes = 0;
  return NewBlock(bytes);
}

void Free(void*, void* data, size_t bytes) {
  if (bytes < kSmallestReusedBytes || spare_bytes + bytes > kMostSpareBytes) {
    return std::free(data);
  }
  spares.push_back({data, bytes});
  spare_bytes += bytes;
}

PyObject* ReusingHandler() {
  static PyDataMem_Handler handler{
      "asctwin",
      1,
      {nullptr, Allocate,
       [](void*, size_t count, size_t bytes) { return std::calloc(count, bytes); },
       [](void*, void* data, size_t bytes) { return std::realloc(data, bytes); }, Free}};
  static PyObject* const capsule = PyCapsule_New(&handler, "mem_handler", nullptr);
  return capsule;
}

PyArray_Descr* DescriptorOf(Dtype dtype) {
  static PyArray_Descr* descriptors[kNumDtypes] = {};
  PyArray_Descr*& descriptor = descriptors[static_cast<int>(dtype)];
  if (descriptor == nullptr) {
    nb::object found = nb::module_::import_("asctwin._arrays").attr("numpy_dtype")(Name(dtype));
    descriptor = reinterpret_cast<PyArray_Descr*>(found.release().ptr());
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
