#pragma once

#include <nanobind/nanobind.h>

namespace asctwin::python {

// Passed to an operator as its engine, a Plan receives what the device engine would do.
void BindPlan(nanobind::module_& module);

}  // namespace asctwin::python
