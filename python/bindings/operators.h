#pragma once

#include <nanobind/nanobind.h>

namespace asctwin::python {

// Their arguments are positional, in the order of asctwin/operators.py.
void BindOperators(nanobind::module_& module);

}  // namespace asctwin::python
