// Element-wise LocalTensor instructions.
#include <algorithm>
#include <bit>
#include <cstring>

#include "asctwin/device/vector/engine.h"
#include "device/vector/operand_rules.h"
#include "device/vector/walk.h"

namespace asctwin::vec {
namespace {

using device::AccessKind;

struct alignas(64) Tile {
  uint8_t bytes[kRegisterBytes];
};

// Up to 64 bits of a tile.
uint64_t ElementOf(const uint8_t* tile, int bits, int lane) {
  uint64_t code = 0;
  std::memcpy(&code, tile + lane * bits / 8, (bits + 7) / 8);
  return bits >= 8 ? code : code >> lane * bits % 8 & ((1 << bits) - 1);
}

// The element must be clear so far.
void SetElement(Tile& tile, int bits, int lane, uint64_t code) {
  if (bits >= 8) {
    std::memcpy(tile.bytes + lane * bits / 8, &code, bits / 8);
  } else {
    tile.bytes[lane * bits / 8] |= (code & ((1 << bits) - 1)) << lane * bits % 8;
  }
}

// The device reads a whole repeat before it writes one, but a kernel works in CPU vectors. The two
// agree if no write reaches a source byte that is still to be read.
bool StaysBehind(const uint8_t* dst, int64_t dst_bytes, const uint8_t* src, int64_t src_bytes) {
  return src + src_bytes <= dst || dst + dst_bytes <= src || (dst <= src && dst_bytes <= src_bytes);
}

// The usual call of a fast launch, with a count and nothing wrong, at a third of the general cost.
// The last repeat reads past the sources, as far as UB's slack allows.
bool RunPlainly(const Job& job, int64_t count, int widest_bits) {
  const device::Core& core = device::CurrentCore();
  const auto fits = [&](const Operand& operand) {
    const uint64_t offset = reinterpret_cast<uintptr_t>(operand.start.address) -
                            reinterpret_cast<uintptr_t>(core.ub().base);
    return offset < static_cast<uint64_t>(core.ub().bytes) &&
           static_cast<int64_t>(offset) + count * operand.bits / 8 <= core.ub().bytes &&
           operand.strides.repeat == kDense;
  };
  if (count < 0 || count > INT32_MAX || job.dst.bits < 8 || !fits(job.dst)) return false;
  uint8_t* const dst = job.dst.start.address;
  const int64_t dst_bytes = count * job.dst.bits / 8;
  const uint8_t* operands[kMaxSources];
  for (int i = 0; i < kMaxSources; ++i) {
    const Operand& source = job.sources[i];
    operands[i] = reinterpret_cast<const uint8_t*>(&source.value);
    if (source.kind == Operand::kFirstElement) return false;
    if (source.kind != Operand::kTensor) continue;
    operands[i] = source.start.address;
    if (!fits(source) || !StaysBehind(dst, dst_bytes, operands[i], count * source.bits / 8))
      return false;
  }
  const int lanes = kRegisterBytes * 8 >> std::countr_zero(static_cast<unsigned>(widest_bits));
  const int64_t whole = count & -lanes;
  job.kernel(dst, operands, whole);
  if (whole == count) return true;
  for (int i = 0; i < kMaxSources; ++i) {
    if (job.sources[i].kind == Operand::kTensor) operands[i] += whole * job.sources[i].bits / 8;
  }
  Tile tail;
  job.kernel(tail.bytes, operands, lanes);
  const int64_t done = whole * job.dst.bits / 8;
  std::memcpy(dst + done, tail.bytes, dst_bytes - done);
  return true;
}

class SegmentRun {
 public:
  SegmentRun(const Job& job, const Plan& plan, const Segment& segment)
      : job_(job), lanes_(plan.lanes()), segment_(segment) {
    for (int i = 0; i < kMaxSources; ++i) {
      const Operand& source = job.sources[i];
      if (source.kind == Operand::kTensor) {
        sources_[i].Reset(source, plan, segment);
        sources_[i].Announce(AccessKind::kRead);
      } else if (source.kind == Operand::kFirstElement) {
        const uint8_t* element = Touch(AccessKind::kRead, source.start, 0, source.bits / 8, 1);
        std::memcpy(&values_[i], element, source.bits / 8);
        if (IsChecked()) std::memcpy(&value_shadows_[i], ShadowOf(element), source.bits / 8);
      } else {
        values_[i] = source.value;
      }
    }
    dst_.Reset(job.dst, plan, segment);
    dst_.Announce(AccessKind::kWrite);
  }

