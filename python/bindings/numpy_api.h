// NumPy's C API. The buffer protocol and DLPack refuse ml_dtypes' arrays, and cost more per call.
#pragma once

#include <nanobind/nanobind.h>

// Only results.cc defines ASCTWIN_IMPORTS_NUMPY, and with it the table that all files share.
#ifndef ASCTWIN_IMPORTS_NUMPY
#define NO_IMPORT_ARRAY
#endif
#define PY_ARRAY_UNIQUE_SYMBOL asctwin_numpy_api
#define NPY_NO_DEPRECATED_API NPY_1_22_API_VERSION
#define NPY_TARGET_VERSION NPY_1_22_API_VERSION
#include <numpy/arrayobject.h>
