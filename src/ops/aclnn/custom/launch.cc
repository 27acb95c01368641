#include "ops/aclnn/custom/launch.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <memory>
#include <numeric>

#include "acl/lane_launch.h"
#include "acl/stream_races.h"
#include "acl/type_codes.h"
#include "asctwin/acl/runtime.h"
#include "op_host/runner/json.h"
#include "ops/aclnn/status.h"

namespace asctwin::aclnn {
namespace {

using device::AccessKind;
using device::GmContents;

// A kernel reports an output's shape as its rank and then eight extents.
constexpr int64_t kShapeWords = 9;
constexpr uint64_t kRankMask = 0xFF;

int64_t BitsIn(const Tensor& tensor) {
  const VendorType* type = acl::FindType(tensor.type);
  Require(type != nullptr, tensor.name, " is ", TypeName(tensor.type), ", which asctwin lacks");
  return type->bits;
}

int64_t CountOf(const std::vector<int64_t>& extents) {
  return std::accumulate(extents.begin(), extents.end(), int64_t{1}, std::multiplies());
}

uint8_t* FirstElement(const Tensor& tensor) {
  auto* data = static_cast<uint8_t*>(tensor.data);
  return data == nullptr ? data : data + tensor.offset * BitsIn(tensor) / 8;
}

bool NeedsDenseCopy(const CustomOperand& operand, const Tensor& tensor) {
  return IsPlain(tensor.format) && !tensor.IsRowMajor() &&
         operand.parameter->at("strides") != "ignored";
}

int64_t ReportedShapes(const CustomCall& call) {
  return std::ranges::count_if(
      call.outputs, [](const CustomOperand& output) { return output.Is("kernel_sets_shape"); });
}

// Visits the offset in bytes of each element from the first, in row-major order.
void ForEachOffset(const Tensor& tensor, FunctionRef<void(int64_t)> visit, int64_t axis = 0,
                   int64_t elements = 0) {
  if (axis == tensor.rank()) return visit(elements * BitsIn(tensor) / 8);
  for (int64_t i = 0; i < tensor.extents[axis]; ++i) {
    ForEachOffset(tensor, visit, axis + 1, elements + i * tensor.strides[axis]);
  }
}

// The bytes of the view. Throws unless they are all in one allocation.
acl::GmUse UseOf(const Tensor& tensor, AccessKind kind) {
  const std::optional<device::GmAllocation> allocation = device::FindGm(tensor.data);
  Require(allocation.has_value(), tensor.name, " is in host memory, which the card cannot reach");
  const int64_t first = FirstElement(tensor) - allocation->base;
  device::ByteSet bytes;
  const auto insert = [&](int64_t offset, int64_t count) {
    Require(first + offset >= 0 && first + offset + count <= allocation->bytes, tensor.name,
            " leaves its allocation of ", allocation->bytes, " bytes");
    bytes.Insert(first + offset, first + offset + count);
  };
  if (tensor.IsRowMajor() || !IsPlain(tensor.format)) {
    insert(0, CountOf(StoredExtents(tensor)) * BitsIn(tensor) / 8);
  } else {
    ForEachOffset(tensor, [&](int64_t offset) { insert(offset, BitsIn(tensor) / 8); });
  }
  return {*allocation, kind, bytes.Spans(0, allocation->bytes)};
}

// The GM that a launch needs beside the caller's, and the work on the stream that fills it.
class Preparation {
 public:
  explicit Preparation(const Submission& submission) : submission_(submission) {}

  uint8_t* Allocate(int64_t bytes, GmContents contents = GmContents::kInitialized) {
    return scratch_.emplace_back(device::AllocateGm(bytes, contents), &device::FreeGm).get();
  }

  template <class T>
  uint8_t* Upload(const std::vector<T>& values) {
    uint8_t* gm = Allocate(values.size() * sizeof(T));
    std::ranges::copy(values, reinterpret_cast<T*>(gm));
    return gm;
  }

