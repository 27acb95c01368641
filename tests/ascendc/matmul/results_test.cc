// What the Matmul class computes, on both chips and with the checker watching.
#include "ascendc/matmul/matmul_test.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;

class MatmulResults : public ::testing::TestWithParam<int> {
 protected:
  template <class In = half, class Out = float>
  Product<In, Out> RandomProduct(int most = 70) {
    const int m = Between(random, 1, most), n = Between(random, 1, most);
    return {random, m, n, Between(random, 1, most)};
  }

  std::mt19937 random{7};
  const int chip = GetParam();
};

INSTANTIATE_TEST_SUITE_P(Chips, MatmulResults, ::testing::Values(k950, k910b));

Matrix WithBias(const Matrix& product, int m, int n, const Matrix& bias) {
  return {m, n, [&](int row, int column) { return product(row, column) + bias(0, column); }};
}

template <class In, class Out, CubeFormat kFormat, const auto& kConfig>
void CheckWholeProducts(std::mt19937& random, int chip) {
  constexpr int kWidth = 32 / sizeof(In);
  for (int round = 0; round < 8; ++round) {
    const int unit = kFormat == CubeFormat::NZ ? 32 : 1;
    const auto size = [&] { return Up(Between(random, 1, 66), unit); };
    const int m = size(), n = size(), k = size();
    Product<In, Out> product(random, m, n, k);
    const bool turns_a = round % 2 != 0, turns_b = round / 2 % 2 != 0;
    if (kFormat == CubeFormat::NZ) {
      product.a.Put(product.a_gm, turns_a ? Zn(k, kWidth) : Nz(m, kWidth));
      product.b.Put(product.b_gm, turns_b ? Zn(n, kWidth) : Nz(k, kWidth));
    } else {
      product.a.Put(product.a_gm, turns_a ? Dn(m) : Nd(k));
      product.b.Put(product.b_gm, turns_b ? Dn(k) : Nd(n));
    }
    const Matrix bias = Matrix::Random(random, 1, n);
    const GmArray<Out> bias_gm(n);
    bias.Put(bias_gm, Nd(n));
    TCubeTiling tiling = TilingOf(m, n, k, 32 * Between(random, 1, 2), 32, 32);
    tiling.isBias = 1;
    tiling.iterateOrder = round / 4;
    tiling.stepKa = tiling.stepKb = Between(random, 1, 2);
    const auto kernel = [&] {
      using Operand = InGm<In, kFormat, true>;
      Matmul<Operand, Operand, InGm<Out, kFormat>, InGm<Out>, kConfig> matmul;
      REGISTER_MATMULS(matmul, &tiling);
      matmul.SetTensorA(Global(product.a_gm), turns_a);
      matmul.SetTensorB(Global(product.b_gm), turns_b);
      matmul.SetBias(Global(bias_gm));
      matmul.IterateAll(Global(product.c_gm));
      matmul.End();
    };
    ExpectClean(chip, kernel, kOneClient);
    EXPECT_TRUE(WithBias(product.a * product.b, m, n, bias)
                    .IsIn(product.c_gm, kFormat == CubeFormat::NZ ? Nz(m, 16) : Nd(n)));
  }
}

TEST_P(MatmulResults, RandomShapesTypesAndLayoutsGiveTheExactProduct) {
  CheckWholeProducts<half, float, CubeFormat::ND, CFG_NORM>(random, chip);
  CheckWholeProducts<bfloat16_t, float, CubeFormat::NZ, CFG_MDL>(random, chip);
  CheckWholeProducts<float, float, CubeFormat::ND, CFG_MDL>(random, chip);
  CheckWholeProducts<int8_t, int32_t, CubeFormat::ND, CFG_NORM>(random, chip);
  CheckWholeProducts<int8_t, int32_t, CubeFormat::NZ, CFG_NORM>(random, chip);
}

