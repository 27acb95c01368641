#include "report/json_values.h"

#include <string_view>

#include "asctwin/base/error.h"

namespace asctwin::report {
namespace {

// A file's name may be any bytes. Like Python, we write one that is not UTF-8 as a lone surrogate,
// \udcXX. The library refuses those, so until the end this noncharacter stands for the "\udc".
constexpr std::string_view kByteMarker = "\uFDD0";

bool IsUtf8(const Json& text) {
  const auto dump = [&](Json::error_handler_t handler) {
    return text.dump(-1, ' ', /*ensure_ascii=*/false, handler);
  };
  return dump(Json::error_handler_t::ignore) == dump(Json::error_handler_t::replace);
}

}  // namespace

Json TextJson(const std::string& text) {
  if (IsUtf8(text) && text.find(kByteMarker) == text.npos) return text;
  std::string marked;
  for (const unsigned char byte : text) {
    marked += byte < 0x80 ? Concat(byte) : Concat(kByteMarker, std::hex, int{byte});
  }
  return marked;
}

std::string JsonLine(const Json& record) {
  std::string text = record.dump();
  for (size_t at = 0; (at = text.find(kByteMarker, at)) != text.npos;) {
    text.replace(at, kByteMarker.size(), "\\udc");
  }
  return text + '\n';
}

Json PlaceJson(const Place& place) {
  if (place.line == 0) return nullptr;
  return {
      {"file", TextJson(place.file)}, {"line", place.line}, {"function", TextJson(place.function)}};
}

}  // namespace asctwin::report
