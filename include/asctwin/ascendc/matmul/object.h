// A Matmul object without its types. It keeps what the kernel has set and how far it has got, and
// has the cube core do the work: its own core, or its block's if it is on a vector core.
#pragma once

#include <cstdint>
#include <span>

#include "asctwin/ascendc/matmul/static_tiling.h"
#include "asctwin/ascendc/matmul/types.h"
#include "asctwin/base/function_ref.h"
#include "asctwin/device/dma.h"
#include "asctwin/device/unified_buffer.h"

namespace asctwin::matmul {

using AscendC::tiling::TCubeTiling;
using device::Endpoint;

enum Side : uint8_t { kA, kB };

struct MatrixType {
  CubeFormat format = CubeFormat::ND;
  Dtype dtype = Dtype::kF32;
  arch::Space space = arch::Space::kGm;
  bool may_transpose = false;
  LayoutMode layout = LayoutMode::NONE;
  bool is_shared = false;  // By the block's vector cores.
};

// A block of A or B, by its number and its size in each direction.
struct BlockPlace {
  int row;
  int column;
  int rows;
  int columns;
};

struct CallbackData {
  uint64_t tiling = 0;
  uint64_t data = 0;
};

// A local buffer comes with its size.
struct Callbacks {
  void (*copy_in[2])(const Endpoint& l1, uint32_t bytes, const void* gm, const BlockPlace&,
                     const CallbackData&) = {};
  void (*copy_out)(const void* gm, const Endpoint& l0c, uint32_t bytes,
                   const AscendC::DataCopyOutParams&, const CallbackData&) = nullptr;
};

// All that the template arguments say.
struct Description {
  const MatmulConfig& config() const { return constants.cfg; }

  MatrixType operands[2];
  MatrixType scales[2];
  MatrixType c;
  MatrixType bias;
  arch::Product product;
  Policy policy;
  MatmulApiStaticTiling constants;
  Callbacks callbacks;
  bool is_client;  // Otherwise only a cube core's calls do anything.
};

struct Shape {
  bool operator==(const Shape&) const = default;

  int64_t m = 0;
  int64_t n = 0;
  int64_t k = 0;
};

// Of the matrices that a product's parts are cut from. `c_columns` is 0 if it is n.
struct WholeShape {
  int64_t m = 0;
  int64_t n = 0;
  int64_t k[2] = {};
  int64_t c_columns = 0;
};

struct Input {
  Endpoint start;
  bool is_set = false;
  bool is_transposed = false;
  bool is_scalar = false;
  uint32_t pattern = 0;  // The scalar, repeated to four bytes.
};

enum class Scaling : uint8_t { kNone, kScalar, kVector };

// What the kernel has set.
struct Job {
  Input operands[2];
  Input scales[2];
  Input bias;
  Input indices;
  Scaling scaling = Scaling::kNone;
  uint64_t scale = 0;
  Endpoint column_scales;
  Shape shape;
  WholeShape whole;
  CallbackData callback_data;
  uint64_t hf32_bits = 0;  // For a client: what its work sets in the control register.
};

// A base block of C, and the part of K that goes into it.
struct Tile {
  int64_t row = 0;
  int64_t column = 0;
  int64_t first_k = 0;
  Shape shape;
};

struct Target {
  Endpoint start;
  uint8_t atomic = 0;  // 1 adds, 2 takes the maximum and 3 the minimum.
  bool is_sequential = false;
};

// Only a client can go on before the work is complete.
enum class Waiting : uint8_t { kNow, kLater, kNever };

struct Batches {
  int64_t counts[2] = {};   // 0 takes what SetBatchNum or the tiling gave.
  int64_t strides[2] = {};  // In elements. 0 follows from the layout.
  int64_t loops = 1;
  bool adds = false;  // To what L0C holds.
};

// A TPipe's.
struct Arenas {
  device::Arena* ub = nullptr;
  device::Arena* l1 = nullptr;
};

struct Work;

class Object {
 public:
  explicit Object(const Description& description) : description_(&description) {}

  // `tiling` may be null if it is all constant, and `l1` if there is no TPipe.
  void Init(const void* tiling, device::Arena* l1);

