// PyTorch's device "npu", as its backend PrivateUse1. Memory is GM from aclrtMalloc, a tensor to an
// allocation, so that the checker knows each one's bounds. All but views and copies falls back to
// the CPU's operators.
#include <ATen/EmptyTensor.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <ATen/native/CPUFallback.h>
#include <ATen/ops/_reshape_alias_native.h>
#include <ATen/ops/as_strided_native.h>
#include <ATen/ops/convolution.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/unfold_native.h>
#include <ATen/ops/view_as_complex_native.h>
#include <ATen/ops/view_as_real_native.h>
#include <ATen/ops/view_native.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>
#include <torch/library.h>

#include <deque>
#include <mutex>

#include "acl/acl.h"
#include "torch_npu/asctwin/command.h"

namespace {

constexpr c10::DeviceType kNpu = c10::DeviceType::PrivateUse1;
const c10::Device kDevice(kNpu, 0);

void Check(aclError status) {
  if (status == ACL_SUCCESS) return;
  const char* message = aclGetRecentErrMsg();
  TORCH_CHECK(false, message != nullptr ? message : "", " (error ", status, ")");
}

// An operator of PyTorch's comes after the kernels that are on the stream.
void Wait() { Check(aclrtSynchronizeStream(asctwin_torch_stream())); }

void CopyBytes(void* to, const void* from, size_t bytes) {
  Wait();
  Check(aclrtMemcpy(to, bytes, from, bytes, ACL_MEMCPY_DEFAULT));
}

// torch_npu keeps freed memory for its stream, and extensions rely on that: they launch a kernel on
// a workspace whose tensor is already gone. So the latest blocks stay allocated.
class FreedBlocks {
 public:
  static void Add(void* block) { Trim(kKept, block); }

  static void Trim(size_t kept, void* block = nullptr) {
    static auto& self = *new FreedBlocks;
    const std::lock_guard lock(self.mutex_);
    if (block != nullptr) self.blocks_.push_back(block);
    for (; self.blocks_.size() > kept; self.blocks_.pop_front()) {
      aclrtStreamStatus status{};  // A wait that leaves a failure for the next real one.
      aclrtStreamQuery(asctwin_torch_stream(), &status);
      aclrtFree(self.blocks_.front());
    }
  }

 private:
  static constexpr size_t kKept = 16;

