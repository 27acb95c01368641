#include "plan.h"

#include <nanobind/stl/string.h>

#include "asctwin/base/error.h"
#include "asctwin/ops/plan.h"

namespace asctwin::python {
namespace {

namespace nb = nanobind;

template <class Numbers>
nb::tuple ToTuple(const Numbers& numbers) {
  nb::list list;
  for (const int64_t number : numbers) list.append(number);
  return nb::tuple(list);
}

nb::dict Fields(const Plan& plan) {
  nb::dict fields;
  for (const auto& [name, values] : plan.fields) {
    fields[name.c_str()] = values.size() == 1 ? nb::cast(values[0]) : ToTuple(values);
  }
  return fields;
}

}  // namespace

void BindPlan(nb::module_& module) {
  nb::class_<Plan>(module, "Plan", "What the device engine decides before it launches a kernel.")
      .def(nb::init<>())
      .def_ro("op", &Plan::op)
      .def_ro("strategy", &Plan::strategy)
      .def_ro("reason", &Plan::reason)
      .def_ro("key", &Plan::key)
      .def_ro("blocks", &Plan::blocks, "How many are launched.")
      .def_ro("cores", &Plan::cores, "How many blocks have work.")
      .def_prop_ro("tile", [](const Plan& plan) { return ToTuple(plan.tile); })
      .def_ro("ub_bytes", &Plan::ub_bytes)
      .def_ro("workspace_bytes", &Plan::workspace_bytes)
      .def_prop_ro("fields", Fields, "The tiling data by the vendor's field names.")
      .def_prop_ro(
          "tiling",
          [](const Plan& plan) { return nb::bytes(plan.tiling.data(), plan.tiling.size()); },
          "The tiling data as a kernel reads it.")
      .def("__repr__", [](const Plan& plan) { return Concat(plan); });
}

}  // namespace asctwin::python
