// The C API's and the built-ins' comparisons, reductions, rearrangements and copies.
#include "c_api/asc_simd.h"
#include "support/kernel_tensors.h"
#include "support/vector_test.h"

namespace asctwin::testing {
namespace {

using AscendC::LocalTensor;

// `call` writes to y. Its first elements must be exact(0), exact(1) and so on.
template <class T>
void ExpectResult(const char* text, int count, FunctionRef<void(T*)> call,
                  FunctionRef<double(int)> exact) {
  const uint32_t free_address = next_ub_address;
  const LocalTensor<T> y = Blank<T>(512);
  asc_set_mask_norm();
  asc_set_vector_mask(sizeof(T) == 2 ? ~uint64_t{0} : 0, ~uint64_t{0});
  call(y.data());
  EXPECT_EQ(CodesOf(y, count), Tabulate<T>(count, exact)) << text;
  next_ub_address = free_address;
}

#define EXPECT_RESULT(T, count, exact, ...)                               \
  ExpectResult<T>(                                                        \
      #__VA_ARGS__, count, [&](std::add_pointer_t<T> y) { __VA_ARGS__; }, \
      [&]([[maybe_unused]] int i) -> double { return exact; })
#define IN_C(T, count, exact, name, ...)                \
  EXPECT_RESULT(T, count, exact, name(y, __VA_ARGS__)); \
  EXPECT_RESULT(T, count, exact, name##_sync(y, __VA_ARGS__))

// Each of 0 to 63 once.
constexpr auto kShuffled = [](int i) { return (i * 37 + 11) % 64; };

int ByteOfBits(int byte, FunctionRef<bool(int)> holds) {
  int bits = 0;
  for (int bit = 0; bit < 8; ++bit) bits |= static_cast<int>(holds(8 * byte + bit)) << bit;
  return bits;
}

CORE_TEST(OnPointers, Comparisons) {
  float* const a = TensorOf<float>(64, [](int i) { return i % 5; }).data();
  float* const b = TensorOf<float>(64, [](int i) { return i % 3; }).data();
#define BITS(condition) ByteOfBits(i, [](int k) { return condition; })
#define COMPARISON(name, op)                                                                   \
  IN_C(uint8_t, 8, BITS(k % 5 op k % 3), asc_##name, a, b, 1, 1, 1, 1, 8, 8, 8);               \
  IN_C(uint8_t, 8, BITS(k % 5 op 2), asc_##name##_scalar, a, 2.0F, 1, 1, 1, 8, 8);             \
  EXPECT_RESULT(uint8_t, 8, BITS(k % 5 op k % 3), vcmpv_##name(y, a, b, 1, 1, 1, 1, 8, 8, 8)); \
  EXPECT_RESULT(uint8_t, 8, BITS(k % 5 op 2), vcmpvs_##name(y, a, 2.0F, 1, 1, 1, 8, 8));       \
  EXPECT_RESULT(uint8_t, 8, BITS(k % 5 op k % 3), vcmp_##name(a, b, 1, 1, 1, 1, 8, 8, 8),      \
                get_cmpmask(y));                                                               \
  EXPECT_RESULT(uint8_t, 8, BITS(k % 3 op k % 5), asc_##name(b, a, 1, 1, 1, 1, 8, 8, 8),       \
                asc_get_cmp_mask(y))
  COMPARISON(eq, ==);
  COMPARISON(ne, !=);
  COMPARISON(lt, <);
  COMPARISON(le, <=);
  COMPARISON(gt, >);
  COMPARISON(ge, >=);
}

CORE_TEST(OnPointers, Selections) {
  float* const a = TensorOf<float>(64, kIndex).data();
  float* const b = TensorOf<float>(64, [](int i) { return -1 - i; }).data();
  uint32_t* const even = TensorOf<uint32_t>(8, [](int) { return 0x55555555; }).data();
  uint32_t* const odd = TensorOf<uint32_t>(8, [](int) { return 0xAAAAAAAA; }).data();
  asc_set_cmp_mask(even);
  IN_C(float, 64, i % 2 == 0 ? i : -1 - i, asc_select, a, b, 64);
  set_cmpmask(odd);
  EXPECT_RESULT(float, 64, i % 2 == 1 ? i : -1 - i, vsel(y, a, b, 1, 1, 1, 1, 8, 8, 8, 0));

  const auto chosen = Blank<float>(32);
  AscendC::SelectWithBytesMask(chosen, TensorOf<float>(32, kIndex), -1.0F,
                               TensorOf<uint8_t>(32, kThirds), NewTensor<uint8_t>(1024),
                               {1, 32, 32});
  EXPECT_EQ(CodesOf(chosen), Tabulate<float>(32, [](int i) { return kThirds(i) ? -1 : i; }));

  IN_C(float, 21, i < 20 ? 2 * i : kUntouched, asc_reduce, a, even, 40);
  EXPECT_EQ(asc_get_rsvd_count(), 20);
  IN_C(float, 32, 2 * i + 1, asc_squeeze, a, odd, 1, 1, 1, 1, 8, 8, 8);
  EXPECT_RESULT(float, 6, i < 5 ? 2 * i + 1 : kUntouched, asc_set_mask_count(),
                asc_set_vector_mask(0, 10), vreducev2(y, a, a, 1, 1, 2, 8, 8), set_mask_norm());
  EXPECT_EQ(get_rsvd_cnt(), 5);
}

CORE_TEST(OnPointers, Reductions) {
  const std::vector<float> values = [] {
    std::vector<float> all(64);
    for (int i = 0; i < 64; ++i) all[i] = kShuffled(i);
    return all;
  }();
  float* const x = TensorOf<float>(64, kShuffled).data();
  const auto stretch = [&](int i, int size) { return std::span(values).subspan(i * size, size); };
  const auto sum = [](auto part) { return std::reduce(part.begin(), part.end()); };
#define REDUCTION(count, exact, name, builtin) \
  IN_C(float, count, exact, name, x, 64);      \
  EXPECT_RESULT(float, count, exact, builtin(y, x, 1, 1, 1, 8))
  REDUCTION(8, std::ranges::max(stretch(i, 8)), asc_datablock_reduce_max, vcgmax);
  REDUCTION(8, std::ranges::min(stretch(i, 8)), asc_datablock_reduce_min, vcgmin);
  REDUCTION(8, sum(stretch(i, 8)), asc_datablock_reduce_sum, vcgadd);
  REDUCTION(32, sum(stretch(i, 2)), asc_pair_reduce_sum, vcpadd);
  REDUCTION(1, sum(stretch(i, 64)), asc_repeat_reduce_sum, vcadd);

  AscendC::ReduceSum(Blank<float>(8), TensorOf<float>(64, kShuffled), Blank<float>(8), 64);
  EXPECT_EQ(AscendC::GetAccVal(), CodeOf(sum(values)));

  // An index is an integer's bits.
#define EXTREME(name, extreme)                                                                     \
  {                                                                                                \
    const uint32_t index = std::ranges::find(values, extreme) - values.begin();                    \
    const float bits = std::bit_cast<float>(index);                                                \
    IN_C(float, 2, i == 0 ? (extreme) : bits, asc_repeat_reduce_##name##_value_index, x, 64);      \
    IN_C(float, 2, i == 1 ? (extreme) : bits, asc_repeat_reduce_##name##_index_value, x, 64);      \
    IN_C(float, 2, i == 0 ? (extreme) : kUntouched, asc_repeat_reduce_##name##_only_value, x, 64); \
    IN_C(float, 2, i == 0 ? bits : kUntouched, asc_repeat_reduce_##name##_only_index, x, 64);      \
    EXPECT_RESULT(float, 2, i == 1 ? (extreme) : bits, vc##name(y, x, 1, 1, 1, 8, INDEX_VALUE));   \
    std::pair<float, uint32_t> kept;                                                               \
    asc_get_reduce_##name##_cnt(kept.first, kept.second);                                          \
    EXPECT_EQ(kept, std::pair(extreme, index));                                                    \
    std::pair<float, float> current, former;                                                       \
    AscendC::GetReduceRepeatMaxMinSpr(current.first, current.second);                              \
    AscendC::GetReduceMaxMinCount(former.first, former.second);                                    \
    EXPECT_TRUE(current == std::pair(extreme, bits) && former == current);                         \
  }
  EXTREME(max, 63.0F)
  EXTREME(min, 0.0F)
}

CORE_TEST(OnPointers, GathersAndBroadcasts) {
  uint32_t* const x = TensorOf<uint32_t>(64, [](int i) { return 100 + i; }).data();
  const auto base = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(x));
  uint32_t* const elements = TensorOf<uint32_t>(64, [](int i) { return 4 * kShuffled(i); }).data();
  IN_C(uint32_t, 64, 100 + kShuffled(i), asc_gather, x, elements, 64);
  EXPECT_RESULT(uint32_t, 64, 100 + kShuffled(i), vgather(y, elements, base, 8, 1));
  uint32_t* const blocks = TensorOf<uint32_t>(8, [](int i) { return 32 * (7 - i); }).data();
  IN_C(uint32_t, 64, 100 + (i ^ 56), asc_gather_datablock, x, blocks, 8, 1, 1);
  EXPECT_RESULT(uint32_t, 64, 100 + (i ^ 56), vgatherb(y, blocks, base, 8, 1, 1));
  IN_C(uint32_t, 64, 100 + (i >> 3), asc_brcb, x, 1, 8, 1);
  EXPECT_RESULT(uint32_t, 64, 100 + (i >> 3), vbrcb(y, x, 1, 8, 1));
}

// Sets the registers from VA0 to the blocks of y, and those from VA2 to the blocks of x.
template <class T>
void PointAtBlocks(T* y, T* x) {
  for (const ub_addr8_t name : {VA0, VA1, VA2, VA3}) {
    std::array<T*, 8> blocks = {};
    for (int i = 0; i < 8; ++i)
      blocks[i] = (name < VA2 ? y : x) + (name % 2 * 8 + i) * (32 / sizeof(T));
    asc_set_va_reg(name, blocks.data());
  }
}

CORE_TEST(OnPointers, Transpositions) {
  uint16_t* const x = TensorOf<uint16_t>(256, kIndex).data();
  IN_C(uint16_t, 256, i % 16 * 16 + (i >> 4), asc_transpose, x);
  EXPECT_RESULT(uint16_t, 256, i % 16 * 16 + (i >> 4), vtranspose(y, x));
#define TRANSPOSITION(T, count, exact, name)                                                  \
  {                                                                                           \
    auto* const source = TensorOf<T>(512, [](int i) { return i % 251; }).data();              \
    EXPECT_RESULT(T, count, exact, PointAtBlocks(y, source), name(VA0, VA2, 1, 0, 0));        \
    EXPECT_RESULT(T, count, exact, PointAtBlocks(y, source), name##_sync(VA0, VA2, 1, 0, 0)); \
  }
  TRANSPOSITION(uint8_t, 16, i * 32 % 251, asc_transto5hd_b8)
  TRANSPOSITION(uint16_t, 256, (i % 16 * 16 + (i >> 4)) % 251, asc_transto5hd_b16)
  TRANSPOSITION(uint32_t, 128, i % 16 * 8 + (i >> 4), asc_transto5hd_b32)
}

// A record is a score and the bits of its index. Here both are the same number.
double InRecords(int i, int highest) {
  const int number = highest - i / 2;
  return i % 2 == 0 ? static_cast<float>(number) : std::bit_cast<float>(number);
}

CORE_TEST(OnPointers, Sorts) {
  const auto shuffled = [](int i) { return (i * 13 + 5) % 32; };
  float* const scores = TensorOf<float>(32, shuffled).data();
  uint32_t* const indices = TensorOf<uint32_t>(32, shuffled).data();
  IN_C(float, 64, InRecords(i, 31), asc_bitsort, scores, indices, 1);
  EXPECT_RESULT(float, 64, InRecords(i, 31), vbitsort(y, scores, indices, 1));

  float* const low = TensorOf<float>(8, [](int i) { return InRecords(i, 3); }).data();
  float* const high = TensorOf<float>(16, [](int i) { return InRecords(i, 11); }).data();
  const std::array<float*, ASC_C_API_MRGSORT_ELEMENT_LEN> lists = {low, high, low, low};
  IN_C(float, 24, InRecords(i, 11), asc_mrgsort4, lists.data(), 1, 4, 8, 0, 0, false, 0b11);
  EXPECT_RESULT(float, 16, InRecords(i, 11),
                asc_mrgsort4(y, lists.data(), 1, 4, 8, 0, 0, true, 0b11));
  std::array<uint16_t, 4> taken = {};
  asc_get_vms4_sr(taken.data());
  EXPECT_EQ(taken, (std::array<uint16_t, 4>{0, 8, 0, 0}));
}

// `call` writes to GM that holds kUntouched.
template <class T>
void ExpectInGm(const char* text, FunctionRef<void(T*)> call, FunctionRef<double(int)> exact) {
  const GmArray<T> y(std::vector<T>(32, T(kUntouched)));
  call(y.data());
  EXPECT_EQ(ReadCodes(y.data(), sizeof(T), 32), Tabulate<T>(32, exact)) << text;
}
#define EXPECT_IN_GM(T, exact, ...)                                \
  ExpectInGm<T>(                                                   \
      #__VA_ARGS__, [&](std::add_pointer_t<T> y) { __VA_ARGS__; }, \
      [&]([[maybe_unused]] int i) -> double { return exact; })

CORE_TEST(OnPointers, CopiesOfBlocks) {
  const GmArray<int32_t> in(Iota<int32_t>(64));
  int32_t* const x = TensorOf<int32_t>(64, kIndex).data();
  // Two runs of a block, with a gap of a block in the source.
#define GAPPED (i < 8 ? i : i < 16 ? i + 8 : kUntouched)
  IN_C(int32_t, 24, GAPPED, asc_copy_gm2ub, in.data(), 2, 1, 1, 0);
  IN_C(int32_t, 24, GAPPED, asc_copy_ub2ub, x, 2, 1, 1, 0);
  EXPECT_RESULT(int32_t, 24, GAPPED, copy_gm_to_ubuf(y, in.data(), 0, 2, 1, 1, 0));
  EXPECT_RESULT(int32_t, 24, GAPPED, copy_ubuf_to_ubuf(y, x, 0, 2, 1, 1, 0));
  EXPECT_IN_GM(int32_t, GAPPED, copy_ubuf_to_gm(y, x, 0, 2, 1, 1, 0));
  EXPECT_IN_GM(int32_t, GAPPED, asc_copy_ub2gm(y, x, 2, 1, 1, 0));
  EXPECT_IN_GM(int32_t, i < 16 ? i : kUntouched, asc_copy_ub2gm_sync(y, x, 64));
  EXPECT_IN_GM(int32_t, i < 3 ? i : kUntouched, asc_copy_ub2gm_align_sync(y, x, 12));
  asc_set_copy_pad_val(-5);
  IN_C(int32_t, 6, i < 2 || i == 5 ? -5 : i - 2, asc_copy_gm2ub_align, in.data(), 1, 12, 2, 1, 0,
       0);
}

CORE_TEST(OnPointers, PaddedCopiesCountElementsOfTheirWidth) {
  set_mov_pad_val(7);
#define PADDED_COPIES(T, bits)                                                                   \
  {                                                                                              \
    const GmArray<T> in(Iota<T>(8, 20));                                                         \
    auto* const x = TensorOf<T>(32, kIndex).data();                                              \
    EXPECT_RESULT(T, 6, i < 2 || i == 5 ? 7 : 18 + i,                                            \
                  copy_gm_to_ubuf_align_b##bits(y, in.data(), 0, 1, 3 * sizeof(T), 2, 1, 0, 0)); \
    EXPECT_IN_GM(T, i < 3 ? i : kUntouched,                                                      \
                 copy_ubuf_to_gm_align_b##bits(y, x, 0, 1, 3 * sizeof(T), 0, 0, 0, 0));          \
  }
  PADDED_COPIES(int8_t, 8)
  PADDED_COPIES(int16_t, 16)
  PADDED_COPIES(int32_t, 32)
}

CORE_TEST(OnPointers, TheImplementationsCopies) {
  using namespace AscendC;
  const GmArray<int32_t> in(Iota<int32_t>(8));
  int32_t* const x = TensorOf<int32_t>(64, kIndex).data();
  const DataCopyExtParams three(1, 12, 0, 0, 0);
  EXPECT_RESULT(int32_t, 4, i < 3 ? i : 7,
                DataCopyPadGm2UBImpl(y, in.data(), three, DataCopyPadExtParams(true, 0, 1, 7)));
  EXPECT_IN_GM(int32_t, i < 3 ? i : kUntouched, OOMCheckAddrRange(y, 12),
               DataCopyPadUB2GMImpl(y, x, three));
  EXPECT_IN_GM(int32_t, GAPPED, DataCopyUB2GMImpl(y, x, {2, 1, 1, 0}));
  EXPECT_RESULT(int32_t, 4, i < 3 ? 5 : kUntouched, DuplicateImpl(y, 5, 3));
  EXPECT_EQ(GetScalarBitcodeValue(-2.0F), 0xC0000000);
}

CORE_TEST(OnPointers, AtomicCopies) {
#define ATOMIC_COPY(T, values, exact, ...) \
  EXPECT_IN_GM(T, exact, __VA_ARGS__,      \
               asc_copy_ub2gm(y, TensorOf<T>(32, values).data(), 32 * sizeof(T)))
#define ATOMIC_MODES(T, suffix)                                                             \
  ATOMIC_COPY(T, near_99, std::max(near_99(i), kUntouched), asc_set_atomic_max_##suffix()); \
  ATOMIC_COPY(T, near_99, std::min(near_99(i), kUntouched), asc_set_atomic_min_##suffix()); \
  ATOMIC_COPY(T, small, small(i) + kUntouched, asc_set_atomic_add_##suffix())
  const auto near_99 = [](int i) { return 85 + i; };
  const auto small = [](int i) { return i - 16; };
  ATOMIC_MODES(int8_t, int8);
  ATOMIC_MODES(int16_t, int16);
  ATOMIC_MODES(int32_t, int);
  ATOMIC_MODES(half, float16);
  ATOMIC_MODES(bfloat16_t, bfloat);
  ATOMIC_MODES(float, float);
  ATOMIC_COPY(float, small, small(i), asc_set_atomic_none());
  ATOMIC_COPY(float, small, small(i), asc_set_atomic_add_float(), set_atomic_none());
}

static_assert(asc_clear_nthbit(0b111, 1) == 0b101 && asc_set_nthbit(1, 4) == 17);
static_assert(asc_clz(0xFF) == 56 && asc_ffs(0b11000) == 3 && asc_ffz(0b0111) == 3);
static_assert(asc_popc(0xF0F) == 8 && asc_zero_bits_cnt(0xF0F) == 56 && asc_sflbits(0xFF) == 55);

TEST(OnPointers, ACoreKnowsItsNumbers) {
  EXPECT_TRUE(RunsClean(3, [] {
    EXPECT_EQ(asc_get_block_idx(), AscendC::GetBlockIdx());
    EXPECT_EQ(asc_get_block_num(), 3);
    EXPECT_TRUE(asc_get_sub_block_id() == 0 && get_subblockid() == 0);
    EXPECT_TRUE(asc_get_sub_block_num() == 1 && get_subblockdim() == 1);
    const auto address = reinterpret_cast<uint64_t>(Local<float>(64, 8).data());
    EXPECT_TRUE(asc_get_phy_buf_addr(64) == address && get_imm(64) == address);
    asc_set_ctrl(asc_clear_nthbit(asc_get_ctrl(), 48));
    EXPECT_TRUE(AscendC::GetSaturationFlag<AscendC::SaturationMode::FLOAT>());
    const int64_t earlier = asc_get_system_cycle();
    EXPECT_GE(AscendC::GetSystemCycle(), earlier);
  }));
}

#undef IN_C
#undef REDUCTION

}  // namespace
}  // namespace asctwin::testing
