#pragma once

#include "asctwin/ascendc/debug.h"
