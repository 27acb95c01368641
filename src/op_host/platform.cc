#include "asctwin/op_host/platform.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

#include "asctwin/base/arithmetic.h"
#include "asctwin/device/launch.h"

namespace fe {

PlatFormInfos::PlatFormInfos(const asctwin::arch::Generation& chip)
    : chip_(&chip), platform_(asctwin::device::DefaultPlatform(chip)) {}

uint32_t PlatFormInfos::GetCoreNumByType(const std::string& type) const {
  const asctwin::arch::Part& part = chip().parts[0];
  return type == "VectorCore"
             ? platform_.cores
             : asctwin::CeilDiv(platform_.cores * part.cube_cores, part.vector_cores);
}

// Vector operators size their work by UB and at times by L2. The cube's buffers are not modelled.
void PlatFormInfos::GetLocalMemSize(LocalMemType type, uint64_t& size) const {
  size = type == LocalMemType::UB   ? platform_.ub_bytes
         : type == LocalMemType::L2 ? chip().l2_bytes
                                    : 0;
}

bool PlatFormInfos::GetPlatformRes(const std::string& label, const std::string& key,
                                   std::string& value) const {
  const std::map<std::pair<std::string, std::string>, std::string> known = {
      {{"version", "SoC_version"}, chip().names.soc},
      {{"version", "Short_SoC_version"}, chip().names.soc},
      {{"version", "NpuArch"}, std::to_string(chip().names.npu_arch)},
      {{"SoCInfo", "ai_core_cnt"}, std::to_string(GetCoreNumByType("AiCore"))},
      {{"SoCInfo", "vector_core_cnt"}, std::to_string(platform_.cores)},
      {{"AICoreSpec", "ub_size"}, std::to_string(platform_.ub_bytes)},
      {{"AICoreSpec", "ubblock_size"}, std::to_string(asctwin::kUbBlockBytes)},
  };
  const auto found = known.find({label, key});
  if (found != known.end()) value = found->second;
  return found != known.end();
}

}  // namespace fe

namespace platform_ascendc {

SocVersion PlatformAscendC::GetSocVersion() const {
  static const std::map<std::string_view, SocVersion> versions = {
      {"Ascend910B", SocVersion::ASCEND910B}, {"Ascend950", SocVersion::ASCEND950}};
  return versions.at(platform_->chip().names.soc);
}

uint32_t PlatformAscendC::GetLibApiWorkSpaceSize() const {
  return platform_->chip().system_workspace_bytes;
}

uint32_t PlatformAscendC::CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores,
                                            uint32_t vector_cores) const {
  if (cube_cores == 0 || vector_cores < cube_cores) return slices;
  return asctwin::CeilDiv(slices, vector_cores / cube_cores);
}

void PlatformAscendC::GetCoreMemSize(CoreMemType type, uint64_t& size) const {
  platform_->GetLocalMemSize(static_cast<fe::LocalMemType>(type), size);
  if (type == CoreMemType::UB) size -= std::min<uint64_t>(size, reserved_bytes_);
}

PlatformAscendC* PlatformAscendCManager::GetInstance() {
  static fe::PlatFormInfos infos;
  static PlatformAscendC platform(&infos);
  return &platform;
}

}  // namespace platform_ascendc
