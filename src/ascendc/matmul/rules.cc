#include "ascendc/matmul/rules.h"

#include <algorithm>
#include <cinttypes>
#include <string>
#include <tuple>

#include "asctwin/base/arithmetic.h"
#include "asctwin/base/error.h"
#include "asctwin/device/cube/rules.h"

namespace asctwin::matmul {
namespace {

using arch::CubeFeature, arch::kFractalLines, arch::Space;
using device::Complain, device::Fail, device::Fault, device::Severity;

int64_t BaseBlockBytes(const Description& description, const TCubeTiling& tiling, Side side) {
  const bool is_sparse = side == kB && description.product == arch::Product::kSparse;
  return int64_t{side == kA ? tiling.baseM : tiling.baseN} * tiling.baseK *
         Bits(description.operands[side].dtype) / (is_sparse ? 16 : 8);
}

// Keeps the first of the worst, since one call makes one finding.
class TilingJudge {
 public:
  TilingJudge(const Description& description, const TCubeTiling& tiling)
      : description_(description), tiling_(tiling) {
    CheckBaseBlock();
    CheckFit("baseM * baseK", BaseBlockBytes(description, tiling, kA), tiling.dbL0A, Space::kL0a);
    CheckFit("baseN * baseK", BaseBlockBytes(description, tiling, kB), tiling.dbL0B, Space::kL0b);
    CheckFit("baseM * baseN", int64_t{tiling.baseM} * tiling.baseN * arch::kSumBytes, tiling.dbL0C,
             Space::kL0c);
    if (tiling.isBias != 0) CheckFit("baseN", tiling.baseN * arch::kSumBytes, 1, Space::kBias);
    CheckSteps(kA, tiling.depthA1, tiling.stepM, tiling.stepKa);
    CheckSteps(kB, tiling.depthB1, tiling.stepN, tiling.stepKb);
    CheckTurns();
    CheckChoice("isBias", tiling.isBias, 0);
    CheckChoice("iterateOrder", tiling.iterateOrder, 0);
    CheckChoice("dbL0A", tiling.dbL0A, 1);
    CheckChoice("dbL0B", tiling.dbL0B, 1);
    CheckChoice("dbL0C", tiling.dbL0C, 1);
  }

  void Report(const device::Site& init) const {
    if (problem_.empty()) return;
    const device::SiteNote note{init.return_address, "the object got its tiling here"};
    Complain(severity_, Fault::kInvalidArgument, "in the TCubeTiling, " + problem_, {&note, 1});
  }

 private:
  template <class... Parts>
  void Note(Severity severity, const Parts&... parts) {
    if (!problem_.empty() && severity <= severity_) return;
    severity_ = severity;
    problem_ = Concat(parts...);
  }

  void CheckBaseBlock() {
    const auto& [a, b] = description_.operands;
    const int64_t k_unit = description_.product == arch::Product::kScaled ? 64
                           : !a.may_transpose && b.may_transpose ? arch::LineElements(a.dtype)
                                                                 : kFractalLines;
    const std::tuple<const char*, int64_t, int64_t> sizes[] = {
        {"baseM", tiling_.baseM, kFractalLines},
        {"baseN", tiling_.baseN, kFractalLines},
        {"baseK", tiling_.baseK, k_unit}};
    for (const auto& [name, size, unit] : sizes) {
      if (size % unit == 0) continue;
      Note(Severity::kError, name, " is ", size, "; expected a multiple of ", unit);
    }
  }

  void CheckFit(const char* block, int64_t bytes, int64_t buffers, Space space) {
    const int64_t room = device::CurrentChip().BytesOf(space);
    if (bytes * (buffers == 2 ? 2 : 1) <= room) return;
    Note(Severity::kError, block, " takes ", bytes, " bytes",
         buffers == 2 ? " in each of two buffers" : "", ", and ", SpaceName(space), " has ", room);
  }

  void CheckSteps(Side side, int64_t depth, int64_t line_steps, int64_t k_steps) {
    if (description_.operands[side].space == Space::kL1) return;
    const auto [depth_name, line_name, k_name] = side == kA
                                                     ? std::tuple("depthA1", "stepM", "stepKa")
                                                     : std::tuple("depthB1", "stepN", "stepKb");
    const bool loads_many = LoadsManyBlocks(description_.config());
    const int64_t blocks = line_steps * k_steps;
    if (std::min({depth, line_steps, k_steps}) <= 0 || (depth != blocks && depth != 2 * blocks)) {
      const bool is_fatal = depth <= 0 || (loads_many && (blocks <= 0 || depth < blocks));
      Note(is_fatal ? Severity::kError : Severity::kWarning, depth_name, " is ", depth,
           "; expected once or twice ", line_name, " * ", k_name, ", which is ", line_steps, " * ",
           k_steps);
    }
    const bool is_exempt = description_.config().doSpecialMDL && side == kB && line_steps == 2;
    if (loads_many && !is_exempt && line_steps > 1 &&
        tiling_.singleCoreK > k_steps * tiling_.baseK) {
      Note(Severity::kError, line_name, " is ", line_steps, ", but under the MDL configuration it ",
           "must be 1 unless ", k_name, " * baseK covers singleCoreK");
    }
  }

