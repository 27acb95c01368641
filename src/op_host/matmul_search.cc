// Tries each split among the cores with each base block, and takes the least work for one core: its
// products, plus its loads when one operand stays in L1. K then gets what L0 and L1 have room for.
#include "op_host/matmul_search.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <tuple>
#include <vector>

#include "asctwin/arch/cube.h"
#include "asctwin/base/arithmetic.h"
#include "asctwin/base/error.h"

namespace asctwin::op_host {
namespace {

using arch::kFractalLines, arch::kSumBytes;
using AscendC::tiling::TCubeTiling;
using matmul_tiling::ScheduleType, matmul_tiling::TPosition;

enum AxisName : uint8_t { kM, kN, kK };
using Sizes = std::array<int64_t, 3>;

constexpr int64_t kLargestBase = 256;
// A smaller share of M or N does not repay a core's loads.
constexpr int64_t kLeastShare = 128;
// How many of a core's multiply-adds take as long as loading one element.
constexpr double kCostOfLoad = 128;
constexpr int64_t kThreeBlocks = 3;

struct Choice {
  Sizes single{};
  Sizes base{};
  int64_t k_steps = 1;
  int64_t buffers_in_l1 = 1;
  int64_t cores = 1;
  bool runs_along_n = false;
  double cost = 0;
};

bool IsInL1(TPosition position) {
  return position == TPosition::TSCM || position == TPosition::A1 || position == TPosition::B1;
}

class Search {
 public:
  explicit Search(const MatmulProblem& problem)
      : problem_(problem),
        is_three_by_three_(problem.schedule == ScheduleType::N_BUFFER_33),
        line_(8 * arch::kLineBytes / problem.a.bits) {
    const int64_t wide = std::max(kFractalLines, line_);
    units_ = {problem.a.is_transposed ? wide : kFractalLines,
              problem.b.is_transposed ? kFractalLines : wide,
              problem.is_scaled || problem.is_sparse ? 64 : wide};
    for (const int axis : {kM, kN, kK}) sizes_[axis] = SizeOfAxis(problem, axis);
  }

  std::optional<Choice> Best() const {
    std::optional<Choice> best;
    const std::vector<int64_t> along_m = SharesOf(kM), along_n = SharesOf(kN),
                               along_k = SharesOf(kK);
    for (const int64_t k : along_k) {
      for (const int64_t n : along_n) {
        for (const int64_t m : along_m) TryBaseBlocks({m, n, k}, best);
      }
    }
    return best;
  }

  void Fill(const Choice& choice, TCubeTiling& tiling) const {
    tiling.usedCoreNum = static_cast<int32_t>(choice.cores);
    const auto narrow = [](const Sizes& sizes) {
      return std::tuple<int32_t, int32_t, int32_t>(sizes[kM], sizes[kN], sizes[kK]);
    };
    std::tie(tiling.singleCoreM, tiling.singleCoreN, tiling.singleCoreK) = narrow(choice.single);
    std::tie(tiling.baseM, tiling.baseN, tiling.baseK) = narrow(choice.base);
    tiling.stepKa = tiling.stepKb = static_cast<int32_t>(choice.k_steps);
    tiling.stepM = static_cast<int32_t>(RowSteps(choice));
    tiling.stepN = 1;
    std::tie(tiling.depthA1, tiling.depthB1) = DepthsOf(choice);
    const auto buffers = [](int64_t bytes, int64_t room) { return 2 * bytes <= room ? 2 : 1; };
    const int64_t sum_bytes = choice.base[kM] * choice.base[kN] * kSumBytes;
    tiling.dbL0A = buffers(BlockBytes(choice.base, kM), problem_.room.l0a);
    tiling.dbL0B = buffers(BlockBytes(choice.base, kN), problem_.room.l0b);
    tiling.dbL0C = buffers(sum_bytes, problem_.room.l0c);
    tiling.isBias = problem_.has_bias;
    tiling.iterateOrder = choice.runs_along_n;
    tiling.shareL1Size = static_cast<int32_t>(L1Bytes(choice));
    tiling.shareL0CSize = static_cast<int32_t>(sum_bytes * tiling.dbL0C);
    tiling.batchM = tiling.batchN = tiling.singleBatchM = tiling.singleBatchN = 1;
    tiling.mxTypePara = problem_.is_scaled ? 0x01010101 : 0;
  }

