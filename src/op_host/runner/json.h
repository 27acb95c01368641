// Builds the runner's replies. Each function returns JSON text.
#pragma once

#include <cmath>
#include <initializer_list>
#include <iomanip>
#include <optional>
#include <sstream>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace asctwin::op_host::json {

inline std::string Value(std::monostate /*nothing*/) { return "null"; }

inline std::string Value(const std::string& text) {
  std::ostringstream out;
  out << '"' << std::hex << std::setfill('0');
  for (const unsigned char c : text) {
    if (c < ' ' || c == '"' || c == '\\') {
      out << "\\u" << std::setw(4) << int{c};
    } else {
      out << c;
    }
  }
  return out.str() + '"';
}

// Infinity and NaN are spelled as Python's reader takes them.
template <class Number>
requires std::is_arithmetic_v<Number> std::string Value(Number number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number > Number() ? "Infinity" : "-Infinity";
  std::ostringstream out;
  out << std::boolalpha << std::setprecision(17) << number;
  return out.str();
}

template <class Items, class Format>
std::string Array(const Items& items, Format format) {
  std::string text;
  for (const auto& item : items) text.append(text.empty() ? "" : ",").append(format(item));
  return '[' + text + ']';
}

template <class T>
std::string Value(const std::vector<T>& items) {
  return Array(items, [](const T& item) { return Value(item); });
}

inline std::string Object(std::initializer_list<std::pair<std::string, std::string>> members) {
  std::string text =
      Array(members, [](const auto& member) { return Value(member.first) + ':' + member.second; });
  text.front() = '{';
  text.back() = '}';
  return text;
}

}  // namespace asctwin::op_host::json
