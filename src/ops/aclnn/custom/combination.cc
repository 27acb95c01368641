#include "ops/aclnn/custom/combination.h"

#include <algorithm>
#include <optional>

#include "asctwin/op_host/types.h"
#include "ops/aclnn/status.h"

namespace asctwin::aclnn {
namespace {

// What one combination allows. No entry allows anything.
std::vector<int64_t> Allowed(const CustomOperand& operand, const char* list, const char* is_free,
                             size_t row) {
  auto codes = operand.parameter->at(list).get<std::vector<int64_t>>();
  if (operand.Is(is_free) || row >= codes.size()) return codes;
  return {codes[row]};
}

// One plain format passes for another, since their bytes are the same.
std::optional<int64_t> FormatIn(const CustomOperand& operand, int64_t given, size_t row) {
  const std::vector<int64_t> formats = Allowed(operand, "format_codes", "formats_are_free", row);
  if (formats.empty() || std::ranges::count(formats, given) > 0) return given;
  const auto plain = std::ranges::find_if(formats, IsPlain);
  return IsPlain(given) && plain != formats.end() ? std::optional(*plain) : std::nullopt;
}

bool Fits(const CustomOperand& operand, const CustomCall& call, size_t row) {
  std::vector<int64_t> types = Allowed(operand, "type_codes", "types_are_free", row);
  for (const CustomOperand& input : call.inputs) {
    if (operand.parameter->at("type_follows") == input.name && !input.tensors.empty()) {
      types = {input.tensors[0].type};
    }
  }
  return std::ranges::all_of(operand.tensors, [&](const Tensor& tensor) {
    return (types.empty() || std::ranges::count(types, tensor.type) > 0) &&
           tensor.type == operand.tensors[0].type && FormatIn(operand, tensor.format, row);
  });
}

const char* FormatName(int64_t format) {
  return ge::GetFormatName(static_cast<ge::Format>(format));
}

std::string Complaint(const std::vector<CustomOperand*>& operands, size_t rows) {
  std::string given, listed;
  for (const CustomOperand* operand : operands) {
    for (const Tensor& tensor : operand->tensors) {
      given += Concat(given.empty() ? "" : ", ", operand->name, " ", TypeName(tensor.type),
                      IsPlain(tensor.format) ? "" : Concat(" ", FormatName(tensor.format)));
    }
  }
  for (size_t row = 0; row < rows; ++row) {
    listed += "\n ";
    for (const CustomOperand* operand : operands) {
      listed += Concat(" ", operand->name);
      for (const int64_t type : Allowed(*operand, "type_codes", "types_are_free", row)) {
        listed += Concat(" ", TypeName(type));
      }
      for (const int64_t format : Allowed(*operand, "format_codes", "formats_are_free", row)) {
        if (!IsPlain(format)) listed += Concat(" ", FormatName(format));
      }
      if (operand != operands.back()) listed += ",";
    }
  }
  return Concat("the definition lists no call with ", given, "; it lists", listed);
}

}  // namespace

Json ChooseCombination(CustomCall& call) {
  std::vector<CustomOperand*> operands;
  size_t rows = 1;
  for (auto* side : {&call.inputs, &call.outputs}) {
    for (CustomOperand& operand : *side) {
      operands.push_back(&operand);
      if (operand.Is("types_are_free")) continue;
      rows = std::max(rows, operand.parameter->at("type_codes").size());
    }
  }
  for (size_t row = 0; row < rows; ++row) {
    const auto fits = [&](const CustomOperand* operand) { return Fits(*operand, call, row); };
    if (!std::ranges::all_of(operands, fits)) continue;
    Json types = Json::object();
    for (CustomOperand* operand : operands) {
      if (operand->tensors.empty()) continue;
      operand->format = *FormatIn(*operand, operand->tensors[0].format, row);
      types[operand->name] = {operand->tensors[0].type, FormatName(operand->format)};
    }
    return types;
  }
  throw InvalidArgument(Complaint(operands, rows));
}

}  // namespace asctwin::aclnn
