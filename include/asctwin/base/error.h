// The exceptions that asctwin throws for bad arguments.
#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace asctwin {

// A bad shape, axis, mode or output. Python sees a ValueError.
class InvalidArgument : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

// A dtype that the operation does not take. Python sees a TypeError.
class InvalidDtype : public InvalidArgument {
 public:
  using InvalidArgument::InvalidArgument;
};

template <class... Parts>
std::string Concat(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

}  // namespace asctwin
