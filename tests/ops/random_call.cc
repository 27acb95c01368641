#include "ops/random_call.h"

#include <gtest/gtest.h>

#include "asctwin/ops/support.h"

namespace asctwin::test {
namespace {

using enum Dtype;

Operand Values(Random& random, Dtype dtype, const Dims& shape, double size) {
  const double odd_share = OneOf(random, {0.0, 0.001, 0.1});
  return {dtype, shape, RandomCodes(random, dtype, shape.Count(), size, odd_share)};
}

// Now and then so small that flushing subnormals shows.
double Size(Random& random, double usual) { return random() % 8 == 0 ? 1e-38 : usual; }

Dims Packable(Dims shape, Dtype a, Dtype b) {
  if (Bits(a) == 4 || Bits(b) == 4) shape.back() += shape.back() % 2;
  return shape;
}

// x, and a result and rounding from the table.
Call Begin(Random& random, const OperatorSupport& op, const Dims& wanted, Rounding& rounding) {
  const Dtype from = OneOf(random, op.inputs.Members());
  Dtype to = from;
  if (!op.results.empty()) {
    const ResultSupport result = OneOf(random, op.results);
    to = result.dtype;
    rounding = OneOf(random, result.roundings.Members());
  }
  const Dims shape = Packable(wanted, from, to);
  return {Concat(op.name, " ", Name(from), " ", shape, " to ", Name(to), " ", Name(rounding)),
          {Values(random, from, shape, Size(random, 3))},
          {{to, shape}},
          {}};
}

void AddScaling(Random& random, Call& call, const Dims& per_channel, double size, bool offset) {
  const Dims shape = random() % 3 == 0 ? Dims{1} : per_channel;
  const Dtype own = IsFloat(call.inputs[0]->dtype) && Bits(call.inputs[0]->dtype) >= 16
                        ? call.inputs[0]->dtype
                        : kF32;
  const Dtype dtype = random() % 2 == 0 ? own : OneOf(random, support::kScales.Members());
  call.inputs.emplace_back(Values(random, dtype, shape, Size(random, size)));
  call.inputs.emplace_back();
  call.description += Concat(", scale ", Name(dtype), " ", shape);
  if (!offset || random() % 3 == 0) return;
  const Dtype other = random() % 2 == 0 ? dtype : OneOf(random, support::kOffsets.Members());
  call.inputs[2] = Values(random, other, random() % 6 == 0 ? Dims{1} : shape, Size(random, 5));
  call.description += Concat(", offset ", Name(other), " ", call.inputs[2]->shape);
}

int64_t AddAxisScaling(Random& random, Call& call, double size) {
  const Dims shape = call.inputs[0]->shape;
  const int axis = static_cast<int>(Between(random, 0, shape.rank() - 1));
  Dims ranked = Dims::Filled(shape.rank(), 1);
  ranked[axis] = shape[axis];
  AddScaling(random, call, random() % 4 == 0 ? ranked : Dims{shape[axis]}, size, true);
  call.description += Concat(", axis ", axis);
  return random() % 2 == 0 ? axis : axis - shape.rank();
}

void AddRowScales(Call& call) {
  const Dims shape = call.outputs[0].shape;
  call.outputs.push_back({kF32, shape.Leading(shape.rank() - 1)});
}

int64_t AnyAxis(Random& random, const Dims& shape, Call& call) {
  const int64_t axis = random() % 3 == 0 ? -1 : Between(random, -shape.rank(), shape.rank() - 1);
  call.description += Concat(", axis ", axis);
  return axis;
}

int64_t AnyGroupSize(Random& random, Call& call) {
  int64_t size = OneOf<int64_t>(random, {1, 3, 16, 128, 1025, Between(random, 1, 5000)});
  if (call.outputs[0].dtype == kI4) size += size % 2;
  call.description += Concat(", groups of ", size);
  return size;
}

int64_t AnyBlockSize(Random& random) { return random() % 3 > 0 ? 32 : 32 * Between(random, 1, 32); }

// Drops leading axes and sets others to 1.
Dims BroadcastSource(Random& random, const Dims& shape) {
  const int style = static_cast<int>(random() % 4);
  if (style == 0) return Dims::Filled(static_cast<int>(random() % 2), 1);
  if (style == 1) return shape;
  Dims source;
  for (int axis = style == 2 ? 0 : shape.rank() / 2; axis < shape.rank(); ++axis) {
    source.Append(random() % 2 == 0 ? 1 : shape[axis]);
  }
  return source;
}

}  // namespace

Codes Call::Run(const Execution& execution, Random* scramble) const {
  std::vector<Tensor> tensors;
  const auto make = [&](const Operand& operand) {
    return tensors.emplace_back(operand.dtype, operand.shape, operand.codes, scramble).view();
  };
  std::vector<View> written;
  written.reserve(outputs.size());
  for (const Operand& output : outputs) written.push_back(make(output));
  std::vector<std::optional<ConstView>> read(inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i]) read[i] = make(*inputs[i]);
  }
  invoke(read, written, execution);

  Codes codes;
  for (size_t i = 0; i < outputs.size(); ++i) {
    EXPECT_TRUE(scramble == nullptr || tensors[i].GapsAreIntact()) << description;
    std::ranges::copy(tensors[i].codes(), std::back_inserter(codes));
  }
  return codes;
}