  std::mutex mutex_;
  std::deque<void*> blocks_;
};

struct GmAllocator final : c10::Allocator {
  c10::DataPtr allocate(size_t bytes) override {
    asctwin_torch_stream();
    void* block = nullptr;
    if (bytes != 0) Check(aclrtMalloc(&block, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
    return {block, block, &FreedBlocks::Add, kDevice};
  }
  c10::DeleterFnPtr raw_deleter() const override { return &FreedBlocks::Add; }
  void copy_data(void* to, const void* from, size_t bytes) const override {
    CopyBytes(to, from, bytes);
  }
} allocator;

// Extensions cast a storage to torch_npu's own class to read its format, so this has that layout.
struct NpuStorage final : c10::StorageImpl {
  using StorageImpl::StorageImpl;

  static c10::intrusive_ptr<StorageImpl> Make(use_byte_size_t tag, c10::SymInt bytes,
                                              c10::DataPtr data, c10::Allocator* source,
                                              bool resizable) {
    if (!data) data = source->allocate(bytes.expect_int());
    return c10::make_intrusive<NpuStorage>(tag, std::move(bytes), std::move(data), source,
                                           resizable);
  }

  struct {
    c10::SmallVector<int64_t, 5> sizes, strides, storage_sizes;
    int64_t offset = 0;
    char unused = 0;
    aclFormat origin_format = ACL_FORMAT_ND;
    aclFormat format = ACL_FORMAT_ND;
    caffe2::TypeMeta type;
  } description;
};

void Resize(const c10::Storage& storage, size_t bytes) {
  c10::DataPtr data = allocator.allocate(bytes);
  CopyBytes(data.get(), storage.data(), std::min(bytes, storage.nbytes()));
  storage.set_data_ptr_noswap(std::move(data));
  storage.set_nbytes(bytes);
}

size_t BytesReached(const at::Tensor& tensor, int64_t offset) {
  return at::detail::computeStorageNbytes(tensor.sizes(), tensor.strides(), tensor.itemsize(),
                                          offset);
}

void GrowToFit(const at::Tensor& tensor) {
  const size_t bytes = BytesReached(tensor, tensor.storage_offset());
  if (bytes > tensor.storage().nbytes()) Resize(tensor.storage(), bytes);
}

at::Tensor WithoutElements(std::optional<at::ScalarType> dtype, std::optional<at::Device> device) {
  TORCH_CHECK(device.value_or(kDevice).index() <= 0, "asctwin has only the device npu:0");
  return at::detail::make_tensor<c10::TensorImpl>(
      c10::Storage(NpuStorage::Make({}, 0, {}, &allocator, true)),
      c10::DispatchKeySet(c10::DispatchKey::PrivateUse1),
      c10::scalarTypeToTypeMeta(c10::dtype_or_default(dtype)));
}

const at::Tensor& ResizeTensor(const at::Tensor& self, c10::IntArrayRef sizes,
                               std::optional<at::MemoryFormat> layout) {
  at::detail::check_size_nonnegative(sizes);
  if (self.sizes() != sizes) self.unsafeGetTensorImpl()->set_sizes_contiguous(sizes);
  if (layout) self.unsafeGetTensorImpl()->empty_tensor_restride(*layout);
  GrowToFit(self);
  return self;
}

at::Tensor Empty(c10::IntArrayRef sizes, std::optional<at::ScalarType> dtype,
                 std::optional<at::Layout>, std::optional<at::Device> device, std::optional<bool>,
                 std::optional<at::MemoryFormat> layout) {
  return ResizeTensor(WithoutElements(dtype, device), sizes, layout);
}

at::Tensor EmptyStrided(c10::IntArrayRef sizes, c10::IntArrayRef strides,
                        std::optional<at::ScalarType> dtype, std::optional<at::Layout>,
                        std::optional<at::Device> device, std::optional<bool>) {
  at::detail::check_size_nonnegative(sizes);
  at::Tensor tensor = WithoutElements(dtype, device);
  tensor.unsafeGetTensorImpl()->set_sizes_and_strides(sizes, strides);
  GrowToFit(tensor);
  return tensor;
}

at::Tensor& SetStorage(at::Tensor& self, c10::Storage storage, int64_t offset,
                       c10::IntArrayRef sizes, c10::IntArrayRef strides) {
  c10::TensorImpl& tensor = *self.unsafeGetTensorImpl();
  tensor.set_storage_keep_dtype(std::move(storage));
  tensor.set_storage_offset(offset);
  strides.empty() ? tensor.set_sizes_contiguous(sizes)
                  : tensor.set_sizes_and_strides(sizes, strides);
  GrowToFit(self);
  return self;
}

at::Tensor& SetWholeStorage(at::Tensor& self, c10::Storage storage) {
  const int64_t count = storage.nbytes() / self.itemsize();
  return SetStorage(self, std::move(storage), 0, {count}, {});
}

at::Tensor& SetTensor(at::Tensor& self, const at::Tensor& source) {
  return SetStorage(self, source.storage(), source.storage_offset(), source.sizes(),
                    source.strides());
}

// A CPU tensor with the same strides, over a copy of all the bytes that the view spans.
at::Tensor Mirror(const at::Tensor& tensor, bool with_values) {
  const int64_t count = BytesReached(tensor, 0) / tensor.itemsize();
  at::Tensor copy = at::empty({count}, tensor.options().device(at::kCPU));
  if (with_values) CopyBytes(copy.data_ptr(), tensor.const_data_ptr(), copy.nbytes());
  copy = copy.as_strided(tensor.sizes(), tensor.strides());
  copy._set_conj(tensor.is_conj());
  copy._set_neg(tensor.is_neg());
  return copy;
}

at::Tensor Copy(const at::Tensor& from, const at::Tensor& to, bool /*non_blocking*/) {
  const bool is_dense = to.is_non_overlapping_and_dense();
  if (is_dense && from.scalar_type() == to.scalar_type() && from.sizes() == to.sizes() &&
      from.strides() == to.strides() && from.is_conj() == to.is_conj() &&
      from.is_neg() == to.is_neg()) {
    // This way the checker still knows which bytes were never written.
    CopyBytes(to.data_ptr(), from.const_data_ptr(), to.nbytes());
    return to;
  }
  const at::Tensor source = from.is_cpu() ? from : Mirror(from, true);
  if (to.is_cpu()) return to.copy_(source);
  const at::Tensor staged = Mirror(to, !is_dense).copy_(source);
  CopyBytes(to.data_ptr(), staged.const_data_ptr(), BytesReached(to, 0));
  return to;
}

at::Tensor CopyAndResize(const at::Tensor& from, const at::Tensor& to) {
  return Copy(from, to.resize_(from.sizes()), false);
}

void OnCpu(const c10::OperatorHandle& op, torch::jit::Stack* stack) {
  at::native::cpu_fallback(op, stack);
}

// PyTorch sends other devices' convolutions to an operator that the CPU lacks.
at::Tensor Convolution(const at::Tensor& input, const at::Tensor& weight,
                       const std::optional<at::Tensor>& bias, c10::IntArrayRef stride,
                       c10::IntArrayRef padding, c10::IntArrayRef dilation, bool transposed,
                       c10::IntArrayRef output_padding, int64_t groups) {
  const at::Tensor cpu_bias = bias && bias->defined() ? bias->cpu() : at::Tensor();
  return at::convolution(input.cpu(), weight.cpu(), cpu_bias, stride, padding, dilation, transposed,
                         output_padding, groups)
      .to(kDevice);
}

struct OneDevice final : c10::impl::NoOpDeviceGuardImpl<kNpu> {
  c10::Device exchangeDevice(c10::Device device) const override {
    setDevice(device);
    return kDevice;
  }
  c10::Device getDevice() const override { return kDevice; }
  void setDevice(c10::Device device) const override {
    TORCH_CHECK(device.index() <= 0, "asctwin has only the device npu:0");
  }
  c10::Stream getStream(c10::Device) const noexcept override {
    return c10::Stream(c10::Stream::DEFAULT, kDevice);
  }
  c10::Stream exchangeStream(c10::Stream) const noexcept override { return getStream(kDevice); }
  // Autograd orders its one stream with events.
  void record(void**, const c10::Stream&, c10::DeviceIndex, c10::EventFlag) const override {}
  void block(void*, const c10::Stream&) const override {}
  bool queryEvent(void*) const override { return true; }
};

// Without `override`, since each release of PyTorch has other hooks.
struct Hooks final : at::PrivateUse1HooksInterface {
  bool isBuilt() const { return true; }
  bool isAvailable() const { return true; }
  bool hasPrimaryContext(c10::DeviceIndex) const { return true; }
  void resizePrivateUse1Bytes(const c10::Storage& storage, size_t bytes) const {
    Resize(storage, bytes);
  }
};

const bool is_registered = [] {
  c10::SetAllocator(kNpu, &allocator);
  c10::SetStorageImplCreate(kNpu, &NpuStorage::Make);
  at::RegisterPrivateUse1HooksInterface(new Hooks);
  return true;
}();

C10_REGISTER_GUARD_IMPL(PrivateUse1, OneDevice);

}  // namespace

TORCH_LIBRARY_IMPL(aten, PrivateUse1, library) {
  library.impl("empty.memory_format", Empty);
  library.impl("empty_strided", EmptyStrided);
  library.impl("resize_", ResizeTensor);
  library.impl("set_.source_Storage", SetWholeStorage);
  library.impl("set_.source_Storage_storage_offset", SetStorage);
  library.impl("set_.source_Tensor", SetTensor);
  library.impl("_copy_from", Copy);
  library.impl("_copy_from_and_resize", CopyAndResize);
  library.impl("convolution_overrideable", Convolution);
  library.impl("as_strided", at::native::as_strided_tensorimpl);
  library.impl("_reshape_alias", at::native::_reshape_alias);
  library.impl("view", at::native::view);
  library.impl("unfold", at::native::unfold);
  library.impl("view_as_real", at::native::view_as_real);
  library.impl("view_as_complex", at::native::view_as_complex);
}

TORCH_LIBRARY_IMPL(_, PrivateUse1, library) {
  library.fallback(torch::CppFunction::makeFromBoxedFunction<&OnCpu>());
}

aclrtStream asctwin_torch_stream() {
  static const aclError initialized = aclInit(nullptr);
  thread_local const aclError has_device = aclrtSetDevice(0);
  Check(initialized != ACL_SUCCESS ? initialized : has_device);
  static const aclrtStream stream = [] {
    aclrtStream created = nullptr;
    Check(aclrtCreateStream(&created));
    return created;
  }();
  return stream;
}

extern "C" void asctwin_torch_empty_cache() { FreedBlocks::Trim(0); }

void c10_npu::NPUStream::synchronize() const { Wait(); }

namespace at_npu::native {

void OpCommand::RunOpApi(const std::string& name, const Handler& handler, bool waits) {
  TORCH_CHECK(handler, name, " has no SetCustomHandler, and asctwin lacks the vendor's operators");
  const int status = handler();
  const char* message = status != 0 ? aclGetRecentErrMsg() : nullptr;
  TORCH_CHECK(status == 0, name, " returned ", status, ". ", message != nullptr ? message : "");
  if (waits) Wait();
}

int64_t get_npu_format(const at::Tensor& /*tensor*/) { return ACL_FORMAT_ND; }

at::Tensor from_blob(void* data, c10::IntArrayRef sizes, c10::IntArrayRef strides,
                     const at::TensorOptions& options) {
  at::Tensor tensor = WithoutElements(options.dtype().toScalarType(), kDevice);
  c10::TensorImpl& view = *tensor.unsafeGetTensorImpl();
  strides.empty() ? view.set_sizes_contiguous(sizes) : view.set_sizes_and_strides(sizes, strides);
  tensor.storage().set_data_ptr_noswap({data, kDevice});
  tensor.storage().set_nbytes(BytesReached(tensor, 0));
  return tensor;
}

at::Tensor empty_with_format(c10::IntArrayRef sizes, const c10::TensorOptions& options,
                             int64_t format, bool /*keeps_format*/) {
  TORCH_CHECK(format == ACL_FORMAT_ND, "asctwin keeps tensors only in ND, not format ", format);
  return at::empty(sizes, options);
}

}  // namespace at_npu::native
