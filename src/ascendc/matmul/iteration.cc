// The calls of a Matmul object that compute, fetch and wait.
#include <algorithm>
#include <cinttypes>

#include "ascendc/matmul/rules.h"
#include "ascendc/matmul/workbench.h"
#include "asctwin/device/service.h"
#include "asctwin/device/trace.h"

namespace asctwin::matmul {
namespace {

using arch::Space;
using device::Complain, device::CurrentCore, device::Fail, device::Fault, device::Severity;

bool IsInUb(const Target& target) { return HomeOf(target.start) == Space::kUb; }

// The reference asks for End between the products of two objects.
void TakeTurn(const void* object, const MatmulConfig& config, bool waits) {
  CoreState& state = CurrentState();
  if (state.open_object != nullptr && state.open_object != object) {
    const device::SiteNote notes[] = {
        {state.opened_at.return_address, "the other object was used here"}};
    Complain(
        state.has_unfetched_tile ? Severity::kError : Severity::kWarning, Fault::kQueueMisuse,
        std::string(
            state.has_unfetched_tile
                ? "another Matmul object has a result in L0C, which this one may overwrite; call "
                  "its GetTensorC and End first"
                : "another Matmul object still holds the cube core's buffers; call its End first"),
        notes);
  }
  // Calls that do not wait are queued, so their objects take turns by themselves.
  state.open_object = waits && config.enableEnd && !config.isCO1Shared ? object : nullptr;
  state.opened_at = CurrentCore().site;
  state.has_unfetched_tile = false;
}

}  // namespace

void Object::Prepare(IterateMode mode, bool waits) {
  if (!is_initialized_) {
    Fail(Fault::kInvalidArgument,
         "this Matmul object has no tiling; give it one with REGIST_MATMUL_OBJ or Init first");
  }
  const bool is_idle = !IsServed() && CurrentCore().id.kind == arch::CoreKind::kVector;
  if (!is_checked_ && (!is_idle || mode == ITERATE_MODE_NORMAL)) {
    CheckTiling(*description_, tiling_, initialized_at_);
  }
  if (is_idle) return;
  const MatmulConfig& config = description_->config();
  if (job_.bias.is_set && tiling_.isBias == 0) {
    if (job_.bias.start.address != nullptr) {
      Complain(
          Severity::kWarning, Fault::kInvalidArgument,
          "the bias is not added, since the tiling's isBias is 0; call EnableBias(true) on the "
          "host");
    }
    job_.bias = {};
  }
  CheckJob(*description_, job_);
  if ((config.iterateMode & mode) == 0) {
    Complain(Severity::kError, Fault::kInvalidArgument,
             "the card leaves this call out, since the MatmulConfig's iterateMode names another");
  }
  if (CurrentCore().observed()) TakeTurn(this, config, waits || !IsServed());
}

bool Object::Iterate(bool adds, Waiting waiting, const Endpoint* sums) {
  const MatmulConfig& config = description_->config();
  Prepare(ITERATE_MODE_NORMAL, waiting == Waiting::kNow);
  if (config.scheduleType == ScheduleType::OUTER_PRODUCT ||
      (config.isCO1Shared && !is_fetched_ && !adds)) {
    Fail(Fault::kUnsupported,
         "asctwin keeps one result of Iterate at a time, so it lacks this use of OUTER_PRODUCT or "
         "isCO1Shared");
  }
  if ((description_->c.space == Space::kL0c) != (sums != nullptr)) {
    Fail(Fault::kInvalidArgument,
         "Iterate takes a tensor for its sums just if C's position is CO1");
  }
  const bool is_first = position_ == 0;
  if (!NextTile(*description_, tiling_, job_.shape, position_, tile_)) {
    Restart();
    return false;
  }
  if (is_first) backlog_ = {};
  if (is_first && waiting != Waiting::kNow && IsServed()) FillWorkspace();
  if (backlog_.exists) return true;
  Submit([&](const Work& work) { ComputeTile(work, tile_, {adds, true, sums}); }, false, waiting);
  is_fetched_ = sums != nullptr;
  if (CurrentCore().observed()) CurrentState().has_unfetched_tile = !is_fetched_ && !IsServed();
  return true;
}

bool Object::HasWorkspace(Severity severity, int64_t bytes) const {
  if (workspace_.address == nullptr) {
    Complain(severity, Fault::kInvalidArgument,
             "this call keeps its results in a workspace; call SetWorkspace first");
    return false;
  }
  if (workspace_bytes_ != 0 && workspace_bytes_ < bytes) {
    Complain(severity, Fault::kOutOfBounds,
             "this call keeps %" PRId64 " bytes of results in the workspace, which has %" PRId64,
             bytes, workspace_bytes_);
  }
  return true;
}

// Results for GM go straight there, so each tile is computed when it is asked for.
void Object::FillWorkspace() {
  const bool is_for_ub = description_->c.space != Space::kGm;
  if (!HasWorkspace(is_for_ub ? Severity::kError : Severity::kWarning,
                    BytesOfTile(*description_, job_.shape)) ||
      !is_for_ub || SharesBothOperands(*description_)) {
    return;
  }
  Submit(
      [&](const Work& work) {
        WriteAllTiles(work, 0, {workspace_, 0, true});
      },
      false, Waiting::kNever);
  backlog_ = {.exists = true, .shape = job_.shape};
}

int64_t Object::NextBacklogBytes() {
  if (!NextTile(*description_, tiling_, backlog_.shape, backlog_.position, tile_)) {
    Fail(Fault::kDeadlock, "this waits for a tile, and the last Iterate has no more");
  }
  return BytesOfTile(*description_, tile_.shape);
}

Endpoint Object::TakeFromBacklog(int64_t bytes, const Endpoint* ub) {
  if (!backlog_.exists) {
    Fail(Fault::kDeadlock,
         "this waits for a result in the workspace, and no call has asked for one");
  }
  device::AwaitServer({});
  const Endpoint result = Offset(workspace_, backlog_.offset);
  backlog_.offset += bytes;
  if (ub != nullptr) device::Copy({device::kGmToUb, *ub, result, bytes});
  return result;
}

Endpoint Object::FetchInPlace() {
  return TakeFromBacklog(backlog_.exists ? NextBacklogBytes() : 0, nullptr);
}

void Object::Fetch(std::span<const Target> targets, Waiting waiting) {
  const bool writes_ub = IsInUb(targets.back());
  if (backlog_.exists) {
    TakeFromBacklog(NextBacklogBytes(), writes_ub ? &targets.back().start : nullptr);
    if (waiting == Waiting::kNow) AwaitFetch();
    if (IsInUb(targets.front())) return;
    // No copy leads from the workspace to GM, so the tile is computed again.
    return Submit(
        [&](const Work& work) {
          ComputeTile(work, tile_, {});
          WriteTile(work, tile_, targets.front());
        },
        false, waiting);
  }
  const bool is_next = is_fetched_ && waiting != Waiting::kNow && IsServed() && position_ != 0;
  if (tile_.shape.m == 0 || (is_next && !Iterate(false, waiting))) {
    Fail(Fault::kInvalidArgument, "GetTensorC has no tile to fetch; call Iterate first");
  }
  Submit(
      [&](const Work& work) {
        for (const Target& target : targets) WriteTile(work, tile_, target);
      },
      writes_ub, waiting);
  is_fetched_ = true;
  if (CurrentCore().observed()) CurrentState().has_unfetched_tile = false;
}

void Object::AwaitFetch() {
  if (!IsServed() || !CurrentCore().observed()) return;
  if (!backlog_.exists && tile_.shape.m != 0) device::AwaitServer({});
  device::TraceWait(CurrentCore(), Pipe::kMte2, Pipe::kVector);
}

void Object::IterateAll(const Target& target, Waiting waiting, bool is_fake) {
  if (!is_fake) Prepare(ITERATE_MODE_ALL, waiting == Waiting::kNow);
  if (description_->config().isPartialOutput) {
    Complain(Severity::kError, Fault::kUnsupported,
             "isPartialOutput takes Iterate, not IterateAll");
  }
  ++pass_;
  // After the last tile of a loop over Iterate, it starts anew.
  int64_t next = position_;
  const bool goes_on = is_initialized_ && position_ != 0 &&
                       NextTile(*description_, tiling_, job_.shape, next, tile_);
  Submit(
      [&](const Work& work) {
        if (!is_fake) WriteAllTiles(work, goes_on ? position_ : 0, target);
      },
      IsInUb(target), waiting);
  backlog_ = {};
  tile_ = {};
  Restart();
}

void Object::IterateBatch(const Target& target, const Batches& batches, Waiting waiting) {
  const bool has_loops = description_->config().isNBatch;
  Prepare(has_loops ? ITERATE_MODE_N_BATCH : ITERATE_MODE_BATCH, waiting == Waiting::kNow);
  Batches counted = batches;
  if (!description_->is_client) std::ranges::copy(batch_counts_, counted.counts);
  Restart();
  Submit([&](const Work& work) { WriteBatches(work, counted, target); }, IsInUb(target), waiting);
}

void Object::IterateBatches(const Batches& batches, bool is_sequential, Waiting waiting) {
  if (!description_->config().isNBatch) {
    Complain(Severity::kError, Fault::kInvalidArgument,
             "IterateNBatch needs a MatmulConfig whose isNBatch is true");
  }
  if (workspace_.address == nullptr) {
    Fail(Fault::kInvalidArgument, "IterateNBatch writes to a workspace; call SetWorkspace first");
  }
  HasWorkspace(Severity::kError, batches.loops * BytesOfBatch(*description_, job_.shape, batches));
  IterateBatch({workspace_, 0, is_sequential}, batches, waiting);
  backlog_ = {.exists = IsServed(), .shape = job_.shape};
}

Endpoint Object::FetchBatch(const Batches& batches, const Endpoint* ub) {
  return TakeFromBacklog(BytesOfBatch(*description_, backlog_.shape, batches), ub);
}

void Object::End() {
  device::Core& core = CurrentCore();
  Restart();
  CoreState& state = CurrentState();
  if (state.open_object == this) state.open_object = nullptr;
  if (core.id.kind == arch::CoreKind::kCube) state.bench.Release(this);
}

}  // namespace asctwin::matmul
