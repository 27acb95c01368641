// How shape inference, whose context has no platform, asks which chip it is for.
#pragma once

#include <cstdint>
#include <string>

#include "asctwin/op_host/platform.h"

namespace fe {

struct StrInfo {
  std::string short_soc_version;
};

struct PlatformInfo {
  StrInfo str_info;
};

struct OptionalInfo {
  std::string soc_version;
};

class PlatformInfoManager {
 public:
  static PlatformInfoManager& Instance() {
    static PlatformInfoManager manager;
    return manager;
  }

  // 0 for success.
  uint32_t GetPlatformInfoWithOutSocVersion(PlatformInfo& platform, OptionalInfo& optional) const {
    const PlatFormInfos card;
    card.GetPlatformRes("version", "Short_SoC_version", platform.str_info.short_soc_version);
    card.GetPlatformRes("version", "SoC_version", optional.soc_version);
    return 0;
  }
};

}  // namespace fe
