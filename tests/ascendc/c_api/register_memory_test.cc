// The C spelling of loads and stores, and of the 950's looped copies.
#include <functional>

#include "c_api/asc_simd.h"
#include "support/vector_test.h"

namespace {

using namespace asctwin::testing;
using Lane = std::function<int(int)>;
template <class T>
using Register = AscendC::Reg::RegTensor<T>;

// What `load` makes of a ramp, and how far it moves its pointer.
template <class T>
void ExpectLoad(const char* name, int end, const Lane& lane,
                const std::function<void(Register<T>&, T*&)>& load) {
  T* const start = reinterpret_cast<T*>(TensorOf<T>(1024 / sizeof(T), kIndex).GetPhyAddr());
  T* p = start;
  Register<T> y;
  load(y, p);
  EXPECT_EQ(CodesOf(y), Tabulate<T>(256 / sizeof(T), lane)) << name;
  EXPECT_EQ(p - start, end) << name;
}

// A load at an offset, and its twin that advances.
#define EXPECT_LOADS(T, name, twin, lane)             \
  ExpectLoad<T>(                                      \
      #name, 0,                                       \
      []([[maybe_unused]] int i) {                    \
        const int at = 32;                            \
        return lane;                                  \
      },                                              \
      [](Register<T>& y, T*& p) { name(y, p, 32); }); \
  ExpectLoad<T>(                                      \
      #twin, 32,                                      \
      []([[maybe_unused]] int i) {                    \
        const int at = 0;                             \
        return lane;                                  \
      },                                              \
      [](Register<T>& y, T*& p) { twin(y, p, 32); })
#define EXPECT_LOAD(T, name, lane) EXPECT_LOADS(T, name, name##_postupdate, lane)

CORE_TEST(CLoads, SpreadTheirElements) {
  EXPECT_LOAD(uint16_t, asc_loadalign, at + i);
  EXPECT_LOAD(uint16_t, asc_loadalign_brc_elem, at);
  EXPECT_LOAD(uint16_t, asc_loadalign_brc, at);
  EXPECT_LOAD(uint16_t, asc_loadalign_brc_datablock, at + i % 16);
  EXPECT_LOAD(uint16_t, asc_loadalign_brc_elem2datablock, at + i / 16);
  EXPECT_LOAD(uint16_t, asc_loadalign_upsample, at + i / 2);
  EXPECT_LOAD(uint16_t, asc_loadalign_downsample, at + 2 * i);
  EXPECT_LOAD(uint16_t, asc_loadalign_unpack, i % 2 == 0 ? at + i / 2 : 0);
  EXPECT_LOAD(uint8_t, asc_loadalign_unpack4, i % 4 == 0 ? at + i / 4 : 0);
  EXPECT_LOADS(uint16_t, asc_loadalign_brc_v2, asc_loadalign_brc_postupdate_v2, at + i % 16);
  EXPECT_LOADS(uint16_t, asc_loadalign_brc_v3, asc_loadalign_brc_postupdate_v3, at + i / 16);
  EXPECT_LOADS(uint8_t, asc_loadalign_unpack_v2, asc_loadalign_unpack_postupdate_v2,
               i % 4 == 0 ? at + i / 4 : 0);
}

CORE_TEST(CLoads, TakeTwoRegistersStridesAndIndices) {
  using T = uint16_t;
  vector_uint16_t even;
#define EXPECT_CALL_LOADS(call, end, lane) \
  ExpectLoad<T>(                           \
      #call, end, [](int i) { return lane; }, [&](vector_uint16_t& y, T*& p) { call; })
  EXPECT_CALL_LOADS(asc_loadalign_deintlv(even, y, p, 16), 0, 17 + 2 * i);
  EXPECT_CALL_LOADS(asc_loadalign_deintlv_postupdate(even, y, p, 16), 16, 1 + 2 * i);
  EXPECT_CALL_LOADS(asc_loadalign(y, p, 2, 1, All()), 0, 16 + i + i / 16 * 16);
  EXPECT_CALL_LOADS(asc_loadalign_postupdate(y, p, 2, 1, All()), 16, i + i / 16 * 16);
  EXPECT_CALL_LOADS(asc_gather(y, p, RegisterOf<T>([](int i) { return 3 * i; }), All()), 0, 3 * i);
  EXPECT_CALL_LOADS(asc_gather_datablock(y, p, RegisterOf<uint32_t>(Codes{64})), 0,
                    i < 16 ? 32 + i : i % 16);
  vector_load_unalign held;
  EXPECT_CALL_LOADS((asc_loadunalign_pre(held, p + 3), asc_loadunalign(y, held, p + 3)), 0, 3 + i);
  EXPECT_CALL_LOADS(
      (asc_loadunalign_pre(held, p += 3), asc_loadunalign_postupdate(y, held, p, 128)), 131, 3 + i);
}

// What `store` leaves of a ramp in a buffer of kUntouched, and how far it moves its pointer.
void ExpectStore(const char* call, int end, const Lane& element,
                 const std::function<void(uint32_t*&, vector_uint32_t&)>& store) {
  const auto buffer = Blank<uint32_t>(160);
  auto* p = reinterpret_cast<uint32_t*>(buffer.GetPhyAddr());
  vector_uint32_t x = RegisterOf<uint32_t>(kIndex);
  store(p, x);
  EXPECT_EQ(CodesOf(buffer), Tabulate<uint32_t>(160, element)) << call;
  EXPECT_EQ(p - buffer.data(), end) << call;
}

// `count` elements from `first` on are written, and `value` is the i-th of them.
#define EXPECT_STORE(call, end, first, count, value)         \
  ExpectStore(                                               \
      #call, end,                                            \
      [](int at) {                                           \
        const int i = at - (first);                          \
        return i >= 0 && i < (count) ? (value) : kUntouched; \
      },                                                     \
      [&](uint32_t*& p, [[maybe_unused]] vector_uint32_t& x) { call; })

CORE_TEST(CStores, PackTheirElements) {
  const vector_bool all = All();
  EXPECT_STORE(asc_storealign(p, x, 8, all), 0, 8, 64, i);
  EXPECT_STORE(asc_storealign_postupdate(p, x, 8, all), 8, 0, 64, i);
  EXPECT_STORE(asc_storealign(p, x, 1, 2, all), 0, 16, 64, i);
  EXPECT_STORE(asc_storealign_postupdate(p, x, 1, 2, all), 16, 0, 64, i);
  EXPECT_STORE(asc_storealign_1st(p, x, 3), 0, 3, 1, 0);
  EXPECT_STORE(asc_storealign_1st_postupdate(p, x, 3), 3, 0, 1, 0);
  EXPECT_STORE(asc_storealign_intlv(p, x, x, 8), 0, 8, 128, i / 2);
  EXPECT_STORE(asc_storealign_pack(p, x, all), 0, 0, 32, 0x10000 + 0x20002 * i);
  EXPECT_STORE(asc_storealign_pack_postupdate(p, x, 32, all), 32, 0, 32, 0x10000 + 0x20002 * i);
#define BYTES_IN_ORDER (0x03020100 + 0x04040404 * i)
  EXPECT_STORE(asc_storealign_pack_quarter(p, x, all), 0, 0, 16, BYTES_IN_ORDER);
  EXPECT_STORE(asc_storealign_pack_v2(p, x, all), 0, 0, 16, BYTES_IN_ORDER);
  EXPECT_STORE(asc_storealign_pack_quarter_postupdate(p, x, 8, all), 8, 0, 16, BYTES_IN_ORDER);
  EXPECT_STORE(asc_storealign_pack_postupdate_v2(p, x, 8, all), 8, 0, 16, BYTES_IN_ORDER);
  EXPECT_STORE(asc_scatter(p + 8, x, x, all), 0, 8, 64, i);
  EXPECT_STORE(asc_scatter(x, p + 8, x, all), 0, 8, 64, i);

  // A mask's offset counts bytes.
  EXPECT_STORE(asc_storealign(p, all, 32), 0, 8, 8, -1);
  EXPECT_STORE(asc_storealign_pack_postupdate(p, all, 32), 8, 0, 4, -1);
}

CORE_TEST(CStores, MayBeUnaligned) {
  vector_store_unalign held;
  EXPECT_STORE((asc_storeunalign(p + 3, held, x, 10), asc_storeunalign_post(p, held, 13)), 0, 3, 10,
               i);
  EXPECT_STORE((asc_storeunalign_postupdate(p += 3, held, x, 10),
                asc_storeunalign_post_postupdate(p, held, 1)),
               14, 3, 10, i);

  const vector_bool thirds = MaskOf<uint32_t>(kThirds);
  const auto keep = [&](uint32_t* p, const vector_uint32_t& kept) {
    asc_storeunalign_postupdate(p, held, kept);
    asc_storeunalign_post(p, held);
  };
  asc_clear_ar_spr();
  EXPECT_STORE((asc_squeeze_with_status(x, x, thirds), keep(p, x)), 0, 0, 22, 3 * i);
  EXPECT_EQ(asc_get_squeeze_status(), 88);
  EXPECT_STORE((asc_squeeze_v2(x, x, thirds), keep(p, x)), 0, 22, 22, 3 * i);
  EXPECT_EQ(asc_get_ar_spr(), 176);
}

CORE_TEST(CLoads, OfAMaskFollowItsStore) {
  uint32_t* const bits = Blank<uint32_t>(16).data();
  vector_bool loaded;
  asc_storealign(bits, MaskOf<uint8_t>(kThirds), 32);
  asc_mem_bar(VST_VLD);
  asc_loadalign_upsample(loaded, bits, 32);
  EXPECT_EQ(CodesOf(loaded), Tabulate<bool>(256, [](int i) { return kThirds(i / 2); }));
}

TEST(CLoads, AddressesFollowTheLoops) {
  const auto at = asctwin::c_api::CountersOf(2, 3);  // as the driver passes them
  EXPECT_EQ(asc_update_addr_reg_b8(at, 100, 1).bytes, 203);
  EXPECT_EQ(asc_update_addr_reg_b16(at, 100, 1).bytes, 406);
  EXPECT_EQ(asc_update_addr_reg_b32(at, 100, 1).bytes, 812);
  EXPECT_EQ(asc_create_iter_reg_b8(at, 100, 1).bytes, 203);
  EXPECT_EQ(asc_create_iter_reg_b16(at, 100, 1).bytes, 406);
  EXPECT_EQ(asc_create_iter_reg_b32(at, 100, 1).bytes, 812);
}

std::vector<int32_t> Ramp(int count) {
  std::vector<int32_t> values(count);
  for (int i = 0; i < count; ++i) values[i] = i;
  return values;
}

TEST(CCopies, RepeatInTwoLoops) {
  const GmArray<int32_t> in(Ramp(64)), out(8);
  EXPECT_TRUE(RunsClean(1, [&] {
    const auto tile = NewTensor<int32_t>(32);
    asc_set_gm2ub_pad(7);
    asc_set_gm2ub_loop_size(2, 2);
    asc_set_gm2ub_loop1_stride(40, 32);
    asc_set_gm2ub_loop2_stride(160, 64);
    asc_copy_gm2ub_align_sync(tile.data(), in.data(), 1, 4, 0, 7, true, 0, 4, 32);
    asc_set_ub2gm_loop_size(2, 2);
    asc_set_ub2gm_loop1_stride(32, 16);
    asc_set_ub2gm_loop2_stride(64, 8);
    asc_copy_ub2gm_align_sync(out.data(), tile.data(), 8);
    asc_init();
  }));
  EXPECT_EQ(out.values(), (std::vector{0, 7, 40, 7, 10, 7, 50, 7}));
}

TEST(CCopies, TransposeAndPadInFiveDimensions) {
  const GmArray<int32_t> in(Ramp(6)), out(12);
  EXPECT_TRUE(RunsClean(1, [&] {
    const auto tile = NewTensor<int32_t>(16);
    asc_ndim_pad_count_config counts;
    counts.loop1_rp_count = 1;
    asc_set_ndim_pad_count(counts);
    asc_set_ndim_pad_value(-1);
    asc_set_ndim_loop0_stride(1, 3);
    asc_set_ndim_loop1_stride(3, 1);
    asc_set_ndim_loop2_stride(12, 6);
    asc_set_ndim_loop3_stride(12, 6);
    asc_set_ndim_loop4_stride(12, 6);
    asc_ndim_copy_gm2ub(tile.data(), in.data(), 2, 3, 1, 1, 1, 1, 0, true, 0);
    asc_sync();
    asc_copy_ub2gm_align_sync(out.data(), tile.data(), 48);
  }));
  EXPECT_EQ(out.values(), (std::vector{-1, 0, 3, -1, 1, 4, -1, 2, 5, -1, -1, -1}));
}

}  // namespace
