// A custom operator in an installed package. python/asctwin/toolkit/package.py writes its record.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "asctwin/arch/generations.h"
#include "asctwin/launch/module.h"
#include "asctwin/ops/custom_entry.h"

namespace asctwin::aclnn {

using Json = nlohmann::json;

struct CustomTiling {
  uint64_t key;
  int64_t blocks;
  std::vector<uint8_t> data;
  uint64_t workspace_bytes;
  int64_t dynamic_ub_bytes;
};

// Thread-safe. Its methods throw a Refusal.
class PackagedOperator {
 public:
  // From the entry's own package, ASCEND_CUSTOM_OPP_PATH or ASCEND_OPP_PATH. It is never unloaded.
  static PackagedOperator& Find(const asctwin_custom_entry& entry);

  explicit PackagedOperator(std::filesystem::path record);

  // As src/op_host/runner/describe.cc writes it.
  const Json& definition() const { return definition_; }

  // `call` has the inputs, outputs and attributes of a request to that runner.
  CustomTiling Tile(Json call) const;
  // Builds the kernel for these {name: [type code, format]} and that key, on their first use.
  const launch::KernelModule& Kernel(const Json& types, uint64_t key);

 private:
  std::filesystem::path record_;
  std::string command_;
  std::vector<std::string> host_libraries_;
  Json definition_;
  arch::Card card_;
  size_t build_ = 0;
  std::mutex mutex_;
  std::map<std::string, const launch::KernelModule*> kernels_;
};

}  // namespace asctwin::aclnn
