// Holds the table of accepted types to the vendor's documented ones, in both directions.
#include "asctwin/arch/accepted_types.h"

#include <gtest/gtest.h>

#include <regex>
#include <set>

#include "asctwin/arch/generations.h"
#include "support/reference_data.h"

namespace asctwin::arch {
namespace {

using test::ReferenceRow;

std::vector<std::string> Split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

bool Lists(const std::string& words, const std::string& word) {
  return (" " + words + " ").find(" " + word + " ") != std::string::npos;
}

std::vector<Element> AllElements() {
  std::vector<Element> all;
  all.reserve(static_cast<size_t>(Element::kAbsent));
  for (int i = 0; i < static_cast<int>(Element::kAbsent); ++i)
    all.push_back(static_cast<Element>(i));
  return all;
}

Element Named(const std::string& name) {
  for (const Element element : AllElements()) {
    if (ElementName(element) == (name == "int4x2_t" ? "int4b_t" : name)) return element;
  }
  throw std::invalid_argument(name);
}

// Our forms for a row, by the first of these patterns that its function and note match.
std::vector<std::string> FormsOf(const std::string& function, const std::string& note) {
  static const std::pair<std::regex, std::vector<std::string>> kForms[] = {
      {std::regex("^Abs .*operands|with carry|no element "
                  "type|TRANSPOSE_ND2ND_B16|BroadcastTiling|without SortConfig"),
       {}},
      {std::regex("^Reg::Abs .*operands"), {"complex"}},
      {std::regex("tensor of shift|data:pattern"), {"tensor"}},
      {std::regex("in the compare register|within a register"), {"register"}},
      {std::regex("form=any"), {"count", "mask", ""}},
      {std::regex("form=INTRINSIC"), {""}},
      {std::regex("form=DOUBLE_FLOAT_TECH"), {"precise"}},
  };
  const std::string text = function + " " + note;
  for (const auto& [pattern, forms] : kForms) {
    if (std::regex_search(text, pattern)) return forms;
  }
  static const std::regex kPlain("form=(count|mask|pattern|16x16|NCHW|MaskReg|[A-Z]+_[A-Z_]+)");
  std::smatch match;
  return {std::regex_search(note, match, kPlain) ? match.str(1) : ""};
}

TEST(AcceptedTypes, AreTheDocumentedOnes) {
  ASCTWIN_SKIP_WITHOUT_REFERENCE();
  for (const Generation* chip : kGenerations) {
    int compared = 0;
    struct Documented {
      std::set<std::pair<Element, Element>> types;
      bool by_size = false;
    };
    std::map<std::pair<std::string, std::string>, Documented> calls;
    for (ReferenceRow& row : test::ReadReferenceTable("accepted_types.csv")) {
      if (row["arch"] != std::to_string(chip->names.npu_arch) || row["types"] == "none") continue;
      const std::string function = (row["layer"] == "reg" ? "Reg::" : "") + row["api"];
      for (const std::string& form : FormsOf(function, row["note"])) {
        const auto rule =
            std::ranges::find_if(chip->vector.types->calls, [&](const TypeRule& next) {
              return Lists(next.functions, function) && Lists(next.forms, form);
            });
        if (rule == chip->vector.types->calls.end()) continue;
        ++compared;
        Documented& documented = calls[{function, form}];
        documented.by_size = documented.by_size || row["note"].find("by size") != std::string::npos;
        for (const std::string& choice : Split(row["types"], ' ')) {
          // Where a rule has fewer operands, the others follow from them.
          const std::vector<std::string> types = Split(choice, ':');
          const Element last = Named(types.back());
          documented.types.insert(rule->choices[0].second == 0
                                      ? std::pair(last, Element::kAbsent)
                                      : std::pair(Named(types.end()[-2]), last));
        }
      }
    }
    EXPECT_GT(compared, chip == &kAscend950 ? 230 : 100);
    for (const auto& [call, documented] : calls) {
      const bool has_pairs = documented.types.begin()->second != Element::kAbsent;
      for (const Element first : AllElements()) {
        for (const Element second : has_pairs ? AllElements() : std::vector{Element::kAbsent}) {
          const bool is_listed = documented.types.contains({first, second});
          // A list of every type of a size leaves out the 4-bit integers.
          if (!is_listed && (documented.by_size || first == Named("int4b_t"))) continue;
          EXPECT_EQ(!RefusalOf(*chip, {call.first, call.second, {first, second}}), is_listed)
              << call.first << " " << call.second << " " << ElementName(first) << " "
              << (has_pairs ? ElementName(second) : "");
        }
      }
    }
  }
}

TEST(AcceptedTypes, CastsAreTheDocumentedOnes) {
  ASCTWIN_SKIP_WITHOUT_REFERENCE();
  constexpr const char* kModes[] = {"CAST_NONE",  "CAST_RINT",  "CAST_FLOOR", "CAST_CEIL",
                                    "CAST_ROUND", "CAST_TRUNC", "CAST_ODD",   "CAST_HYBRID"};
  for (const Generation* chip : kGenerations) {
    std::map<std::tuple<bool, Element, Element>, ReferenceRow> rows;
    for (ReferenceRow& row : test::ReadReferenceTable("cast_modes.csv")) {
      if (row["arch"] != std::to_string(chip->names.npu_arch) || row["src"] == "any") continue;
      rows[{row["layer"] == "reg", Named(row["dst"]), Named(row["src"])}] = row;
    }
    for (const std::string form : {"count", "mask", "register"}) {
      const bool on_registers = form == "register";
      const auto takes = [&](Usage usage) {
        return !RefusalOf(*chip, {on_registers ? "Reg::Cast" : "Cast", form, usage});
      };
      for (const Element to : AllElements()) {
        for (const Element from : AllElements()) {
          SCOPED_TRACE(form + " " + ElementName(from) + " to " + ElementName(to));
          ReferenceRow& row = rows[{on_registers, to, from}];
          const bool has_form = form != "mask" || !row["note"].starts_with("count form only");
          for (size_t mode = 0; mode < std::size(kModes); ++mode) {
            Usage usage = {
                to,  from, static_cast<CastRounding>(mode), CastSlot::kZero, CastMerging::kZeroing,
                true};
            const bool is_listed =
                row["rounding_modes"] == "ignored" || Lists(row["rounding_modes"], kModes[mode]);
            EXPECT_EQ(takes(usage), has_form && is_listed) << kModes[mode];
            if (!on_registers || !is_listed) continue;
            const auto takes_with = [&](auto Usage::*field, auto value) {
              Usage changed = usage;
              changed.*field = value;
              return takes(changed);
            };
            EXPECT_EQ(takes_with(&Usage::names_saturation, false), row["saturation"] == "ignored");
            EXPECT_EQ(takes_with(&Usage::slot, CastSlot::kUnknown), row["layouts"] == "ignored");
            EXPECT_EQ(takes_with(&Usage::merging, CastMerging::kMerging),
                      row["note"].find("no MERGING") == std::string::npos);
          }
        }
      }
    }
  }
}

TEST(AcceptedTypes, ARefusalNamesWhatIsTaken) {
  const auto message = [](const Call& call) {
    return RefusalOf(kAscend950, call).value_or(Refusal{}).message;
  };
  EXPECT_EQ(
      message({"Relu", "mask", {Named("int64_t")}}),
      "Relu does not take int64_t on the Ascend 950; its mask form takes float, half or int32_t");
  EXPECT_EQ(message({"Reg::Mul", "MERGING", {Named("float")}}),
            "Reg::Mul has no MERGING form on the Ascend 950");
  EXPECT_EQ(message({"MulCast", "mask", {Named("half"), Named("float")}}),
            "MulCast does not take (dst, src) = (half, float) on the Ascend 950; its mask form "
            "takes (int8_t|uint8_t, half)");
}

}  // namespace
}  // namespace asctwin::arch
