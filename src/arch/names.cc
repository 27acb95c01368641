// Looks cards and calls up by name.
#include <algorithm>
#include <cctype>
#include <string>

#include "asctwin/arch/generations.h"
#include "asctwin/base/error.h"

namespace asctwin::arch {
namespace {

std::string LowerCase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<uint8_t>(letter)));
  return lower;
}

}  // namespace

std::optional<Card> CardNamed(std::string_view name) {
  const std::string given = LowerCase(name);
  const std::string soc = given.starts_with("ascend") ? given : "ascend" + given;
  for (const Generation* generation : kGenerations) {
    const auto parts = generation->parts;
    auto part =
        std::ranges::find_if(parts, [&](const Part& next) { return soc == LowerCase(next.soc); });
    if (part == parts.end()) {
      part = std::ranges::find_if(
          parts, [&](const Part& next) { return soc.starts_with(LowerCase(next.family)); });
    }
    if (part != parts.end()) return Card{generation, static_cast<int>(part - parts.begin())};
    const Names& names = generation->names;
    const auto is_config = [&](const char* config) { return soc.starts_with(config); };
    if (std::ranges::any_of(names.configs, is_config) ||
        given.starts_with(Concat("dav-", names.npu_arch)) ||
        given.starts_with(Concat("dav-", names.core))) {
      return Card{generation};
    }
  }
  return {};
}

bool Lacks(const Generation& chip, std::string_view api) {
  return std::ranges::any_of(chip.absent_api, [&](std::string_view entry) {
    return entry.ends_with("::") ? api.starts_with(entry) : api == entry;
  });
}

bool asctwin_find_card(const char* name, int* npu_arch, int* part_index) {
  const std::optional<Card> card = CardNamed(name);
  if (!card) return false;
  *npu_arch = card->generation->names.npu_arch;
  *part_index = card->part_index;
  return true;
}

}  // namespace asctwin::arch