TEST_P(MatmulResults, TheSearchsTilingSplitsAProductAmongBothVectorCores) {
  const Product product(random, 150, 141, 40);
  matmul_tiling::MultiCoreMatmulTiling search;
  search.SetDim(2);
  search.SetOrgShape(product.m, product.n, product.k);
  search.SetFixSplit(48, 48);
  TCubeTiling tiling;
  ASSERT_EQ(search.GetTiling(tiling), 0);
  ASSERT_EQ(tiling.usedCoreNum, 2);
  const auto kernel = [&] {
    Matmul<InGm<half>, InGm<half>, InGm<float>> matmul;
    REGISTER_MATMULS(matmul, &tiling);
    const int down = DivCeil(tiling.M, tiling.singleCoreM), index = matmul.GetSubBlockIdx();
    const int row = index % down * tiling.singleCoreM, column = index / down * tiling.singleCoreN;
    matmul.SetTensorA(Global(product.a_gm)[row * product.k]);
    matmul.SetTensorB(Global(product.b_gm)[column]);
    matmul.SetTail(min(tiling.singleCoreM, tiling.M - row),
                   min(tiling.singleCoreN, tiling.N - column));
    matmul.IterateAll<false>(Global(product.c_gm)[row * product.n + column], 0, false, true);
    matmul.WaitIterateAll();
    matmul.End();
  };
  ExpectClean(chip, kernel, {1, 2});
  EXPECT_TRUE((product.a * product.b).IsIn(product.c_gm, Nd(product.n)));
}

TEST_P(MatmulResults, TilesReachUbInTheTilingsOrderWithOrWithoutWaiting) {
  for (int round = 0; round < 6; ++round) {
    Product product(random, 40, 72, 50);
    product.tiling.iterateOrder = round % 2;
    const Matrix expected = product.a * product.b;
    const GmArray<float> workspace(48 * 96);
    const auto kernel = [&] {
      Matmul<InGm<half>, InGm<half>, InUb<float>> matmul;
      REGISTER_MATMULS(matmul, &product.tiling);
      const LocalTensor<float> tile = In<float>(TPosition::VECIN);
      product.SetOperands(matmul);
      if (round >= 2) matmul.SetWorkspace(workspace.data(), 48 * 96);
      if (round >= 2) matmul.Iterate<false>();
      for (int index = 0; index < 9; ++index) {
        const int row = 16 * (round % 2 != 0 ? index / 3 : index % 3);
        const int column = 32 * (round % 2 != 0 ? index % 3 : index / 3);
        const int rows = min(16, 40 - row), columns = min(32, 72 - column);
        if (round < 2) {
          ASSERT_TRUE(matmul.Iterate());
          matmul.GetTensorC(tile, 0, true);
        } else if (round < 4) {
          matmul.AsyncGetTensorC(tile);
          matmul.WaitGetTensorC();
        } else {
          DataCopy(tile, matmul.GetTensorC<false>(), rows * columns);
        }
        Settle();
        EXPECT_TRUE(expected.Part(row, rows, column, columns).IsIn(tile, Nd(columns)));
        DataCopy(Global(product.c_gm), tile, rows * columns);
        Settle();
      }
      EXPECT_TRUE(round >= 2 || !matmul.Iterate());
      matmul.End();
    };
    ExpectClean(chip, kernel, kOneClient);
  }
}

TEST_P(MatmulResults, AnOperandMayLieInUbOrBeAScalar) {
  const Product product(random, 24, 40, 48);
  const GmArray<float> sums(40);
  const auto kernel = [&] {
    Matmul<InUb<half>, InGm<half>, InGm<float>> matmul;
    Matmul<InGm<half, CubeFormat::SCALAR>, InGm<half>, InGm<float>> adder;
    REGISTER_MATMULS(matmul, &product.tiling, adder, &product.tiling);
    const LocalTensor<half> a = In<half>(TPosition::VECOUT);
    product.a.Put(a, Nd(product.k));
    matmul.SetLocalWorkspace(In<uint8_t>(TPosition::VECCALC, 32 << 10));
    matmul.SetTensorA(a);
    matmul.SetTensorB(Global(product.b_gm));
    matmul.IterateAll(Global(product.c_gm));
    matmul.End();
    adder.SetSingleShape(1, product.n, product.k);
    adder.SetTensorA(half(2));
    adder.SetTensorB(Global(product.b_gm));
    adder.IterateAll(Global(sums));
    adder.End();
  };
  ExpectClean(chip, kernel, kOneClient);
  EXPECT_TRUE((product.a * product.b).IsIn(product.c_gm, Nd(product.n)));
  EXPECT_TRUE((Matrix(1, 48, [](int, int) { return 2; }) * product.b).IsIn(sums, Nd(40)));
}

