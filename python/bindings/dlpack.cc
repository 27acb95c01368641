#include "dlpack.h"

#include <nanobind/ndarray.h>
#include <nanobind/stl/string_view.h>

#include <memory>
#include <vector>

#include "asctwin/base/error.h"
#include "numpy_api.h"

namespace asctwin::python {
namespace {

namespace nb = nanobind;

// NumPy's name for a DLDataType of DLPack 1.1.
std::string NumpyName(std::string_view where, nb::dlpack::dtype type) {
  constexpr std::pair<int, const char*> kFamilies[] = {
      {0, "int"}, {1, "uint"}, {2, "float"}, {4, "bfloat"}};
  constexpr std::pair<int, const char*> kBytes[] = {
      {6, "bool"}, {10, "float8_e4m3fn"}, {12, "float8_e5m2"}, {14, "float8_e8m0fnu"}};
  constexpr int kE2m1 = 17;
  if (type.code == kE2m1 && type.bits == 4 && type.lanes == 2) return "uint8";
  if (type.lanes == 1 && type.bits % 8 == 0) {
    for (const auto& [code, family] : kFamilies) {
      if (code == type.code) return Concat(family, int{type.bits});
    }
    for (const auto& [code, name] : kBytes) {
      if (code == type.code && type.bits == 8) return name;
    }
  }
  throw InvalidDtype(Concat(where, " has the unsupported DLPack type ", int{type.code}, " of ",
                            int{type.bits}, " bits and ", type.lanes, " lanes"));
}

template <class Imported>
nb::object Import(std::string_view where, nb::handle value, int flags) {
  auto tensor = std::make_unique<Imported>();
  if (!nb::try_cast(value, *tensor, /*convert=*/false)) {
    throw InvalidDtype(Concat(where, " did not export ", flags == 0 ? "its" : "writable",
                              " memory through DLPack"));
  }
  if (tensor->device_type() != nb::device::cpu::value) {
    throw InvalidDtype(Concat(where, " is on DLPack device ", tensor->device_type(),
                              "; expected memory of the CPU"));
  }
  nb::object dtype = nb::module_::import_("asctwin._arrays")
                         .attr("numpy_dtype")(NumpyName(where, tensor->dtype()).c_str());
  const int rank = static_cast<int>(tensor->ndim());
  const int64_t item = tensor->dtype().bits * tensor->dtype().lanes / 8;
  std::vector<npy_intp> strides(rank);
  for (int axis = 0; axis < rank; ++axis) strides[axis] = tensor->stride(axis) * item;
  nb::object array = nb::steal(PyArray_NewFromDescr(
      &PyArray_Type, reinterpret_cast<PyArray_Descr*>(dtype.release().ptr()), rank,
      tensor->shape_ptr(), strides.data(), const_cast<void*>(tensor->data()), flags, nullptr));
  if (!array.is_valid()) throw nb::python_error();
  nb::capsule owner(tensor.release(),
                    [](void* held) noexcept { delete static_cast<Imported*>(held); });
  PyArray_SetBaseObject(reinterpret_cast<PyArrayObject*>(array.ptr()), owner.release().ptr());
  return array;
}

}  // namespace

void BindDlpack(nb::module_& module) {
  module.def(
      "from_dlpack",
      [](std::string_view where, nb::handle value, bool written) {
        return written ? Import<nb::ndarray<>>(where, value, NPY_ARRAY_WRITEABLE)
                       : Import<nb::ndarray<nb::ro>>(where, value, 0);
      },
      nb::arg("where"), nb::arg("value"), nb::arg("written"));
}

}  // namespace asctwin::python
