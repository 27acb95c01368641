// Each vector call tells observers of one instruction.
#include <vector>

#include "asctwin/ascendc/vector_api.h"
#include "asctwin/device/launch.h"
#include "report/symbolizer.h"
#include "support/kernel_tensors.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;
using device::Instruction, device::OperandPlace;
using enum arch::Opcode;

class Recorder final : public device::Observer {
 public:
  bool WantsInstructions() const override { return true; }
  void OnInstruction(device::Core&, const Instruction& instruction) override {
    seen.push_back(instruction);
  }

  std::vector<Instruction> seen;
};

std::vector<Instruction> Record(FunctionRef<void()> kernel) {
  Recorder recorder;
  EXPECT_FALSE(device::Launch({}, kernel, &recorder).has_value());
  return recorder.seen;
}

// The kernel has one call on each line, so each instruction's line follows the last one's.
void ExpectOneEach(const std::vector<Instruction>& seen, const std::vector<arch::Opcode>& opcodes) {
  ASSERT_EQ(seen.size(), opcodes.size());
  const int first_line = report::UsersLine(seen[0].site.return_address).line;
  for (size_t i = 0; i < seen.size(); ++i) {
    EXPECT_EQ(seen[i].opcode, opcodes[i]) << i << ": " << seen[i].site.function;
    EXPECT_EQ(report::UsersLine(seen[i].site.return_address).line, first_line + i)
        << seen[i].site.function;
  }
}

TEST(Instructions, OfRegisterArithmetic) {
  const auto seen = Record([] {
    Reg::RegTensor<float> x;
    Reg::RegTensor<half> narrow;
    Reg::RegTensor<uint32_t> low, high;
    Reg::MaskReg flags;
    uint32_t count = 10;
    Reg::MaskReg mask = Reg::UpdateMask<float>(count);
    Reg::Duplicate(x, 1.0F);
    Reg::Muls(x, x, 2.0F, mask);
    Reg::Exp(x, x, mask);
    Reg::Mula(x, x, x, mask);
    Reg::Cast<half, float, layoutZSatSMrgZRndR>(narrow, x, mask);
    Reg::ExpSub(x, narrow, narrow, mask);
    Reg::Compares<float, CMPMODE::LT>(flags, x, 0, mask);
    Reg::Select(x, x, x, flags);
    Reg::Not(flags, flags, mask);
    Reg::ReduceSum(x, x, mask);
    Reg::ReduceDataBlock<ReduceType::MAX>(x, x, mask);
    Reg::Arange(x, 0);
    Reg::Mull(low, high, low, high, mask);
    Reg::Add(flags, low, low, high, mask);
    Reg::ShiftLefts(low, low, 1, mask);
    Reg::Interleave(low, high, low, high);
    Reg::Gather(x, x, low);
    Reg::Squeeze(x, x, mask);
    Reg::Move(low, high);
  });
  ExpectOneEach(seen, {kMask,    kDuplicate, kMul,        kExp,       kMulAdd,       kCast,   kExp,
                       kCompare, kSelect,    kMask,       kReduceSum, kBlockExtreme, kArange, kMul,
                       kAdd,     kShift,     kInterleave, kPermute,   kSqueeze,      kMove});
  const Instruction& product = seen.at(2);
  EXPECT_STREQ(product.site.function, "Muls");
  EXPECT_EQ(product.active_lane_bytes, 40);
  EXPECT_EQ(product.result.address, seen[1].result.address);
  EXPECT_EQ(product.sources[1].place, OperandPlace::kScalar);
  EXPECT_EQ(product.sources[2].address, seen[0].result.address);
  EXPECT_EQ(seen.at(5).dtype, Dtype::kF32);
  EXPECT_EQ(seen[5].result.dtype, Dtype::kF16);
  EXPECT_EQ(seen.at(13).second_result.address, seen[13].sources[1].address);
}