TEST_P(MatmulResults, OperandsThatFillL1MakeRoomOnceThereIsABias) {
  auto product = RandomProduct();
  product.tiling.isBias = 1;
  product.tiling.depthA1 = product.tiling.stepKa = 256;  // Blocks of 1 KiB.
  product.tiling.depthB1 = product.tiling.stepKb = 128;  // Of 2 KiB.
  const Matrix bias(1, product.n, [](int, int column) { return column; });
  const GmArray<float> bias_gm(product.n), plain(product.m * product.n);
  bias.Put(bias_gm, Nd(product.n));
  ExpectClean(chip, [&] {
    MatmulImpl<InGm<half>, InGm<half>, InGm<float>> matmul;
    matmul.Init(&product.tiling);
    product.SetOperands(matmul);
    matmul.IterateAll(Global(plain));
    matmul.SetBias(Global(bias_gm));
    matmul.IterateAll(Global(product.c_gm));
  });
  const Matrix expected = product.a * product.b;
  EXPECT_TRUE(expected.IsIn(plain, Nd(product.n)));
  EXPECT_TRUE(WithBias(expected, product.m, product.n, bias).IsIn(product.c_gm, Nd(product.n)));
}

TEST_P(MatmulResults, ACubeCoreAddsUpThePartsOfK) {
  auto product = RandomProduct();
  product.tiling.isBias = 1;
  const GmArray<float> unused_bias(product.n);
  const auto kernel = [&] {
    TPipe pipe;
    MatmulImpl<InGm<half>, InGm<half>, InGm<float>> matmul;
    matmul.SetSubBlockIdx(0);
    matmul.Init(&product.tiling, &pipe);
    matmul.SetOrgShape(product.m, product.n, product.k);
    for (int first = 0; first < product.k; first += 9) {
      matmul.SetBias(Global(unused_bias));
      first % 2 == 0 ? matmul.DisableBias() : matmul.ClearBias();
      matmul.SetSingleShape(product.m, product.n, min(9, product.k - first));
      matmul.SetTensorA(Global(product.a_gm)[first]);
      matmul.SetTensorB(Global(product.b_gm)[first * product.n]);
      matmul.IterateAll(Global(product.c_gm), first == 0 ? 0 : 1);
    }
    matmul.End();
  };
  ExpectClean(chip, kernel);
  EXPECT_TRUE((product.a * product.b).IsIn(product.c_gm, Nd(product.n)));
}

TEST_P(MatmulResults, IntegerSumsAreScaledByOneValueOrByColumn) {
  const auto parameter = [](float scale) { return uint64_t{std::bit_cast<uint32_t>(scale)}; };
  for (const bool by_column : {false, true}) {
    const auto product = RandomProduct<int8_t, half>(40);
    const auto scale = [&](int column) { return by_column && column % 2 != 0 ? 0.5F : 0.25F; };
    const GmArray<uint64_t> scales(product.n);
    for (int column = 0; column < product.n; ++column) scales[column] = parameter(scale(column));
    const auto kernel = [&] {
      MatmulImpl<InGm<int8_t>, InGm<int8_t>, InGm<half>, InGm<int32_t>> matmul;
      matmul.Init(&product.tiling);
      product.SetOperands(matmul);
      by_column ? matmul.SetQuantVector(Global(scales)) : matmul.SetQuantScalar(parameter(0.25F));
      matmul.IterateAll(Global(product.c_gm));
    };
    ExpectClean(chip, kernel);
    const Matrix sums = product.a * product.b;
    EXPECT_TRUE(Matrix(product.m, product.n, [&](int row, int column) {
                  return sums(row, column) * scale(column);
                }).IsIn(product.c_gm, Nd(product.n)));
  }
}

TEST_P(MatmulResults, Hf32RoundsTheOperands) {
  const GmArray<float> a(1), b(1), c(1);
  a[0] = 1 + 0x1p-14F;
  b[0] = 3;
  const TCubeTiling tiling = TilingOf(1, 1, 1);
  for (const bool rounds : {false, true}) {
    const auto kernel = [&] {
      Matmul<InGm<float>, InGm<float>, InGm<float>> matmul;
      REGISTER_MATMULS(matmul, &tiling);
      matmul.SetHF32(rounds);
      matmul.SetTensorA(Global(a));
      matmul.SetTensorB(Global(b));
      matmul.IterateAll(Global(c));
    };
    ExpectClean(chip, kernel, kOneClient);
    EXPECT_EQ(c[0], rounds ? 3 : 3 + 3 * 0x1p-14F);
  }
}

