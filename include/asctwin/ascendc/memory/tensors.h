// LocalTensor and GlobalTensor: views of a core's memories and of GM.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/high_level/shared_structs.h"
#include "asctwin/ascendc/language/builtins.h"
#include "asctwin/ascendc/language/constants.h"
#include "asctwin/ascendc/memory/gm_index.h"
#include "asctwin/device/dma.h"
#include "asctwin/device/events.h"
#include "asctwin/device/sync.h"
#include "asctwin/device/unified_buffer.h"

namespace asctwin {

// Tensors count the values of the 4-bit types, two to a byte.
template <class T>
inline constexpr int64_t kElementBits = OneOf<T, int4b_t, fp4x2_e2m1_t, fp4x2_e1m2_t>
                                            ? 4
                                            : 8 * sizeof(T);

// The type of the elements of a LocalTensor<T>.
template <class T>
struct Primitive {
  using Type = T;
};

// In unsigned arithmetic, so that an offset that wrapped is the checker's to report.
template <class T>
ASCTWIN_INLINE constexpr uint64_t BytesOf(uint64_t elements) {
  return kElementBits<T> == 4 ? elements / 2 : elements * sizeof(T);
}

ASCTWIN_INLINE device::Endpoint Offset(const device::Endpoint& start, uint64_t bytes) {
  return {reinterpret_cast<uint8_t*>(reinterpret_cast<uintptr_t>(start.address) + bytes),
          start.origin};
}

inline namespace ASCTWIN_ABI {

// The address of an element that a scalar is about to read or write.
template <class T>
ASCTWIN_INLINE T* TouchValue(device::AccessKind kind, const device::Endpoint& element) {
  ASCTWIN_TRACE(Value, kind, {element.address, sizeof(T), 1, 0, element.origin, alignof(T)});
  return reinterpret_cast<T*>(element.address);
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin

namespace AscendC {

template <class T>
using PrimT = typename asctwin::Primitive<T>::Type;
using TTagType = int32_t;

inline constexpr int K_MAX_DIM = 8;

enum class CacheMode : uint8_t {
  CACHE_MODE_DISABLE = 0,
  CACHE_MODE_NORMAL = 1,
  CACHE_MODE_PERSISTENT = 4,
};
// A place for LocalTensor::SetAddr. Both numbers count bytes.
struct TBuffAddr {
  uint32_t dataLen = 0;
  uint32_t bufferAddr = 0;
  void* bufferHandle = nullptr;
  uint8_t logicPos = 0;  // A TPosition.
};

enum CacheRwMode { READ = 1, WRITE = 2, RW = 3 };

inline namespace ASCTWIN_ABI {

struct ShapeInfo {
  ShapeInfo() = default;
  ShapeInfo(uint8_t rank, const uint32_t extents[], DataFormat format = DataFormat::ND)
      : ShapeInfo(rank, extents, rank, extents, format) {}
  ShapeInfo(uint8_t rank, const uint32_t extents[], uint8_t original_rank,
            const uint32_t original_extents[], DataFormat format)
      : shapeDim(rank), originalShapeDim(original_rank), dataFormat(format) {
    if (rank > K_MAX_DIM || original_rank > K_MAX_DIM) {
      asctwin::device::Fail(asctwin::device::Fault::kInvalidArgument,
                            "ShapeInfo holds at most %d dimensions", K_MAX_DIM);
    }
    for (int axis = 0; axis < rank; ++axis) shape[axis] = extents[axis];
    for (int axis = 0; axis < original_rank; ++axis) originalShape[axis] = original_extents[axis];
  }

  uint8_t shapeDim = 0;
  uint8_t originalShapeDim = 0;
  uint32_t shape[K_MAX_DIM] = {};
  uint32_t originalShape[K_MAX_DIM] = {};
  DataFormat dataFormat = DataFormat::ND;
};

inline int GetShapeSize(const ShapeInfo& info) {
  int size = 1;
  for (int axis = 0; axis < info.shapeDim; ++axis) size *= static_cast<int>(info.shape[axis]);
  return size;
}

template <class T>
class LocalTensor {
 public:
  using PrimType = T;

  LocalTensor() = default;

  // Static tensor programming: `count` elements at byte `address` of the position's memory.
  ASCTWIN_API LocalTensor(TPosition position, uint32_t address, uint32_t count)
      : bytes_(asctwin::BytesOf<T>(count)), position_(position) {
    ASCTWIN_ENTER();
    namespace device = asctwin::device;
    const device::Space space = asctwin::SpaceAt(position);
    if (space == device::Space::kGm) {
      device::Fail(device::Fault::kInvalidArgument, "a LocalTensor's position cannot be GM or MAX");
    }
    start_.origin =
        device::PlaceBuffer(device::BufferKind::kTensor, space, device::OffsetIn(space, address),
                            asctwin::BytesOf<T>(count));
    start_.address = start_.origin.base;
  }

  // From `a + b` and its kin.
  template <class Pending, class = decltype(&Pending::AssignTo)>
  ASCTWIN_API LocalTensor& operator=(const Pending& pending) {
    ASCTWIN_ENTER();
    pending.AssignTo(*this);
    return *this;
  }

  // A host address, which casts to a usable pointer.
  ASCTWIN_API_INLINE uint64_t GetPhyAddr(uint32_t offset = 0) const {
    ASCTWIN_ENTER();
    ASCTWIN_EMIT(OnAddressTaken, start_.origin);
    return reinterpret_cast<uint64_t>(At(offset).address);
  }

  ASCTWIN_API_INLINE T GetValue(uint32_t index) const {
    ASCTWIN_ENTER();
    const T* element = asctwin::TouchValue<T>(asctwin::device::AccessKind::kRead, At(index));
    if constexpr (asctwin::kElementBits<T> == 4) {
      return asctwin::FromCode<T>(element->code >> NibbleShift(index) & 0xF);
    } else {
      return *element;
    }
  }

  template <class Value>
  ASCTWIN_API_INLINE void SetValue(uint32_t index, Value value) const {
    ASCTWIN_ENTER();
    T* element = asctwin::TouchValue<T>(asctwin::device::AccessKind::kWrite, At(index));
    if constexpr (asctwin::kElementBits<T> == 4) {
      const int shift = NibbleShift(index);
      element->code = (element->code & ~(0xF << shift)) | static_cast<T>(value).code << shift;
    } else {
      *element = static_cast<T>(value);
    }
  }

  // The checker sees the use of the reference as a raw access.
  ASCTWIN_API_INLINE T& operator()(uint32_t index) const {
    ASCTWIN_ENTER();
    return *reinterpret_cast<T*>(GetPhyAddr(index));
  }

  ASCTWIN_API_INLINE LocalTensor operator[](uint32_t offset) const {
    LocalTensor rest = *this;
    rest.start_ = At(offset);
    rest.bytes_ = asctwin::BytesOf<T>(offset) < bytes_ ? bytes_ - asctwin::BytesOf<T>(offset) : 0;
    return rest;
  }

  template <class U>
  ASCTWIN_API_INLINE LocalTensor<U> ReinterpretCast() const {
    LocalTensor<U> same(start_, bytes_, position_);
    same.SetUserTag(tag_);
    return same;
  }

  ASCTWIN_API void SetAddr(const TBuffAddr& place) {
    ASCTWIN_ENTER();
    *this = LocalTensor<uint8_t>(static_cast<TPosition>(place.logicPos), place.bufferAddr,
                                 place.dataLen)
                .template ReinterpretCast<T>();
  }

  // An older way, which real kernels use: this, and `address_.logicPos = ...`, in either order.
  ASCTWIN_API void InitBuffer(uint32_t address, uint32_t count) {
    ASCTWIN_ENTER();
    if (position_ != TPosition::MAX) return void(*this = LocalTensor(position_, address, count));
    start_.address = reinterpret_cast<uint8_t*>(uintptr_t{address});
    bytes_ = asctwin::BytesOf<T>(count);
  }
  // Neither struct takes room, so both lie where the tensor starts.
  struct Place {
    using Tensor = LocalTensor;
    struct Position {
      ASCTWIN_API void operator=(uint8_t position) {  // NOLINT(misc-unconventional-assign-operator)
        ASCTWIN_ENTER();
        LocalTensor& tensor = *reinterpret_cast<LocalTensor*>(this);
        const uint32_t address = reinterpret_cast<uintptr_t>(tensor.start_.address);
        tensor.SetAddr({tensor.bytes_, address, nullptr, position});
      }
    };
    [[no_unique_address]] Position logicPos;
  };
  [[no_unique_address]] Place address_;
  template <class OtherPlace, class Other = typename OtherPlace::Tensor>
  void SetAddr(const OtherPlace& place) {
    *this = reinterpret_cast<const Other&>(place).template ReinterpretCast<T>();
  }

  template <class U>
  void SetAddrWithOffset(const LocalTensor<U>& source, uint32_t offset) {
    *this = source[offset].template ReinterpretCast<T>();
  }

  uint32_t GetSize() const { return int64_t{bytes_} * 8 / asctwin::kElementBits<T>; }
  uint32_t GetLength() const { return bytes_; }
  void SetSize(uint32_t count) { bytes_ = asctwin::BytesOf<T>(count); }
  void SetBufferLen(uint32_t count) { SetSize(count); }
  int32_t GetPosition() const { return static_cast<int32_t>(position_); }
  void SetUserTag(TTagType tag) { tag_ = tag; }
  TTagType GetUserTag() const { return tag_; }
  void SetShapeInfo(const ShapeInfo& shape) { shape_ = shape; }
  ShapeInfo GetShapeInfo() const { return shape_; }

  // The rest is asctwin's own, for the functions that make and take tensors.
  ASCTWIN_INLINE LocalTensor(const asctwin::device::Endpoint& start, uint32_t bytes,
                             TPosition position)
      : start_(start), bytes_(bytes), position_(position) {}
  ASCTWIN_INLINE T* data() const { return reinterpret_cast<T*>(start_.address); }
  ASCTWIN_INLINE const asctwin::device::Origin& origin() const { return start_.origin; }
  ASCTWIN_INLINE const asctwin::device::Endpoint& endpoint() const { return start_; }

 private:
  ASCTWIN_INLINE asctwin::device::Endpoint At(uint32_t index) const {
    return asctwin::Offset(start_, asctwin::BytesOf<T>(index));
  }
  ASCTWIN_INLINE static int NibbleShift(uint32_t index) { return index % 2 * 4; }

  asctwin::device::Endpoint start_;
  uint32_t bytes_ = 0;
  TPosition position_ = TPosition::MAX;
  TTagType tag_ = 0;
  ShapeInfo shape_;
};

template <class T>
class GlobalTensor {
 public:
  using PrimType = T;

  // `count` is only what GetSize returns. The allocation bounds the accesses.
  ASCTWIN_API_INLINE void SetGlobalBuffer(T* buffer, uint64_t count = 0) {
    start_.address = reinterpret_cast<uint8_t*>(const_cast<std::remove_cv_t<T>*>(buffer));
    start_.origin = {start_.address};
    count_ = count;
  }

  ASCTWIN_INLINE T* GetPhyAddr(uint64_t offset = 0) const {
    return reinterpret_cast<T*>(At(offset).address);
  }

  ASCTWIN_API_INLINE T GetValue(asctwin::GmIndex index) const {
    TraceIndex(index, __builtin_return_address(0));
    ASCTWIN_ENTER();
    asctwin::device::YieldIfPolling(asctwin::device::CurrentCore(), At(index).address);
    return *asctwin::TouchValue<T>(asctwin::device::AccessKind::kRead, At(index));
  }

  ASCTWIN_API_INLINE void SetValue(asctwin::GmIndex index, T value) const {
    TraceIndex(index, __builtin_return_address(0));
    ASCTWIN_ENTER();
    *asctwin::TouchValue<T>(asctwin::device::AccessKind::kWrite, At(index)) = value;
  }

  ASCTWIN_API_INLINE T& operator()(uint64_t index) const {
    ASCTWIN_ENTER();
    asctwin::device::YieldIfPolling(asctwin::device::CurrentCore(), At(index).address);
    return *GetPhyAddr(index);
  }

  ASCTWIN_API_INLINE GlobalTensor operator[](asctwin::GmIndex offset) const {
    TraceIndex(offset, __builtin_return_address(0));
    GlobalTensor rest = *this;
    rest.start_ = At(offset);
    rest.count_ = offset < count_ ? count_ - offset : 0;
    return rest;
  }

  template <class U>
  ASCTWIN_API_INLINE GlobalTensor<U> ReinterpretCast() const {
    GlobalTensor<U> same;
    same.start_ = start_;
    same.count_ = count_ * asctwin::kElementBits<T> / asctwin::kElementBits<U>;
    return same;
  }

  uint64_t GetSize() const { return count_; }
  void SetShapeInfo(const ShapeInfo& shape) { shape_ = shape; }
  ShapeInfo GetShapeInfo() const { return shape_; }

  // It changes only the predicted time. The reference reserves the template's argument.
  template <CacheRwMode = CacheRwMode::RW>
  ASCTWIN_INLINE void SetL2CacheHint(CacheMode mode) {
    start_.origin.skips_l2 = mode == CacheMode::CACHE_MODE_DISABLE;
  }

  // asctwin's own.
  ASCTWIN_INLINE const asctwin::device::Endpoint& endpoint() const { return start_; }

 private:
  template <class>
  friend class GlobalTensor;

  ASCTWIN_INLINE asctwin::device::Endpoint At(uint64_t index) const {
    return asctwin::Offset(start_, asctwin::BytesOf<T>(index));
  }

  // A tensor that states a size which 32 bits can count needs no wider index.
  ASCTWIN_INLINE void TraceIndex([[maybe_unused]] auto index,
                                 [[maybe_unused]] const void* caller) const {
    if constexpr (std::is_class_v<decltype(index)>) {
      if (index.may_have_wrapped && count_ - 1 >= UINT32_MAX) {
        asctwin::device::TraceNarrowIndex({caller}, At(index).address, asctwin::kElementBits<T>);
      }
    }
  }

  asctwin::device::Endpoint start_;
  uint64_t count_ = 0;
  ShapeInfo shape_;
};

}  // namespace ASCTWIN_ABI
}  // namespace AscendC
