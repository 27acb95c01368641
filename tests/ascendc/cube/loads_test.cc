// Every way into L1, L0A, L0B and the bias table, against the layouts' formulas.
#include "ascendc/cube/cube_test.h"
#include "asctwin/numerics/simd_target.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;

template <class T>
constexpr int kWidth = 256 / kElementBits<T>;

template <class T>
void ExpectColumns(std::mt19937& random) {
  const int rows = Between(random, 1, 40), columns = Between(random, 1, 70), width = kWidth<T>;
  const int pitch = 70 + Between(random, 0, 5), height = rows + Between(random, 0, 3);
  const Matrix matrix = Matrix::Random(random, rows, columns, -100, 100);
  const Matrix padded = matrix.Part(0, rows, 0, Up(columns, width));
  const GmArray<T> by_rows(rows * pitch), by_columns(columns * pitch);
  matrix.Put(by_rows, Nd(pitch));
  matrix.Put(by_columns, Dn(pitch));
  ExpectClean(k950, [&] {
    const auto first = In<T>(TPosition::A1), second = In<T>(TPosition::B1, 32 << 10);
    DataCopy(first, Global(by_rows), Nd2NzParams(1, rows, columns, 0, pitch, height, 1, 0));
    DataCopy(second, Global(by_columns), Dn2NzParams(1, rows, columns, 0, pitch, height, 1, 0));
    EXPECT_TRUE(padded.IsIn(first, Nz(height, width)));
    EXPECT_TRUE(padded.IsIn(second, Nz(height, width)));
  });
}

TEST(CubeLoads, RowsAndColumnsBecomeNzWithZerosAfterEachRow) {
  std::mt19937 random(1);
  for (int round = 0; round < 8; ++round) {
    ExpectColumns<int8_t>(random);
    ExpectColumns<half>(random);
    ExpectColumns<float>(random);
  }
}

TEST(CubeLoads, SeveralMatricesMakeZzAndSmallColumnsHoldFourElements) {
  std::mt19937 random(2);
  const Matrix matrix = Matrix::Random(random, 32, 48);
  const GmArray<half> source(32 * 48);
  matrix.Put(source, Nd(48));
  ExpectClean(k950, [&] {
    const auto zz = In<half>(TPosition::A1), small = In<half>(TPosition::A1, 8192);
    DataCopy(zz, Global(source), Nd2NzParams(2, 16, 48, 16 * 48, 48, 16, 1, 16 * 48));
    DataCopy<half, true>(small, Global(source), Nd2NzParams(1, 5, 3, 0, 48, 0, 0, 0));
    EXPECT_TRUE(matrix.IsIn(zz, Zz(48, 16)));
    EXPECT_TRUE(matrix.Part(0, 5, 0, 3).Part(0, 8, 0, 4).IsIn(small, Nd(4)));
  });
}

TEST(CubeLoads, FractalsFollowTheirStridesUpAndDown) {
  std::mt19937 random(3);
  const Matrix fractals = Matrix::Random(random, 8, 256, -999, 999);
  const GmArray<half> source(8 * 256), out(256);
  fractals.Put(source, Nd(256));
  const auto picked = [&](int first, int step) {
    return Matrix(3, 256,
                  [&](int row, int column) { return fractals(first + step * row, column); });
  };
  ExpectClean(k910b, [&] {
    const auto l1 = In<half>(TPosition::A1), a = In<half>(TPosition::A2),
               b = In<half>(TPosition::B2);
    LoadData(l1, Global(source), LoadData2DParams(0, 8, 1, 0, 0, false, 0));
    LoadData(a, Global(source), LoadData2DParams(1, 3, 2, 0, 1, false, 0));
    Settle();
    LoadData(b, l1, LoadData2DParams(7, 3, 3, 0, 0, true, 1));
    DataCopy(Global(out), l1[512], 256);
    EXPECT_TRUE(picked(1, 2).IsIn(a, Nd(512)));
    EXPECT_TRUE(
        picked(7, -3).IsIn(b, [](int row, int at) { return row * 256 + at % 16 * 16 + at / 16; }));
  });
  EXPECT_TRUE(fractals.Part(2, 1, 0, 256).IsIn(out, Nd(0)));
}

