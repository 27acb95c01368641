// The descriptions as JSON, for Python.
#include <nlohmann/json.hpp>
#include <string>

#include "asctwin/arch/generations.h"

namespace asctwin::arch {
namespace {

nlohmann::json Describe(const Generation& generation) {
  const Names& names = generation.names;
  nlohmann::json parts = nlohmann::json::array();
  for (const Part& part : generation.parts) {
    parts.push_back(
        {{"soc", part.soc}, {"family", part.family}, {"vector_cores", part.vector_cores}});
  }
  return {
      {"product", names.product},
      {"npu_arch", names.npu_arch},
      {"soc", names.soc},
      {"configs", names.configs},
      {"folders", names.folders},
      {"entry_suffix", names.entry_suffix},
      {"absent_api", generation.absent_api},
      {"parts", parts},
      {"ub_bytes", generation.BytesOf(Space::kUb)},
      {"system_workspace_bytes", generation.system_workspace_bytes},
      {"max_blocks", generation.max_blocks},
  };
}

}  // namespace

const char* asctwin_describe_generations() {
  static const std::string text = [] {
    nlohmann::json list = nlohmann::json::array();
    for (const Generation* generation : kGenerations) list.push_back(Describe(*generation));
    return list.dump();
  }();
  return text.c_str();
}

}  // namespace asctwin::arch