  // A list is a table, as ascendc/memory/tensor_lists.h reads it.
  uint8_t* AddressOf(const CustomOperand& operand, launch::ArgumentNames& names) {
    if (!operand.Is("is_list") || operand.is_on_host) {
      uint8_t* address = operand.is_on_host        ? Upload(operand.host_values)
                         : operand.tensors.empty() ? nullptr
                                                   : AddressOf(operand, 0);
      names.Add(address, operand.name);
      return address;
    }
    std::vector<uint64_t> table = {0};
    const uint64_t count = operand.tensors.size();
    for (uint64_t i = 0; i < count; ++i) {
      const std::vector<int64_t>& extents = StoredExtents(operand.tensors[i]);
      table.push_back(i << 32 | extents.size());
      table.insert(table.end(), extents.begin(), extents.end());
    }
    table[0] = table.size() * sizeof(uint64_t);
    for (uint64_t i = 0; i < count; ++i) {
      table.push_back(reinterpret_cast<uintptr_t>(AddressOf(operand, i)));
    }
    uint8_t* address = Upload(table);
    names.Add(address, operand.name);
    for (uint64_t i = 0; i < count; ++i) names.AddMember(i, AddressOf(operand, i));
    return address;
  }

  void Initialize(const CustomOperand& output) {
    const Json& initial = output.parameter->at("initial_value");
    if (initial.is_null() || output.is_in_place) return;
    const double value = op_host::RealFromJson(initial);
    for (const Tensor& tensor : output.tensors) {
      if (tensor.IsEmpty()) continue;
      const std::vector<uint8_t> element =
          value == 0 ? std::vector<uint8_t>{0}
                     : Encoded({&value, Dtype::kF64, Dims{1}}, tensor.type);
      const acl::GmUse use = Touch(tensor, AccessKind::kWrite);
      for (const device::ByteSpan& span : use.spans) {
        for (int64_t i = span.begin; i < span.end; ++i) {
          use.allocation.base[i] = element[(i - span.begin) % element.size()];
        }
      }
    }
  }

  void CopyBack(const CustomOperand& output) {
    for (size_t i = 0; i < output.tensors.size(); ++i) {
      const Tensor& tensor = output.tensors[i];
      const auto copy = dense_copies_.find(output.handles[i]);
      if (copy == dense_copies_.end()) continue;
      Touch(tensor, AccessKind::kWrite);
      const int64_t bytes = BitsIn(tensor) / 8;
      const uint8_t* next = copy->second;
      ForEachOffset(tensor, [&](int64_t offset) {
        std::memcpy(FirstElement(tensor) + offset, std::exchange(next, next + bytes), bytes);
      });
    }
  }

 private:
  acl::GmUse Touch(const Tensor& tensor, AccessKind kind) {
    acl::GmUse use = UseOf(tensor, kind);
    if (kind == AccessKind::kWrite) device::MarkGmWritten(use);
    acl::AddTask(submission_.placement.lane, submission_.name, {use});
    return use;
  }

  uint8_t* AddressOf(const CustomOperand& operand, size_t member) {
    const Tensor& tensor = operand.tensors[member];
    if (!NeedsDenseCopy(operand, tensor)) return FirstElement(tensor);
    uint8_t*& copy = dense_copies_[operand.handles[member]];
    if (copy != nullptr) return copy;
    Touch(tensor, AccessKind::kRead);
    const int64_t bytes = BitsIn(tensor) / 8;
    uint8_t* next = copy = Allocate(CountOf(tensor.extents) * bytes);
    ForEachOffset(tensor, [&](int64_t offset) {
      std::memcpy(std::exchange(next, next + bytes), FirstElement(tensor) + offset, bytes);
    });
    return copy;
  }

