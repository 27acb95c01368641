// The driver includes this before every source, since a kernel file may include nothing of ours.
#pragma once

#include "asctwin/acl/kernel_call.h"
#include "asctwin/acl/ub_variable.h"
#include "asctwin/ascendc/builtins.h"
