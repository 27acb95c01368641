#include <nanobind/nanobind.h>
#include <nanobind/stl/string_view.h>

#include "asctwin/asctwin.h"
#include "asctwin/numerics/type_codes.h"
#include "asctwin/ops/support.h"
#include "dlpack.h"
#include "operators.h"
#include "plan.h"
#include "results.h"

namespace asctwin::python {
namespace {

namespace nb = nanobind;

template <class Members>
nb::list Names(const Members& members) {
  nb::list names;
  for (const auto member : members) names.append(Name(member));
  return names;
}

// {operator: (input dtypes, {result dtype: roundings})}
nb::dict SupportTable() {
  nb::dict table;
  for (const OperatorSupport& op : support::kOperators) {
    nb::dict results;
    for (const auto& [dtype, roundings] : op.results) {
      results[Name(dtype)] = Names(roundings.Members());
    }
    table[op.name] = nb::make_tuple(Names(op.inputs.Members()), results);
  }
  return table;
}

nb::dict DtypeBits() {
  nb::dict bits;
  for (const DtypeInfo& dtype : kDtypeInfo) bits[dtype.name] = dtype.bits;
  return bits;
}

// (vendor's name, code, bits, name, C++ type) of each type that a kernel can have.
nb::list KernelTypes() {
  nb::list rows;
  for (const auto& [vendor_name, code, bits, name, kernel_type] : kVendorTypes) {
    if (*name != '\0') rows.append(nb::make_tuple(vendor_name, code, bits, name, kernel_type));
  }
  return rows;
}

// Its base class would become a ValueError.
void TranslateInvalidDtype(const std::exception_ptr& exception, void*) {
  try {
    std::rethrow_exception(exception);
  } catch (const InvalidDtype& error) {
    PyErr_SetString(PyExc_TypeError, error.what());
  }
}

}  // namespace

NB_MODULE(_core, module) {
  ImportNumpy();
  nb::register_exception_translator(TranslateInvalidDtype);
  BindDlpack(module);
  BindOperators(module);
  BindPlan(module);
  module.def("support_table", SupportTable);
  module.def("dtype_bits", DtypeBits);
  module.def("kernel_types", KernelTypes);
  module.def("num_threads", NumThreads);
  module.def("set_num_threads", SetNumThreads, nb::arg("n"));
  module.def("simd_target", [] { return Name(ActiveSimdTarget()); });
  module.def("simd_targets", [] { return Names(SupportedSimdTargets()); });
  module.def("set_simd_target", SetSimdTarget, nb::arg("name"));
}

}  // namespace asctwin::python
