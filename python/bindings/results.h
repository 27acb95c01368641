// New NumPy arrays for results. Everything here needs the GIL.
#pragma once

#include <nanobind/nanobind.h>

#include "asctwin/numerics/dtype.h"
#include "asctwin/tensor/dims.h"

namespace asctwin::python {

// Call it before anything else that uses NumPy.
void ImportNumpy();

// `dtype` must be one that NumPy or ml_dtypes has.
nanobind::object NewArray(Dtype dtype, const Dims& shape);

}  // namespace asctwin::python
