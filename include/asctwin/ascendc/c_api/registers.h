// The C spelling of all that works on registers.
#pragma once

#include "asctwin/ascendc/c_api/register_compute.h"
#include "asctwin/ascendc/c_api/register_conversions.h"
#include "asctwin/ascendc/c_api/register_memory.h"
