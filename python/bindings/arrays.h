// Python arguments as views, and results as NumPy arrays. Everything here needs the GIL.
#pragma once

#include <nanobind/nanobind.h>

#include <optional>
#include <string_view>

#include "asctwin/tensor/view.h"

namespace asctwin::python {

namespace nb = nanobind;

// From a name, or from a dtype object of NumPy, ml_dtypes, en-dtypes or PyTorch.
Dtype ToDtype(std::string_view op, nb::handle dtype);

// Converts the arguments of one call, and keeps alive whatever its views point to.
class Arguments {
 public:
  // `like` is the input that decides whether results are arrays or torch tensors.
  Arguments(std::string_view op, nb::handle like) : op_(op), like_(like) {}
  Arguments(const Arguments&) = delete;
  Arguments& operator=(const Arguments&) = delete;

  std::string_view op() const { return op_; }

  // With a `source`, the array holds that dtype's codes.
  ConstView Input(std::string_view name, nb::handle value, nb::handle source = nb::none());

  // A scale or an offset, which may be a plain number.
  ConstView Parameter(std::string_view name, nb::handle value);
  std::optional<ConstView> OptionalParameter(std::string_view name, nb::handle value);

  // A number becomes `dtype`; it must fit an integer one exactly.
  ConstView Bound(std::string_view name, nb::handle value, Dtype dtype);

  struct Output {
    View view;
    nb::object object;
  };
  // `given` itself, or a new array if it is None.
  Output Result(std::string_view name, nb::handle given, Dtype dtype, const Dims& shape);

 private:
  static constexpr int kMostArguments = 6;

  struct Held {
    nb::object object;
    uint64_t number = 0;
  };

  View ViewOf(std::string_view name, nb::handle value, bool written);
  ConstView Scalar(std::string_view name, nb::handle number, Dtype dtype);
  View AsCodes(std::string_view name, View view, Dtype dtype) const;

  std::string_view op_;
  nb::handle like_;
  Held held_[kMostArguments];
  int held_count_ = 0;
};

}  // namespace asctwin::python
