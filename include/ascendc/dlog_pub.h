#pragma once

#include "asctwin/tiling/log.h"
