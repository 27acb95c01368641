// The calls of a Matmul object that only set things up.
#include <cstring>

#include "ascendc/matmul/l1_plan.h"
#include "asctwin/ascendc/cube/mmad.h"
#include "asctwin/device/cube/registers.h"

namespace asctwin::matmul {
namespace {

using device::Complain, device::CurrentCore, device::Fault, device::Severity;

void CheckTranspose(const char* input, Side side, const MatrixType& type, bool is_transposed) {
  if (!is_transposed || type.may_transpose) return;
  Complain(
      Severity::kError, Fault::kInvalidArgument,
      "%s%c is transposed here, but its type's isTrans is false, so the card's results are wrong",
      input, 'A' + side);
}

}  // namespace

void Object::Init(const void* tiling, device::Arena* l1) {
  tiling_ = {};
  if (tiling != nullptr) std::memcpy(&tiling_, tiling, sizeof tiling_);
  const MatmulApiStaticTiling& constants = description_->constants;
#define ASCTWIN_TAKE_CONSTANT(name) \
  if (constants.name != -1) tiling_.name = constants.name;
  ASCTWIN_CUBE_TILING_FIELDS(ASCTWIN_TAKE_CONSTANT)
#undef ASCTWIN_TAKE_CONSTANT
  if (!constants.cfg.enableSetBias) tiling_.isBias = 0;
  job_.shape = {tiling_.singleCoreM, tiling_.singleCoreN, tiling_.singleCoreK};
  job_.whole = tiling != nullptr
                   ? WholeShape{tiling_.M, tiling_.N, {tiling_.Ka, tiling_.Kb}}
                   : WholeShape{job_.shape.m, job_.shape.n, {job_.shape.k, job_.shape.k}};
  const bool has_axes = description_->operands[kA].layout != LayoutMode::NORMAL;
  SetBatchCounts(has_axes ? tiling_.BatchNum : tiling_.ALayoutInfoB,
                 has_axes ? tiling_.BatchNum : tiling_.BLayoutInfoB);
  initialized_at_ = CurrentCore().site;
  is_initialized_ = tiling != nullptr || tiling_.baseM > 0;
  is_checked_ = false;
  Restart();
  if (IsServed()) return;
  const int64_t all = CurrentCore().memory(arch::Space::kL1).bytes;
  l1_ = l1 == nullptr ? device::ByteSpan{0, all}
                      : ShareL1(*l1, PlanL1(*description_, tiling_, INT64_MAX).bytes());
}

void Object::SetOperand(Side side, const Endpoint& start, bool is_transposed) {
  CheckTranspose("", side, description_->operands[side], is_transposed);
  job_.operands[side] = {start, true, is_transposed};
  Restart();
}

void Object::SetScalar(Side side, uint64_t code) {
  for (int bits = Bits(description_->operands[side].dtype); bits < 32; bits *= 2)
    code |= code << bits;
  job_.operands[side] = {
      .start = {}, .is_set = true, .is_scalar = true, .pattern = static_cast<uint32_t>(code)};
  Restart();
}

void Object::SetScales(Side side, const Endpoint& start, bool is_transposed) {
  const MatrixType& type = description_->scales[side];
  if (type.format != CubeFormat::NZ) CheckTranspose("the scale of ", side, type, is_transposed);
  job_.scales[side] = {start, true, is_transposed};
  Restart();
}

void Object::SetBias(const Endpoint& start) {
  job_.bias = {start, true};
  Restart();
}

void Object::SetScaling(Scaling scaling, uint64_t scale, const Endpoint& column_scales) {
  if (!description_->config().enableQuantVector) {
    Complain(Severity::kError, Fault::kInvalidArgument,
             "the card leaves this call out, since the MatmulConfig's enableQuantVector is false");
  }
  job_.scaling = scaling;
  job_.scale = scale;
  job_.column_scales = column_scales;
}

void Object::SetShape(const Shape& shape) {
  for (int64_t Shape::*axis : {&Shape::m, &Shape::n, &Shape::k}) {
    if (shape.*axis >= 0) job_.shape.*axis = shape.*axis;
  }
  Restart();
}

void Object::SetWholeShape(const WholeShape& whole) {
  job_.whole = whole;
  ++pass_;
}

void Object::SetBatchCounts(int64_t a, int64_t b) {
  batch_counts_[kA] = a;
  batch_counts_[kB] = b;
}

void Object::SetHf32(bool on, bool ties_away) {
  job_.hf32_bits = uint64_t{on} << device::cube::kHf32Bit | uint64_t{on && ties_away}
                                                                << device::cube::kHf32TiesAwayBit;
  if (IsServed()) return;
  cube::SetMode(cube::MmadMode::kHf32, on);
  cube::SetMode(cube::MmadMode::kHf32TiesAway, on && ties_away);
}

void Object::SetWorkspace(const Endpoint& start, int64_t bytes) {
  workspace_ = start;
  workspace_bytes_ = bytes;
}

void Object::SetScratch(const Endpoint& start, int64_t bytes) {
  scratch_ = start;
  scratch_bytes_ = bytes;
}

void Object::Restart() {
  position_ = 0;
  ++pass_;
}

}  // namespace asctwin::matmul
