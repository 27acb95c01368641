// The Matmul class and its registration, as typed forms of object.h.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/matmul/object.h"
#include "asctwin/ascendc/memory/allocators.h"

namespace asctwin::matmul {
inline namespace ASCTWIN_ABI {

template <class Type>
constexpr MatrixType MatrixTypeOf() {
  return {Type::format, kDtypeOf<typename Type::T>, SpaceAt(Type::pos), Type::isTrans, Type::layout,
          Type::ibShare};
}

template <class Type>
constexpr MatrixType ScaleTypeOf() {
  if constexpr (requires { Type::scalePosition; }) {
    return {Type::scaleFormat, Dtype::kE8m0, SpaceAt(Type::scalePosition), Type::isScaleTrans};
  } else {
    return {};
  }
}

template <class A, class B>
constexpr arch::Product ProductOf() {
  if constexpr (requires { A::scalePosition; }) return arch::Product::kScaled;
  if constexpr (requires { B::indexPosition; }) return arch::Product::kSparse;
  return arch::Product::kDense;
}

template <auto kCopy, AscendC::TPosition kPosition>
constexpr std::remove_extent_t<decltype(Callbacks::copy_in)> CopyInOf() {
  if constexpr (std::is_null_pointer_v<decltype(kCopy)>) {
    return nullptr;
  } else {
    return [](const Endpoint& l1, uint32_t bytes, const void* gm, const BlockPlace& block,
              const CallbackData& data) {
      kCopy(AscendC::LocalTensor<int8_t>(l1, bytes, kPosition), gm, block.row, block.column,
            block.rows, block.columns, data.tiling, data.data);
    };
  }
}

template <auto kCopy>
constexpr decltype(Callbacks::copy_out) CopyOutOf() {
  if constexpr (std::is_null_pointer_v<decltype(kCopy)>) {
    return nullptr;
  } else {
    return [](const void* gm, const Endpoint& l0c, uint32_t bytes,
              const AscendC::DataCopyOutParams& params, const CallbackData& data) {
      kCopy(gm, AscendC::LocalTensor<int8_t>(l0c, bytes, AscendC::TPosition::CO1), &params,
            data.tiling, data.data);
    };
  }
}

template <class Chosen>
constexpr Policy PolicyOf() {
  static_assert(
      !requires { typename Chosen::CopyCubeOut; } && !requires { typename Chosen::CopyCubeInA; } &&
          !requires { typename Chosen::CopyCubeInB; },
      "asctwin has the documented Matmul policies, and not the vendor's internal modules");
  return Chosen::asctwin_policy;
}

template <bool kSync>
inline constexpr Waiting kWaitingUnless = kSync ? Waiting::kNow : Waiting::kNever;

constexpr Waiting WaitingOf(bool is_sync, bool waits_later) {
  return is_sync ? Waiting::kNow : waits_later ? Waiting::kLater : Waiting::kNever;
}

ASCTWIN_INLINE device::Arena* L1ArenaOf(AscendC::TPipe* pipe) {
  if (pipe == nullptr) pipe = static_cast<AscendC::TPipe*>(device::CurrentCore().tpipe);
  return pipe == nullptr ? nullptr : &pipe->ArenaIn(arch::Space::kL1);
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::matmul

namespace AscendC {
inline namespace ASCTWIN_ABI {

// What MatmulImpl and a vector core's Matmul have in common.
template <bool kIsClient, class A, class B, class C, class Bias, const auto& kConfig, class Copies,
          template <const auto&, typename...> class Chosen>
class MatmulBase {
 public:
  using SrcT = typename A::T;
  using SrcAT = typename A::T;
  using SrcBT = typename B::T;
  using DstT = typename C::T;
  using BiasT = typename Bias::T;
  using ScaleT = fp8_e8m0_t;

  ASCTWIN_API void Init(const tiling::TCubeTiling* tiling, TPipe* pipe = nullptr) {
    ASCTWIN_ENTER();
    object_.Init(tiling, asctwin::matmul::L1ArenaOf(pipe));
  }

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a template's name.
#define ASCTWIN_MATMUL_INPUTS(Tensor)                                                              \
  ASCTWIN_API void SetTensorA(const Tensor<SrcAT>& a, bool is_transposed = false) {                \
    ASCTWIN_ENTER();                                                                               \
    object_.SetOperand(asctwin::matmul::kA, a.endpoint(), is_transposed);                          \
  }                                                                                                \
  ASCTWIN_API void SetTensorB(const Tensor<SrcBT>& b, bool is_transposed = false) {                \
    ASCTWIN_ENTER();                                                                               \
    object_.SetOperand(asctwin::matmul::kB, b.endpoint(), is_transposed);                          \
  }                                                                                                \
  ASCTWIN_API void SetTensorScaleA(const Tensor<ScaleT>& scales, bool is_transposed = false) {     \
    ASCTWIN_ENTER();                                                                               \
    object_.SetScales(asctwin::matmul::kA, scales.endpoint(), is_transposed);                      \
  }                                                                                                \
  ASCTWIN_API void SetTensorScaleB(const Tensor<ScaleT>& scales, bool is_transposed = true) {      \
    ASCTWIN_ENTER();                                                                               \
    object_.SetScales(asctwin::matmul::kB, scales.endpoint(), is_transposed);                      \
  }                                                                                                \
  ASCTWIN_API void SetBias(const Tensor<BiasT>& bias) {                                            \
    ASCTWIN_ENTER();                                                                               \
    object_.SetBias(bias.endpoint());                                                              \
  }                                                                                                \
  ASCTWIN_API void SetQuantVector(const Tensor<uint64_t>& parameters) {                            \
    ASCTWIN_ENTER();                                                                               \
    object_.SetScaling(asctwin::matmul::Scaling::kVector, 0, parameters.endpoint());               \
  }                                                                                                \
  template <bool kSync = true>                                                                     \
  ASCTWIN_API void GetTensorC(const Tensor<DstT>& c, uint8_t atomic = 0,                           \
                              bool is_sequential = false) {                                        \
    ASCTWIN_ENTER();                                                                               \
    const asctwin::matmul::Target targets[] = {{c.endpoint(), atomic, is_sequential}};             \
    object_.Fetch(targets, asctwin::matmul::kWaitingUnless<kSync>);                                \
  }                                                                                                \
  template <bool kSync = true>                                                                     \
  ASCTWIN_API void IterateAll(const Tensor<DstT>& c, uint8_t atomic = 0,                           \
                              bool is_sequential = false, bool waits_later = false,                \
                              bool is_fake = false) {                                              \
    ASCTWIN_ENTER();                                                                               \
    object_.IterateAll({c.endpoint(), atomic, is_sequential},                                      \
                       asctwin::matmul::WaitingOf(kSync, waits_later), is_fake);                   \
  }                                                                                                \
  template <bool kSync = true, bool kWaitsLater = false>                                           \
  requires kIsClient ASCTWIN_API void IterateBatch(                                                \
      const Tensor<DstT>& c, uint32_t a_count, uint32_t b_count, bool is_sequential,               \
      uint32_t a_stride = 0, uint32_t b_stride = 0, uint32_t /*reserved*/ = 0, bool adds = false,  \
      uint8_t atomic = 0) {                                                                        \
    ASCTWIN_ENTER();                                                                               \
    object_.IterateBatch({c.endpoint(), atomic, is_sequential},                                    \
                         {{a_count, b_count}, {a_stride, b_stride}, 1, adds},                      \
                         asctwin::matmul::WaitingOf(kSync, kWaitsLater));                          \
  }                                                                                                \
  template <bool kIsDirect = !kIsClient>                                                           \
  requires kIsDirect ASCTWIN_API void IterateBatch(                                                \
      const Tensor<DstT>& c, bool adds, uint8_t atomic, bool is_sequential, uint32_t a_stride = 0, \
      uint32_t b_stride = 0, uint32_t /*reserved*/ = 0) {                                          \
    ASCTWIN_ENTER();                                                                               \
    object_.IterateBatch({c.endpoint(), atomic, is_sequential},                                    \
                         {{}, {a_stride, b_stride}, 1, adds}, asctwin::matmul::Waiting::kNow);     \
  }
  // NOLINTEND(bugprone-macro-parentheses)
  ASCTWIN_MATMUL_INPUTS(GlobalTensor)
  ASCTWIN_MATMUL_INPUTS(LocalTensor)
#undef ASCTWIN_MATMUL_INPUTS

  // The operand is then one line of K such values.
  ASCTWIN_API void SetTensorA(SrcAT value) {
    ASCTWIN_ENTER();
    object_.SetScalar(asctwin::matmul::kA, asctwin::CodeOf(value));
  }
  ASCTWIN_API void SetTensorB(SrcBT value) {
    ASCTWIN_ENTER();
    object_.SetScalar(asctwin::matmul::kB, asctwin::CodeOf(value));
  }

  ASCTWIN_API void SetSparseIndex(const GlobalTensor<uint8_t>& indices) {
    object_.SetIndices(indices.endpoint());
  }
  ASCTWIN_API void DisableBias() { object_.DisableBias(); }
  ASCTWIN_API void ClearBias() { object_.DisableBias(); }

  ASCTWIN_API void SetQuantScalar(uint64_t parameter) {
    ASCTWIN_ENTER();
    object_.SetScaling(asctwin::matmul::Scaling::kScalar, parameter, {});
  }

  ASCTWIN_API void SetOrgShape(int m, int n, int k) { object_.SetWholeShape({m, n, {k, k}}); }
  ASCTWIN_API void SetOrgShape(int m, int n, int a_k, int b_k, int c_columns = 0) {
    object_.SetWholeShape({m, n, {a_k, b_k}, c_columns});
  }
  ASCTWIN_API void SetSingleShape(int m, int n, int k) { object_.SetShape({m, n, k}); }
  ASCTWIN_API void SetTail(int m = -1, int n = -1, int k = -1) { object_.SetShape({m, n, k}); }
  ASCTWIN_API void SetBatchNum(int32_t a, int32_t b) { object_.SetBatchCounts(a, b); }
  // How many results leave L0C together changes only the time.
  void SetNBatchOutNum(int32_t /*count*/) {}

  ASCTWIN_API void SetHF32(bool on = false, int32_t ties_away = 0) {
    ASCTWIN_ENTER();
    object_.SetHf32(on, ties_away != 0);
  }

  ASCTWIN_API void SetUserDefInfo(uint64_t tiling) { object_.callback_data().tiling = tiling; }
  ASCTWIN_API void SetSelfDefineData(uint64_t data) { object_.callback_data().data = data; }
  ASCTWIN_API void SetSubBlockIdx(uint8_t index) { object_.sub_block() = index; }
  ASCTWIN_API uint8_t GetSubBlockIdx() { return object_.sub_block(); }

  template <class T>
  ASCTWIN_API void SetWorkspace(const GlobalTensor<T>& workspace) {
    object_.SetWorkspace(workspace.endpoint(), 0);
  }
  template <class T>
  ASCTWIN_API void SetWorkspace(const T* workspace, int count) {
    auto* const start = reinterpret_cast<uint8_t*>(const_cast<T*>(workspace));
    object_.SetWorkspace({start, {start}}, asctwin::BytesOf<DstT>(count));
  }
  ASCTWIN_API void SetLocalWorkspace(const LocalTensor<uint8_t>& scratch) {
    object_.SetScratch(scratch.endpoint(), scratch.GetLength());
  }

  template <bool kSync = true>
  ASCTWIN_API bool Iterate(bool adds = false) {
    ASCTWIN_ENTER();
    return object_.Iterate(adds, asctwin::matmul::kWaitingUnless<kSync>);
  }
  template <bool kSync = true, class T>
  ASCTWIN_API bool Iterate(bool adds, const LocalTensor<T>& sums) {
    ASCTWIN_ENTER();
    return object_.Iterate(adds, asctwin::matmul::kWaitingUnless<kSync>, &sums.endpoint());
  }

  template <bool kSync = true>
  ASCTWIN_API void GetTensorC(const GlobalTensor<DstT>& gm, const LocalTensor<DstT>& ub,
                              uint8_t atomic = 0, bool is_sequential = false) {
    ASCTWIN_ENTER();
    const asctwin::matmul::Target targets[] = {{gm.endpoint(), atomic, is_sequential},
                                               {ub.endpoint(), 0, is_sequential}};
    object_.Fetch(targets, asctwin::matmul::kWaitingUnless<kSync>);
  }
  // Iterate has settled how the workspace is written.
  template <bool kSync = true>
  ASCTWIN_API GlobalTensor<DstT> GetTensorC(uint8_t /*atomic*/ = 0, bool /*sequential*/ = false) {
    ASCTWIN_ENTER();
    return InGm(object_.FetchInPlace());
  }
  ASCTWIN_API void AsyncGetTensorC(const LocalTensor<DstT>& c) {
    ASCTWIN_ENTER();
    GetTensorC<false>(c);
  }

  template <bool kSync = true, bool kWaitsLater = false>
  ASCTWIN_API void IterateNBatch(uint32_t loops, uint32_t a_count, uint32_t b_count,
                                 bool is_sequential, uint32_t a_stride = 0, uint32_t b_stride = 0,
                                 uint32_t /*reserved*/ = 0) {
    ASCTWIN_ENTER();
    object_.IterateBatches({{a_count, b_count}, {a_stride, b_stride}, loops}, is_sequential,
                           asctwin::matmul::WaitingOf(kSync, kWaitsLater));
  }
  template <bool kSync = true>
  ASCTWIN_API GlobalTensor<DstT> GetBatchTensorC(uint32_t a_count, uint32_t b_count,
                                                 bool /*reserved*/ = false) {
    ASCTWIN_ENTER();
    return InGm(object_.FetchBatch({{a_count, b_count}}, nullptr));
  }
  template <bool kSync = true>
  ASCTWIN_API void GetBatchTensorC(const LocalTensor<DstT>& c, uint32_t a_count, uint32_t b_count,
                                   bool /*reserved*/ = false) {
    ASCTWIN_ENTER();
    object_.FetchBatch({{a_count, b_count}}, &c.endpoint());
  }
  template <bool kSync = true, class... Arguments>
  ASCTWIN_API auto GetBatchC(const Arguments&... arguments) {
    ASCTWIN_ENTER();
    return GetBatchTensorC<kSync>(arguments...);
  }

  ASCTWIN_API void WaitGetTensorC() {
    ASCTWIN_ENTER();
    object_.AwaitFetch();
  }
  ASCTWIN_API void WaitIterateAll() {
    ASCTWIN_ENTER();
    object_.Await();
  }
  ASCTWIN_API void WaitIterateBatch() {
    ASCTWIN_ENTER();
    object_.Await();
  }
  ASCTWIN_API void End() {
    ASCTWIN_ENTER();
    object_.End();
  }

  // asctwin's own.
  asctwin::matmul::Object& object() { return object_; }
  static constexpr bool kIsServed =
      kIsClient && !asctwin::matmul::ConstantsOf(kConfig).cfg.enableMixDualMaster;

 private:
  static constexpr asctwin::matmul::Description kDescription = {
      .operands = {asctwin::matmul::MatrixTypeOf<A>(), asctwin::matmul::MatrixTypeOf<B>()},
      .scales = {asctwin::matmul::ScaleTypeOf<A>(), asctwin::matmul::ScaleTypeOf<B>()},
      .c = asctwin::matmul::MatrixTypeOf<C>(),
      .bias = asctwin::matmul::MatrixTypeOf<Bias>(),
      .product = asctwin::matmul::ProductOf<A, B>(),
      .policy = asctwin::matmul::PolicyOf<Chosen<kConfig, void, A, B, C, Bias>>(),
      .constants = asctwin::matmul::ConstantsOf(kConfig),
      .callbacks = {{asctwin::matmul::CopyInOf<Copies::CopyA1Ptr, TPosition::A1>(),
                     asctwin::matmul::CopyInOf<Copies::CopyB1Ptr, TPosition::B1>()},
                    asctwin::matmul::CopyOutOf<Copies::DataCopyOutPtr>()},
      .is_client = kIsClient};

  ASCTWIN_INLINE static GlobalTensor<DstT> InGm(const asctwin::device::Endpoint& start) {
    GlobalTensor<DstT> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<DstT*>(start.address));
    return tensor;
  }

  asctwin::matmul::Object object_{kDescription};
};

// It works on the cube core that calls it. A vector core passes over its calls.
template <class A, class B, class C, class Bias = C, const auto& MM_CFG = CFG_NORM,
          class Copies = MatmulCallBackFunc<>, MATMUL_POLICY_DEFAULT_OF(MatmulPolicy)>
class MatmulImpl : public MatmulBase<false, A, B, C, Bias, MM_CFG, Copies, MATMUL_POLICY> {};

// A vector core calls it, and its block's cube core does the work.
template <class A, class B, class C, class Bias = C, const auto& MM_CFG = CFG_NORM,
          class Copies = MatmulCallBackFunc<>, MATMUL_POLICY_DEFAULT_OF(MatmulPolicy)>
class MatmulClient : public MatmulBase<true, A, B, C, Bias, MM_CFG, Copies, MATMUL_POLICY> {};

}  // namespace ASCTWIN_ABI
}  // namespace AscendC
