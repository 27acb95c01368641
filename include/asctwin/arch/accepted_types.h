// Which element types and modes each call takes on a generation. What asctwin can compute is more.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "asctwin/arch/generation.h"
#include "asctwin/numerics/dtype.h"

namespace asctwin::arch {

// An element type as the vendor's API tells them apart: a Dtype's number, or one of these.
enum class Element : uint8_t { kBool = kNumDtypes, kComplex32, kComplex64, kAbsent };

constexpr Element ElementOfDtype(Dtype dtype) { return static_cast<Element>(dtype); }

// As a kernel spells it.
const char* ElementName(Element element);

// The vendor's RoundMode, and the other fields of a CastTrait.
enum class CastRounding : uint8_t {
  kNone,
  kRint,
  kFloor,
  kCeil,
  kRound,
  kTrunc,
  kOdd,
  kHybrid,
  kUnknown
};
enum class CastSlot : uint8_t { kUnknown, kZero, kOne, kTwo, kThree, kImplied };
enum class CastMerging : uint8_t { kUnknown, kMerging, kZeroing };

// A call's types, in the order of its rule's `operands`. A cast's are its result's and its
// source's.
struct Usage {
  Element first;
  Element second = Element::kAbsent;
  CastRounding rounding = CastRounding::kUnknown;
  CastSlot slot = CastSlot::kUnknown;  // kImplied with RegTraitNumTwo.
  CastMerging merging = CastMerging::kUnknown;
  bool names_saturation = false;
  uint8_t unused[2] = {};
};

struct Call {
  std::string_view function;  // "Add" or "Reg::Add".
  std::string_view form;      // Such as "count", "mask" or "MERGING". Empty for the plain one.
  Usage usage;
};

// One bit for each Element, or for each CastRounding.
using ElementSet = uint32_t;
using RoundingSet = uint32_t;

// When the card's tools object to a call that they do not take.
enum class Enforced : uint8_t { kByCompiler, kWhenRun };

struct TypeRule {
  // Any type of the first set goes with any of the second, if there is one.
  struct Choice {
    ElementSet first = 0;
    ElementSet second = 0;
  };

  const char* functions;  // These and the forms are separated by spaces.
  const char* forms;
  Choice choices[8];
  const char* operands = "";  // What the two sets stand for.
  Enforced enforced = Enforced::kByCompiler;
};

struct CastRule {
  const char* forms;  // "count", "mask", or "register" for Reg::Cast.
  ElementSet from;
  ElementSet to;
  RoundingSet roundings;
  ElementSet saturating = 0;  // The results for which a register's trait must name a SatMode.
};

// A function that no rule names takes all that asctwin computes. Any other has only its rules'
// forms.
struct TypeRules {
  std::span<const TypeRule> calls;
  std::span<const CastRule> casts;
};

struct Refusal {
  std::string message;
  Enforced enforced;
  bool is_harmless = false;  // It breaks the reference, but changes no result.
};

// Nothing if the chip takes the call.
std::optional<Refusal> RefusalOf(const Generation& chip, const Call& call);

}  // namespace asctwin::arch
