#pragma once

#include <nanobind/nanobind.h>

namespace asctwin::python {

// Adds from_dlpack(), which unlike NumPy's knows bfloat16 and the small floats.
void BindDlpack(nanobind::module_& module);

}  // namespace asctwin::python
