// aclnnGeluQuant, aclnnQuantize and aclnnAscendQuant. The checks keep the vendor's order, which
// decides the status of a call with several faults.
#include <string_view>

#include "asctwin/asctwin.h"
#include "asctwin/numerics/type_codes.h"
#include "asctwin/ops/support.h"
#include "ops/aclnn/arguments.h"
#include "ops/aclnn/phases.h"

namespace asctwin::aclnn {
namespace {

using enum Dtype;
using support::kActivations;

DtypeSet ResultsOf(const OperatorSupport& op) {
  DtypeSet results{};
  for (const ResultSupport& result : op.results) results.Add(result.dtype);
  return results;
}

void RequireNamedType(const Tensor& y, const char* name, int64_t type) {
  Require(y.type == type, name, " is ", TypeName(type), ", but ", y.name, " is ", TypeName(y.type));
}

// `to_even` is the entry's own word for Rounding::kRint.
Rounding RequireRoundMode(const OperatorSupport& op, Dtype result, std::string_view text,
                          std::string_view to_even) {
  std::string choices;
  for (const auto& [dtype, roundings] : op.results) {
    if (dtype != result) continue;
    for (const Rounding rounding : roundings.Members()) {
      const std::string_view word = rounding == Rounding::kRint ? to_even : Name(rounding);
      if (text == word) return rounding;
      choices += Concat(choices.empty() ? "" : " or ", word);
    }
  }
  throw InvalidArgument(Concat("roundMode is '", text, "'; ", Name(result), " takes ", choices));
}

struct GeluQuantCall {
  Tensor x;
  std::optional<Tensor> scale;
  std::optional<Tensor> offset;
  Tensor y;
  std::optional<Tensor> out_scale;

  void CheckDtypes() const {
    const Dtype input = x.RequireDtype(kActivations);
    if (scale) scale->RequireDtype(input == kF32 ? kActivations : DtypeSet{input, kF32});
    if (offset) offset->RequireDtypeOf(*scale);
    if (out_scale) out_scale->RequireDtype({kF32});
  }

  void CheckShapes() const {
    x.RequireRank(out_scale ? 2 : 0);
    if (out_scale) {
      const Dims rows = x.Shape().Leading(static_cast<int>(x.rank()) - 1);
      Require(out_scale->Shape() == rows, "outScaleOptional has shape ", out_scale->Shape(),
              "; expected ", rows);
    }
    if (scale) scale->RequireRank(1, 1);
    if (offset) offset->RequireShapeOf(*scale);
    y.RequireShapeOf(x);
  }

