// What host code can ask about the device. ASCTWIN_CORES and ASCTWIN_UB_BYTES change the answers.
#pragma once

#include <cstdint>
#include <string>

// A host program may be built by plain g++ as C++11, which cannot read the chips' descriptions.
#if __cplusplus >= 202002L
#include "asctwin/arch/platform.h"
#else
namespace asctwin {
struct Platform;
namespace arch {
struct Card;
struct Generation;
struct Part;
}  // namespace arch
}  // namespace asctwin
#endif

enum class NpuArch : uint32_t {
  DAV_1001 = 1001,
  DAV_2002 = 2002,
  DAV_2201 = 2201,
  DAV_3002 = 3002,
  DAV_3003 = 3003,
  DAV_3113 = 3113,
  DAV_3510 = 3510,
  DAV_5102 = 5102,
  DAV_RESV = 0xFFFF,
};

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

class PlatFormInfos {
 public:
  // The default card is the one that the program was built for.
  PlatFormInfos();
  explicit PlatFormInfos(asctwin::Platform platform);
  explicit PlatFormInfos(const asctwin::arch::Card& card);

  uint32_t GetCoreNum() const { return cores_; }
  // "AiCore" has two vector cores each; "VectorCore" counts those.
  uint32_t GetCoreNumByType(const std::string& type) const;
  void GetLocalMemSize(LocalMemType type, uint64_t& size) const;
  // False for a key that asctwin does not model.
  bool GetPlatformRes(const std::string& label, const std::string& key, std::string& value) const;
  bool GetPlatformResWithLock(const std::string& label, const std::string& key,
                              std::string& value) const {
    return GetPlatformRes(label, key, value);
  }

  // asctwin's own.
  const asctwin::arch::Generation& chip() const { return *chip_; }

 private:
  PlatFormInfos(const asctwin::arch::Card& card, asctwin::Platform platform);

  const asctwin::arch::Generation* chip_;
  const asctwin::arch::Part* part_;
  int64_t cores_;
  int64_t ub_bytes_;
};

}  // namespace fe

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

// Code compares these by name. The reference gives them no numbers.
enum class SocVersion {
  ASCEND910,
  ASCEND910B,
  ASCEND310P,
  ASCEND310B,
  ASCEND950,
  ASCEND910_55,
  ASCEND910_93,
  KIRINX90,
  KIRIN9030,
  ASCEND910_95 = ASCEND950,  // Its earlier name.
  RESERVED_VERSION = 99999,
};

class PlatformAscendC {
 public:
  explicit PlatformAscendC(fe::PlatFormInfos* platform) : platform_(platform) {}

  SocVersion GetSocVersion() const;
  NpuArch GetCurNpuArch() const;
  uint32_t GetCoreNum() const { return platform_->GetCoreNum(); }
  uint32_t GetCoreNumAiv() const { return platform_->GetCoreNum(); }
  uint32_t GetCoreNumAic() const { return platform_->GetCoreNumByType("AiCore"); }
  uint32_t GetCoreNumVector() const { return 0; }
  uint32_t GetVecRegLen() const;
  uint32_t GetLibApiWorkSpaceSize() const;
  uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const;
  uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
    return CalcTschNumBlocks(slices, cube_cores, vector_cores);
  }
  void GetCoreMemSize(CoreMemType type, uint64_t& size) const;
  void ReserveLocalMemory(ReservedSize size) { reserved_bytes_ = 8192U << static_cast<int>(size); }

  // asctwin's own.
  const asctwin::arch::Generation& chip() const { return platform_->chip(); }

 private:
  fe::PlatFormInfos* platform_;
  uint32_t reserved_bytes_ = 0;
};

class PlatformAscendCManager {
 public:
  static PlatformAscendC* GetInstance();
  // A chip that asctwin does not model gives the same as no name.
  static PlatformAscendC* GetInstance(const char* soc_version);
};

}  // namespace platform_ascendc
