// The reference's rules on scattered, masked and unaligned accesses. Each of these complains of a
// broken one, and is for a checked launch.
#pragma once

#include <cstdint>

#include "asctwin/device/access.h"

namespace asctwin::vec {

// An instruction's address needs its alignment even if no lane uses that very address.
void CheckBaseAddress(const void* address, int alignment);
// A masked load or store whose mask is empty.
void CheckIdleAddress(const void* address, int alignment);

// No two elements of one scatter may share an address. NoteScattered comes before each is written.
void BeginScatter();
void NoteScattered(const uint8_t* address, const uint8_t* value, int width);

// A vector function may have only a few unaligned registers in use at once.
enum class UnalignedUse : uint8_t { kFirstLoad, kLoad, kFirstStore, kStore };
void NoteUnalignedUse(const void* ureg, UnalignedUse use);
void ComplainOfLostBytes(const device::Site& last_store, int bytes);

// Squeeze with STORE_REG, and the StoreUnAlign that goes with it, take turns after a ClearSpr.
void NoteSqueeze();
void NoteSqueezedStore();

}  // namespace asctwin::vec
