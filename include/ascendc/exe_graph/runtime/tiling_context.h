#pragma once

#include "asctwin/tiling/host_api.h"