  // On the device these faults pass the entry's checks, and the operator behind it finds them.
  void CheckAsTheOperatorDoes(std::string_view mode) const {
    const auto require = [](bool holds, const auto&... cause) {
      if (!holds) throw Refusal(ACLNN_ERR_INNER_NULLPTR, Concat(cause...));
    };
    require(mode == "static" || mode == "dynamic", "quantMode is '", mode,
            "'; expected dynamic or static");
    if (!scale) return;
    const int64_t columns = x.rank() == 0 ? 1 : x.extents.back();
    require(scale->extents[0] == 1 || scale->extents[0] == columns, scale->name, " has ",
            scale->extents[0], " elements; expected 1 or ", columns);
    require(x.type != ACL_FLOAT || scale->type == ACL_FLOAT, scale->name, " is ",
            TypeName(scale->type), "; expected float32, as self is");
  }
};

Work CheckGeluQuant(const aclTensor* self, const aclTensor* scale, const aclTensor* offset,
                    const char* approximate, const char* quant_mode, const char* round_mode,
                    int64_t dst_type, const aclTensor* y, const aclTensor* out_scale) {
  RequireNotNull(quant_mode, "quantMode");
  const std::string_view mode = quant_mode;
  const bool dynamic = mode.starts_with("dynamic");
  Require(dynamic || mode.starts_with("static"), "quantMode is '", mode,
          "'; expected dynamic or static");
  const GeluQuantCall call{Required(self, "self"), Optional(scale, "inputScaleOptional"),
                           Optional(offset, "inputOffsetOptional"), Required(y, "y"),
                           Optional(out_scale, "outScaleOptional")};
  RequireNotNull(approximate, "approximate");
  RequireNotNull(round_mode, "roundMode");
  dynamic ? RequireNotNull(out_scale, "outScaleOptional")
          : RequireNotNull(scale, "inputScaleOptional");
  Require(!call.offset || call.scale, "inputOffsetOptional needs inputScaleOptional");
  Require(dynamic || !call.out_scale, "outScaleOptional must be null in static mode");

  call.CheckDtypes();
  const Dtype result = call.y.RequireDtype(ResultsOf(support::kGeluQuant));
  const std::string_view form = approximate;
  Require(form == "none" || form == "tanh", "approximate is '", form, "'; expected none or tanh");
  RequireNamedType(call.y, "dstType", dst_type);
  call.CheckShapes();
  const GeluQuantOptions options{dynamic ? QuantMode::kDynamic : QuantMode::kStatic,
                                 form == "none" ? GeluForm::kErf : GeluForm::kTanh,
                                 RequireRoundMode(support::kGeluQuant, result, round_mode, "rint")};
  Require(!call.x.IsEmpty() && !(call.scale && call.scale->IsEmpty()), "a tensor is empty");
  call.CheckAsTheOperatorDoes(mode);

  Work work{{}, {call.y.AsView()}, {call.x.AsView(), ViewOf(call.scale)}};
  if (!dynamic) work.inputs.emplace_back(ViewOf(call.offset));
  if (dynamic) work.outputs.push_back(call.out_scale->AsView());
  work.run = [options, x = call.x.AsView(), scales = ViewOf(call.scale),
              offsets = dynamic ? std::nullopt : ViewOf(call.offset), codes = work.outputs[0],
              row_scales = ViewOf(call.out_scale)](const Execution& execution) {
    GeluQuant(x, scales, offsets, codes, row_scales,
              {options.mode, options.form, options.rounding, execution});
  };
  return work;
}

int RequireAxis(const Tensor& x, int64_t axis, int64_t lowest_from_end) {
  const int64_t from_end = axis < 0 ? axis : axis - x.rank();
  Require(from_end < 0 && from_end >= std::max(lowest_from_end, -x.rank()), "axis ", axis,
          " is not one of the last ", std::min(-lowest_from_end, x.rank()), " axes of shape ",
          x.Shape());
  return static_cast<int>(from_end + x.rank());
}

Work CheckQuantize(const Tensor& x, const Tensor& scales, const std::optional<Tensor>& zero_points,
                   aclDataType dtype, int32_t axis, const Tensor& out) {
  x.RequireRank();
  out.RequireShapeOf(x);
  scales.RequireRank(1, 1);
  if (zero_points) zero_points->RequireShapeOf(scales);
  if (const int64_t length = scales.extents[0]; length != 1) {
    const int64_t extent = x.extents[RequireAxis(x, axis, -kMaxRank)];
    Require(length == extent, "scales has ", length, " elements; expected 1 or ", extent);
  }
  x.RequireDtype(kActivations);
  scales.RequireDtype(kActivations);
  if (zero_points) zero_points->RequireDtype({kI8, kU8, kI32, kF32, kBf16});
  out.RequireDtype(ResultsOf(support::kQuantize));
  RequireNamedType(out, "dtype", dtype);
  if (scales.type == ACL_BF16 || (zero_points && zero_points->type == ACL_BF16)) {
    Require(x.type == ACL_BF16 && scales.type == ACL_BF16 &&
                (!zero_points || zero_points->type == ACL_BF16),
            "if scales or zeroPoints is bfloat16, every input must be");
  }
  for (const Tensor* tensor : {&x, &scales, &out}) tensor->RequirePlainFormat();
  if (zero_points) zero_points->RequirePlainFormat();
  if (x.IsEmpty()) return {};

  const View y = out.AsView();
  return {[=, x = x.AsView(), scales = scales.AsView(),
           zero_points = ViewOf(zero_points)](const Execution& execution) {
            Quantize(x, scales, zero_points, y, {axis, execution});
          },
          {y},
          {x.AsView(), scales.AsView(), ViewOf(zero_points)}};
}

void RequireScaleShape(const Tensor& scale, const Tensor& x, int axis) {
  Dims ranked = Dims::Filled(static_cast<int>(x.rank()), 1);
  const Dims ones = ranked;
  ranked[axis] = x.extents[axis];
  const Dims shape = scale.Shape();
  Require(shape == Dims{1} || shape == Dims{ranked[axis]} || shape == ones || shape == ranked,
          "scale has shape ", shape, "; expected one element, ", Dims{ranked[axis]}, " or ",
          ranked);
}

Work CheckAscendQuant(const Tensor& x, const Tensor& scale, const std::optional<Tensor>& offset,
                      bool sqrt_mode, const char* round_mode, int32_t dst_type, int32_t axis,
                      const Tensor& y) {
  x.RequireRank(1);
  const Dtype input = x.RequireDtype(kActivations);
  scale.RequireDtype(input == kF32 ? kActivations : DtypeSet{input});
  if (offset) offset->RequireDtypeOf(scale);
  DtypeSet results = ResultsOf(support::kAscendQuant);
  results.Add(kI32);  // Each stands for eight int4.
  const Dtype stored = y.RequireDtype(results);
  RequireNamedType(y, "dstType", dst_type);
  const int scaled_axis = RequireAxis(x, axis, -2);
  const int64_t group = stored == kI32 ? 8 : stored == kI4 ? 2 : 1;
  Require(x.extents.back() % group == 0, "the last extent of x is ", x.extents.back(), "; ",
          Name(stored), " needs a multiple of ", group);
  Dims shape = x.Shape();
  if (stored == kI32) shape.back() /= group;
  Require(y.Shape() == shape, "y has shape ", y.Shape(), "; expected ", shape);
  RequireScaleShape(scale, x, scaled_axis);
  if (offset) offset->RequireShapeOf(scale);
  Require(round_mode != nullptr, "roundMode is null");
  const Rounding rounding =
      RequireRoundMode(support::kAscendQuant, stored == kI32 ? kI4 : stored, round_mode, "round");
  if (x.IsEmpty()) return {};

  const View out = y.AsView();
  return {[=, x = x.AsView(), scale = scale.AsView(),
           offset = ViewOf(offset)](const Execution& execution) {
            const AscendQuantOptions options{axis, rounding, sqrt_mode, execution};
            if (stored != kI32) return AscendQuant(x, scale, offset, out, options);
            const Buffer nibbles(kI4, x.shape);
            AscendQuant(x, scale, offset, nibbles.view(), options);
            if (execution.engine != Engine::kPlanOnly) Cast({nibbles.data(), kI32, out.shape}, out);
          },
          {out},
          {x.AsView(), scale.AsView(), ViewOf(offset)}};
}

}  // namespace
}  // namespace asctwin::aclnn

