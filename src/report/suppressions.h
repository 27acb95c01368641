// The findings that the user has switched off, in ASCTWIN_DISABLE or with a comment.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "asctwin/report/finding.h"

namespace asctwin::report {

class Suppressions {
 public:
  // A comma-separated list of KIND, FILE:LINE and FILE:LINE:KIND. Throws InvalidArgument.
  explicit Suppressions(std::string_view list);

  // A line also covers what the functions that it calls do.
  bool Cover(const Finding& finding) const;

 private:
  struct Rule {
    std::string file;  // Empty for every line.
    int line = 0;
    std::optional<device::Fault> fault;
  };

  bool CoverLine(device::Fault fault, const Place& place) const;

  std::vector<Rule> rules_;
};

}  // namespace asctwin::report