// The matrix is whole squares, and a part of it is loaded as it is and transposed.
template <class T>
void ExpectRectangle(std::mt19937& random) {
  constexpr int kSide = std::max(16, kWidth<T>), width = kWidth<T>;
  const int top = kSide * Between(random, 0, 1), rows = kSide * Between(random, 1, 2);
  const int left = kSide * Between(random, 0, 1), columns = kSide * Between(random, 1, 2);
  const Matrix matrix = Matrix::Random(random, 3 * kSide, 3 * kSide);
  const Matrix part = matrix.Part(top, rows, left, columns);
  ExpectClean(k950, [&] {
    const auto l1 = In<T>(TPosition::A1), a = In<T>(TPosition::A2), b = In<T>(TPosition::B2);
    matrix.Put(l1, Nz(3 * kSide, width));
    LoadData2DParamsV2 params(top / 16, left / width, rows / 16, columns / width, 3 * kSide / 16,
                              rows / 16 + 1, false, 0);
    LoadData(a, l1, params);
    EXPECT_TRUE(part.IsIn(a, Nz(rows + 16, width)));
    params.ifTranspose = true;
    params.dstStride = columns / 16;
    LoadData<TPosition::B2, TPosition::B1>(b, l1, Load2DBitModeParam(params));
    EXPECT_TRUE(part.IsIn(b, Zn(columns, width)));
  });
}

TEST(CubeLoads, ARectangleOfAnyTypeMovesOrIsTransposed) {
  std::mt19937 random(4);
  // The best target comes last, and stays.
  for (const SimdTarget target : SupportedSimdTargets()) {
    SetSimdTarget(Name(target));
    ExpectRectangle<int4b_t>(random);
    ExpectRectangle<int8_t>(random);
    ExpectRectangle<half>(random);
    ExpectRectangle<float>(random);
  }
}

// One row of two squares becomes a row of ZN.
template <class T>
void ExpectSquares(int chip, std::mt19937& random) {
  constexpr int kSide = std::max(16, kWidth<T>), width = kWidth<T>,
                kParts = kSide * kSide / (16 * width);
  const Matrix matrix = Matrix::Random(random, kSide, 2 * kSide);
  ExpectClean(chip, [&] {
    const auto l1 = In<T>(TPosition::B1), b = In<T>(TPosition::B2);
    matrix.Put(l1, Nz(kSide, width));
    if (chip == k950) {
      LoadDataWithTranspose(b, l1, LoadData2dTransposeParamsV2(0, 2, kParts, kParts - 1, 0, 0));
    } else {
      LoadDataWithTranspose(b, l1,
                            width == 8 ? LoadData2dTransposeParams(0, 2, 1, 0, 1)
                                       : LoadData2dTransposeParams(0, 2, 1, kParts - 1, 0));
    }
    EXPECT_TRUE(matrix.IsIn(b, Zn(2 * kSide, width)));
  });
}

TEST(CubeLoads, SquaresAreTransposed) {
  std::mt19937 random(5);
  for (const int chip : {k950, k910b}) {
    ExpectSquares<int4b_t>(chip, random);
    ExpectSquares<int8_t>(chip, random);
    ExpectSquares<half>(chip, random);
  }
  ExpectSquares<float>(k910b, random);
}