Call RandomCast(Random& random, const Dims& wanted) {
  const Dtype from = OneOf(random, DtypeSet::All().Members());
  const Dtype to = OneOf(random, DtypeSet::All().Members());
  const Dims shape = Packable(wanted, from, to);
  Rounding rounding = OneOf(random, RoundingSet::All().Members());
  if (!IsValidRounding(from, to, rounding)) rounding = Rounding::kRint;
  const CastOptions options{rounding, random() % 2 == 0};
  return {Concat("cast ", Name(from), " ", shape, " to ", Name(to), " ", Name(rounding)),
          {Values(random, from, shape, 30)},
          {{to, shape}},
          [=](const auto& in, const auto& out, const auto&) { Cast(*in[0], out[0], options); }};
}

Call RandomQuantize(Random& random, const Dims& shape) {
  Rounding rounding{};
  Call call = Begin(random, support::kQuantize, shape, rounding);
  const int64_t axis = AddAxisScaling(random, call, 0.1);
  call.invoke = [=](const auto& in, const auto& out, const Execution& execution) {
    Quantize(*in[0], *in[1], in[2], out[0], {axis, execution});
  };
  return call;
}

Call RandomAscendQuant(Random& random, const Dims& shape) {
  Rounding rounding{};
  Call call = Begin(random, support::kAscendQuant, shape, rounding);
  const int64_t axis = AddAxisScaling(random, call, 4);
  const bool sqrt_mode = random() % 2 == 0;
  call.invoke = [=](const auto& in, const auto& out, const Execution& execution) {
    AscendQuant(*in[0], *in[1], in[2], out[0], {axis, rounding, sqrt_mode, execution});
  };
  return call;
}

Call RandomDequantize(Random& random, const Dims& shape) {
  Rounding rounding{};
  Call call = Begin(random, support::kDequantize, shape, rounding);
  std::optional<int64_t> axis;
  if (random() % 2 == 0) {
    axis = AddAxisScaling(random, call, 0.1);
  } else {
    AddScaling(random, call, shape.Leading(shape.rank() - 1), 0.1, true);
  }
  call.invoke = [=](const auto& in, const auto& out, const Execution&) {
    Dequantize(*in[0], *in[1], in[2], out[0], {axis});
  };
  return call;
}

Call RandomGeluQuant(Random& random, const Dims& shape) {
  GeluQuantOptions options{OneOf(random, {QuantMode::kStatic, QuantMode::kDynamic}),
                           OneOf(random, {GeluForm::kErf, GeluForm::kTanh}), Rounding{}};
  const bool dynamic = options.mode == QuantMode::kDynamic;
  Call call = Begin(random, support::kGeluQuant, shape, *options.rounding);
  call.description +=
      Concat(dynamic ? " dynamic" : " static", options.form == GeluForm::kErf ? " erf" : " tanh");
  if (!dynamic || random() % 2 == 0) AddScaling(random, call, {shape.back()}, 20, !dynamic);
  call.inputs.resize(3);
  if (dynamic) AddRowScales(call);
  call.invoke = [=](const auto& in, const auto& out, const Execution& execution) mutable {
    options.execution = execution;
    GeluQuant(*in[0], in[1], in[2], out[0], dynamic ? std::optional(out[1]) : std::nullopt,
              options);
  };
  return call;
}

Call RandomDynamicQuant(Random& random, const Dims& shape) {
  Rounding rounding{};
  Call call = Begin(random, support::kDynamicQuant, shape, rounding);
  AddRowScales(call);
  call.invoke = [=](const auto& in, const auto& out, const Execution& execution) {
    DynamicQuant(*in[0], out[0], out[1], {rounding, execution});
  };
  return call;
}

Call RandomGroupQuant(Random& random, const Dims& wanted) {
  DynamicQuantOptions options{Rounding{}};
  Call call = Begin(random, support::kDynamicQuant, wanted, *options.rounding);
  const Dims shape = call.outputs[0].shape;
  options.axis = AnyAxis(random, shape, call);
  if (random() % 3 > 0) options.group_size = AnyGroupSize(random, call);
  call.outputs.push_back({kF32, DynamicScaleShape(shape, options)});
  call.invoke = [=](const auto& in, const auto& out, const Execution& execution) mutable {
    options.execution = execution;
    DynamicQuant(*in[0], out[0], out[1], options);
  };
  return call;
}