constexpr MatmulConfig kManyBatches = GetNormalConfig(false, true);

TEST_P(MatmulResults, BatchesShareAnOperandThatHasFewer) {
  constexpr int kM = 16, kN = 24, kK = 20, kCount = 4, kShare = 2;
  using Operand = InGm<half, CubeFormat::ND, false, LayoutMode::NORMAL>;
  using Result = InGm<float, CubeFormat::ND, false, LayoutMode::NORMAL>;
  const Matrix a = Matrix::Random(random, kCount * kM, kK);
  const Matrix b = Matrix::Random(random, kCount / kShare * kK, kN);
  const GmArray<half> a_gm(kCount * kM * kK), b_gm(kCount / kShare * kK * kN);
  a.Put(a_gm, Nd(kK));
  b.Put(b_gm, Nd(kN));
  const TCubeTiling tiling = TilingOf(kM, kN, kK);
  for (int form = 0; form < 3; ++form) {
    const GmArray<float> c_gm(kCount * kM * kN);
    const auto kernel = [&] {
      MatmulImpl<Operand, Operand, Result> direct;
      if (form == 0) {
        direct.Init(&tiling);
        direct.SetTensorA(Global(a_gm));
        direct.SetTensorB(Global(b_gm));
        direct.SetBatchNum(kCount, kCount / kShare);
        direct.SetNBatchOutNum(1);
        return direct.IterateBatch(Global(c_gm), false, 0, false);
      }
      Matmul<Operand, Operand, Result, Result, kManyBatches> matmul;
      REGISTER_MATMULS(matmul, &tiling);
      matmul.SetTensorA(Global(a_gm));
      matmul.SetTensorB(Global(b_gm));
      if (form == 1) {
        matmul.IterateBatch<false, true>(Global(c_gm), kCount, kCount / kShare, false);
        return matmul.WaitIterateBatch();
      }
      matmul.SetWorkspace(Global(c_gm));
      matmul.IterateNBatch<false>(2, kShare, 1, false);
      EXPECT_EQ(matmul.GetBatchTensorC(kShare, 1).GetPhyAddr(), c_gm.data());
      EXPECT_EQ(matmul.GetBatchC(kShare, 1).GetPhyAddr(), c_gm.data() + kShare * kM * kN);
    };
    ExpectClean(chip, kernel, kOneClient);
    for (int batch = 0; batch < kCount; ++batch) {
      const Matrix expected =
          a.Part(batch * kM, kM, 0, kK) * b.Part(batch / kShare * kK, kK, 0, kN);
      EXPECT_TRUE(expected.IsIn(
          c_gm, [&](int row, int column) { return (batch * kM + row) * kN + column; }));
    }
  }
}

// It takes A from the address in `data`, whose rows are `row_length` long.
void CopyFromElsewhere(const LocalTensor<int8_t>& l1, const void* /*gm*/, int row, int column,
                       int rows, int columns, uint64_t row_length, uint64_t data) {
  GlobalTensor<half> a;
  a.SetGlobalBuffer(reinterpret_cast<half*>(data));
  DataCopy(l1.ReinterpretCast<half>(), a[16 * row * row_length + 32 * column],
           Nd2NzParams(1, rows, columns, 0, row_length, Up(rows, 16), 1, 0));
}

constexpr MatmulConfig kShaped =
    GetMMConfig<MatmulConfigMode::CONFIG_NORM>(MatmulShapeParams{40, 50, 70, 16, 32, 32});
constexpr MatmulApiStaticTiling kConstant =
    GetMatmulApiTiling<InGm<half>, InGm<half>, InGm<float>, InGm<float>>(kShaped);

TEST_P(MatmulResults, AConstantTilingAndACallbackNeedNoTilingAndNoA) {
  const Product product(random, 40, 50, 70);
  const auto kernel = [&] {
    MatmulImpl<InGm<half>, InGm<half>, InGm<float>, InGm<float>, kConstant,
               MatmulCallBackFunc<nullptr, CopyFromElsewhere>>
        matmul;
    matmul.Init(nullptr);
    matmul.SetUserDefInfo(product.k);
    matmul.SetSelfDefineData(reinterpret_cast<uint64_t>(product.a_gm.data()));
    matmul.SetTensorB(Global(product.b_gm));
    matmul.IterateAll(Global(product.c_gm));
  };
  ExpectClean(chip, kernel);
  EXPECT_TRUE((product.a * product.b).IsIn(product.c_gm, Nd(product.n)));
}

