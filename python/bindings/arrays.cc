#include "arrays.h"

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <bit>
#include <string>
#include <vector>

#include "asctwin/base/error.h"
#include "asctwin/numerics/convert.h"
#include "asctwin/numerics/names.h"
#include "numpy_api.h"
#include "results.h"

namespace asctwin::python {
namespace {

// Looked up once, and never released: it must outlive every call.
struct Python {
  nb::object arrays = nb::module_::import_("asctwin._arrays");
  nb::object codes = arrays.attr("Codes");
  std::vector<std::pair<PyTypeObject*, Dtype>> dtype_of_scalar_type;
};

Python& Lookups() {
  // Not a guarded static: importing can release the GIL, and another thread would then wait for
  // the guard while it holds the GIL.
  static Python* python = nullptr;
  if (python == nullptr) python = new Python;
  return *python;
}

std::string DtypeName(nb::handle dtype) {
  return nb::cast<std::string>(Lookups().arrays.attr("dtype_name")(dtype));
}

Dtype DtypeOfArray(std::string_view op, std::string_view name, PyArrayObject* array) {
  PyArray_Descr* descriptor = PyArray_DESCR(array);
  for (const auto& [scalar_type, dtype] : Lookups().dtype_of_scalar_type) {
    if (scalar_type == descriptor->typeobj) return dtype;
  }
  const Dtype dtype =
      ParseDtype(Concat(op, ": ", name), DtypeName(reinterpret_cast<PyObject*>(descriptor)));
  Lookups().dtype_of_scalar_type.emplace_back(descriptor->typeobj, dtype);
  return dtype;
}

// HiFloat8 and the 4-bit types travel as bytes.
bool IsStoredAsCodes(Dtype dtype) { return dtype == Dtype::kHif8 || Bits(dtype) == 4; }

bool IsNumber(nb::handle value) { return PyFloat_Check(value.ptr()) || PyLong_Check(value.ptr()); }
bool IsArray(nb::handle value) { return PyArray_CheckExact(value.ptr()); }

}  // namespace

Dtype ToDtype(std::string_view op, nb::handle dtype) {
  if (nb::isinstance<nb::str>(dtype)) {
    if (const auto found = FindDtype(nb::cast<std::string_view>(dtype))) return *found;
  }
  return ParseDtype(op, DtypeName(dtype));
}

View Arguments::ViewOf(std::string_view name, nb::handle value, bool written) {
  Python& python = Lookups();
  if (value.type().is(python.codes)) {
    const View codes = ViewOf(name, value.attr("array"), written);
    return AsCodes(name, codes, ToDtype(op_, value.attr("dtype")));
  }
  nb::object& array = held_[held_count_++].object;
  array = IsArray(value) ? nb::borrow(value)
                         : python.arrays.attr("as_array")(op_, name, value, written);
  auto* layout = reinterpret_cast<PyArrayObject*>(array.ptr());
  const Dtype dtype = DtypeOfArray(op_, name, layout);
  const int rank = PyArray_NDIM(layout);
  if (rank > kMaxRank) {
    throw InvalidArgument(
        Concat(op_, ": ", name, " has ", rank, " axes; expected at most ", kMaxRank));
  }
  if (written && !PyArray_ISWRITEABLE(layout)) {
    throw InvalidArgument(Concat(op_, ": ", name, " is read-only"));
  }
  if (PyArray_ISBYTESWAPPED(layout)) {
    if (written) throw InvalidDtype(Concat(op_, ": ", name, " is not in native byte order"));
    --held_count_;
    return ViewOf(name, python.arrays.attr("in_native_order")(array), written);
  }
  return {PyArray_DATA(layout), dtype, Dims(std::span(PyArray_DIMS(layout), rank)),
          Dims(std::span(PyArray_STRIDES(layout), rank))};
}

View Arguments::AsCodes(std::string_view name, View view, Dtype dtype) const {
  if (view.dtype == dtype) return view;
  if (IsFloat(view.dtype) || Bits(view.dtype) != 8 * ItemBytes(dtype)) {
    throw InvalidDtype(Concat(op_, ": ", name, " is ", Name(view.dtype), "; expected uint",
                              8 * ItemBytes(dtype), " codes of ", Name(dtype)));
  }
  view.dtype = dtype;
  if (Bits(dtype) == 4) {
    if (view.rank() == 0) {
      throw InvalidArgument(
          Concat(op_, ": ", name, " needs an axis to hold pairs of ", Name(dtype)));
    }
    view.packed = true;
    view.shape.back() *= 2;
  }
  return view;
}

ConstView Arguments::Input(std::string_view name, nb::handle value, nb::handle source) {
  const View view = ViewOf(name, value, /*written=*/false);
  return source.is_none() ? view : AsCodes(name, view, ToDtype(op_, source));
}

ConstView Arguments::Scalar(std::string_view name, nb::handle number, Dtype dtype) {
  uint64_t code = 0;
  int overflow = 0;
  const bool is_int = PyLong_Check(number.ptr());
  if (is_int) code = PyLong_AsLongLongAndOverflow(number.ptr(), &overflow);
  const Dtype from = is_int && overflow == 0 ? Dtype::kI64 : Dtype::kF64;
  if (from == Dtype::kF64) code = std::bit_cast<uint64_t>(PyFloat_AsDouble(number.ptr()));
  if (PyErr_Occurred() != nullptr) {
    PyErr_Clear();
    throw InvalidArgument(Concat(op_, ": ", name, " is too large for any dtype"));
  }
  const uint64_t result = Convert(code, from, dtype, Rounding::kRint, Saturation::kOff);
  const auto clamped = [&](Rounding rounding) {
    return Convert(code, from, dtype, rounding, Saturation::kOn);
  };
  if (IsInteger(dtype) &&
      (overflow != 0 || Unpack(code, from).kind != Number::kFinite ||
       clamped(Rounding::kFloor) != result || clamped(Rounding::kCeil) != result)) {
    throw InvalidArgument(Concat(op_, ": ", name, " is ", nb::repr(number).c_str(), ", which ",
                                 Name(dtype), " cannot hold exactly"));
  }
  return {&(held_[held_count_++].number = result), dtype, {}, {}};
}

ConstView Arguments::Parameter(std::string_view name, nb::handle value) {
  if (IsArray(value)) return Input(name, value);
  if (IsNumber(value)) return Scalar(name, value, Dtype::kF32);
  return Input(name, Lookups().arrays.attr("as_parameter")(op_, name, value));
}

std::optional<ConstView> Arguments::OptionalParameter(std::string_view name, nb::handle value) {
  if (value.is_none()) return std::nullopt;
  return Parameter(name, value);
}

ConstView Arguments::Bound(std::string_view name, nb::handle value, Dtype dtype) {
  if (IsArray(value)) return Input(name, value);
  if (IsNumber(value)) return Scalar(name, value, dtype);
  const nb::object number = Lookups().arrays.attr("as_number")(value);
  return number.is_none() ? Input(name, value) : Scalar(name, number, dtype);
}

Arguments::Output Arguments::Result(std::string_view name, nb::handle given, Dtype dtype,
                                    const Dims& shape) {
  Dims stored_shape = shape;
  if (Bits(dtype) == 4) {
    if (shape.rank() == 0 || shape.back() % 2 != 0) {
      throw InvalidArgument(Concat(op_, ": ", Name(dtype), " packs two elements into a byte, so ",
                                   "the last axis must be even; the shape is ", shape));
    }
    stored_shape.back() /= 2;
  }
  const Dtype stored = IsStoredAsCodes(dtype) ? Dtype::kU8 : dtype;
  nb::object object = given.is_none() ? NewArray(stored, stored_shape) : nb::borrow(given);
  const View view = ViewOf(name, object, /*written=*/true);
  if (view.dtype != dtype && view.dtype != stored) {
    throw InvalidDtype(Concat(op_, ": ", name, " is ", Name(view.dtype), "; expected ",
                              Name(stored), " for a result of dtype ", Name(dtype)));
  }
  if (view.dtype == stored && view.shape != stored_shape) {
    throw InvalidArgument(
        Concat(op_, ": ", name, " has shape ", view.shape, "; expected ", stored_shape));
  }
  if (given.is_none() && !IsArray(like_)) object = Lookups().arrays.attr("like")(like_, object);
  return {AsCodes(name, view, dtype), std::move(object)};
}

}  // namespace asctwin::python
