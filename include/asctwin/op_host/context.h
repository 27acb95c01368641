// The context of a tiling function: shapes, types and attributes go in, and a launch comes out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "asctwin/op_host/node.h"
#include "asctwin/op_host/platform.h"

namespace gert {

class TilingData {
 public:
  explicit TilingData(size_t capacity) : bytes_(capacity) {}

  size_t GetCapacity() const { return bytes_.size(); }
  size_t GetDataSize() const { return size_; }
  void SetDataSize(size_t size) { size_ = size; }
  void* GetData() { return bytes_.data(); }
  const void* GetData() const { return bytes_.data(); }

  // Null if the bytes do not fit.
  void* Expand(size_t size) {
    if (size_ > GetCapacity() || size > GetCapacity() - size_) return nullptr;
    size_ += size;
    return bytes_.data() + size_ - size;
  }
  template <class T>
  ge::graphStatus Append(const T* values, size_t count) {
    void* end = Expand(sizeof(T) * count);
    if (end == nullptr) return ge::GRAPH_FAILED;
    std::memcpy(end, values, sizeof(T) * count);
    return ge::GRAPH_SUCCESS;
  }
  template <class T>
  ge::graphStatus Append(const T& value) {
    return Append(&value, 1);
  }

 private:
  std::vector<uint8_t> bytes_;
  size_t size_ = 0;
};

template <class T>
TilingData& operator<<(TilingData& data, const T& value) {
  data.Append(value);
  return data;
}

// Fills in the compile info that the tiling function later reads.
class TilingParseContext : public ExtendedKernelContext {
 public:
  TilingParseContext(ComputeNodeInfo& node, fe::PlatFormInfos& platform, void* compile_info)
      : ExtendedKernelContext(node), platform_(&platform), compile_info_(compile_info) {}

  fe::PlatFormInfos* GetPlatformInfo() const { return platform_; }
  const char* GetCompiledJson() const { return "{}"; }
  template <class T>
  T* GetCompiledInfo() const {
    return static_cast<T*>(compile_info_);
  }

 private:
  fe::PlatFormInfos* platform_;
  void* compile_info_;
};

class TilingContext : public ExtendedKernelContext {
 public:
  static constexpr size_t kMaxWorkspaces = 16;

  TilingContext(ComputeNodeInfo& node, fe::PlatFormInfos& platform, const void* compile_info,
                size_t tiling_capacity)
      : ExtendedKernelContext(node),
        platform_(&platform),
        compile_info_(compile_info),
        data_(tiling_capacity) {}

  const StorageShape* GetInputShape(size_t index) const { return ShapeOf(GetInputTensor(index)); }
  const StorageShape* GetDynamicInputShape(size_t ir_index, size_t member) const {
    return ShapeOf(GetDynamicInputTensor(ir_index, member));
  }
  const StorageShape* GetOptionalInputShape(size_t ir_index) const {
    return GetDynamicInputShape(ir_index, 0);
  }
  const StorageShape* GetRequiredInputShape(size_t ir_index) const {
    return GetDynamicInputShape(ir_index, 0);
  }
  const StorageShape* GetOutputShape(size_t index) const {
    return ShapeOf(GetComputeNodeInfo()->outputs.At(index));
  }

  // An input may be a view, with strides in elements. Its kernel gets the address of its first
  // element, so its offset is 0. Outputs are dense.
  bool InputIsView(size_t index) const { return GetInputStride(index) != nullptr; }
  bool OutputIsView(size_t) const { return false; }
  bool OptionalInputIsView(size_t ir_index) const { return DynamicInputIsView(ir_index, 0); }
  bool RequiredInputIsView(size_t ir_index) const { return DynamicInputIsView(ir_index, 0); }
  bool DynamicInputIsView(size_t ir_index, size_t member) const {
    return GetDynamicInputStride(ir_index, member) != nullptr;
  }
  const Stride* GetInputStride(size_t index) const {
    return Tensor::ViewStridesOf(GetInputTensor(index));
  }
  const Stride* GetOutputStride(size_t) const { return nullptr; }
  const Stride* GetOptionalInputStride(size_t ir_index) const {
    return GetDynamicInputStride(ir_index, 0);
  }
  const Stride* GetRequiredInputStride(size_t ir_index) const {
    return GetDynamicInputStride(ir_index, 0);
  }
  const Stride* GetDynamicInputStride(size_t ir_index, size_t member) const {
    return Tensor::ViewStridesOf(GetDynamicInputTensor(ir_index, member));
  }
  int64_t GetInputOffset(size_t) const { return 0; }
  int64_t GetOutputOffset(size_t) const { return 0; }

