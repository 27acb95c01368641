// Findings about host code. The call that makes one still does its work.
#pragma once

#include <string>
#include <vector>

#include "asctwin/device/fault.h"
#include "checks/finding_log.h"

namespace asctwin::acl {

using device::Fault;
using device::Severity;

// Whether any of the program was built with checks.
bool ChecksHost();

// Reports at the user's line that led here, if the host is checked.
void Complain(Severity severity, Fault fault, std::string message,
              std::vector<device::SiteNote> notes = {});

}  // namespace asctwin::acl