TEST(CubeLoads, AnImageUnfoldsIntoItsWindows) {
  std::mt19937 random(6);
  for (int round = 0; round < 24; ++round) {
    const int chip = round % 2 == 0 ? k950 : k910b, form = round / 2 % 4;
    const int height = Between(random, 5, 8), width = Between(random, 5, 8),
              planes = Between(random, 1, 2);
    const int filter_h = Between(random, 1, 3), filter_w = Between(random, 1, 3);
    const int stride = Between(random, 1, 2), dilation = Between(random, 1, 2);
    const uint8_t pads[] = {static_cast<uint8_t>(round % 3), 1, static_cast<uint8_t>(round % 2), 0};
    const int across = (width + pads[0] + pads[1] - (filter_w - 1) * dilation - 1) / stride + 1;
    const int down = (height + pads[2] + pads[3] - (filter_h - 1) * dilation - 1) / stride + 1;
    const int m = across * down, k = planes * filter_h * filter_w * 16;
    const Matrix image = Matrix::Random(random, height * width, planes * 16);
    const Matrix windows(m, k, [&](int row, int column) {
      const int y = row / across * stride + column / 16 / filter_w % filter_h * dilation - pads[2];
      const int x = row % across * stride + column / 16 % filter_w * dilation - pads[0];
      const bool inside = y >= 0 && y < height && x >= 0 && x < width;
      return inside ? image(y * width + x, column / 16 / (filter_h * filter_w) * 16 + column % 16)
                    : 9;
    });
    ExpectClean(chip, [&] {
      const auto l1 = In<half>(TPosition::A1), a = In<half>(TPosition::A2),
                 b = In<half>(TPosition::B2);
      image.Put(l1, Nz(height * width, 16));
      const LoadData3DParamsV2<half> params(pads, height, width, planes * 16, k, m, 0, 0, stride,
                                            stride, filter_w, filter_h, dilation, dilation, false,
                                            false, half(9));
      if (form == 0) {
        LoadData(a, l1, params);
      } else if (form == 1) {
        Load3DSetFMatrixCal(height, width, pads);
        Load3DSetPaddingCal(half(9));
        const Load3DBitModeParam packed(params);
        const uint64_t filter =
            stride * 0x101 | filter_w << 16 | filter_h << 24 | dilation * uint64_t{0x101} << 32;
        LoadData(a, l1,
                 LoadData3DParamsV2Pro(planes * 16, false, false, false, false, false,
                                       packed.GetConfig0(), filter));
      } else if (form == 2) {
        SetFmatrix(SetFMatrixBitModeParams(params), FmatrixMode::FMATRIX_LEFT);
        SetLoadDataPaddingValue(half(9));
        LoadData<TPosition::A2, TPosition::A1>(a, l1, Load3DBitModeParam(params));
      } else {
        LoadDataImpl(b, l1, params);
        EXPECT_TRUE(windows.IsIn(b, Zn(k, 16)));
        return;
      }
      EXPECT_TRUE(windows.IsIn(a, LayoutOfA(chip, m, k, 16)));
    });
  }
}

TEST(CubeLoads, AnImageLoadRepeatsSpreadsAndWraps) {
  std::mt19937 random(7);
  const Matrix matrix = Matrix::Random(random, 64, 32);
  const uint8_t none[4] = {};
  const LoadData3DParamsV2<half> strip(none, 1, 64, 32, 32, 16, 0, 0, 1, 1, 1, 1, 1, 1, false,
                                       false, half(0));
  ExpectClean(k950, [&] {
    const auto l1 = In<half>(TPosition::A1), a = In<half>(TPosition::A2);
    matrix.Put(l1, Nz(64, 16));
    SetLoadDataRepeatWithStride({2, 2, 0, 5});
    LoadDataWithStride(a, l1, strip);
    EXPECT_TRUE(matrix.Part(0, 16, 0, 32).IsIn(a, Nz(80, 16)));
    EXPECT_TRUE(matrix.Part(32, 16, 0, 32).IsIn(a[256], Nz(80, 16)));
  });
  ExpectClean(k910b, [&] {
    const auto l1 = In<half>(TPosition::A1), a = In<half>(TPosition::A2);
    matrix.Put(l1, Nz(64, 16));
    SetLoadDataRepeat({0, 1, 0});
    SetLoadDataBoundary(2048);
    LoadData(a, l1, strip);
    EXPECT_TRUE(matrix.Part(0, 16, 0, 16).IsIn(a[256], Nd(16)));
  });
}

TEST(CubeLoads, FillLeavesItsGaps) {
  ExpectClean(k910b, [] {
    const auto l1 = In<half>(TPosition::A1);
    const auto a = In<float>(TPosition::A2);
    Fill(l1, InitConstValueParams<half>(1, 6, 0, half(1)));
    Settle();
    Fill(l1, InitConstValueParams<half>(2, 1, 2, half(2)));
    InitConstValue(a, InitConstValueParams<float>(1, 2, 0, 1.5F));
    EXPECT_TRUE(Matrix(6, 16, [](int row, int) { return row % 3 == 0 ? 2 : 1; }).IsIn(l1, Nd(16)));
    EXPECT_TRUE(Matrix(2, 128, [](int, int) { return 1.5; }).IsIn(a, Nd(128)));
  });
}

