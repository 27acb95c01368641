// What the parts of a launch's record share.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "asctwin/report/finding.h"

namespace asctwin::report {

using Json = nlohmann::ordered_json;

// The text may be any bytes, as a file's name may.
Json TextJson(const std::string& text);
Json PlaceJson(const Place& place);

template <class Items, class Convert>
Json ListJson(const Items& items, Convert convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

// The record as one line.
std::string JsonLine(const Json& record);

}  // namespace asctwin::report
