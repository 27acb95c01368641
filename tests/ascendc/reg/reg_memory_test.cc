// Register loads, stores and rearrangements.
#include "support/vector_test.h"

namespace {

using namespace AscendC;
using namespace AscendC::MicroAPI;
using namespace asctwin::testing;

// Element i of UB is i + 1.
template <class T, LoadDist kDist>
void ExpectLoad(int (*lane)(int)) {
  RegTensor<T> x;
  DataCopy<T, kDist>(x, TensorOf<T>(512, [](int i) { return i + 1; }).data());
  EXPECT_EQ(CodesOf(x), Tabulate<T>(256 / sizeof(T), lane)) << static_cast<int>(kDist);
}

CORE_TEST(RegLoad, Distributions) {
  using enum LoadDist;
  ExpectLoad<uint8_t, DIST_NORM>([](int i) { return i + 1; });
  ExpectLoad<uint8_t, DIST_BRC_B8>([](int) { return 1; });
  ExpectLoad<half, DIST_BRC_B16>([](int) { return 1; });
  ExpectLoad<float, DIST_BRC_B32>([](int) { return 1; });
  ExpectLoad<uint8_t, DIST_US_B8>([](int i) { return i / 2 + 1; });
  ExpectLoad<half, DIST_US_B16>([](int i) { return i / 2 + 1; });
  ExpectLoad<uint8_t, DIST_DS_B8>([](int i) { return 2 * i + 1; });
  ExpectLoad<half, DIST_DS_B16>([](int i) { return 2 * i + 1; });
  ExpectLoad<uint8_t, DIST_UNPACK_B8>([](int i) { return i % 2 == 0 ? i / 2 + 1 : 0; });
  ExpectLoad<half, DIST_UNPACK_B16>([](int i) { return i % 2 == 0 ? i / 2 + 1 : 0; });
  ExpectLoad<float, DIST_UNPACK_B32>([](int i) { return i % 2 == 0 ? i / 2 + 1 : 0; });
  ExpectLoad<uint8_t, DIST_UNPACK4_B8>([](int i) { return i % 4 == 0 ? i / 4 + 1 : 0; });
  ExpectLoad<half, DIST_BLK>([](int i) { return i % 16 + 1; });
  ExpectLoad<half, DIST_E2B_B16>([](int i) { return i / 16 + 1; });
  ExpectLoad<float, DIST_E2B_B32>([](int i) { return i / 8 + 1; });
}

// Lane i is i + 1, and every third is active.
template <class T, class Stored, StoreDist kDist>
void ExpectStore(int count) {
  const auto memory = Blank<Stored>(300);
  const auto x = RegisterOf<T>([](int i) { return i + 1; });
  DataCopy<Stored, kDist>(memory.data(), reinterpret_cast<const RegTensor<Stored>&>(x),
                          MaskOf<T>(kThirds));
  EXPECT_EQ(CodesOf(memory), Tabulate<Stored>(300, [&](int i) {
              return i < count && i % 3 == 0 ? i + 1 : kUntouched;
            }));
  StoreAlign<Stored, kDist>(memory.data(), reinterpret_cast<const RegTensor<Stored>&>(x), All());
  EXPECT_EQ(CodesOf(memory),
            Tabulate<Stored>(300, [&](int i) { return i < count ? i + 1 : kUntouched; }));
}

CORE_TEST(RegStore, WritesOnlyActiveElements) {
  using enum StoreDist;
  ExpectStore<uint8_t, uint8_t, DIST_NORM>(256);
  ExpectStore<uint64_t, uint64_t, DIST_NORM>(32);
  ExpectStore<uint32_t, uint32_t, DIST_NORM_B32>(64);
  ExpectStore<uint16_t, uint8_t, DIST_PACK_B16>(128);
  ExpectStore<uint32_t, uint16_t, DIST_PACK_B32>(64);
  ExpectStore<uint64_t, uint32_t, DIST_PACK_B64>(32);
  ExpectStore<uint32_t, uint8_t, DIST_PACK4_B32>(64);
}

CORE_TEST(RegStore, FirstElementAndInterleavedStoresIgnoreTheMask) {
  const MaskReg none = CreateMask<float, MaskPattern::ALLF>();
  const auto source = TensorOf<int32_t>(128, kIndex);
  const auto copy = Blank<int32_t>(128);
  RegTensor<int32_t> even;
  RegTensor<int32_t> odd;
  LoadAlign<int32_t, LoadDist::DIST_DINTLV_B32>(even, odd, source.data());
  EXPECT_EQ(CodesOf(odd), Tabulate<int32_t>(64, [](int i) { return 2 * i + 1; }));
  StoreAlign<int32_t, StoreDist::DIST_INTLV_B32>(copy.data(), even, odd, none);
  EXPECT_EQ(CodesOf(copy), CodesOf(source));
  const auto one = Blank<int32_t>(3);
  StoreAlign<int32_t, StoreDist::DIST_FIRST_ELEMENT_B32>(one.data() + 1, odd, none);
  EXPECT_EQ(CodesOf(one), (Codes{kUntouched, 1, kUntouched}));
}

CORE_TEST(RegLoad, PostUpdateAndAddressRegistersCountElements) {
  const auto source = TensorOf<int16_t>(1024, kIndex);
  int16_t* from = source.data();
  RegTensor<int16_t> x;
  DataCopy<int16_t, PostLiteral::POST_MODE_UPDATE>(x, from, 48);
  EXPECT_EQ(CodesOf(x)[0], 0U);
  EXPECT_EQ(from, source.data() + 48);
  LoadAlign(x, from, CreateAddrReg<int16_t>(2, 128, 3, 16));
  EXPECT_EQ(CodesOf(x)[0], 48U + 256 + 48);
  const auto target = Blank<int16_t>(256);
  int16_t* to = target.data();
  const MaskReg first = CreateMask<int16_t, MaskPattern::VL1>();
  DataCopy<int16_t, PostLiteral::POST_MODE_UPDATE>(to, x, 16, first);
  StoreAlign(to, x, CreateAddrReg<int16_t>(1, 32), first);
  EXPECT_EQ(CodesOf(target),
            Tabulate<int16_t>(256, [](int i) { return i == 0 || i == 48 ? 352 : kUntouched; }));
}

CORE_TEST(RegLoad, StridedBlocks) {
  const auto source = TensorOf<int32_t>(256, kIndex);
  int32_t* from = source.data();
  uint32_t count = 17;
  const MaskReg mask = UpdateMask<int32_t>(count);
  RegTensor<int32_t> x;
  DataCopy<int32_t, DataCopyMode::DATA_BLOCK_COPY, PostLiteral::POST_MODE_UPDATE>(x, from, 3, 2,
                                                                                  mask);
  EXPECT_EQ(CodesOf(x),
            Tabulate<int32_t>(64, [](int i) { return i < 24 ? i / 8 * 24 + i % 8 : 0; }));
  EXPECT_EQ(from, source.data() + 16);
  const auto target = Blank<int32_t>(64);
  int32_t* to = target.data();
  StoreAlign<int32_t, DataCopyMode::DATA_BLOCK_COPY, PostLiteral::POST_MODE_NORMAL>(to, x, 3, 1,
                                                                                    mask);
  EXPECT_EQ(CodesOf(target), Tabulate<int32_t>(64, [](int i) {
              return i / 8 % 3 == 1 && i <= 56 ? i - 8 : kUntouched;
            }));
  EXPECT_EQ(to, target.data());
}

CORE_TEST(RegLoad, Masks) {
  const Codes bytes = RandomCodes(64, 8, 1);
  const auto bit = [&](int i) { return bytes[i / 8] >> i % 8 & 1; };
  uint8_t* const memory = TensorOf<uint8_t>(bytes).data();
  MaskReg mask;
  LoadAlign<uint8_t, MaskDist::DIST_DS>(mask, memory);
  EXPECT_EQ(CodesOf(mask), Tabulate<bool>(256, [&](int i) { return bit(2 * i); }));
  DataCopy<uint8_t, MaskDist::DIST_US>(mask, memory);
  EXPECT_EQ(CodesOf(mask), Tabulate<bool>(256, [&](int i) { return bit(i / 2); }));
  const auto stored = Blank<uint8_t>(32);
  StoreAlign<uint8_t, MaskDist::DIST_PACK>(stored.data(), mask);
  EXPECT_EQ(CodesOf(stored),
            Tabulate<uint8_t>(32, [&](int i) { return i < 16 ? bytes[i] : kUntouched; }));

  const auto words = Blank<uint32_t>(3);
  uint32_t* to = words.data();
  UnalignRegForStore ureg;
  StoreUnAlign(to, MaskOf<float>([](int i) { return i == 2 || i == 33; }), ureg);
  StoreUnAlignPost(to, ureg, 0);
  EXPECT_EQ(CodesOf(words), (Codes{4, 2, kUntouched}));
}

CORE_TEST(RegUnaligned, AStoreHoldsBackItsTailUntilPost) {
  const auto source = TensorOf<int32_t>(256, kIndex);
  const auto target = Blank<int32_t>(128);
  int32_t* from = source.data() + 5;
  int32_t* to = target.data() + 3;
  UnalignReg in;
  UnalignReg out;
  RegTensor<int32_t> x;
  DataCopyUnAlignPre(in, from);
  for (const int count : {2, 1, 64, 7}) {
    DataCopyUnAlign(x, in, from, count);
    DataCopyUnAlign(to, x, out, count);
  }
  const auto written_until = [](int end) {
    return Tabulate<int32_t>(128, [&](int i) { return i >= 3 && i < end ? i + 2 : kUntouched; });
  };
  EXPECT_EQ(CodesOf(target), written_until(72));
  DataCopyUnAlignPost(to, out, 0);
  EXPECT_EQ(CodesOf(target), written_until(77));
  Load(x, from);
  Store(to, x, 9);
  EXPECT_EQ(CodesOf(target), written_until(86));
}

CORE_TEST(RegUnaligned, SqueezeAppendsThroughTheAddressRegister) {
  const auto target = Blank<int32_t>(48);
  UnalignRegForStore ureg;
  ClearSpr<SpecialPurposeReg::AR>();
  for (int round = 0; round < 2; ++round) {
    auto x = RegisterOf<int32_t>([&](int i) { return 66 * round + i; });
    GatherMask<int32_t, GatherMaskMode::STORE_REG>(x, x, MaskOf<float>(kThirds));
    EXPECT_EQ(CodesOf(x)[22], 0U);
    StoreUnAlign<int32_t, PostLiteral::POST_MODE_UPDATE>(target.data(), x, ureg);
  }
  StoreUnAlignPost(target.data(), ureg);
  EXPECT_EQ(CodesOf(target),
            Tabulate<int32_t>(48, [](int i) { return i < 44 ? 3 * i : kUntouched; }));
  EXPECT_EQ(GetSpr<SpecialPurposeReg::AR>(), 44 * 4);
}

CORE_TEST(RegGather, ElementsBytesAndBlocks) {
  const auto source = TensorOf<uint32_t>(256, [](int i) { return i + 1000; });
  auto x = RegisterOf<uint32_t>([](int i) { return i % 3 == 0 ? 255 - i : 1 << 30; });
  DataCopyGather(x, source.data(), x, MaskOf<float>(kThirds));
  EXPECT_EQ(CodesOf(x), Tabulate<uint32_t>(64, [](int i) { return i % 3 == 0 ? 1255 - i : 0; }));
  GatherB(x, source.data(), RegisterOf<uint32_t>([](int i) { return 64 * (7 - i); }), All());
  EXPECT_EQ(CodesOf(x),
            Tabulate<uint32_t>(64, [](int i) { return 1000 + 16 * (7 - i / 8) + i % 8; }));

  const auto bytes = TensorOf<int8_t>(128, [](int i) { return -i; });
  const auto reversed = RegisterOf<uint16_t>([](int i) { return 127 - i; });
  RegTensor<int16_t> wide;
  Gather(wide, bytes.data(), reversed, All());
  EXPECT_EQ(CodesOf(wide, 2), (Codes{129, 130}));
  const auto target = Blank<int8_t>(128);
  Scatter(target.data(), reinterpret_cast<RegTensor<int8_t>&>(wide), reversed,
          MaskOf<half>(kThirds));
  EXPECT_EQ(CodesOf(target),
            Tabulate<int8_t>(128, [](int i) { return (127 - i) % 3 == 0 ? -i : kUntouched; }));
}

TEST(RegGather, AWildIndexEndsTheLaunch) {
  EXPECT_TRUE(FailsWith("leads outside UB", 1, [] {
    auto x = RegisterOf<uint32_t>(Codes{1 << 24});
    Gather(x, NewTensor<uint32_t>(8).data(), x, CreateMask<float, MaskPattern::VL1>());
  }));
}

CORE_TEST(RegRearrange, WorksInPlace) {
  auto a = RegisterOf<int16_t>([](int i) { return -i; });
  auto b = RegisterOf<int16_t>([](int i) { return 1000 + i; });
  Interleave(a, b, a, b);
  EXPECT_EQ(CodesOf(b),
            Tabulate<int16_t>(128, [](int i) { return i % 2 == 0 ? -64 - i / 2 : 1064 + i / 2; }));
  DeInterleave(a, b, a, b);
  EXPECT_EQ(CodesOf(b), Tabulate<int16_t>(128, [](int i) { return 1000 + i; }));
  auto& wide = reinterpret_cast<RegTensor<int32_t>&>(a);
  UnPack<int32_t, int16_t, HighLowPart::HIGHEST>(wide, a);
  EXPECT_EQ(CodesOf(wide), Tabulate<int32_t>(64, [](int i) { return -64 - i; }));
  Pack<uint16_t, int32_t, HighLowPart::HIGHEST>(reinterpret_cast<RegTensor<uint16_t>&>(a), wide);
  EXPECT_EQ(CodesOf(a), Tabulate<int16_t>(128, [](int i) { return i < 64 ? 0 : -i; }));
  Gather(b, b, RegisterOf<uint16_t>([](int i) { return 168 + i; }));
  EXPECT_EQ(CodesOf(b), Tabulate<int16_t>(128, [](int i) { return 1000 + (40 + i) % 128; }));
  Unsqueeze(b, MaskOf<half>(kThirds));
  EXPECT_EQ(CodesOf(b), Tabulate<int16_t>(128, [](int i) { return (i + 2) / 3; }));
}

}  // namespace