TEST(CubeLoads, TheBiasTableWidensAndCountsItsChipsBlocks) {
  std::mt19937 random(8);
  const Matrix bias = Matrix::Random(random, 1, 64);
  for (const int chip : {k950, k910b}) {
    ExpectClean(chip, [&] {
      const auto narrow = In<half>(TPosition::C1);
      const auto wide = In<float>(TPosition::C1, 1024), table = In<float>(TPosition::C2);
      bias.Put(narrow, Nd(0));
      bias.Put(wide, Nd(0));
      DataCopy(table, narrow, DataCopyParams(1, chip == k950 ? 4 : 2, 0, 0));
      DataCopy(table[64], wide, DataCopyParams(1, chip == k950 ? 8 : 4, 0, 0));
      DataCopy(table[128], wide, 64);
      for (const int start : {0, 64, 128}) EXPECT_TRUE(bias.IsIn(table[start], Nd(0)));
    });
  }
}

TEST(CubeLoads, UbAndL1ReachEachOther) {
  std::mt19937 random(9);
  const Matrix matrix = Matrix::Random(random, 16, 32);
  const auto kernel = [&] {
    const auto l1 = In<half>(TPosition::A1), ub = In<half>(TPosition::VECIN);
    if (OnCube()) {
      CrossCoreWaitFlag(0);
      EXPECT_TRUE(matrix.IsIn(l1, Nd(32)));
      EXPECT_TRUE(matrix.IsIn(l1[512], Nz(16, 16)));
      EXPECT_TRUE(matrix.Part(0, 16, 0, 10).Part(0, 16, 0, 16).IsIn(l1[1024], Nd(16)));
      DataCopyL1ToUB<half, 1>(ub, l1[512], 512);
      return CrossCoreSetFlag<2, PIPE_MTE1>(1);
    }
    if (GetSubBlockIdx() == 0) {
      matrix.Put(ub, Nd(32));
      DataCopy(l1, ub, 512);
      DataCopy(l1[512], ub, Nd2NzParams(1, 16, 32, 0, 32, 16, 1, 0));
      DataCopyPad(l1[1024], ub, DataCopyExtParams(16, 20, 1, 0, 0),
                  Nd2NzParams(1, 16, 10, 0, 10, 16, 1, 0));
    }
    CrossCoreSetFlag<2, PIPE_MTE3>(0);
    CrossCoreWaitFlag(1);
    if (GetSubBlockIdx() == 0) return;
    EXPECT_TRUE(matrix.IsIn(ub, Nz(16, 16)));
  };
  ExpectClean(k950, kernel, {1, 2});
}

TEST(CubeLoads, AllOfL1IsThereOnThe910b) {
  ExpectClean(k910b, [] {
    const LocalTensor<half> last(TPosition::B1, (512 << 10) - 32, 16);
    Fill(last, InitConstValueParams<half>(1, 1, 0, half(3)));
    EXPECT_TRUE(Matrix(1, 16, [](int, int) { return 3; }).IsIn(last, Nd(0)));
  });
}

TEST(CubeLoads, AnAddressFromATensorPlacesAnother) {
  ExpectClean(k950, [] {
    const auto first = In<half>(TPosition::A1, 1024);
    EXPECT_EQ(LocalTensor<half>(TPosition::A1, first.GetPhyAddr() + 64, 16).data(),
              first.data() + 32);
    LocalTensor<half> second;
    second.SetAddr(
        {.dataLen = 64, .bufferAddr = 2048, .logicPos = static_cast<uint8_t>(TPosition::A1)});
    EXPECT_TRUE(second.data() == first.data() + 512 && second.GetSize() == 32);
  });
}

// g++ 12 crashes on such a config if the function takes it by reference.
template <class T>
struct KeepsShape {
  static constexpr IsResetLoad3dConfig kConfig = {false, true};
  static void Load(const LoadData3DParamsV2<half>& params) {
    LoadData<half, kConfig>(In<half>(TPosition::A2), In<half>(TPosition::A1), params);
  }
};

