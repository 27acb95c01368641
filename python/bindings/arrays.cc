#include "arrays.h"

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <bit>
#include <string>

#include "asctwin/base/error.h"
#include "asctwin/numerics/convert.h"
#include "asctwin/numerics/names.h"

namespace asctwin::python {
namespace {

// NumPy's array interface. The buffer protocol and DLPack refuse ml_dtypes' arrays.
struct ArrayInterface {
  static constexpr int kNativeByteOrder = 0x200;
  static constexpr int kWritable = 0x400;

  int two;
  int rank;
  char kind;
  int item_bytes;
  int flags;
  const int64_t* shape;
  const int64_t* strides;
  void* data;
};

// Looked up once, and never released: it must outlive every call.
struct Python {
  nb::object arrays = nb::module_::import_("asctwin._arrays");
  nb::object ndarray = arrays.attr("np").attr("ndarray");
  nb::object empty = arrays.attr("np").attr("empty");
  nb::object array_struct = nb::steal(PyUnicode_InternFromString("__array_struct__"));
  nb::object dtype = nb::steal(PyUnicode_InternFromString("dtype"));
  nb::object type = nb::steal(PyUnicode_InternFromString("type"));
  nb::dict dtype_of_scalar_type;
  nb::object storage_dtypes[kNumDtypes];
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

Dtype DtypeOfArray(std::string_view op, std::string_view name, nb::handle array) {
  Python& python = Lookups();
  const nb::object dtype = array.attr(python.dtype);
  const nb::object scalar_type = dtype.attr(python.type);
  if (PyObject* known = PyDict_GetItem(python.dtype_of_scalar_type.ptr(), scalar_type.ptr())) {
    return static_cast<Dtype>(PyLong_AsLong(known));
  }
  const Dtype parsed = ParseDtype(Concat(op, ": ", name), DtypeName(dtype));
  python.dtype_of_scalar_type[scalar_type] = static_cast<int>(parsed);
  return parsed;
}

// HiFloat8 and the 4-bit types travel as bytes.
bool IsStoredAsCodes(Dtype dtype) { return dtype == Dtype::kHif8 || Bits(dtype) == 4; }

nb::object NewArray(Dtype dtype, const Dims& shape) {
  Python& python = Lookups();
  nb::object& numpy_dtype = python.storage_dtypes[static_cast<int>(dtype)];
  if (!numpy_dtype.is_valid()) numpy_dtype = python.arrays.attr("np").attr("dtype")(Name(dtype));
  const nb::object extents = nb::steal(PyTuple_New(shape.rank()));
  for (int axis = 0; axis < shape.rank(); ++axis) {
    PyTuple_SET_ITEM(extents.ptr(), axis, PyLong_FromLongLong(shape[axis]));
  }
  return python.empty(extents, numpy_dtype);
}

bool IsNumber(nb::handle value) { return PyFloat_Check(value.ptr()) || PyLong_Check(value.ptr()); }
bool IsArray(nb::handle value) { return value.type().is(Lookups().ndarray); }

}  // namespace

Dtype ToDtype(std::string_view op, nb::handle dtype) {
  if (nb::isinstance<nb::str>(dtype)) {
    if (const auto found = FindDtype(nb::cast<std::string_view>(dtype))) return *found;
  }
  return ParseDtype(op, DtypeName(dtype));
}

View Arguments::ViewOf(std::string_view name, nb::handle value, bool written) {
  Python& python = Lookups();
  nb::object& array = held_[held_count_++].object;
  array = IsArray(value) ? nb::borrow(value)
                         : python.arrays.attr("as_array")(op_, name, value, written);
  const Dtype dtype = DtypeOfArray(op_, name, array);
  const nb::object capsule = array.attr(python.array_struct);
  const auto& layout = *static_cast<ArrayInterface*>(PyCapsule_GetPointer(capsule.ptr(), nullptr));
  if (layout.rank > kMaxRank) {
    throw InvalidArgument(
        Concat(op_, ": ", name, " has ", layout.rank, " axes; expected at most ", kMaxRank));
  }
  if (written && (layout.flags & ArrayInterface::kWritable) == 0) {
    throw InvalidArgument(Concat(op_, ": ", name, " is read-only"));
  }
  if ((layout.flags & ArrayInterface::kNativeByteOrder) == 0) {
    if (written) throw InvalidDtype(Concat(op_, ": ", name, " is not in native byte order"));
    --held_count_;
    return ViewOf(name, python.arrays.attr("in_native_order")(array), written);
  }
  return {layout.data, dtype, Dims(std::span(layout.shape, layout.rank)),
          Dims(std::span(layout.strides, layout.rank))};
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