  const Submission& submission_;
  std::vector<std::unique_ptr<uint8_t, decltype(&device::FreeGm)>> scratch_;
  std::map<const aclTensor*, uint8_t*> dense_copies_;
};

void ApplyReportedShapes(const CustomCall& call, const uint64_t* words) {
  for (const CustomOperand& output : call.outputs) {
    if (!output.Is("kernel_sets_shape")) continue;
    const int64_t rank = std::min<int64_t>(words[0] & kRankMask, kShapeWords - 1);
    for (const aclTensor* handle : output.handles) {
      std::optional<Tensor> tensor = IfAlive(handle);
      if (!tensor) continue;
      tensor->extents.assign(words + 1, words + 1 + rank);
      tensor->storage_extents = tensor->extents;
      tensor->strides.assign(rank, 1);
      for (int64_t axis = rank - 2; axis >= 0; --axis) {
        tensor->strides[axis] = tensor->strides[axis + 1] * tensor->extents[axis + 1];
      }
      Replace(handle, *tensor);
    }
    words += kShapeWords;
  }
}

}  // namespace

void RequireLaunchable(const CustomCall& call, const launch::KernelModule& kernel) {
  // One AutoContiguous holds for all of the inputs.
  const bool copies_inputs = std::ranges::any_of(call.inputs, [](const CustomOperand& input) {
    return input.parameter->at("strides") == "copied";
  });
  for (const auto* side : {&call.inputs, &call.outputs}) {
    for (const CustomOperand& operand : *side) {
      const bool is_input = side == &call.inputs;
      for (const Tensor& tensor : operand.tensors) {
        if (!NeedsDenseCopy(operand, tensor) || (operand.is_in_place && !is_input)) continue;
        Require(is_input ? copies_inputs : operand.parameter->at("strides") == "copied",
                operand.name, " is not contiguous, and its definition has no AutoContiguous()");
        Require(BitsIn(tensor) % 8 == 0, operand.name, " is not contiguous, as its dtype needs");
      }
    }
  }
  const int64_t count =
      std::ssize(call.inputs) + std::ssize(call.outputs) + (ReportedShapes(call) > 0 ? 1 : 0) + 2;
  Require(kernel.parameter_count == count &&
              std::all_of(kernel.parameters, kernel.parameters + count,
                          [](const launch::Parameter& parameter) { return parameter.is_pointer; }),
          "the kernel ", kernel.name, " has ", kernel.parameter_count, " parameters; expected ",
          count, " addresses: the inputs, the outputs, the workspace and the tiling");
}

void LaunchCustom(const CustomCall& call, const CustomTiling& tiling,
                  const launch::KernelModule& kernel, const Submission& submission) {
  if (kernel.build.checked) asctwin_check_host_calls();
  Preparation preparation(submission);
  acl::OperatorLaunch op{tiling.key, {}};
  std::vector<uint8_t*> pointers;
  const auto add = [&](const char* name, uint8_t* address) {
    op.names.Add(address, name);
    return pointers.emplace_back(address);
  };
  for (const CustomOperand& input : call.inputs) {
    pointers.push_back(preparation.AddressOf(input, op.names));
  }
  for (CustomOperand output : call.outputs) {
    preparation.Initialize(output);
    for (const CustomOperand& input : call.inputs) {
      if (std::strcmp(input.name, output.name) == 0) output.parameter = input.parameter;
    }
    pointers.push_back(preparation.AddressOf(output, op.names));
  }
  const int64_t shape_bytes = ReportedShapes(call) * kShapeWords * int64_t{sizeof(uint64_t)};
  const uint8_t* shapes =
      shape_bytes > 0 ? add("output shapes", preparation.Allocate(shape_bytes)) : nullptr;
  // A size under the system's part cannot include it, so then that part is added.
  const int64_t system_bytes = kernel.build.Options().chip->system_workspace_bytes;
  const auto stated = static_cast<int64_t>(tiling.workspace_bytes);
  uint8_t* workspace = add(
      "workspace", stated >= system_bytes
                       ? static_cast<uint8_t*>(submission.workspace)
                       : preparation.Allocate(system_bytes + stated, GmContents::kUninitialized));
  add("tiling", preparation.Upload(tiling.data));

  std::vector<void*> addresses(pointers.size());
  for (size_t i = 0; i < pointers.size(); ++i) addresses[i] = &pointers[i];
  const acl::KernelLaunch launch{.name = kernel.name,
                                 .blocks = tiling.blocks,
                                 .dynamic_ub_bytes = tiling.dynamic_ub_bytes,
                                 .stream = submission.placement.stream,
                                 .workspace = workspace};
  const bool passed = acl::LaunchOnLane(
      submission.placement.lane, kernel.build, launch, [&] { kernel.call(addresses.data()); }, &op);
  for (const CustomOperand& output : call.outputs) preparation.CopyBack(output);
  if (passed && shapes != nullptr)
    ApplyReportedShapes(call, reinterpret_cast<const uint64_t*>(shapes));
}

}  // namespace asctwin::aclnn
