// The objects behind the C interface's opaque pointers.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "asctwin/base/error.h"

namespace asctwin::acl {

// Thread-safe. Handles are never reused, so a stale one is always an InvalidArgument.
template <class Object>
class HandleTable {
 public:
  explicit HandleTable(const char* kind) : kind_(kind) {}

  void* Create(const Object& object = Object()) {
    const std::lock_guard lock(mutex_);
    void* handle = reinterpret_cast<void*>(++last_handle_);
    objects_.emplace(handle, object);
    return handle;
  }

  void Destroy(void* handle) {
    const std::lock_guard lock(mutex_);
    objects_.erase(Find(handle));
  }

  Object Get(void* handle) {
    const std::lock_guard lock(mutex_);
    return Find(handle)->second;
  }

  std::optional<Object> Lookup(void* handle) {
    const std::lock_guard lock(mutex_);
    const auto found = objects_.find(handle);
    return found != objects_.end() ? std::optional(found->second) : std::nullopt;
  }

  void Set(void* handle, const Object& object) {
    const std::lock_guard lock(mutex_);
    Find(handle)->second = object;
  }

 private:
  auto Find(void* handle) {
    const auto found = objects_.find(handle);
    if (found == objects_.end()) {
      throw InvalidArgument(Concat("the ", kind_, " was never created, or has been destroyed"));
    }
    return found;
  }

  const char* kind_;
  std::mutex mutex_;
  std::unordered_map<void*, Object> objects_;
  uintptr_t last_handle_ = 0;
};

}  // namespace asctwin::acl
