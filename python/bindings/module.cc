#include <nanobind/nanobind.h>

#include "asctwin/base/thread_pool.h"

NB_MODULE(_core, module) {
  module.def("num_threads", &asctwin::NumThreads);
  module.def("set_num_threads", &asctwin::SetNumThreads);
}