  void Execute() {
    const uint8_t* operands[kMaxSources];
    for (int i = 0; i < kMaxSources; ++i) operands[i] = reinterpret_cast<uint8_t*>(&values_[i]);
    if (!CanRunInPlace()) return ExecuteByTiles(operands);
    for (int i = 0; i < kMaxSources; ++i) {
      if (IsTensor(i)) operands[i] = sources_[i].address();
    }
    job_.kernel(dst_.address(), operands, segment_.repeats * lanes_);
    SetPoisoned(dst_.address(), dst_.bytes(), false);
  }

 private:
  bool IsTensor(int source) const { return job_.sources[source].kind == Operand::kTensor; }

  bool CanRunInPlace() const {
    if (!dst_.IsDense() || (job_.dst.bits == 1 && segment_.active.CountActive() < lanes_))
      return false;
    for (int i = 0; i < kMaxSources; ++i) {
      if (value_shadows_[i] != 0) return false;
      if (!IsTensor(i)) continue;
      const Footprint& source = sources_[i];
      if (!source.IsDense() || IsPoisoned(source.address(), source.bytes())) return false;
      if (!StaysBehind(dst_.address(), dst_.bytes(), source.address(), source.bytes()))
        return false;
    }
    return true;
  }

  void ExecuteByTiles(const uint8_t** operands) {
    Tile tiles[kMaxSources];
    for (int i = 0; i < kMaxSources; ++i) {
      if (!IsTensor(i)) continue;
      tiles[i] = {};
      operands[i] = tiles[i].bytes;
    }
    for (int64_t repeat = 0; repeat < segment_.repeats; ++repeat) {
      for (int i = 0; i < kMaxSources; ++i) {
        if (IsTensor(i)) sources_[i].Gather(tiles[i].bytes, repeat);
      }
      Tile result;
      job_.kernel(result.bytes, operands, lanes_);
      if (job_.dst.bits == 1) {
        const auto* active = reinterpret_cast<const uint8_t*>(segment_.active.words);
        for (int i = 0; i < lanes_ / 8; ++i) result.bytes[i] &= active[i];
      }
      if (IsChecked()) dst_.Scatter(ShadowOfResult(repeat, operands).bytes, repeat, true);
      dst_.Scatter(result.bytes, repeat);
    }
  }

  Tile ShadowOfResult(int64_t repeat, const uint8_t* const* operands) const {
    Tile shadows[kMaxSources] = {};
    bool any = false;
    for (int i = 0; i < kMaxSources; ++i) {
      if (IsTensor(i)) sources_[i].Gather(shadows[i].bytes, repeat, true);
      any = any || value_shadows_[i] != 0 || AnyNonzero(shadows[i].bytes, kRegisterBytes);
    }
    Tile result = {};
    if (!any) return result;
    Tile shifted;
    if (job_.spread == Spread::kShifted) {
      const uint8_t* const shadow_and_count[kMaxSources] = {shadows[0].bytes, operands[1]};
      job_.kernel(shifted.bytes, shadow_and_count, lanes_);
    }
    segment_.active.ForActive(1, [&](int lane) {
      const auto value = [&](int i) {
        return IsTensor(i) ? ElementOf(operands[i], job_.sources[i].bits, lane) : values_[i];
      };
      uint64_t of[kMaxSources];
      for (int i = 0; i < kMaxSources; ++i) {
        of[i] = IsTensor(i) ? ElementOf(shadows[i].bytes, job_.sources[i].bits, lane)
                            : value_shadows_[i];
      }
      uint64_t shadow = of[0] | of[1] | of[2];
      if (job_.spread == Spread::kChosen && of[0] == 0) {
        shadow = value(0) != 0 ? of[1] : of[2];
      } else if (job_.spread == Spread::kShifted && of[1] == 0) {
        shadow = ElementOf(shifted.bytes, job_.dst.bits, lane);
      } else if (job_.spread == Spread::kAnd) {
        shadow &= (value(0) | of[0]) & (value(1) | of[1]);
      } else if (job_.spread == Spread::kOr) {
        shadow &= (~value(0) | of[0]) & (~value(1) | of[1]);
      } else if (job_.spread != Spread::kBits && shadow != 0) {
        shadow = ~uint64_t{0};
      }
      SetElement(result, job_.dst.bits, lane, shadow);
    });
    return result;
  }

