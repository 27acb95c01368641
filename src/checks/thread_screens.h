// The quick tests by which a SIMT thread's access may join a batch (device/thread_batch.h).
//
// A screen does all the work of ThreadRaces, the one check that needs to know the thread. For the
// checks of bounds, of definedness, and of races and stale lines in GM it makes sure that they
// would find nothing, and leaves their records to the batch. Any other check judges the batch's
// runs.
#pragma once

#include "checks/gm_races.h"
#include "checks/thread_caches.h"
#include "checks/thread_races.h"
#include "device/thread_batch.h"

namespace asctwin::checks {

struct ScreenedChecks {
  const MemoryMap& memory;
  const StoreWatch& stores;
  GmRaces& gm_races;
  const ThreadCaches& thread_caches;
  ThreadRaces& thread_races;
};

device::WindowOffer OfferWindow(const ScreenedChecks& checks, Core& core, const Access& access);

}  // namespace asctwin::checks
