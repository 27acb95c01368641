// What the runner's requests and replies share.
#pragma once

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>

namespace asctwin::op_host {

using Json = nlohmann::json;

// JSON's numbers have no infinity or NaN, so a real travels as a string in C's hexadecimal form.
inline Json RealToJson(double value) {
  std::ostringstream text;
  text << std::hexfloat << value;
  return text.str();
}

inline double RealFromJson(const Json& text) {
  return std::strtod(text.get<std::string>().c_str(), nullptr);
}

}  // namespace asctwin::op_host
