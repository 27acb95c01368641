// Findings as a person reads them.
#pragma once

#include <span>
#include <string>

#include "asctwin/report/finding.h"

namespace asctwin::report {

enum class Style { kPlain, kColoured };

// Coloured on a terminal, unless NO_COLOR is set.
Style StyleFor(int descriptor);

// Each starts "FILE:LINE: error: KIND: ". A folded one is a single line, under the one that leads.
std::string ToText(std::span<const Finding> findings, const char* kernel_name, Style style);

// The line that ends a report.
class Tally {
 public:
  void Add(std::span<const Finding> findings);
  std::string ToText(Style style) const;

 private:
  int errors_ = 0;
  int warnings_ = 0;
  int folded_ = 0;
};

}  // namespace asctwin::report
