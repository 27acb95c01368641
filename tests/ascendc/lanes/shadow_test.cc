// How uninitialized bytes spread through the vector unit in a checked build.
#include <string>

#include "checks/verdict.h"
#include "support/vector_test.h"

namespace {

using namespace AscendC;
using namespace asctwin::testing;
using asctwin::device::Fault;
using Reg::MaskReg;
using Reg::RegTensor;

// A character for each element: '.' is initialized and 'x' is not.
std::string Picture(const uint8_t* shadow, int width, int count) {
  std::string picture;
  for (const uint64_t code : ReadCodes(shadow, width, count)) picture += code == 0 ? '.' : 'x';
  return picture;
}
template <class T>
std::string Picture(const RegTensor<T>& value, int count = 8) {
  return Picture(value.reg[0].poison, sizeof(T), count);
}
template <class T>
std::string Picture(const LocalTensor<T>& tensor, int count = 8) {
  return Picture(asctwin::device::LocalShadow(tensor.data()), sizeof(T), count);
}

// 0, 1, 2, then uninitialized elements.
LocalTensor<float> ThreeKnown() {
  const auto tensor = TensorOf<float>(64, kIndex);
  std::memset(asctwin::device::LocalShadow(tensor.data() + 3), 0xFF, 61 * sizeof(float));
  return tensor;
}

RegTensor<float> Loaded(const LocalTensor<float>& tensor) {
  RegTensor<float> value;
  Reg::LoadAlign(value, tensor.data());
  return value;
}

MaskReg First(uint32_t count) { return Reg::UpdateMask<float>(count); }

constexpr Reg::CastTrait kOddLanes = {Reg::RegLayout::ONE, Reg::SatMode::NO_SAT,
                                      Reg::MaskMergeMode::ZEROING, RoundMode::CAST_RINT};

CORE_TEST(RegisterShadow, FollowsLanesAndMasks) {
  const RegTensor<float> x = Loaded(ThreeKnown());
  RegTensor<float> y, z, fresh;
  Reg::Add(y, x, x, First(5));
  EXPECT_EQ(Picture(y), "...xx...");
  Reg::Add<float, Reg::MaskMergeMode::MERGING>(fresh, x, x, First(2));
  EXPECT_EQ(Picture(fresh), "..xxxxxx");
  Reg::Interleave(y, z, x, RegisterOf<float>(kIndex));
  EXPECT_EQ(Picture(y, 10), "......x.x.");
  RegTensor<half> narrow;
  Reg::Cast<half, float, kOddLanes>(narrow, x, All());
  EXPECT_EQ(Picture(narrow, 10), ".......x.x");
  Reg::ReduceMax(y, x, First(3));
  EXPECT_EQ(Picture(y), "........");
  Reg::ReduceSum(y, x, First(4));
  EXPECT_EQ(Picture(y), "x.......");
}

CORE_TEST(RegisterShadow, PassesThroughComparisonsButNotUnchosenLanes) {
  const RegTensor<float> x = Loaded(ThreeKnown()), known = RegisterOf<float>(kIndex);
  RegTensor<float> y;
  Reg::Select(y, x, known, First(4));
  EXPECT_EQ(Picture(y), "...x....");
  MaskReg less;
  Reg::Compare<float, CMPMODE::LT>(less, x, known, First(6));
  Reg::Select(y, known, known, less);
  EXPECT_EQ(Picture(y), "...xxx..");
}

CORE_TEST(RegisterShadow, AStoreChangesOnlyItsActiveBytes) {
  const auto out = NewTensor<float>(64);
  Reg::StoreAlign(out.data(), RegisterOf<float>(kIndex), MaskOf<float>(kThirds));
  EXPECT_EQ(Picture(out), ".xx.xx.x");
}

CORE_TEST(TensorShadow, FollowsElementsAndCounts) {
  const auto x = ThreeKnown(), y = Blank<float>(64);
  Exp(y, x, 5);
  EXPECT_EQ(Picture(y), "...xx...");
  const auto narrow = NewTensor<half>(64);
  Cast(narrow, x, RoundMode::CAST_RINT, 2);
  EXPECT_EQ(Picture(narrow), "..xxxxxx");
  ReduceSum(y, x, Blank<float>(64), 4);
  EXPECT_EQ(Picture(y, 1), "x");
  ReduceSum(y, x, Blank<float>(64), 3);
  EXPECT_EQ(Picture(y, 1), ".");
  Erf(y, x, 4);
  EXPECT_EQ(Picture(y), "...xx...");
}

CORE_TEST(TensorShadow, AComparisonTaintsSingleBits) {
  const auto x = ThreeKnown(), known = Blank<float>(64), y = NewTensor<float>(64);
  const auto bits = NewTensor<uint8_t>(32);
  Compare(bits, x, known, CMPMODE::LT, 64);
  Select(y, bits, known, known, SELMODE::VSEL_TENSOR_TENSOR_MODE, 64);
  EXPECT_EQ(Picture(y), "...xxxxx");
}

CORE_TEST(TensorShadow, PaddingStaysOutOfARowsStatistics) {
  const auto y = NewTensor<float>(8);
  SoftMax(y, ThreeKnown(), NewTensor<uint8_t>(2048), SoftMaxTiling(), {1, 8, 1, 3});
  EXPECT_EQ(Picture(y), "...xxxxx");
  SoftMax(y, ThreeKnown(), NewTensor<uint8_t>(2048), SoftMaxTiling(), {1, 8, 1, 4});
  EXPECT_EQ(Picture(y), "xxxxxxxx");
}

CORE_TEST(TensorShadow, FollowsPaddingAndQuantization) {
  const auto y = NewTensor<float>(8);
  Pad(y, ThreeKnown(), {1, 2, 0}, PadTiling{1, 5, 5});
  EXPECT_EQ(Picture(y), "....xx..");
  const auto bytes = NewTensor<int8_t>(32);
  AscendQuant(bytes, y, 1.0F, 0.0F, 7);
  EXPECT_EQ(Picture(bytes), "....xx.x");
  SetDeqScale(1, 0, true);
  CastDequant<int8_t, int16_t, false, false>(bytes, ThreeKnown().ReinterpretCast<int16_t>(), 8);
  EXPECT_EQ(Picture(bytes), "......xx");
}

TEST(VectorFindings, CastDequantNeedsABlockForEachHalfBlock) {
  ExpectCaught(Fault::kOutOfBounds, "", {}, [](bool broken) {
    next_ub_address = 0;
    const auto x = Blank<int16_t>(32);
    const auto y = Blank<int8_t>(32);
    SetDeqScale(1.0F, 0, true);
    CastDequant<int8_t, int16_t, false, false>(y, x, broken ? 17 : 16);  // error
  });
}

CORE_TEST(TensorOperators, WorkOnTheWholeResult) {
  const auto a = Of<int32_t>({12, 7}), b = Of<int32_t>({6, 1});
  auto y = NewTensor<int32_t>(2);
  y = a - b;
  y = y * a;
  y = y / b;
  y = y + b;
  EXPECT_EQ(CodesOf(y), List<int32_t>({18, 43}));
  y = y | a;
  y = y & b;
  EXPECT_EQ(CodesOf(y), List<int32_t>({6, 1}));
}

TEST(VectorFindings, AResultLongerThanItsOperands) {
  ExpectCaught(Fault::kOutOfBounds, "", {}, [](bool broken) {
    next_ub_address = 0;
    auto y = Blank<float>(16);
    const auto x = Blank<float>(broken ? 8 : 16);
    y = y + x;  // error
  });
}

TEST(VectorFindings, ACountPastTheTensor) {
  ExpectCaught(Fault::kOutOfBounds, "", {}, [](bool broken) {
    next_ub_address = 0;
    const auto x = Blank<float>(128), y = Blank<float>(72);
    Abs(y, x, broken ? 73 : 72);  // error
  });
}

TEST(VectorFindings, ARepeatStridePastTheTensor) {
  ExpectCaught(Fault::kOutOfBounds, "", {}, [](bool broken) {
    next_ub_address = 0;
    const auto y = Blank<float>(72);
    Duplicate(y, 1.0F, 8, 2, 1, broken ? 9 : 8);  // error
  });
}

TEST(VectorFindings, AMisalignedOperand) {
  ExpectCaught(Fault::kMisaligned, "", {}, [](bool broken) {
    next_ub_address = 0;
    const auto x = Blank<float>(64), y = Blank<float>(64);
    Abs(y, x[broken ? 4 : 8], 8);  // error
  });
}

TEST(VectorFindings, AnUnalignedLoadThatWasNotPrimed) {
  ExpectCaught(Fault::kUninitialized, "LoadUnAlignPre", {}, [](bool broken) {
    next_ub_address = 0;
    float* const in = Blank<float>(128).data() + 1;
    Reg::UnalignRegForLoad state;
    RegTensor<float> value;
    if (!broken) Reg::LoadUnAlignPre(state, in);
    Reg::LoadUnAlign(value, state, in);  // error
  });
}

CORE_TEST(RegisterShadow, AnUnalignedStoreHoldsItsTailUntilPost) {
  const auto out = NewTensor<float>(64);
  float* next = out.data();
  Reg::UnalignRegForStore state;
  Reg::StoreUnAlign(next, RegisterOf<float>(kIndex), state, 10);
  EXPECT_EQ(Picture(out, 12), "........xxxx");
  Reg::StoreUnAlignPost(next, state, 0);
  EXPECT_EQ(Picture(out, 12), "..........xx");
}

}  // namespace
