#include "operators.h"

#include "arrays.h"
#include "asctwin/asctwin.h"
#include "asctwin/ops/support.h"
#include "options.h"

namespace asctwin::python {
namespace {

using nb::handle;

// Runs compute(view) on `out` or on a new array, and without the GIL unless that is small.
template <class Compute>
nb::object Produce(Arguments& arguments, handle out, Dtype dtype, const Dims& shape,
                   const Compute& compute) {
  Arguments::Output result = arguments.Result("out", out, dtype, shape);
  {
    // Handing the GIL over and back takes as long as a tenth of such a call.
    constexpr int64_t kMostLockedElements = 8192;
    std::optional<nb::gil_scoped_release> unlocked;
    if (shape.Count() > kMostLockedElements) unlocked.emplace();
    compute(result.view);
  }
  return std::move(result.object);
}

struct ScaleResult {
  Dtype dtype;
  Dims shape;
  bool is_found = true;
};

// The same for (y, scale), where the scale is None unless the operator finds one.
template <class Compute>
nb::object ProducePair(Arguments& arguments, handle out, Dtype dtype, const Dims& shape,
                       const ScaleResult& wanted, const Compute& compute) {
  nb::object given[] = {nb::borrow(out), nb::none()};
  if (nb::isinstance<nb::tuple>(out) && nb::len(out) == 2) {
    given[0] = out[0];
    given[1] = out[1];
  } else if (!out.is_none() && (wanted.is_found || nb::isinstance<nb::tuple>(out))) {
    throw InvalidDtype(Concat(arguments.op(), ": out must be a tuple of two, (y, scale)"));
  }
  std::optional<View> scale_view;
  nb::object scale = nb::none();
  if (wanted.is_found || !given[1].is_none()) {
    Arguments::Output result =
        arguments.Result("the scale result", given[1], wanted.dtype, wanted.shape);
    scale_view = result.view;
    scale = std::move(result.object);
  }
  return nb::make_tuple(
      Produce(arguments, given[0], dtype, shape, [&](const View& y) { compute(y, scale_view); }),
      scale);
}

nb::object CallCast(handle x, handle dtype, handle rounding, handle saturate, handle source,
                    handle out) {
  Arguments arguments("cast", x);
  const ConstView input = arguments.Input("x", x, source);
  CastOptions options{ToRounding("cast", rounding)};
  if (!saturate.is_none()) options.saturate = ToBool("cast", "saturate", saturate);
  return Produce(arguments, out, ToDtype("cast", dtype), input.shape,
                 [&](const View& y) { Cast(input, y, options); });
}

nb::object CallQuantize(handle x, handle scale, handle zero_point, handle dtype, handle axis,
                        handle out, handle engine, handle platform) {
  constexpr std::string_view kOp = "quantize";
  Arguments arguments(kOp, x);
  const ConstView input = arguments.Input("x", x);
  const ConstView scales = arguments.Parameter("scale", scale);
  const auto zero_points = arguments.OptionalParameter("zero_point", zero_point);
  const QuantizeOptions options{ToInteger(kOp, "axis", axis), ToExecution(kOp, engine, platform)};
  return Produce(arguments, out, ToDtype(kOp, dtype), input.shape,
                 [&](const View& y) { Quantize(input, scales, zero_points, y, options); });
}

nb::object CallAscendQuant(handle x, handle scale, handle offset, handle dtype, handle axis,
                           handle rounding, handle sqrt_mode, handle out, handle engine,
                           handle platform) {
  constexpr std::string_view kOp = "ascend_quant";
  Arguments arguments(kOp, x);
  const ConstView input = arguments.Input("x", x);
  const ConstView scales = arguments.Parameter("scale", scale);
  const auto offsets = arguments.OptionalParameter("offset", offset);
  const AscendQuantOptions options{ToInteger(kOp, "axis", axis), ToRounding(kOp, rounding),
                                   ToBool(kOp, "sqrt_mode", sqrt_mode),
                                   ToExecution(kOp, engine, platform)};
  return Produce(arguments, out, ToDtype(kOp, dtype), input.shape,
                 [&](const View& y) { AscendQuant(input, scales, offsets, y, options); });
}

nb::object CallDequantize(handle y, handle scale, handle zero_point, handle axis, handle group_size,
                          handle dtype, handle source, handle out) {
  constexpr std::string_view kOp = "dequantize";
  Arguments arguments(kOp, y);
  const ConstView input = arguments.Input("y", y, source);
  const ConstView scales = arguments.Parameter("scale", scale);
  const auto zero_points = arguments.OptionalParameter("zero_point", zero_point);
  const DequantizeOptions options{ToOptionalInteger(kOp, "axis", axis),
                                  ToOptionalInteger(kOp, "group_size", group_size)};
  return Produce(arguments, out, ToDtype(kOp, dtype), input.shape,
                 [&](const View& x) { Dequantize(input, scales, zero_points, x, options); });
}

nb::object CallGeluQuant(handle x, handle scale, handle offset, handle mode, handle approximate,
                         handle dtype, handle rounding, handle out, handle engine,
                         handle platform) {
  constexpr std::string_view kOp = "gelu_quant";
  Arguments arguments(kOp, x);
  const ConstView input = arguments.Input("x", x);
  const auto scales = arguments.OptionalParameter("scale", scale);
  const auto offsets = arguments.OptionalParameter("offset", offset);
  const GeluQuantOptions options{ToQuantMode(kOp, mode), ToGeluForm(kOp, approximate),
                                 ToRounding(kOp, rounding), ToExecution(kOp, engine, platform)};
  const Dims rows = input.shape.Leading(std::max(input.rank() - 1, 0));
  return ProducePair(arguments, out, ToDtype(kOp, dtype), input.shape,
                     {Dtype::kF32, rows, options.mode == QuantMode::kDynamic},
                     [&](const View& y, const std::optional<View>& out_scale) {
                       GeluQuant(input, scales, offsets, y, out_scale, options);
                     });
}

nb::object CallDynamicQuant(handle x, handle dtype, handle axis, handle group_size, handle rounding,
                            handle out, handle engine, handle platform) {
  constexpr std::string_view kOp = "dynamic_quant";
  Arguments arguments(kOp, x);
  const ConstView input = arguments.Input("x", x);
  const DynamicQuantOptions options{ToRounding(kOp, rounding), ToExecution(kOp, engine, platform),
                                    ToInteger(kOp, "axis", axis),
                                    ToOptionalInteger(kOp, "group_size", group_size)};
  return ProducePair(arguments, out, ToDtype(kOp, dtype), input.shape,
                     {Dtype::kF32, DynamicScaleShape(input.shape, options)},
                     [&](const View& y, const std::optional<View>& out_scale) {
                       DynamicQuant(input, y, *out_scale, options);
                     });
}

nb::object CallMxQuant(handle x, handle dtype, handle axis, handle block_size, handle rounding,
                       handle scale_rule, handle out, handle engine, handle platform) {
  constexpr std::string_view kOp = "mx_quant";
  Arguments arguments(kOp, x);
  const ConstView input = arguments.Input("x", x);
  const MxQuantOptions options{ToInteger(kOp, "axis", axis),
                               ToInteger(kOp, "block_size", block_size), ToRounding(kOp, rounding),
                               ToMxScaleRule(kOp, scale_rule), ToExecution(kOp, engine, platform)};
  const Dims blocks = MxScaleShape(kOp, input.shape, options.axis, options.block_size);
  return ProducePair(arguments, out, ToDtype(kOp, dtype), input.shape, {Dtype::kE8m0, blocks},
                     [&](const View& y, const std::optional<View>& scales) {
                       MxQuant(input, y, *scales, options);
                     });
}

nb::object CallMxDequantize(handle y, handle scales, handle axis, handle block_size, handle dtype,
                            handle source, handle out, handle engine, handle platform) {
  constexpr std::string_view kOp = "mx_dequantize";
  Arguments arguments(kOp, y);
  const ConstView input = arguments.Input("y", y, source);
  if (input.dtype == Dtype::kU8) {
    throw InvalidDtype(Concat(kOp, ": y is uint8; give the dtype of its codes as source"));
  }
  const ConstView codes = arguments.Input("scales", scales);
  const MxDequantizeOptions options{ToInteger(kOp, "axis", axis),
                                    ToInteger(kOp, "block_size", block_size),
                                    ToExecution(kOp, engine, platform)};
  return Produce(arguments, out, ToDtype(kOp, dtype), input.shape,
                 [&](const View& x) { MxDequantize(input, codes, x, options); });
}

nb::object CallFloor(handle x, handle out, handle engine, handle platform) {
  Arguments arguments("floor", x);
  const ConstView input = arguments.Input("x", x);
  RequireSupport(support::kFloorOp, input.dtype, input.dtype);
  const Execution execution = ToExecution("floor", engine, platform);
  return Produce(arguments, out, input.dtype, input.shape,
                 [&](const View& y) { Floor(input, y, execution); });
}

template <const OperatorSupport& kOp>
nb::object CallClip(handle x, handle lo, handle hi, handle out, handle engine, handle platform) {
  constexpr bool kIsClamp = &kOp == &support::kClamp;
  Arguments arguments(kOp.name, x);
  const ConstView input = arguments.Input("x", x);
  RequireSupport(kOp, input.dtype, input.dtype);
  std::optional<ConstView> low;
  std::optional<ConstView> high;
  if (!kIsClamp || !lo.is_none()) low = arguments.Bound("lo", lo, input.dtype);
  if (!kIsClamp || !hi.is_none()) high = arguments.Bound("hi", hi, input.dtype);
  const Execution execution = ToExecution(kOp.name, engine, platform);
  const Dims shape =
      ClipShape(kOp.name, input.shape, low ? low->shape : Dims(), high ? high->shape : Dims());
  return Produce(arguments, out, input.dtype, shape, [&](const View& y) {
    kIsClamp ? Clamp(input, low, high, y, execution)
             : ClipByValue(input, *low, *high, y, execution);
  });
}

// nanobind refuses None unless each argument allows it.
template <class Function, class... Names>
void Bind(nb::module_& module, const char* name, Function function, Names... parameters) {
  module.def(name, function, nb::arg(parameters).none()...);
}

}  // namespace

void BindOperators(nb::module_& module) {
  Bind(module, "cast", CallCast, "x", "dtype", "rounding", "saturate", "source", "out");
  Bind(module, "quantize", CallQuantize, "x", "scale", "zero_point", "dtype", "axis", "out",
       "engine", "platform");
  Bind(module, "ascend_quant", CallAscendQuant, "x", "scale", "offset", "dtype", "axis", "rounding",
       "sqrt_mode", "out", "engine", "platform");
  Bind(module, "dequantize", CallDequantize, "y", "scale", "zero_point", "axis", "group_size",
       "dtype", "source", "out");
  Bind(module, "gelu_quant", CallGeluQuant, "x", "scale", "offset", "mode", "approximate", "dtype",
       "rounding", "out", "engine", "platform");
  Bind(module, "dynamic_quant", CallDynamicQuant, "x", "dtype", "axis", "group_size", "rounding",
       "out", "engine", "platform");
  Bind(module, "mx_quant", CallMxQuant, "x", "dtype", "axis", "block_size", "rounding",
       "scale_rule", "out", "engine", "platform");
  Bind(module, "mx_dequantize", CallMxDequantize, "y", "scales", "axis", "block_size", "dtype",
       "source", "out", "engine", "platform");
  Bind(module, "floor", CallFloor, "x", "out", "engine", "platform");
  Bind(module, "clip_by_value", CallClip<support::kClipByValue>, "x", "lo", "hi", "out", "engine",
       "platform");
  Bind(module, "clamp", CallClip<support::kClamp>, "x", "lo", "hi", "out", "engine", "platform");
}

}  // namespace asctwin::python