  void CheckTurns() {
    if (!LoadsManyBlocks(description_.config()) || std::min(tiling_.stepKa, tiling_.stepKb) <= 0)
      return;
    const int64_t steps = std::max<int64_t>(CeilDiv(tiling_.singleCoreK, tiling_.baseK), 1);
    const int64_t a = CeilDiv(steps, tiling_.stepKa), b = CeilDiv(steps, tiling_.stepKb);
    // Kernels rely on steps that divide each other, whatever the counts of their loads.
    if (std::max(a, b) % std::min(a, b) == 0 ||
        std::max(tiling_.stepKa, tiling_.stepKb) % std::min(tiling_.stepKa, tiling_.stepKb) == 0) {
      return;
    }
    Note(Severity::kError, "stepKa and stepKb load K in ", a, " and ", b,
         " parts; under the MDL configuration one must be a multiple of the other");
  }

  void CheckChoice(const char* name, int value, int first) {
    if (value == first || value == first + 1) return;
    Note(Severity::kWarning, name, " is ", value, "; expected ", first, " or ", first + 1);
  }

  const Description& description_;
  const TCubeTiling& tiling_;
  Severity severity_ = Severity::kWarning;
  std::string problem_;
};

void CheckFormats(const Description& description) {
  using enum CubeFormat;
  for (const MatrixType& type : description.operands) {
    if (type.format == ZN || type.format == ZZ || type.format == NN) {
      Fail(Fault::kUnsupported, "A and B of a Matmul are ND, NZ, VECTOR or COLUMN_MAJOR");
    }
    if (type.format == COLUMN_MAJOR) device::cube::Require(CubeFeature::kColumnMajorInput);
  }
  const CubeFormat c = description.c.format;
  if (c != ND && c != ND_ALIGN && c != NZ && c != COLUMN_MAJOR) {
    Fail(Fault::kUnsupported, "C of a Matmul is ND, ND_ALIGN, NZ or COLUMN_MAJOR");
  }
  if (c == COLUMN_MAJOR) device::cube::Require(CubeFeature::kColumnMajorOutput);
}

void CheckBias(const Description& description) {
  const Dtype bias = description.bias.dtype, sum = SumTypeOf(description);
  if (bias == Dtype::kBf16) device::cube::Require(CubeFeature::kBfloat16Bias);
  if (bias == sum || (sum == Dtype::kF32 && IsFloat(bias) && Bits(bias) == 16)) return;
  Fail(Fault::kUnsupported, "a Matmul of %s cannot add a bias of %s",
       Name(description.operands[kA].dtype), Name(bias));
}

}  // namespace

void CheckTiling(const Description& description, const TCubeTiling& tiling,
                 const device::Site& init) {
  if (std::min({tiling.baseM, tiling.baseN, tiling.baseK}) <= 0) {
    Fail(Fault::kInvalidArgument,
         "in the TCubeTiling, baseM, baseN and baseK are %d, %d and %d; did GetTiling fail?",
         tiling.baseM, tiling.baseN, tiling.baseK);
  }
  if (device::CurrentCore().observed()) TilingJudge(description, tiling).Report(init);
}

void CheckJob(const Description& description, const Job& job) {
  for (const Side side : {kA, kB}) {
    const bool is_copied_by_kernel = description.callbacks.copy_in[side] != nullptr;
    if (!job.operands[side].is_set && !is_copied_by_kernel) {
      Fail(Fault::kInvalidArgument, "this Matmul has no %c; call SetTensor%c first", 'A' + side,
           'A' + side);
    }
    if (description.product == arch::Product::kScaled && !job.scales[side].is_set) {
      Fail(Fault::kInvalidArgument, "this Matmul has no scales for %c; call SetTensorScale%c first",
           'A' + side, 'A' + side);
    }
  }
  if (description.product == arch::Product::kSparse && !job.indices.is_set) {
    Fail(Fault::kInvalidArgument, "this Matmul has no indices for B; call SetSparseIndex first");
  }
  if (description.config().intraBlockPartSum) {
    Fail(Fault::kUnsupported, "the %s has no intraBlockPartSum",
         device::CurrentChip().names.product);
  }
  if (description.config().enableRelu) device::cube::Require(CubeFeature::kMatmulRelu);
  CheckFormats(description);
  if (job.bias.is_set) CheckBias(description);
}

void CheckRoom(const Work& work) {
  const auto& [description, tiling] = std::tie(work.description, work.tiling);
  int64_t bytes = work.job.bias.is_set ? tiling.baseN * ItemBytes(description.bias.dtype) : 0;
  for (const Side side : {kA, kB}) {
    if (description.operands[side].space == Space::kL1) continue;
    bytes +=
        BaseBlockBytes(description, tiling, side) * (side == kA ? tiling.depthA1 : tiling.depthB1);
  }
  if (bytes <= work.l1.end - work.l1.begin) return;
  Complain(Severity::kError, Fault::kBufferOverflow,
           "the tiling's depthA1, depthB1 and bias take %" PRId64 " bytes of L1, and %" PRId64
           " are left for this Matmul",
           bytes, std::max<int64_t>(work.l1.end - work.l1.begin, 0));
}

}  // namespace asctwin::matmul
