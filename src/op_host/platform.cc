#include "asctwin/op_host/platform.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <string_view>
#include <utility>

#include "asctwin/arch/cube.h"
#include "asctwin/base/arithmetic.h"
#include "asctwin/device/launch.h"

namespace fe {

PlatFormInfos::PlatFormInfos() : PlatFormInfos(asctwin::device::InstalledCard()) {}

PlatFormInfos::PlatFormInfos(asctwin::Platform platform)
    : PlatFormInfos(asctwin::device::InstalledCard(), platform) {}

PlatFormInfos::PlatFormInfos(const asctwin::arch::Card& card)
    : PlatFormInfos(card, asctwin::device::DefaultPlatform(card)) {}

PlatFormInfos::PlatFormInfos(const asctwin::arch::Card& card, asctwin::Platform platform)
    : chip_(card.generation),
      part_(&card.part()),
      cores_(platform.cores),
      ub_bytes_(platform.ub_bytes) {}

uint32_t PlatFormInfos::GetCoreNumByType(const std::string& type) const {
  return type == "VectorCore" ? cores_ : part_->CubeCoresBeside(cores_);
}

// The size of main memory is not modelled.
void PlatFormInfos::GetLocalMemSize(LocalMemType type, uint64_t& size) const {
  using enum asctwin::arch::Space;
  const std::map<LocalMemType, int64_t> sizes = {{LocalMemType::UB, ub_bytes_},
                                                 {LocalMemType::L2, chip().l2_bytes},
                                                 {LocalMemType::L1, chip().BytesOf(kL1)},
                                                 {LocalMemType::L0_A, chip().BytesOf(kL0a)},
                                                 {LocalMemType::L0_B, chip().BytesOf(kL0b)},
                                                 {LocalMemType::L0_C, chip().BytesOf(kL0c)}};
  size = sizes.contains(type) ? sizes.at(type) : 0;
}

bool PlatFormInfos::GetPlatformRes(const std::string& label, const std::string& key,
                                   std::string& value) const {
  // Tilings ask whether the cube has an instruction, or look for one type in its list.
  const bool widens_bfloat16 =
      std::ranges::count(chip().cube->features, asctwin::arch::CubeFeature::kBfloat16Bias) != 0;
  const std::map<std::pair<std::string, std::string>, std::string> known = {
      {{"AICoreintrinsicDtypeMap", "Intrinsic_fix_pipe_l0c2out"}, "f32,s32,f16"},
      {{"AICoreintrinsicDtypeMap", "Intrinsic_data_move_l12bt"},
       widens_bfloat16 ? "f32,s32,f16,bf16" : "f32,s32,f16"},
      {{"AICoreintrinsicDtypeMap", "Intrinsic_mmad"}, "f32f16f16,f32f32f32,s32s8s8"},
      {{"SoCInfo", "cube_vector_combine"}, "split"},
      {{"version", "SoC_version"}, part_->soc},
      {{"version", "Short_SoC_version"}, part_->family},
      {{"version", "NpuArch"}, std::to_string(chip().names.npu_arch)},
      {{"SoCInfo", "ai_core_cnt"}, std::to_string(GetCoreNumByType("AiCore"))},
      {{"SoCInfo", "vector_core_cnt"}, std::to_string(cores_)},
      {{"AICoreSpec", "ub_size"}, std::to_string(ub_bytes_)},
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

NpuArch PlatformAscendC::GetCurNpuArch() const {
  return static_cast<NpuArch>(chip().names.npu_arch);
}

uint32_t PlatformAscendC::GetVecRegLen() const { return asctwin::kVectorRegisterBytes; }

uint32_t PlatformAscendC::GetLibApiWorkSpaceSize() const {
  return platform_->chip().system_workspace_bytes;
}

uint32_t PlatformAscendC::CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores,
                                            uint32_t vector_cores) const {
  if (cube_cores == 0 || vector_cores < cube_cores) return slices;
  return asctwin::CeilDiv(slices, vector_cores / cube_cores);
}

void PlatformAscendC::GetCoreMemSize(CoreMemType type, uint64_t& size) const {
  if (type == CoreMemType::FB || type == CoreMemType::BT) {
    using enum asctwin::arch::Space;
    size = chip().BytesOf(type == CoreMemType::FB ? kFixpipe : kBias);
    return;
  }
  platform_->GetLocalMemSize(static_cast<fe::LocalMemType>(type), size);
  const uint64_t hidden = reserved_bytes_ + chip().ub_reserve.hidden_from_tiling;
  if (type == CoreMemType::UB) size -= std::min(size, hidden);
}

PlatformAscendC* PlatformAscendCManager::GetInstance() { return GetInstance(""); }

PlatformAscendC* PlatformAscendCManager::GetInstance(const char* soc_version) {
  struct Instance {
    explicit Instance(const asctwin::arch::Card& card) : infos(card) {}

    fe::PlatFormInfos infos;
    PlatformAscendC platform{&infos};
  };
  static std::mutex mutex;
  static std::map<const asctwin::arch::Part*, Instance> instances;
  const asctwin::arch::Card card =
      asctwin::arch::CardNamed(soc_version != nullptr ? soc_version : "")
          .value_or(asctwin::device::InstalledCard());
  const std::lock_guard lock(mutex);
  return &instances.try_emplace(&card.part(), card).first->second.platform;
}

}  // namespace platform_ascendc
