#pragma once

#include "asctwin/ascendc/core_sync.h"
