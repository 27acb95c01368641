// Names and leniencies that catlass and other cube kernels count on.
#include "ascendc/cube/cube_test.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;

static_assert(SizeOfBits<int4b_t>::value == 4 && AuxGetC0Size<half>() == 16);
static_assert(PhyPosIsGM(TPosition::GM) && PhyPosIsUB(TPosition::VECIN));
static_assert(PhyPosIsL1(TPosition::TSCM) && PhyPosIsL0C(TPosition::CO1));

constexpr uint8_t kBytes[] = {1, 2, 0, 0};
static_assert(convert_from_bytes<uint32_t>(kBytes) == 0x201);

#if defined(__x86_64__)
TEST(OlderNames, AKernelGoesOnAfterADivisionByZero) {
  const GmArray<int64_t> out(2);
  const auto divide = [&](bool broken) __attribute__((no_sanitize("undefined"))) {
    const volatile int64_t divisor = broken ? 0 : 8;
    out[0] = 7 % divisor;  // error
    out[1] = broken ? 1 : 2;
  };
  ExpectCaught(Fault::kCrash, "division by zero", {}, divide);
  EXPECT_EQ(out.values(), (std::vector<int64_t>{7, 1}));
}
#endif

TEST(OlderNames, AnEventIdThatIsTooLargeKeepsItsLowBits) {
  ExpectCaught(Fault::kInvalidArgument, "expected 0 to 7", {}, [&](bool broken) {
    SetFlag<HardEvent::MTE2_V>(broken ? 17 : 1);  // error
    WaitFlag<HardEvent::MTE2_V>(1);
  });
}

TEST(OlderNames, EachSpellingOfACrossCoreFlagOrdersTheCores) {
  const GmArray<int32_t> shared(8);
  for (const bool is_built_in : {false, true}) {
    const auto kernel = [&] {
      is_built_in ? set_ffts_base_addr(0) : SetSyncBaseAddr(0);
      icache_preload(1);
      if (!OnCube()) {
        const LocalTensor<int32_t> fives = In<int32_t>(TPosition::VECOUT);
        Matrix(1, 8, [](int, int) { return 5; }).Put(fives, Nd(8));
        DataCopy(Global(shared), fives, DataCopyParams(1, 1, 0, 0), DataCopyEnhancedParams());
        if (is_built_in) return ffts_cross_core_sync(PIPE_MTE3, GetffstMsg(2, 6));
        return NotifyEvent<PIPE_MTE3>(6);
      }
      is_built_in ? wait_flag_dev(6) : WaitEvent(6);
      LocalTensor<int32_t> l1;
      l1.InitBuffer(64, 8);
      l1.address_.logicPos = static_cast<uint8_t>(TPosition::A1);
      LocalTensor<float> same;
      same.SetAddr(l1.address_);
      DataCopy(same.ReinterpretCast<int32_t>(), Global(shared), 8);
      EXPECT_TRUE(
          Matrix(1, 8, [](int, int) { return 5; }).IsIn(In<int32_t>(TPosition::A1, 64), Nd(8)));
    };
    ExpectClean(k910b, kernel, {1, 1});
  }
}

TEST(OlderNames, TheBuiltInLoadsBringFourBitOperandsAndTheirScales) {
  std::mt19937 random(9);
  const Matrix a = Matrix::Random(random, 16, 64, -4, 4), b = Matrix::Random(random, 64, 16, -4, 4);
  ExpectClean(k950, [&] {
    const auto l1 = In<fp4x2_e2m1_t>(TPosition::A1), l0a = In<fp4x2_e2m1_t>(TPosition::A2);
    const auto l0b = In<fp4x2_e2m1_t>(TPosition::B2);
    const auto twos = In<fp8_e8m0_t>(TPosition::A1, 2048);
    a.Put(l1, Nz(16, 64));
    b.Put(l1[1024], Zn(16, 64));
    Matrix(16, 2, [](int, int) { return 2; }).Put(twos, Nd(2));
    load_cbuf_to_ca_s4(l0a.data(), l1.data(), 0, 0, 1, 1, 1, 1, false);
    load_cbuf_to_cb_s4(l0b.data(), l1[1024].data(), 0, 0, 1, 1, 1, 1, false);
    load_cbuf_to_ca_mx(l0a.GetPhyAddr() / 16, twos.data(), 0, 0, 1, 1, 1, 1);
    load_cbuf_to_cb_mx(l0b.GetPhyAddr() / 16, twos.data(), 0, 0, 1, 1, 1, 1);
    Settle();
    Mmad(In<float>(TPosition::CO1), l0a, l0b, MmadParams(16, 16, 64, 0, false, true));
    const Matrix sums = a * b;
    EXPECT_TRUE(Matrix(16, 16, [&](int row, int column) {
                  return 4 * sums(row, column);
                }).IsIn(In<float>(TPosition::CO1), Nz(16, 16)));
  });
}

TEST(OlderNames, VstasFinishesAnUnalignedStore) {
  const auto kernel = [] {
    const LocalTensor<float> ub = In<float>(TPosition::VECOUT);
    auto* next = reinterpret_cast<float*>(ub.GetPhyAddr());
    Reg::RegTensor<float> threes;
    Reg::UnalignReg held;
    Reg::Duplicate(threes, 3.0F);
    Reg::StoreUnAlign(next, threes, held, 3);
    vstas(held, next, 0, POST_UPDATE);
    EXPECT_TRUE(Matrix(1, 3, [](int, int) { return 3; }).IsIn(ub, Nd(3)));
  };
  ExpectClean(k950, kernel, {0, 1});
}

}  // namespace
}  // namespace asctwin::testing