 private:
  // Each that a number of cores gives, largest first.
  std::vector<int64_t> SharesOf(int index) const {
    const MatmulProblem::Axis& axis = problem_.axes[index];
    const int64_t size = sizes_[index];
    if (axis.single > 0) return {std::min(axis.single, size)};
    if (index == kK && !problem_.splits_k) return {size};
    int64_t unit = axis.base > 0 ? RoundUp(axis.base, kFractalLines) : units_[index];
    if (axis.single_unit > 0) unit = std::lcm(unit, axis.single_unit);
    int64_t least = std::max(axis.least_single, axis.base > 0 ? axis.base : kLeastShare);
    if (axis.most_single > 0) least = std::min(least, std::max(axis.least_single, unit));
    std::vector<int64_t> shares;
    for (int64_t parts = 1; parts <= problem_.cores; ++parts) {
      const int64_t share = std::min(RoundUp(CeilDiv(size, parts), unit), size);
      if (parts > 1 && share < least) break;
      const bool is_new = shares.empty() || shares.back() != share;
      if (is_new && (axis.most_single <= 0 || share <= axis.most_single)) shares.push_back(share);
    }
    return shares;
  }

  std::vector<int64_t> BasesOf(int index, int64_t share) const {
    const MatmulProblem::Axis& axis = problem_.axes[index];
    if (axis.base > 0) return {RoundUp(axis.base, kFractalLines)};
    const int64_t unit = units_[index];
    const int64_t most = axis.most_base > 0 ? std::min(axis.most_base, kLargestBase) : kLargestBase;
    std::vector<int64_t> bases;
    for (int64_t limit = most; limit >= std::min(most, unit); limit /= 2) {
      const int64_t base = RoundUp(std::min(limit, share), unit);
      const bool is_new = bases.empty() || bases.back() != base;
      if (is_new && (bases.empty() || base >= axis.least_base)) bases.push_back(base);
    }
    return bases;
  }

  void TryBaseBlocks(const Sizes& single, std::optional<Choice>& best) const {
    Choice choice{.single = single};
    for (const int axis : {kM, kN, kK}) choice.cores *= CeilDiv(sizes_[axis], single[axis]);
    // With every share given, the kernel decides which core takes which.
    const bool is_given = problem_.axes[kM].single > 0 && problem_.axes[kN].single > 0;
    if (choice.cores > problem_.cores && !is_given) return;
    choice.cores = std::min(choice.cores, problem_.cores);
    for (const int64_t m : BasesOf(kM, single[kM])) {
      for (const int64_t n : BasesOf(kN, single[kN])) {
        choice.base = {m, n, 0};
        Weigh(choice);
        if ((!best || choice.cost < best->cost) && FitsResult(choice) && ChooseDepth(choice))
          best = choice;
      }
    }
  }

  void Weigh(Choice& choice) const {
    const auto [m, n, k] = choice.single;
    const int64_t down = CeilDiv(m, choice.base[kM]), across = CeilDiv(n, choice.base[kN]);
    // Kernels that set no order count on the one along M.
    choice.runs_along_n = problem_.traverse == matmul_tiling::MatrixTraverse::FIRSTN;
    // Among equal costs M is split first, and with a fixed block the order decides. The vendor's
    // examples count on both.
    const int64_t along_m = n + across * m, along_n = m + down * n;
    const int64_t loads = problem_.axes[kM].base <= 0 ? std::min(along_m, along_n)
                          : choice.runs_along_n       ? along_n
                                                      : along_m;
    // Shares and blocks that leave no tail are worth a little more work.
    const int tails = (sizes_[kM] % m != 0) + (sizes_[kN] % n != 0) +
                      (down > 1 && m % choice.base[kM] != 0) +
                      (across > 1 && n % choice.base[kN] != 0);
    choice.cost = (static_cast<double>(m * n) + kCostOfLoad * static_cast<double>(loads)) *
                  static_cast<double>(k) * (1 + 0.25 * tails);
  }

  // A kernel that takes its results in UB needs a buffer to take them from there, too.
  bool FitsResult(const Choice& choice) const {
    const auto [m, n, k] = choice.base;
    const bool is_free = problem_.axes[kM].base <= 0 || problem_.axes[kN].base <= 0;
    const bool is_in_ub =
        problem_.c.position >= TPosition::VECIN && problem_.c.position <= TPosition::VECCALC;
    return m * n * kSumBytes <= problem_.room.l0c &&
           (!problem_.has_bias || n * kSumBytes <= problem_.room.bias_table) &&
           (!is_in_ub || !is_free || m * n == kFractalLines * kFractalLines ||
            2 * m * n * problem_.c.bits / 8 <= problem_.room.ub) &&
           (!is_three_by_three_ || choice.single[kM] <= kThreeBlocks * m);
  }

  int64_t BlockBytes(const Sizes& base, int axis) const {
    const int64_t bits = axis == kM ? problem_.a.bits : problem_.b.bits;
    return base[axis] * base[kK] * bits / (axis == kN && problem_.is_sparse ? 16 : 8);
  }

  int64_t RowSteps(const Choice& choice) const {
    return is_three_by_three_ ? CeilDiv(choice.single[kM], choice.base[kM]) : 1;
  }