  const Job& job_;
  const int lanes_;
  const Segment& segment_;
  Footprint dst_;
  Footprint sources_[kMaxSources];
  uint64_t values_[kMaxSources] = {};
  uint64_t value_shadows_[kMaxSources] = {};
};

Extent InOwnElements(const Formula& formula, const Job& job, Extent extent) {
  const arch::Generation& chip = device::CurrentChip();
  if (chip.vector.arithmetic.logic_counts_halfwords && extent.counted && job.dst.bits == 32 &&
      formula.steps[0] == Opcode::kLogic && job.spread != Spread::kBits) {
    ComplainOfCall(Severity::kWarning, Fault::kUnsupported,
                   "counts 16-bit elements on the %s, so it covers only %ld of these %ld; use "
                   "ReinterpretCast<uint16_t>",
                   chip.names.product, extent.count / 2, extent.count);
    extent.count /= 2;
  }
  return extent;
}

constexpr int kCompareMaskBytes = sizeof(device::VectorState::compare_mask);

InstructionOperand CompareMaskOperand() {
  return {device::OperandPlace::kMask, CompareMask().address, kCompareMaskBytes};
}

}  // namespace

void Run(const Formula& formula, const Job& job, const Extent& given) {
  const Extent extent = InOwnElements(formula, job, given);
  int widest = job.dst.bits;
  for (const Operand& source : job.sources) widest = std::max(widest, source.bits);
  if (extent.counted && extent.set_mask && !IsChecked() && RunPlainly(job, extent.count, widest)) {
    return FinishCountedCall();
  }
  const Plan plan(extent, widest);
  if (TracesInstructions()) {
    const auto& [a, b, c] = job.sources;
    IssueOnTensors(formula, plan.coverage(), plan.Describe(job.dst),
                   {plan.Describe(a), plan.Describe(b), plan.Describe(c)});
  }
  if (IsChecked()) CheckOperands(formula, job, plan);
  for (const Segment& segment : plan.segments()) SegmentRun(job, plan, segment).Execute();
}

device::Endpoint CompareMask() {
  return {reinterpret_cast<uint8_t*>(device::CurrentCore().vector.compare_mask)};
}

void LoadCompareMask(const device::Endpoint& src) {
  if (TracesInstructions()) {
    IssueOnTensors(Opcode::kLoad, {kRegisterBytes}, CompareMaskOperand(),
                   {InUb(src, Dtype::kU8, kCompareMaskBytes)});
  }
  MoveBytes(CompareMask().address,
            Touch(AccessKind::kRead, src, 0, kCompareMaskBytes, kCompareMaskBytes),
            kCompareMaskBytes);
}

void StoreCompareMask(const device::Endpoint& dst, int64_t dst_bytes) {
  if (const int room = device::CurrentChip().vector.compare_mask_room; dst_bytes < room) {
    ComplainOfCall(Severity::kWarning, Fault::kInvalidArgument, "needs a dst of %d bytes, not %ld",
                   room, dst_bytes);
  }
  if (TracesInstructions()) {
    IssueOnTensors(Opcode::kStore, {kRegisterBytes}, InUb(dst, Dtype::kU8, kCompareMaskBytes),
                   {CompareMaskOperand()});
  }
  MoveBytes(Touch(AccessKind::kWrite, dst, 0, kCompareMaskBytes, kCompareMaskBytes),
            CompareMask().address, kCompareMaskBytes);
}

device::Endpoint AddressInCompareMask() {
  // The device's addresses have 32 bits, and kernels store no more.
  const device::Core& core = device::CurrentCore();
  const uint32_t offset = core.vector.compare_mask[0] - reinterpret_cast<uintptr_t>(core.ub().base);
  return {core.ub().base + offset};
}

}  // namespace asctwin::vec