  void SetOperand(Side side, const Endpoint& start, bool is_transposed);
  void SetScalar(Side side, uint64_t code);
  void SetScales(Side side, const Endpoint& start, bool is_transposed);
  void SetBias(const Endpoint& start);
  void DisableBias() { job_.bias = {}; }
  void SetIndices(const Endpoint& start) { job_.indices = {start, true}; }
  void SetScaling(Scaling scaling, uint64_t scale, const Endpoint& column_scales);
  // A negative size stays as it is.
  void SetShape(const Shape& shape);
  void SetWholeShape(const WholeShape& whole);
  void SetBatchCounts(int64_t a, int64_t b);
  void SetHf32(bool on, bool ties_away);
  // `bytes` is 0 if only its allocation bounds it.
  void SetWorkspace(const Endpoint& start, int64_t bytes);
  void SetScratch(const Endpoint& start, int64_t bytes);
  CallbackData& callback_data() { return job_.callback_data; }
  uint8_t& sub_block() { return sub_block_; }

  // `sums` is the kernel's own buffer in L0C, or null.
  bool Iterate(bool adds, Waiting waiting, const Endpoint* sums = nullptr);
  // The last tile goes to each target.
  void Fetch(std::span<const Target> targets, Waiting waiting);
  // After an Iterate that did not wait: where the next tile lies in the workspace.
  Endpoint FetchInPlace();
  void AwaitFetch();
  void IterateAll(const Target& target, Waiting waiting, bool is_fake);
  void IterateBatch(const Target& target, const Batches& batches, Waiting waiting);
  void IterateBatches(const Batches& batches, bool is_sequential, Waiting waiting);
  // Where the next loop's results of IterateBatches lie. They are copied to `ub` unless it is null.
  Endpoint FetchBatch(const Batches& batches, const Endpoint* ub);
  // For the oldest call that had Waiting::kLater.
  void Await();
  void End();

 private:
  friend class Registration;

  // Results that wait in the workspace.
  struct Backlog {
    bool exists = false;
    Shape shape;
    int64_t position = 0;  // Of the next to be fetched.
    int64_t offset = 0;
  };

  bool IsServed() const;
  void Restart();
  void Prepare(IterateMode mode, bool waits);
  void Submit(FunctionRef<void(const Work&)> work, bool writes_ub, Waiting waiting);
  void SubmitToServer(FunctionRef<void(const Work&)> work, bool writes_ub, Waiting waiting);
  bool HasWorkspace(device::Severity severity, int64_t bytes) const;
  void FillWorkspace();
  Endpoint TakeFromBacklog(int64_t bytes, const Endpoint* ub);
  int64_t NextBacklogBytes();

  const Description* description_;
  TCubeTiling tiling_;
  Job job_;
  device::Site initialized_at_;
  bool is_initialized_ = false;
  bool is_checked_ = false;  // The tiling, since Init.
  int slot_ = -1;            // Among the registered objects.
  uint8_t sub_block_ = 0;
  Arenas arenas_;  // A client's.
  device::ByteSpan l1_;
  int64_t batch_counts_[2] = {};
  Endpoint workspace_;
  int64_t workspace_bytes_ = 0;
  Endpoint scratch_;
  int64_t scratch_bytes_ = 0;

  int64_t position_ = 0;  // In the order of the tiles.
  int64_t pass_ = 0;      // Changes whenever what L1 holds of the operands may be out of date.
  Tile tile_;             // The last that was computed, if it has a shape.
  bool is_fetched_ = true;
  Backlog backlog_;
  int64_t promised_ = 0;  // Calls with Waiting::kLater, and the waits for them.
  int64_t awaited_ = 0;
};

// REGIST_MATMUL_OBJ, for as long as its scope lasts.
class Registration {
 public:
  struct Entry {
    Object* object;
    const void* tiling;
  };

  // With clients among the objects, a cube core returns only when it has served them.
  void Open(const Arenas& arenas, const void* workspace, bool checks_workspace,
            std::span<const Entry> entries);
  void Close();

 private:
  bool has_joined_ = false;
};

}  // namespace asctwin::matmul
