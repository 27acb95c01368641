// Python's keyword options as the C++ ones. A bad one throws, naming the operator and the choices.
#pragma once

#include <nanobind/nanobind.h>

#include <optional>
#include <string_view>

#include "asctwin/ops/gelu_quant.h"
#include "asctwin/ops/mx_quant.h"

namespace asctwin::python {

namespace nb = nanobind;

int64_t ToInteger(std::string_view op, std::string_view name, nb::handle value);
std::optional<int64_t> ToOptionalInteger(std::string_view op, std::string_view name,
                                         nb::handle value);
bool ToBool(std::string_view op, std::string_view name, nb::handle value);
std::optional<Rounding> ToRounding(std::string_view op, nb::handle rounding);
QuantMode ToQuantMode(std::string_view op, nb::handle mode);
GeluForm ToGeluForm(std::string_view op, nb::handle approximate);
MxScaleRule ToMxScaleRule(std::string_view op, nb::handle scale_rule);
Execution ToExecution(std::string_view op, nb::handle engine, nb::handle platform);

}  // namespace asctwin::python
