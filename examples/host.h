// The host-side routine of the examples, on the vendor's acl calls.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "acl/acl.h"

inline void Check(aclError status) {
  if (status == ACL_SUCCESS) return;
  std::fprintf(stderr, "acl error %d\n", status);
  std::exit(1);
}

struct Session {
  Session() {
    Check(aclInit(nullptr));
    Check(aclrtSetDevice(0));
    Check(aclrtCreateStream(&stream));
  }
  Session(const Session&) = delete;
  ~Session() {
    aclrtDestroyStream(stream);
    aclrtResetDevice(0);
    aclFinalize();
  }

  void Synchronize() const { Check(aclrtSynchronizeStream(stream)); }

  aclrtStream stream = nullptr;
};

template <class T>
struct DeviceArray {
  explicit DeviceArray(size_t size) : bytes(size * sizeof(T)) {
    Check(aclrtMalloc(reinterpret_cast<void**>(&data), bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  }
  explicit DeviceArray(const std::vector<T>& host) : DeviceArray(host.size()) {
    Check(aclrtMemcpy(data, bytes, host.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE));
  }
  DeviceArray(const DeviceArray&) = delete;
  ~DeviceArray() { aclrtFree(data); }

  std::vector<T> ToHost() const {
    std::vector<T> host(bytes / sizeof(T));
    Check(aclrtMemcpy(host.data(), bytes, data, bytes, ACL_MEMCPY_DEVICE_TO_HOST));
    return host;
  }

  size_t bytes;
  T* data = nullptr;
};