using namespace asctwin::aclnn;

aclnnStatus aclnnGeluQuantGetWorkspaceSize(const aclTensor* self, const aclTensor* scale,
                                           const aclTensor* offset, const char* approximate,
                                           const char* quant_mode, const char* round_mode,
                                           int64_t dst_type, const aclTensor* y,
                                           const aclTensor* out_scale, uint64_t* workspace_size,
                                           aclOpExecutor** executor) {
  const KeptText kept[] = {KeptText(approximate), KeptText(quant_mode), KeptText(round_mode)};
  return PhaseOne(__func__, Handles::Of({self, scale, offset}, {y, out_scale}), workspace_size,
                  executor, [=] {
                    return CheckGeluQuant(self, scale, offset, kept[0].get(), kept[1].get(),
                                          kept[2].get(), dst_type, y, out_scale);
                  });
}

aclnnStatus aclnnQuantizeGetWorkspaceSize(const aclTensor* x, const aclTensor* scales,
                                          const aclTensor* zero_points, aclDataType dtype,
                                          int32_t axis, aclTensor* out, uint64_t* workspace_size,
                                          aclOpExecutor** executor) {
  return PhaseOne(__func__, Handles::Of({x, scales, zero_points}, {out}), workspace_size, executor,
                  [=] {
                    return CheckQuantize(Required(x, "x"), Required(scales, "scales"),
                                         Optional(zero_points, "zeroPoints"), dtype, axis,
                                         Required(out, "out"));
                  });
}

aclnnStatus aclnnAscendQuantGetWorkspaceSize(const aclTensor* x, const aclTensor* scale,
                                             const aclTensor* /*offset*/, bool /*sqrt_mode*/,
                                             const char* /*round_mode*/, int32_t /*dst_type*/,
                                             const aclTensor* y, uint64_t* workspace_size,
                                             aclOpExecutor** executor) {
  return PhaseOne(__func__, {}, workspace_size, executor, [=]() -> Work {
    RequireNotNull(x, "x");
    RequireNotNull(scale, "scale");
    RequireNotNull(y, "y");
    throw asctwin::InvalidArgument(
        "the Ascend 950 lacks this entry; call aclnnAscendQuantV3 with axis -1");
  });
}

aclnnStatus aclnnAscendQuantV3GetWorkspaceSize(const aclTensor* x, const aclTensor* scale,
                                               const aclTensor* offset, bool sqrt_mode,
                                               const char* round_mode, int32_t dst_type,
                                               int32_t axis, const aclTensor* y,
                                               uint64_t* workspace_size, aclOpExecutor** executor) {
  return PhaseOne(__func__, Handles::Of({x, scale, offset}, {y}), workspace_size, executor,
                  [=, mode = KeptText(round_mode)] {
                    return CheckAscendQuant(Required(x, "x"), Required(scale, "scale"),
                                            Optional(offset, "offset"), sqrt_mode, mode.get(),
                                            dst_type, axis, Required(y, "y"));
                  });
}
