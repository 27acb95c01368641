// Numbers the sites of a launch, so that shadow memory can name one in 32 bits.
#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "asctwin/device/access.h"

namespace asctwin::checks {

class SiteTable {
 public:
  uint32_t Number(const device::Site& site) {
    uint32_t& recent = recent_[SiteHash(site, recent_.size())];
    if (sites_[recent].return_address == site.return_address) return recent;
    const auto [entry, is_new] = numbers_.try_emplace(site.return_address, sites_.size());
    if (is_new) sites_.push_back(site);
    return recent = entry->second;
  }

  const device::Site& operator[](uint32_t number) const { return sites_[number]; }

 private:
  std::vector<device::Site> sites_{1};
  std::unordered_map<const void*, uint32_t> numbers_;
  std::array<uint32_t, 128> recent_{};
};

}  // namespace asctwin::checks
