#include "asctwin/arch/accepted_types.h"

#include <algorithm>

#include <vector>

#include "arch/type_sets.h"
#include "asctwin/arch/generations.h"
#include "asctwin/base/error.h"

namespace asctwin::arch {
namespace {

using type_sets::Only;

constexpr const char* kElementNames[] = {
    "double",     "float",        "half",         "bfloat16_t", "fp8_e4m3fn_t", "fp8_e5m2_t",
    "hifloat8_t", "fp4x2_e2m1_t", "fp4x2_e1m2_t", "fp8_e8m0_t", "int4b_t",      "int8_t",
    "uint8_t",    "int16_t",      "uint16_t",     "int32_t",    "uint32_t",     "int64_t",
    "uint64_t",   "bool",         "complex32",    "complex64"};
static_assert(std::size(kElementNames) == static_cast<size_t>(Element::kAbsent));

constexpr const char* kRoundingNames[] = {"CAST_NONE", "CAST_RINT",   "CAST_FLOOR",
                                          "CAST_CEIL", "CAST_ROUND",  "CAST_TRUNC",
                                          "CAST_ODD",  "CAST_HYBRID", "RoundMode::UNKNOWN"};

bool HasWord(std::string_view words, std::string_view word) {
  while (true) {
    const size_t end = words.find(' ');
    if (words.substr(0, end) == word) return true;
    if (end == words.npos) return false;
    words.remove_prefix(end + 1);
  }
}

// "a, b or c".
std::string Alternatives(const std::vector<std::string>& items) {
  std::string text;
  for (size_t i = 0; i < items.size(); ++i) {
    text += Concat(i == 0 ? "" : i + 1 == items.size() ? " or " : ", ", items[i]);
  }
  return text;
}

std::vector<std::string> MembersOf(uint32_t set, std::span<const char* const> names) {
  std::vector<std::string> members;
  for (size_t i = 0; i < names.size(); ++i) {
    if ((set & Only(i)) != 0) members.emplace_back(names[i]);
  }
  return members;
}

std::string Listed(const TypeRule& rule) {
  if (rule.choices[0].second == 0)
    return Alternatives(MembersOf(rule.choices[0].first, kElementNames));
  const auto either = [](ElementSet set) {
    std::string text;
    for (const std::string& name : MembersOf(set, kElementNames))
      text += Concat(text.empty() ? "" : "|", name);
    return text;
  };
  std::vector<std::string> pairs;
  for (const auto& [first, second] : rule.choices) {
    if (first != 0) pairs.push_back(Concat("(", either(first), ", ", either(second), ")"));
  }
  return Alternatives(pairs);
}

std::optional<Refusal> RefusalOfTypes(const Generation& chip, const Call& call) {
  const auto rules = chip.vector.types->calls;
  const auto names_function = [&](const TypeRule& rule) {
    return HasWord(rule.functions, call.function);
  };
  const auto rule = std::ranges::find_if(rules, [&](const TypeRule& row) {
    return HasWord(row.forms, call.form) && names_function(row);
  });
  const bool has_rule = rule != rules.end();
  if (!has_rule && std::ranges::none_of(rules, names_function)) return {};
  if (!has_rule || rule->choices[0].first == 0) {
    return Refusal{
        Concat(call.function,
               call.form.empty() ? " does not exist" : Concat(" has no ", call.form, " form"),
               " on the ", chip.names.product),
        has_rule ? rule->enforced : Enforced::kByCompiler};
  }
  const Usage& usage = call.usage;
  for (const auto& [first, second] : rule->choices) {
    if ((first & Only(usage.first)) != 0 && (second == 0 || (second & Only(usage.second)) != 0))
      return {};
  }
  const std::string given = rule->choices[0].second == 0
                                ? ElementName(usage.first)
                                : Concat("(", rule->operands, ") = (", ElementName(usage.first),
                                         ", ", ElementName(usage.second), ")");
  return Refusal{Concat(call.function, " does not take ", given, " on the ", chip.names.product,
                        "; ", call.form.empty() ? "it" : Concat("its ", call.form, " form"),
                        " takes ", Listed(*rule)),
                 rule->enforced};
}

// What is wrong with the other fields of a register cast's trait.
std::optional<Refusal> RefusalOfTrait(const Usage& usage) {
  using enum Enforced;
  const auto to = static_cast<Dtype>(usage.first);
  const auto from = static_cast<Dtype>(usage.second);
  const int ratio = std::max(Bits(to), Bits(from)) / std::min(Bits(to), Bits(from));
  const bool has_nibbles = Bits(to) == 4 || Bits(from) == 4;
  const bool names_slot = usage.slot != CastSlot::kUnknown;
  if (usage.merging == CastMerging::kUnknown) return Refusal{"needs a MaskMergeMode", kByCompiler};
  if (usage.merging == CastMerging::kMerging) {
    if (has_nibbles) return Refusal{"does not take MERGING", kByCompiler};
    if (names_slot && usage.slot != CastSlot::kZero && usage.slot != CastSlot::kImplied) {
      return Refusal{"takes MERGING only with RegLayout::ZERO", kByCompiler};
    }
  }
  if (!names_slot && ratio == 2) return Refusal{"needs RegLayout::ZERO or ONE", kByCompiler};
  if (!names_slot && ratio == 4)
    return Refusal{"needs RegLayout::ZERO, ONE, TWO or THREE", kWhenRun};
  return {};
}

std::optional<Refusal> RefusalOfCast(const Generation& chip, const Call& call) {
  const Usage& usage = call.usage;
  const bool on_registers = call.form == "register";
  const auto refuse = [&](const std::string& reason, Enforced enforced, bool is_harmless = false) {
    return Refusal{Concat(call.function, " from ", ElementName(usage.second), " to ",
                          ElementName(usage.first), " on the ", chip.names.product, " ", reason),
                   enforced, is_harmless};
  };
  const CastRule* rule = nullptr;
  ElementSet results = 0;
  for (const CastRule& row : chip.vector.types->casts) {
    if ((row.from & Only(usage.second)) == 0 || !HasWord(row.forms, call.form)) continue;
    results |= row.to;
    if ((row.to & Only(usage.first)) != 0) rule = &row;
  }
  if (rule == nullptr) {
    return refuse(
        Concat("writes nothing; its ", call.form, " form converts ", ElementName(usage.second),
               " to ", results == 0 ? "no type" : Alternatives(MembersOf(results, kElementNames))),
        Enforced::kWhenRun);
  }
  if (on_registers) {
    if (const auto refusal = RefusalOfTrait(usage))
      return refuse(refusal->message, refusal->enforced);
  }
  const bool ignores_mode = on_registers && rule->roundings == type_sets::kCastNone;
  if (!ignores_mode && (rule->roundings & Only(usage.rounding)) == 0) {
    const bool stops_compiler = on_registers && usage.rounding == CastRounding::kNone &&
                                usage.first == ElementOfDtype(Dtype::kBf16) &&
                                usage.second == ElementOfDtype(Dtype::kF32);
    return refuse(Concat(on_registers ? "does not take " : "writes nothing with ",
                         kRoundingNames[static_cast<int>(usage.rounding)], "; it takes ",
                         Alternatives(MembersOf(rule->roundings, kRoundingNames))),
                  stops_compiler ? Enforced::kByCompiler : Enforced::kWhenRun);
  }
  if (on_registers && (rule->saturating & Only(usage.first)) != 0 && !usage.names_saturation) {
    // The control register usually overrules it.
    return refuse("needs SatMode::SAT or NO_SAT", Enforced::kWhenRun, /*is_harmless=*/true);
  }
  return {};
}

}  // namespace

const char* ElementName(Element element) { return kElementNames[static_cast<int>(element)]; }

std::optional<Refusal> RefusalOf(const Generation& chip, const Call& call) {
  if (Lacks(chip, call.function)) {
    return Refusal{Concat(call.function, " does not exist on the ", chip.names.product),
                   Enforced::kByCompiler};
  }
  const bool is_cast = call.function == "Cast" || call.function == "Reg::Cast";
  return is_cast ? RefusalOfCast(chip, call) : RefusalOfTypes(chip, call);
}

}  // namespace asctwin::arch
