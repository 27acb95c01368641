#pragma once

#include "asctwin/acl/operators.h"
