#include "options.h"

#include <nanobind/stl/string_view.h>

#include "asctwin/base/error.h"
#include "asctwin/numerics/names.h"
#include "asctwin/ops/plan.h"

namespace asctwin::python {
namespace {

[[noreturn]] void ThrowTypeError(std::string_view op, std::string_view name, nb::handle value,
                                 std::string_view expected) {
  throw InvalidDtype(
      Concat(op, ": ", name, " is ", nb::repr(value).c_str(), "; expected ", expected));
}

std::string_view ToText(std::string_view op, std::string_view name, nb::handle value) {
  if (!nb::isinstance<nb::str>(value)) ThrowTypeError(op, name, value, "a string");
  return nb::cast<std::string_view>(value);
}

// For an enum of two values, named in its order.
template <class Enum>
Enum ToChoice(std::string_view op, std::string_view name, nb::handle value, std::string_view first,
              std::string_view second) {
  const std::string_view text = ToText(op, name, value);
  if (text == first || text == second) return static_cast<Enum>(text == second);
  throw InvalidArgument(
      Concat(op, ": unknown ", name, " '", text, "'; expected ", first, " or ", second));
}

}  // namespace

int64_t ToInteger(std::string_view op, std::string_view name, nb::handle value) {
  if (PyIndex_Check(value.ptr()) == 0) ThrowTypeError(op, name, value, "an integer");
  const int64_t integer = PyNumber_AsSsize_t(value.ptr(), nullptr);
  if (PyErr_Occurred() != nullptr) throw nb::python_error();
  return integer;
}

std::optional<int64_t> ToOptionalInteger(std::string_view op, std::string_view name,
                                         nb::handle value) {
  if (value.is_none()) return std::nullopt;
  return ToInteger(op, name, value);
}

bool ToBool(std::string_view op, std::string_view name, nb::handle value) {
  if (!value.equal(nb::bool_(true)) && !value.equal(nb::bool_(false))) {
    ThrowTypeError(op, name, value, "True or False");
  }
  return PyObject_IsTrue(value.ptr()) == 1;
}

std::optional<Rounding> ToRounding(std::string_view op, nb::handle rounding) {
  if (rounding.is_none()) return std::nullopt;
  return ParseRounding(op, ToText(op, "rounding", rounding));
}

QuantMode ToQuantMode(std::string_view op, nb::handle mode) {
  return ToChoice<QuantMode>(op, "mode", mode, "static", "dynamic");
}

GeluForm ToGeluForm(std::string_view op, nb::handle approximate) {
  return ToChoice<GeluForm>(op, "approximate", approximate, "none", "tanh");
}

MxScaleRule ToMxScaleRule(std::string_view op, nb::handle scale_rule) {
  return ToChoice<MxScaleRule>(op, "scale_rule", scale_rule, "floor", "ceil");
}

Execution ToExecution(std::string_view op, nb::handle engine, nb::handle platform) {
  Execution execution{Engine::kPlanOnly};
  if (nb::isinstance<nb::str>(engine) || !nb::try_cast(engine, execution.plan) || !execution.plan) {
    execution.engine = ToChoice<Engine>(op, "engine", engine, "host", "device");
  }
  if (platform.is_none()) return execution;
  if (!(nb::isinstance<nb::tuple>(platform) || nb::isinstance<nb::list>(platform)) ||
      nb::len(platform) != 2) {
    ThrowTypeError(op, "platform", platform, "Platform(cores, ub_bytes)");
  }
  execution.platform = {ToInteger(op, "cores", platform[0]),
                        ToInteger(op, "ub_bytes", platform[1])};
  return execution;
}

}  // namespace asctwin::python
