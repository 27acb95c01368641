#pragma once

#include "asctwin/tiling/attributes.h"
