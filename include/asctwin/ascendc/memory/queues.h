// TQue, TQueBind and TBuf: the holders of buffers.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/memory/custom_pool.h"
#include "asctwin/ascendc/memory/queue_routes.h"
#include "asctwin/ascendc/memory/tensors.h"
#include "asctwin/device/queue.h"

namespace asctwin {
inline namespace ASCTWIN_ABI {
class BufferSource;
}
}  // namespace asctwin

namespace AscendC {

// Only scmBlockGroup and consumerSize change what a queue does. The rest is for the optimizer.
struct TQueConfig {
  bool nd2nz = false;
  bool nz2nd = false;
  bool scmBlockGroup = false;
  uint32_t bufferLen = 0;
  uint32_t bufferNumber = 0;
  uint32_t consumerSize = 0;
  TPosition consumer[8] = {};
  bool enableStaticEvtId = false;
  bool enableLoopQueue = false;
};

inline namespace ASCTWIN_ABI {

template <TPosition kFrom, TPosition kTo, int32_t kDepth, auto kMask = 0>
class TQueBind {
  static constexpr asctwin::QueueRoute kRoute{kFrom, kTo};
  static_assert(kRoute.space() != asctwin::device::Space::kGm, "a queue's buffers cannot be in GM");

 public:
  template <class T>
  ASCTWIN_API LocalTensor<T> AllocTensor() {
    ASCTWIN_ENTER();
    RequireForm("AllocTensor", Form::kReturning);
    return Wrap<T>(queue_.Allocate(kProducer));
  }
  template <class T>
  ASCTWIN_API void AllocTensor(LocalTensor<T>& tensor) {
    ASCTWIN_ENTER();
    RequireForm("AllocTensor", Form::kInPlace);
    tensor = Wrap<T>(queue_.Allocate(kProducer));
  }

  template <class T>
  ASCTWIN_API bool EnQue(const LocalTensor<T>& tensor) {
    ASCTWIN_ENTER();
    return EnQue<kFrom, kTo>(tensor);
  }
  template <TPosition kStepFrom, TPosition kStepTo, class T>
  ASCTWIN_API bool EnQue(const LocalTensor<T>& tensor) {
    ASCTWIN_ENTER();
    constexpr asctwin::QueueRoute kStep{kStepFrom, kStepTo};
    return queue_.Enqueue(tensor.origin(), kStep.producer(), kStep.consumer(), tensor.GetUserTag());
  }

  template <class T>
  ASCTWIN_API LocalTensor<T> DeQue() {
    ASCTWIN_ENTER();
    RequireForm("DeQue", Form::kReturning);
    return DeQue<kFrom, kTo, T>();
  }
  // For a kernel that still has the tensor that it enqueued.
  ASCTWIN_API TBufHandle DeQue() {
    ASCTWIN_ENTER();
    return DeQue<uint8_t>().data();
  }
  template <class T>
  ASCTWIN_API void DeQue(LocalTensor<T>& tensor) {
    ASCTWIN_ENTER();
    RequireForm("DeQue", Form::kInPlace);
    tensor = DeQue<kFrom, kTo, T>();
  }
  template <TPosition kStepFrom, TPosition kStepTo, class T>
  ASCTWIN_API LocalTensor<T> DeQue() {
    ASCTWIN_ENTER();
    constexpr asctwin::device::Pipe kPipe = asctwin::QueueRoute{kStepFrom, kStepTo}.consumer();
    return Wrap<T>(queue_.Dequeue(kPipe));
  }

  template <class T>
  ASCTWIN_API void FreeTensor(const LocalTensor<T>& tensor) {
    ASCTWIN_ENTER();
    queue_.Free(tensor.origin(), kConsumer, kProducer);
  }

  ASCTWIN_API bool VacantInQue() const {
    ASCTWIN_ENTER();
    RequireForm("VacantInQue", Form::kReturning);
    return queue_.waiting() < kDepth;
  }
  ASCTWIN_API bool HasTensorInQue() const {
    ASCTWIN_ENTER();
    RequireForm("HasTensorInQue", Form::kReturning);
    return queue_.waiting() > 0;
  }
  ASCTWIN_API int32_t GetTensorCountInQue() const {
    ASCTWIN_ENTER();
    RequireForm("GetTensorCountInQue", Form::kReturning);
    return queue_.waiting();
  }
  ASCTWIN_API bool HasIdleBuffer() const {
    ASCTWIN_ENTER();
    RequireForm("HasIdleBuffer", Form::kReturning);
    return queue_.HasFreeBuffer();
  }

  // Waits until the consumer has finished with every freed buffer.
  ASCTWIN_API void FreeAllEvent() {
    ASCTWIN_ENTER();
    RequireForm("FreeAllEvent", Form::kReturning);
    queue_.AwaitFreed(kProducer);
  }

  // A custom pool's InitBuffer calls the first once, then the second for each buffer in order.
  ASCTWIN_API void InitStartBufHandle(TBufHandle /*first*/, uint8_t /*count*/, uint32_t /*bytes*/) {
    ASCTWIN_ENTER();
    Reset();
  }
  template <class Pool>
  ASCTWIN_API void InitBufHandle(Pool* pool, uint32_t /*index*/, TBufHandle /*first*/,
                                 uint32_t address, uint32_t bytes) {
    ASCTWIN_ENTER();
    pool->asctwin_pool.RequireRoomFor(address, bytes);
    queue_.AddBuffer(kRoute.space(), address, bytes);
  }

 private:
  friend class asctwin::BufferSource;

  static constexpr asctwin::device::Pipe kProducer = kRoute.producer();
  static constexpr asctwin::device::Pipe kConsumer = kRoute.consumer();

  static constexpr TPosition kPosition = kRoute.position();

  // A queue of depth 0 has only the calls that fill in a tensor, and no other queue has those.
  enum class Form : uint8_t { kReturning, kInPlace };
  ASCTWIN_INLINE static void RequireForm(const char* call, Form form) {
    if ((form == Form::kInPlace) == (kDepth == 0)) return;
    asctwin::device::Complain(
        asctwin::device::Severity::kError, asctwin::device::Fault::kUnsupported,
        "this form of %s is only for a queue whose depth is %s", call, kDepth == 0 ? "not 0" : "0");
  }

  ASCTWIN_INLINE void Reset() { queue_.Reset(kDepth, static_cast<uint8_t>(kPosition)); }

  template <class T>
  ASCTWIN_INLINE static LocalTensor<T> Wrap(const asctwin::device::QueueSlot& slot) {
    LocalTensor<T> tensor({slot.origin.base, slot.origin}, slot.origin.bytes, kPosition);
    tensor.SetUserTag(slot.tag);
    return tensor;
  }

  asctwin::device::Queue queue_;
};

template <TPosition kPosition, int32_t kDepth, auto kMask = 0>
class TQue : public TQueBind<asctwin::UsualRouteOf(kPosition).from,
                             asctwin::UsualRouteOf(kPosition).to, kDepth, kMask> {};

template <TPosition kFrom, int32_t kDepth = 1, auto kMask = 0>
using TSCM = TQueBind<kFrom, TPosition::TSCM, kDepth, kMask>;

// One buffer, with no ordering of its own.
template <TPosition kPosition = TPosition::LCM>
class TBuf {
  static constexpr asctwin::device::Space kSpace = asctwin::SpaceAt(kPosition);
  static_assert(kSpace != asctwin::device::Space::kGm, "a TBuf cannot be in GM");

 public:
  template <class T>
  ASCTWIN_API LocalTensor<T> Get() {
    ASCTWIN_ENTER();
    return Part<T>(0, origin_.bytes);
  }
  template <class T>
  ASCTWIN_API LocalTensor<T> Get(uint32_t count) {
    ASCTWIN_ENTER();
    return Part<T>(0, asctwin::BytesOf<T>(count));
  }
  template <class T>
  ASCTWIN_API LocalTensor<T> GetWithOffset(uint32_t count, uint32_t byte_offset) {
    ASCTWIN_ENTER();
    return Part<T>(byte_offset, asctwin::BytesOf<T>(count));
  }

  // Older kernels treat a TBuf as a queue of one. It still orders nothing.
  template <class T>
  ASCTWIN_API LocalTensor<T> AllocTensor() {
    ASCTWIN_ENTER();
    return Get<T>();
  }
  template <class T>
  bool EnQue(const LocalTensor<T>&) {
    return true;
  }
  template <class T>
  ASCTWIN_API LocalTensor<T> DeQue() {
    ASCTWIN_ENTER();
    return Get<T>();
  }
  template <class T>
  void FreeTensor(const LocalTensor<T>&) {}

  // For a custom pool, as with a queue.
  ASCTWIN_API void InitStartBufHandle(TBufHandle /*first*/, uint8_t count, uint32_t /*bytes*/) {
    ASCTWIN_ENTER();
    asctwin::RequireInRange("InitStartBufHandle: the count of a TBuf", count, 1, 1);
    origin_ = {};
  }
  template <class Pool>
  ASCTWIN_API void InitBufHandle(Pool* pool, uint32_t /*index*/, TBufHandle /*first*/,
                                 uint32_t address, uint32_t bytes) {
    ASCTWIN_ENTER();
    pool->asctwin_pool.RequireRoomFor(address, bytes);
    origin_ =
        asctwin::device::PlaceBuffer(asctwin::device::BufferKind::kScratch, kSpace, address, bytes);
  }

 private:
  friend class asctwin::BufferSource;

  template <class T>
  ASCTWIN_INLINE LocalTensor<T> Part(int64_t offset, int64_t bytes) const {
    namespace device = asctwin::device;
    if (offset + bytes > origin_.bytes && origin_.base != nullptr) {
      device::Complain(device::Severity::kError, device::Fault::kOutOfBounds,
                       "asks for bytes [%ld, %ld) of a TBuf of %u bytes", offset, offset + bytes,
                       origin_.bytes);
    }
    return {asctwin::Offset({origin_.base, origin_}, offset), static_cast<uint32_t>(bytes),
            kPosition};
  }

  asctwin::device::Origin origin_;
};

}  // namespace ASCTWIN_ABI
}  // namespace AscendC