Call RandomGroupDequantize(Random& random, const Dims& wanted) {
  Rounding rounding{};
  Call call = Begin(random, support::kDequantize, wanted, rounding);
  const Dims shape = call.outputs[0].shape;
  const int64_t axis = AnyAxis(random, shape, call);
  const int64_t size = AnyGroupSize(random, call);
  const Dims groups = DynamicScaleShape(shape, {.axis = axis, .group_size = size});
  call.inputs.emplace_back(Values(random, OneOf(random, support::kScales.Members()), groups, 0.1));
  call.inputs.emplace_back(Values(random, kI8, random() % 2 == 0 ? groups : Dims{1}, 5));
  call.invoke = [=](const auto& in, const auto& out, const Execution&) {
    Dequantize(*in[0], *in[1], in[2], out[0], {axis, size});
  };
  return call;
}

Call RandomMxQuant(Random& random, const Dims& wanted) {
  MxQuantOptions options{.block_size = AnyBlockSize(random), .rounding = Rounding{}};
  Call call = Begin(random, support::kMxQuant, wanted, *options.rounding);
  const auto [dtype, shape, codes] = call.outputs[0];
  options.axis = AnyAxis(random, shape, call);
  if (Bits(dtype) == 8 && random() % 2 == 0) options.scale_rule = MxScaleRule::kCeil;
  call.outputs.push_back({kE8m0, MxScaleShape("", shape, options.axis, options.block_size)});
  call.invoke = [=](const auto& in, const auto& out, const Execution& execution) mutable {
    options.execution = execution;
    MxQuant(*in[0], out[0], out[1], options);
  };
  return call;
}

Call RandomMxDequantize(Random& random, const Dims& wanted) {
  Rounding rounding{};
  Call call = Begin(random, support::kMxDequantize, wanted, rounding);
  const Dims shape = call.outputs[0].shape;
  const int64_t axis = AnyAxis(random, shape, call);
  const int64_t size = AnyBlockSize(random);
  call.inputs.emplace_back(Values(random, kE8m0, MxScaleShape("", shape, axis, size), 1000));
  call.invoke = [=](const auto& in, const auto& out, const Execution& execution) {
    MxDequantize(*in[0], *in[1], out[0], {axis, size, execution});
  };
  return call;
}

Call RandomFloor(Random& random, const Dims& shape) {
  Rounding rounding{};
  Call call = Begin(random, support::kFloorOp, shape, rounding);
  call.invoke = [](const auto& in, const auto& out, const Execution& execution) {
    Floor(*in[0], out[0], execution);
  };
  return call;
}

Call RandomClip(Random& random, const Dims& shape) {
  const Dtype dtype = OneOf(random, support::kClipped.Members());
  const Dims x = random() % 4 == 0 ? BroadcastSource(random, shape) : shape;
  const Dims lo = BroadcastSource(random, shape);
  const Dims hi = BroadcastSource(random, shape);
  const bool clamp = random() % 2 == 0;
  return {Concat(clamp ? "clamp " : "clip_by_value ", Name(dtype), " ", x, " ", lo, " ", hi),
          {Values(random, dtype, x, 3), Values(random, dtype, lo, 2), Values(random, dtype, hi, 2)},
          {{dtype, ClipShape("clip", x, lo, hi)}},
          [=](const auto& in, const auto& out, const Execution& execution) {
            clamp ? Clamp(*in[0], in[1], in[2], out[0], execution)
                  : ClipByValue(*in[0], *in[1], *in[2], out[0], execution);
          }};
}

Dims RandomShape(Random& random, int64_t most) {
  const int rank =
      static_cast<int>(OneOf<int64_t>(random, {1, 2, 2, 3, 3, 4, Between(random, 5, 8)}));
  std::vector<int64_t> extents;
  for (int axis = 0; axis < rank; ++axis) {
    int64_t extent = rank > 4 ? Between(random, 1, 5)
                              : OneOf<int64_t>(random, {1, 2, 3, 7, 16, 31, 64, 67, 128, 509, 1024,
                                                        4720, 4721, Between(random, 1, most)});
    if (extent > most) extent = Between(random, 1, most);
    most /= extent;
    extents.push_back(extent);
  }
  std::ranges::shuffle(extents, random);
  return Dims(extents);
}

std::string FirstDifference(const Codes& got, const Codes& want) {
  const auto [a, b] = std::ranges::mismatch(got, want);
  if (a == got.end() || b == want.end()) return got.size() == want.size() ? "" : "sizes differ";
  return Concat("element ", a - got.begin(), " is ", std::hex, *a, ", not ", *b);
}

}  // namespace asctwin::test
