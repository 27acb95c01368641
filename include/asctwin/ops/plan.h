// What the device engine decides before it launches a kernel.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <span>
#include <string>
#include <vector>

#include "asctwin/arch/platform.h"
#include "asctwin/base/function_ref.h"
#include "asctwin/numerics/dtype.h"
#include "asctwin/ops/execution.h"
#include "asctwin/tensor/dims.h"

namespace asctwin {

struct TilingField {
  std::string name;             // The vendor's.
  std::vector<int64_t> values;  // One, unless the field is an array.
};

// A function of shapes, dtypes, options and the platform. It never depends on values.
struct Plan {
  std::string op;
  Platform platform;
  std::string strategy;
  std::string reason;
  uint64_t key = 0;
  int64_t blocks = 0;  // How many are launched.
  int64_t cores = 0;   // How many of them have work.
  Dims tile;           // The most that a core holds in UB at a time.
  int64_t ub_bytes = 0;
  int64_t workspace_bytes = 0;
  std::vector<TilingField> fields;
  std::vector<uint8_t> tiling;  // The same fields, as the kernel reads them.
};

// A few lines for a terminal.
std::ostream& operator<<(std::ostream& stream, const Plan& plan);

// The plan of the operator that `call` invokes with the Execution it is given. The operator checks
// its arguments as usual, and neither reads nor writes an element.
Plan Explain(FunctionRef<void(const Execution&)> call, const Platform& platform = {});

enum class KernelKind : uint8_t {
  kFloor,
  kClipByValue,
  kClamp,
  kQuantize,
  kAscendQuant,
  kGeluQuant,
  kBlockQuant,
  kMxDequantize
};

// Dense and aligned. An absent argument has no data.
struct KernelTensor {
  uint8_t* data = nullptr;
  int64_t bytes = 0;
  Dtype dtype = Dtype::kF32;
};

struct KernelLaunch {
  KernelKind kind;
  const Plan& plan;
  std::span<const KernelTensor> inputs;  // Both in the order of the vendor's kernel entry.
  std::span<const KernelTensor> outputs;
  uint8_t* workspace;
};

}  // namespace asctwin