  // An operand that is loaded only once needs no second buffer.
  std::pair<int32_t, int32_t> DepthsOf(const Choice& choice) const {
    const auto depth = [&](int axis, int64_t steps) {
      const bool is_all = steps * choice.base[axis] >= choice.single[axis] &&
                          choice.k_steps * choice.base[kK] >= choice.single[kK];
      return static_cast<int32_t>(steps * choice.k_steps * (is_all ? 1 : choice.buffers_in_l1));
    };
    return {depth(kM, RowSteps(choice)), depth(kN, 1)};
  }

  int64_t L1Bytes(const Choice& choice) const {
    const auto [a_depth, b_depth] = DepthsOf(choice);
    const auto [m, n, k] = choice.base;
    const int64_t a = IsInL1(problem_.a.position) ? 0 : a_depth * BlockBytes(choice.base, kM);
    const int64_t b = IsInL1(problem_.b.position) ? 0 : b_depth * BlockBytes(choice.base, kN);
    const int64_t beside = problem_.is_scaled   ? (a_depth * m + b_depth * n) * k / 32
                           : problem_.is_sparse ? b / 4
                                                : 0;
    return a + b + beside + (problem_.has_bias ? n * kSumBytes : 0) +
           (problem_.has_column_scales ? n * int64_t{sizeof(uint64_t)} : 0);
  }

  // Prefers two buffers at each stage, then a deep base block, then many of them in L1.
  bool ChooseDepth(Choice& choice) const {
    const MatmulProblem::Axis& axis = problem_.axes[kK];
    const int64_t unit = units_[kK], k = choice.single[kK];
    for (const int64_t buffers : {2, 1}) {
      const Sizes one_step{choice.base[kM], choice.base[kN], unit};
      const int64_t steps_in_l0 = std::min(problem_.room.l0a / BlockBytes(one_step, kM),
                                           problem_.room.l0b / BlockBytes(one_step, kN));
      int64_t depth = std::min(steps_in_l0 / buffers * unit, RoundUp(k, unit));
      if (axis.most_base > 0) depth = std::min(depth, RoundUp(axis.most_base, unit));
      if (axis.base > 0 && RoundUp(axis.base, unit) <= steps_in_l0 * unit) {
        depth = RoundUp(axis.base, unit);
      }
      for (; depth >= unit; depth = RoundDown(depth / 2, unit)) {
        choice.base[kK] = depth;
        choice.buffers_in_l1 = buffers;
        if (ChooseSteps(choice)) return true;
      }
    }
    return false;
  }

  bool ChooseSteps(Choice& choice) const {
    const int64_t all = CeilDiv(choice.single[kK], choice.base[kK]);
    const auto fits = [&](int64_t steps) {
      choice.k_steps = steps;
      return L1Bytes(choice) <= problem_.room.l1;
    };
    if (is_three_by_three_) return all <= kThreeBlocks && fits(all);
    constexpr int64_t kMostStepsOfPart = 8;
    if (fits(all)) return true;
    for (int64_t steps = std::min(all, kMostStepsOfPart); steps > 0; steps /= 2) {
      if (fits(steps)) return true;
    }
    return false;
  }

  const MatmulProblem& problem_;
  bool is_three_by_three_;
  int64_t line_;
  Sizes units_{};
  Sizes sizes_{};
};

std::string FaultOfArguments(const MatmulProblem& problem) {
  for (const int axis : {kM, kN, kK}) {
    const int64_t size = SizeOfAxis(problem, axis), base = problem.axes[axis].base;
    if (size <= 0) return Concat("MNK"[axis], " is ", size, "; call SetShape or SetOrgShape");
    const int64_t single = problem.axes[axis].single > 0 ? problem.axes[axis].single : size;
    const int64_t unit = axis == kN ? std::max(kFractalLines, 256 / problem.b.bits) : kFractalLines;
    if (axis != kK && base > RoundUp(single, unit)) {
      return Concat("SetFixSplit's base", "MN"[axis], " is ", base, ", but a core has only ",
                    single);
    }
  }
  return "";
}

}  // namespace

int64_t SizeOfAxis(const MatmulProblem& problem, int axis) {
  const TCubeTiling& given = problem.given;
  const Sizes whole = {given.M, given.N, std::min(given.Ka, given.Kb)};
  return problem.axes[axis].size != -1 ? problem.axes[axis].size : whole[axis];
}

std::string SearchMatmulTiling(const MatmulProblem& problem, TCubeTiling& tiling) {
  if (std::string fault = FaultOfArguments(problem); !fault.empty()) return fault;
  const Search search(problem);
  const std::optional<Choice> best = search.Best();
  if (!best) return "no split and base block meet the given sizes and fit in L0 and L1";
  tiling = problem.given;
  if (tiling.M == 0) {
    tiling.M = static_cast<int32_t>(SizeOfAxis(problem, kM));
    tiling.N = static_cast<int32_t>(SizeOfAxis(problem, kN));
    tiling.Ka = tiling.Kb = static_cast<int32_t>(SizeOfAxis(problem, kK));
  }
  search.Fill(*best, tiling);
  return "";
}

}  // namespace asctwin::op_host
