// Which core does a Matmul object's work, and how the caller waits for it.
#include <algorithm>
#include <cinttypes>
#include <cstring>
#include <utility>

#include "ascendc/matmul/rules.h"
#include "ascendc/matmul/workbench.h"
#include "asctwin/ascendc/sync/cores.h"
#include "asctwin/device/cube/registers.h"
#include "asctwin/device/cube/rules.h"
#include "asctwin/device/service.h"
#include "asctwin/device/trace.h"

namespace asctwin::matmul {
namespace {

using arch::CoreKind, arch::Space;
using device::Complain, device::Core, device::CurrentCore, device::Fail, device::Fault,
    device::Severity;

constexpr int kMostObjects = 4;
constexpr int kFlagsPerObject = 2;
constexpr int kBetweenKinds = 2;  // The mode of a cross-core flag.

bool LiesInUb(const Input& input) {
  return input.is_set && !input.is_scalar && HomeOf(input.start) == Space::kUb;
}

bool ReadsUb(const Job& job) {
  return std::ranges::any_of(job.operands, LiesInUb) || std::ranges::any_of(job.scales, LiesInUb) ||
         LiesInUb(job.bias);
}

// Both kinds of core then run the kernel, and meet at each IterateAll.
bool IsDualMaster(const Description& description) {
  return description.is_client && description.config().enableMixDualMaster &&
         CurrentCore().group.is_mixed();
}

// A chip whose UB reaches L1 turns rows into fractals on the vector core first.
void UseScratch(const Description& description, const Job& job, const Endpoint& scratch,
                int64_t room) {
  int64_t bytes = 0;
  for (const Side side : {kA, kB}) {
    const MatrixType& type = description.operands[side];
    if (!LiesInUb(job.operands[side]) || type.format == CubeFormat::NZ) continue;
    bytes += (side == kA ? job.shape.m : job.shape.n) * job.shape.k * Bits(type.dtype) / 8;
  }
  bytes = std::min(bytes, room);
  if (bytes == 0 || !WritesUbDirectly()) return;
  TraceTensor(CurrentCore(), Pipe::kVector, device::AccessKind::kWrite,
              {.address = scratch.address,
               .bytes = bytes,
               .origin = scratch.origin,
               .purpose = device::Purpose::kScratch});
  std::memset(device::LocalShadow(scratch.address), device::kPoison, bytes);
}

void CheckMessageRoom(const device::Arena& ub) {
  const Core& core = CurrentCore();
  const int64_t taken = core.chip->ub_reserve.hidden_from_tiling;
  if (!core.chip->cube->matmul_needs_workspace || ub.next <= core.ub().bytes - taken) return;
  Complain(Severity::kWarning, Fault::kUbOverflow,
           "the kernel's buffers reach into the last %" PRId64
           " bytes of UB, which a Matmul object may use for its messages",
           taken);
}

void CheckSystemWorkspace(const void* workspace) {
  const arch::Generation& chip = device::CurrentChip();
  const Severity severity =
      chip.cube->matmul_needs_workspace ? Severity::kError : Severity::kWarning;
  if (workspace == nullptr) {
    return Complain(severity, Fault::kInvalidArgument,
                    "the Matmul objects' messages need the system workspace, and this one is null; "
                    "mark the kernel's parameter __kfc_workspace__, or call SetSysWorkspace");
  }
  const auto allocation = device::FindGm(workspace);
  const int64_t room =
      allocation ? allocation->base + allocation->bytes - static_cast<const uint8_t*>(workspace)
                 : 0;
  if (room >= chip.system_workspace_bytes) return;
  Complain(severity, Fault::kOutOfBounds,
           "the Matmul objects' messages need a system workspace of %" PRId64
           " bytes, and this one has %" PRId64 "; add GetLibApiWorkSpaceSize to its size",
           chip.system_workspace_bytes, room);
}

}  // namespace

bool Object::IsServed() const {
  return description_->is_client && !description_->config().enableMixDualMaster &&
         CurrentCore().id.kind == CoreKind::kVector;
}

void Object::Submit(FunctionRef<void(const Work&)> work, bool writes_ub, Waiting waiting) {
  if (IsServed()) return SubmitToServer(work, writes_ub, waiting);
  const int flag = std::max(slot_, 0);
  const bool meets = IsDualMaster(*description_);
  if (SkipsCall(CurrentCore(), CoreKind::kCube)) {
    if (!meets) return;
    core_sync::SetCrossCoreFlag(kBetweenKinds, Pipe::kMte3, flag);
    if (waiting == Waiting::kNow) Await();
    return;
  }
  if (ReadsUb(job_)) {
    Fail(Fault::kUnsupported,
         "a cube core cannot read an operand in UB; have a vector core copy it "
         "to L1, or call a registered Matmul there");
  }
  if (meets) core_sync::AwaitCrossCoreFlag(kBetweenKinds, Pipe::kScalar, flag);
  const Work own{this,    pass_, *description_, description_->callbacks,
                 tiling_, job_,  l1_,           sub_block_};
  if (!std::exchange(is_checked_, true)) CheckRoom(own);
  work(own);
  if (meets && waiting != Waiting::kNever) {
    core_sync::SetCrossCoreFlag(kBetweenKinds, Pipe::kFixpipe, flag);
  }
}

void Object::SubmitToServer(FunctionRef<void(const Work&)> work, bool writes_ub, Waiting waiting) {
  Core& client = CurrentCore();
  if (slot_ < 0 || !IsClient(client)) {
    Fail(Fault::kDeadlock,
         "no cube core serves this Matmul object; call REGIST_MATMUL_OBJ first, in a scope that "
         "lasts as long as its use");
  }
  if (client.observed()) {
    CheckMessageRoom(*arenas_.ub);
    UseScratch(*description_, job_, scratch_, scratch_bytes_);
  }
  const bool checks_room = !std::exchange(is_checked_, true);
  const auto on_server = [&] {
    Core& server = CurrentCore();
    const std::vector<Callbacks>& callbacks = CurrentState().bench.served_callbacks;
    if (slot_ >= std::ssize(callbacks)) {
      Fail(Fault::kDeadlock, "the cube core has registered fewer Matmul objects than this core");
    }
    const Work served{this,
                      pass_,
                      *description_,
                      callbacks[slot_],
                      tiling_,
                      job_,
                      {arenas_.l1->next, server.memory(Space::kL1).bytes},
                      client.id.sub_block};
    if (checks_room) CheckRoom(served);
    server.control = job_.hf32_bits | device::WithBits(server.control, device::cube::kHf32Bit,
                                                       device::cube::kHf32TiesAwayBit, 0);
    // One request may read what the one before wrote.
    HandOver(Pipe::kFixpipe, Pipe::kMte2);
    work(served);
  };
  const bool reaches_ub = writes_ub || ReadsUb(job_);
  const device::Receipt receipt =
      waiting == Waiting::kLater ? device::Receipt{slot_ + 1, ++promised_} : device::Receipt{};
  device::RunOnServer({on_server, reaches_ub, SharesBothOperands(*description_), receipt});
  if (waiting == Waiting::kNow || reaches_ub) device::AwaitServer(receipt);
}

void Object::Await() {
  if (CurrentCore().id.kind == CoreKind::kCube) return;
  if (IsDualMaster(*description_)) {
    return core_sync::AwaitCrossCoreFlag(kBetweenKinds, Pipe::kScalar, std::max(slot_, 0));
  }
  if (!IsServed()) return;
  if (awaited_ == promised_) {
    return Complain(Severity::kError, Fault::kDeadlock,
                    "no call is left to wait for, so the card would hang; one that does not wait "
                    "itself needs waitIterateAll or waitIterateBatch");
  }
  device::AwaitServer({slot_ + 1, ++awaited_});
}

void Registration::Open(const Arenas& arenas, const void* workspace, bool checks_workspace,
                        std::span<const Entry> entries) {
  Core& core = CurrentCore();
  const Description& first = *entries[0].object->description_;
  const bool has_clients = first.is_client && !first.config().enableMixDualMaster;
  if (has_clients && !core.group.is_mixed()) {
    Fail(Fault::kUnsupported,
         core.id.kind == CoreKind::kCube
             ? "these Matmul objects wait for vector cores, and the kernel has "
               "none; define ASCENDC_CUBE_ONLY before matmul_intf.h"
             : "these Matmul objects need a cube core, and the kernel's type "
               "starts none; declare the kernel __mix__(1, 2)");
  }
  if (entries.size() > kMostObjects) {
    Complain(Severity::kError, Fault::kInvalidArgument, "%zu Matmul objects; expected at most %d",
             entries.size(), kMostObjects);
  }
  if (has_clients && core.id.kind == CoreKind::kCube) {
    Workbench& bench = CurrentState().bench = {};
    for (const Entry& entry : entries) {
      bench.served_callbacks.push_back(entry.object->description_->callbacks);
    }
    return device::Serve();
  }
  for (const Entry& entry : entries) {
    entry.object->slot_ = static_cast<int>(&entry - entries.data());
    entry.object->arenas_ = arenas;
    entry.object->sub_block_ = core.id.sub_block;
    entry.object->Init(entry.tiling, arenas.l1);
  }
  if (!has_clients) return;
  if (arenas.ub->buffers > 0) {
    Complain(Severity::kWarning, Fault::kQueueMisuse,
             "the TPipe has given out buffers already; the reference asks for REGIST_MATMUL_OBJ "
             "before any InitBuffer");
  }
  if (checks_workspace && core.observed()) CheckSystemWorkspace(workspace);
  core.library_flags = kFlagsPerObject * static_cast<int32_t>(entries.size());
  device::JoinService();
  has_joined_ = true;
}

void Registration::Close() {
  if (!has_joined_) return;
  CurrentCore().library_flags = 0;
  CurrentState().open_object = nullptr;
  device::LeaveService();
}

}  // namespace asctwin::matmul