TEST(Instructions, OfRegisterLoadsAndStores) {
  const auto seen = Record([] {
    auto* ub = reinterpret_cast<int32_t*>(Local<int32_t>(0, 1024).GetPhyAddr());
    Reg::RegTensor<int32_t> x, y;
    Reg::RegTensor<uint32_t> index;
    Reg::RegTensor<int64_t, Reg::RegTraitNumTwo> wide;
    Reg::UnalignReg ureg;
    Reg::MaskReg mask = Reg::CreateMask<int32_t>();
    Reg::LoadAlign(x, ub);
    Reg::LoadAlign<int32_t, Reg::LoadDist::DIST_DINTLV_B32>(x, y, ub);
    Reg::DataCopy<int32_t, Reg::DataCopyMode::DATA_BLOCK_COPY>(x, ub, 3, mask);
    Reg::StoreAlign<int32_t, Reg::StoreDist::DIST_PACK_B32>(ub, x, mask);
    Reg::StoreAlign(reinterpret_cast<int64_t*>(ub), wide, mask);
    Reg::StoreAlign<int32_t, Reg::DataCopyMode::DATA_BLOCK_COPY>(ub, x, 2, mask);
    Reg::Gather(x, ub, index, mask);
    Reg::Scatter(ub, x, index, mask);
    Reg::LoadUnAlignPre(ureg, ub + 1);
    Reg::LoadUnAlign(x, ureg, ub + 1);
    Reg::StoreUnAlign(ub, x, ureg, 3);
    Reg::StoreUnAlignPost(ub, ureg, 0);
    Reg::LoadAlign<int32_t, Reg::MaskDist::DIST_DS>(mask, ub - 3);
  });
  ExpectOneEach(seen, {kMask, kLoad, kLoad, kStridedLoad, kStore, kStore, kStridedStore, kGather,
                       kScatter, kLoad, kLoad, kStore, kStore, kLoad});
  EXPECT_EQ(seen.at(2).sources[0].bytes, 512);
  EXPECT_EQ(seen.at(3).sources[0].block_pitch, 96);
  EXPECT_EQ(seen.at(4).result.bytes, 128);
  EXPECT_EQ(seen.at(5).repeats, 2);
}

TEST(Instructions, OfTensorCalls) {
  const auto seen = Record([] {
    const auto x = Local<float>(0, 1024);
    const auto y = Local<float>(4096, 1024);
    const auto narrow = Local<half>(8192, 1024);
    const auto bits = Local<uint8_t>(12288, 256);
    const auto offsets = Local<uint32_t>(16384, 256);
    uint64_t kept = 0;
    Duplicate(offsets, 0, 200);
    Add(y, x, x, 10, 3, {1, 2, 1, 8, 16, 8});
    Cast(narrow, y, RoundMode::CAST_RINT, 200);
    Compares(bits, x, 0.0F, CMPMODE::LT, 64);
    Select(y, bits, x, 0.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
    Gather(y, x, offsets, 0, 64);
    GatherMask(y, x, 1, false, 0, {1, 2, 8, 8}, kept);
    Brcb(y, x, 2, {1, 8});
    Transpose(narrow, narrow);
    Interleave(y, y[512], x, x[512], 64);
    WholeReduceMax(y, x, 64, 2, 1, 1, 8);
    BlockReduceSum(y, x, 2, 64, 1, 1, 8);
    Mull(offsets, offsets[64], offsets[128], offsets[128], 64);
    Rsqrt(y, x, 64);
  });
  ExpectOneEach(seen, {kDuplicate, kAdd, kCast, kCompare, kSelect, kGather, kSqueeze, kDuplicate,
                       kTranspose, kInterleave, kReduceExtreme, kBlockSum, kMul, kReciprocal});
  const Instruction& sum = seen.at(1);
  EXPECT_EQ(sum.repeats, 3);
  EXPECT_EQ(sum.active_lane_bytes, 120);
  EXPECT_EQ(sum.sources[0].block_pitch, 64);
  EXPECT_EQ(sum.sources[0].pitch, 512);
  const Instruction& cast = seen.at(2);
  EXPECT_EQ(cast.dtype, Dtype::kF32);
  EXPECT_EQ(cast.repeats, 4);
  EXPECT_EQ(cast.result.bytes, 400);
}

}  // namespace
}  // namespace asctwin::testing