  fe::PlatFormInfos* GetPlatformInfo() const { return platform_; }
  const void* GetCompileInfo() const { return compile_info_; }
  template <class T>
  const T* GetCompileInfo() const {
    return static_cast<const T*>(compile_info_);
  }
  int32_t GetDeterministic() const { return GetComputeNodeInfo()->is_deterministic ? 1 : 0; }
  int32_t GetDeterministicLevel() const { return GetDeterministic(); }

  TilingData* GetRawTilingData() { return &data_; }
  template <class T>
  T* GetTilingData() {
    if (sizeof(T) > data_.GetCapacity()) return nullptr;
    data_.SetDataSize(sizeof(T));
    return static_cast<T*>(data_.GetData());
  }

  size_t GetWorkspaceNum() const { return workspace_count_; }
  size_t* GetWorkspaceSizes(size_t count) {
    if (count > kMaxWorkspaces) return nullptr;
    workspace_count_ = count;
    return workspace_sizes_;
  }

  uint64_t GetTilingKey() const { return key_; }
  uint32_t GetBlockDim() const { return blocks_; }
  uint32_t GetSimdNumBlocks() const { return blocks_; }
  uint32_t GetLocalMemorySize() const { return dynamic_ub_bytes_; }
  uint32_t GetDynUBufSize() const { return dynamic_ub_bytes_; }
  uint32_t GetScheduleMode() const { return schedule_mode_; }
  bool NeedAtomic() const { return need_atomic_; }
  // Only a graph reads this, to choose among its branches.
  int32_t GetTilingCond() const { return condition_; }
  ge::graphStatus SetTilingCond(int32_t condition) { return Set(condition_, condition); }
  ge::graphStatus SetTilingKey(uint64_t key) { return Set(key_, key); }
  ge::graphStatus SetBlockDim(uint32_t blocks) { return Set(blocks_, blocks); }
  ge::graphStatus SetSimdNumBlocks(uint32_t blocks) { return Set(blocks_, blocks); }
  ge::graphStatus SetLocalMemorySize(uint32_t bytes) { return Set(dynamic_ub_bytes_, bytes); }
  ge::graphStatus SetDynUBufSize(uint32_t bytes) { return Set(dynamic_ub_bytes_, bytes); }
  ge::graphStatus SetScheduleMode(uint32_t mode) { return Set(schedule_mode_, mode); }
  ge::graphStatus SetNeedAtomic(bool need) { return Set(need_atomic_, need); }

 private:
  static const StorageShape* ShapeOf(const Tensor* tensor) {
    return tensor == nullptr ? nullptr : &tensor->GetShape();
  }
  template <class T>
  static ge::graphStatus Set(T& field, T value) {
    field = value;
    return ge::GRAPH_SUCCESS;
  }

  fe::PlatFormInfos* platform_;
  const void* compile_info_;
  TilingData data_;
  size_t workspace_sizes_[kMaxWorkspaces] = {};
  size_t workspace_count_ = 0;
  uint64_t key_ = 0;
  uint32_t blocks_ = 0;
  uint32_t dynamic_ub_bytes_ = 0;
  uint32_t schedule_mode_ = 0;
  int32_t condition_ = 0;
  bool need_atomic_ = false;
};

}  // namespace gert