TEST(MatmulOnOneChip, MxScalesMultiplyEach32ValuesOfKInChunksOfAnySize) {
  std::mt19937 random(3);
  for (int round = 0; round < 8; ++round) {
    const int m = Between(random, 1, 70), n = Between(random, 1, 70),
              scales = 2 * Between(random, 1, 7);
    Product<fp8_e4m3fn_t> product(random, m, n, 32 * scales);
    TCubeTiling& tiling = product.tiling;
    tiling.baseK = 64;
    tiling.stepKa = tiling.stepKb = Between(random, 1, 2);
    tiling.depthA1 = tiling.depthB1 = 2 * tiling.stepKa;
    for (int byte = 0; byte < 4; ++byte) tiling.mxTypePara |= Between(random, 1, 3) << 8 * byte;
    const auto power = [&](int, int) { return 1 << Between(random, 0, 3); };
    const Matrix a_scales(m, scales, power), b_scales(n, scales, power);
    const GmArray<fp8_e8m0_t> a_scales_gm(m * scales), b_scales_gm(n * scales);
    a_scales.Put(a_scales_gm, Nd(scales));
    b_scales.Put(b_scales_gm, Nd(scales));
    using A = MatmulTypeWithScale<TPosition::GM, TPosition::GM, CubeFormat::ND, fp8_e4m3fn_t>;
    using B = MatmulTypeWithScale<TPosition::GM, TPosition::GM, CubeFormat::ND, fp8_e4m3fn_t, true>;
    ExpectClean(k950, [&] {
      MatmulImpl<A, B, InGm<float>, InGm<float>, CFG_MDL> matmul;
      matmul.Init(&tiling);
      product.SetOperands(matmul);
      matmul.SetTensorScaleA(Global(a_scales_gm));
      matmul.SetTensorScaleB(Global(b_scales_gm), true);
      matmul.IterateAll(Global(product.c_gm));
    });
    const Matrix a(m, product.k,
                   [&](int i, int k) { return product.a(i, k) * a_scales(i, k / 32); });
    const Matrix b(product.k, n,
                   [&](int k, int j) { return product.b(k, j) * b_scales(j, k / 32); });
    EXPECT_TRUE((a * b).IsIn(product.c_gm, Nd(n))) << round;
  }
}

TEST(MatmulOnOneChip, IndicesOfZeroKeepTheFirstTwoOfEachFourValuesOfK) {
  std::mt19937 random(4);
  Product<int8_t, int32_t> product(random, 20, 32, 128);
  product.tiling.baseK = 64;
  const Matrix kept = Matrix::Random(random, 64, 32);
  kept.Put(product.b_gm, Dn(64));
  const GmArray<uint8_t> indices(32 * 16);
  std::fill_n(indices.data(), 32 * 16, 0);
  using B = SparseMatmulType<TPosition::GM, TPosition::GM, CubeFormat::ND, int8_t, true>;
  ExpectClean(k910b, [&] {
    MatmulImpl<InGm<int8_t>, B, InGm<int32_t>, InGm<int32_t>, CFG_MDL> matmul;
    matmul.Init(&product.tiling);
    matmul.SetTensorA(Global(product.a_gm));
    matmul.SetTensorB(Global(product.b_gm), true);
    matmul.SetSparseIndex(Global(indices));
    matmul.IterateAll(Global(product.c_gm));
  });
  const Matrix b(128, 32, [&](int k, int n) { return k % 4 < 2 ? kept(k / 4 * 2 + k % 4, n) : 0; });
  EXPECT_TRUE((product.a * b).IsIn(product.c_gm, Nd(32)));
}

static_assert(GetMDLConfig(true).intrinsicsCheck && GetMDLConfig().doMultiDataLoad);
static_assert(GetSpecialMDLConfig().doSpecialMDL && GetIBShareNormConfig().doIBShareNorm);
static_assert(GetBasicConfig(32, 48, 64).basicN == 48 && ToMatmulConfig(kConstant).basicK == 32);
static_assert(AscendC::CeilDiv(33, 16) == 3 && CeilAlign(33, 16) == 48);

}  // namespace
}  // namespace asctwin::testing