TEST(CubeLoads, AConfigKeepsTheShapeThatWasSet) {
  std::mt19937 random(10);
  const Matrix matrix = Matrix::Random(random, 16, 16);
  ExpectClean(k910b, [&] {
    const uint8_t none[4] = {};
    matrix.Put(In<half>(TPosition::A1), Nd(16));
    SetFmatrix(1, 16, none, FmatrixMode::FMATRIX_LEFT);
    KeepsShape<int>::Load({none, 0, 0, 16, 16, 16, 0, 0, 1, 1, 1, 1, 1, 1, false, false, half(0)});
    EXPECT_TRUE(matrix.IsIn(In<half>(TPosition::A2), Nd(16)));
  });
}

// A field of 1 is that bit of its word alone.
#define EXPECT_FIELD(Params, Field, Word, bit)                                         \
  do {                                                                                 \
    Params params;                                                                     \
    params.Set##Word(0);                                                               \
    params.Set##Field(1);                                                              \
    EXPECT_TRUE(params.Get##Word() == uint64_t{1} << bit && params.Get##Field() == 1); \
  } while (false)

TEST(CubeLoads, PackedFieldsLieWhereTheReferenceSays) {
  EXPECT_FIELD(Load2DBitModeParam, MStartPosition, Config0, 0);
  EXPECT_FIELD(Load2DBitModeParam, KStartPosition, Config0, 16);
  EXPECT_FIELD(Load2DBitModeParam, MStep, Config0, 32);
  EXPECT_FIELD(Load2DBitModeParam, KStep, Config0, 40);
  EXPECT_FIELD(Load2DBitModeParam, SrcStride, Config1, 0);
  EXPECT_FIELD(Load2DBitModeParam, DstStride, Config1, 16);
  EXPECT_FIELD(Load3DBitModeParam, KExtension, Config0, 0);
  EXPECT_FIELD(Load3DBitModeParam, MExtension, Config0, 16);
  EXPECT_FIELD(Load3DBitModeParam, KStartPt, Config0, 32);
  EXPECT_FIELD(Load3DBitModeParam, MStartPt, Config0, 48);
  EXPECT_FIELD(Load3DBitModeParam, StrideW, Config1, 0);
  EXPECT_FIELD(Load3DBitModeParam, StrideH, Config1, 6);
  EXPECT_FIELD(Load3DBitModeParam, FilterW, Config1, 12);
  EXPECT_FIELD(Load3DBitModeParam, FilterH, Config1, 20);
  EXPECT_FIELD(Load3DBitModeParam, DilationFilterW, Config1, 28);
  EXPECT_FIELD(Load3DBitModeParam, DilationFilterH, Config1, 36);
  EXPECT_FIELD(Load3DBitModeParam, FilterSizeW, Config1, 44);
  EXPECT_FIELD(Load3DBitModeParam, FilterSizeH, Config1, 45);
  EXPECT_FIELD(Load3DBitModeParam, Transpose, Config1, 46);
  EXPECT_FIELD(Load3DBitModeParam, FmatrixCtrl, Config1, 47);
  EXPECT_FIELD(Load3DBitModeParam, ChannelSize, Config1, 48);
  EXPECT_FIELD(MmadBitModeParams, M, Config0, 0);
  EXPECT_FIELD(MmadBitModeParams, K, Config0, 12);
  EXPECT_FIELD(MmadBitModeParams, N, Config0, 24);
  EXPECT_FIELD(MmadBitModeParams, UnitFlag, Config0, 55);
  EXPECT_FIELD(MmadBitModeParams, DisableGemv, Config0, 61);
  EXPECT_FIELD(MmadBitModeParams, CmatrixSource, Config0, 62);
  EXPECT_FIELD(MmadBitModeParams, CmatrixInitVal, Config0, 63);
  EXPECT_FIELD(SetFMatrixBitModeParams, L1W, Config0, 0);
  EXPECT_FIELD(SetFMatrixBitModeParams, L1H, Config0, 16);

  Load2DBitModeParam load;
  load.SetConfig1(0xFFFB);
  load.SetIfTranspose(true);
  EXPECT_TRUE(load.GetSrcStride() == -5 && load.GetIfTranspose());
  SetFMatrixBitModeParams image;
  const uint8_t pads[] = {1, 2, 3, 4};
  image.SetPadList(pads);
  EXPECT_EQ(image.GetConfig0(), uint64_t{0x04030201} << 32);
}
#undef EXPECT_FIELD

}  // namespace
}  // namespace asctwin::testing
