// The C spelling of the cube's calls.
#include "ascendc/cube/cube_test.h"

namespace asctwin::testing {
namespace {

template <class T>
T* At(TPosition position, uint32_t offset = 0) {
  return reinterpret_cast<T*>(In<T>(position, offset).GetPhyAddr());
}

// For Matrix, which takes anything with data().
template <class T>
std::span<T> From(T* start) {
  return {start, 1};
}

class CubeCApi : public ::testing::TestWithParam<bool> {
 protected:
  CubeCApi() {
    a.Put(a_rows, Nd(32));
    b.Put(b_rows, Nd(32));
  }

  const bool synced = GetParam();
  std::mt19937 random{1};
  const Matrix a = Matrix::Random(random, 32, 32), b = Matrix::Random(random, 32, 32),
               product = a * b;
  const GmArray<half> a_rows{1024}, b_rows{1024}, halves{1024};
  const GmArray<float> out{1024};
};

TEST_P(CubeCApi, The950MultipliesWithABiasAndWritesEverywhere) {
  const auto kernel = [&] {
    half *const a1 = At<half>(TPosition::A1), *const b1 = a1 + 1024, *const bias = a1 + 2048;
    half *const a2 = At<half>(TPosition::A2), *const b2 = At<half>(TPosition::B2),
                *const ub = At<half>(TPosition::VECIN);
    float* const c = At<float>(TPosition::CO1);
    const Matrix biased(32, 32,
                        [&](int row, int column) { return product(row, column) + a(0, column); });
    if (!OnCube()) {
      AscendC::CrossCoreWaitFlag(0);
      EXPECT_TRUE(biased.IsIn(From(ub), Dn(32)));
      CALL_AND_WAIT(asc_copy_ub2l1, a1 + 8192, ub, 32);
      return;
    }
    asc_set_gm2l1_nz_para(uint64_t{32} << 32 | 1 << 16 | 1);
    CALL_AND_WAIT(asc_copy_gm2l1_dn2nz, a1, a_rows.data(), 64, 0, 32, 32, 0, false);
    CALL_AND_WAIT(asc_copy_gm2l1_nd2nz, b1, b_rows.data(), 64, 0, 32, 32, 0, false);
    CALL_AND_WAIT(asc_copy_gm2l1, bias, a_rows.data(), 2, 1, 0, 1, 1);
    CALL_AND_WAIT(asc_copy_l12bt, 0, bias, 1, 1, 2, 0, 0);
    CALL_AND_WAIT(asc_copy_l12l0b, b2, a1, 0, 0, 2, 2, 2, 2);
    EXPECT_TRUE(a.IsIn(From(b2), Zn(32, 16)));
    CALL_AND_WAIT(asc_copy_l12l0a_transpose, a2, a1, 0, 0, 2, 2, 2, 2);
    CALL_AND_WAIT(asc_copy_l12l0b_transpose, b2, b1, 0, 0, 2, 2, 2, 2);
    CALL_AND_WAIT(asc_mmad, c, a2, b2, 32, 32, 32, 0, false, true, false);
    asc_set_l0c2gm_nz2nd(1, 0, 0);
    asc_set_l0c2gm_lrelu_alpha(0.5F);
    CALL_AND_WAIT(asc_copy_l0c2gm, out.data(), c, 32, 32, 32, 32, 0, 0, 0, NoQuant, 2, false, true,
                  NoConv, 0, false, 0, false, false, false, false);
    EXPECT_TRUE(Matrix(32, 32, [&](int row, int column) {
                  return std::max(biased(row, column), biased(row, column) / 2);
                }).IsIn(out, Nd(32)));
    CALL_AND_WAIT(asc_copy_l0c2l1, b1, c, 32, 32, 512, 32, 0, 0, F322F16, 0, false, false, NoConv,
                  0, false, 0, 0, false);
    EXPECT_TRUE(biased.IsIn(From(b1), Nz(32, 16)));
    CALL_AND_WAIT(asc_copy_l12ub, ub, b1, false, 1, 64, 0, 0);
    CALL_AND_WAIT(asc_copy_l0c2ub, ub, c, 32, 32, 32, 32, 0, false, 0, 0, F322F16, 0, false, false,
                  NoConv, 0, false, 0, false, false, false, true);
    AscendC::CrossCoreSetFlag<2, PIPE_FIX>(0);
  };
  ExpectClean(k950, kernel, {1, 1});
}

TEST_P(CubeCApi, The910bMultipliesAndScalesEachColumn) {
  const GmArray<uint64_t> parameters(std::vector<uint64_t>(32, 0x3D000000 | uint64_t{1} << 46));
  const GmArray<int8_t> bytes(1024);
  ExpectClean(k910b, [&] {
    half *const l1 = At<half>(TPosition::A1), *const a2 = At<half>(TPosition::A2),
                *const b2 = At<half>(TPosition::B2);
    float* const c = At<float>(TPosition::CO1);
    auto* const table = At<uint64_t>(TPosition::C2PIPE2GM, 256);
    CALL_AND_WAIT(asc_copy_gm2l1_nd2nz, l1, b_rows.data(), 2, 16, 32, 512, 32, 16, 1, 512);
    CALL_AND_WAIT(asc_copy_l12l0a_trans, a2, l1, 0, 4, 1, 0, false, 0);
    CALL_AND_WAIT(asc_copy_l12l0b_trans, b2, l1, 0, 4, 1, 0, false, 0);
    EXPECT_TRUE(b.IsIn(From(a2), Zn(32, 16)));
    a.Put(halves, Zz(32, 16));
    CALL_AND_WAIT(asc_copy_gm2l0a, a2, halves.data(), 0, 4, 1, 0);
    CALL_AND_WAIT(asc_mmad, c, a2, b2, 32, 32, 32, 0, false, false, true);
    CALL_AND_WAIT(asc_copy_gm2l1, l1, parameters.data(), 256);
    CALL_AND_WAIT(asc_copy_l12fb, table, l1, 1, 2, 0, 0);
    asc_set_l0c2gm_config(1, reinterpret_cast<uintptr_t>(table) / 128, true);
    EXPECT_TRUE(asc_get_l0c2gm_prequant() == 2 && asc_get_l0c2gm_relu() == 1 &&
                asc_get_l0c2gm_unitflag() == 1);
    asc_set_l0c_copy_params(1, 0, 0);
    CALL_AND_WAIT(asc_copy_l0c2gm, bytes.data(), c, 32, 32, 32, 32, 0, VQF322B8_PRE, 0, false,
                  true);
    const Matrix scaled(
        32, 32, [&](int row, int column) { return std::nearbyint(product(row, column) / 32); });
    EXPECT_TRUE(scaled.IsIn(bytes, Nd(32)));
    asc_set_l0c_copy_prequant(parameters[0]);
    CALL_AND_WAIT(asc_copy_l0c2l1, reinterpret_cast<int8_t*>(l1), c, 32, 32, 32, 32, 0, QF322B8_PRE,
                  0, false, false);
    CALL_AND_WAIT(asc_copy_l12gm, halves.data(), l1, 1, 32, 0, 0);
    EXPECT_TRUE(scaled.IsIn(From(reinterpret_cast<int8_t*>(halves.data())), Nd(32)));
    CALL_AND_WAIT(asc_copy_gm2l0b, b2, b_rows.data(), 1, 1, 1, 0);
    EXPECT_TRUE(b.Part(8, 8, 0, 32).IsIn(From(b2), Nd(32)));
  });
}

TEST_P(CubeCApi, FilledOperandsMultiplyAsNibblesAndUnfold) {
  ExpectClean(k910b, [&] {
    asc_fill_value_config one;
    one.repeat = one.blk_num = 1;
    auto *const a2 = At<int4b_t>(TPosition::A2), *const b2 = At<int4b_t>(TPosition::B2);
    CALL_AND_WAIT(asc_fill_l0a, a2, 0x22222222U, one);
    CALL_AND_WAIT(asc_fill_l0b, b2, 0xDDDDDDDDU, one);
    CALL_AND_WAIT(asc_mmad_s4, At<int32_t>(TPosition::CO1), a2, b2, 16, 64, 16, 0, 0, 0, false,
                  false, false, true);
    EXPECT_TRUE(Matrix(16, 16, [](int, int) {
                  return 2 * -3 * 64;
                }).IsIn(In<int32_t>(TPosition::CO1), Nd(16)));

    CALL_AND_WAIT(asc_fill_l1, At<half>(TPosition::A1), half(5), one);
    asc_l13d_fmatrix_config image;
    image.l1_height = image.l1_width = 1;
    asc_set_l13d_fmatrix(image);
    image.padding_left_size = 1;
    asc_set_l13d_fmatrix_b(image);
    asc_set_l13d_padding(half(7));
    asc_set_l13d_rpt({});
    asc_set_l13d_size(0);
    CALL_AND_WAIT(asc_copy_l12l0a, At<half>(TPosition::A2), At<half>(TPosition::A1), 16, 2, 0, 0, 1,
                  1, 1, 1, 1, 1, false, false, false, true, 16);
    EXPECT_TRUE(Matrix(2, 16, [](int row, int) {
                  return row == 0 ? 7 : 5;
                }).IsIn(In<half>(TPosition::A2), Nd(16)));
  });
}

TEST_P(CubeCApi, APaddedCopyLoopsAndAModeChoosesTheEightBitFormat) {
  ExpectClean(k950, [&] {
    asc_set_gm2l1_pad(CodeOf(half(9)));
    asc_set_gm2l1_loop_size(2, 3);
    asc_set_gm2l1_loop1_stride(64, 32);
    asc_set_gm2l1_loop2_stride(128, 64);
    CALL_AND_WAIT(asc_copy_gm2l1_align, At<half>(TPosition::A1), a_rows.data(), 1, 20, 6, 0, false,
                  0, 0, 0);
    EXPECT_TRUE(Matrix(6, 16, [&](int row, int column) {
                  return column < 6 ? 9 : a(row, column - 6);
                }).IsIn(In<half>(TPosition::A1), Nd(16)));

    auto *const a2 = At<fp8_e4m3fn_t>(TPosition::A2), *const b2 = At<fp8_e4m3fn_t>(TPosition::B2);
    for (const Dtype format : {Dtype::kHif8, Dtype::kE4m3}) {
      format == Dtype::kHif8 ? asc_enable_hif8() : asc_enable_fp8();
      a.Write(a2, format, Nz(32, 32));
      b.Write(b2, format, Zn(32, 32));
      CALL_AND_WAIT(asc_mmad, At<float>(TPosition::CO1), a2, b2, 32, 32, 32, 0, false, false, true);
      EXPECT_TRUE(product.IsIn(In<float>(TPosition::CO1), Nz(32, 16)));
    }
  });
}

INSTANTIATE_TEST_SUITE_P(Forms, CubeCApi, ::testing::Bool());

}  // namespace
}  // namespace asctwin::testing
