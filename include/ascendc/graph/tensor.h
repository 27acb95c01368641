#pragma once

#include "asctwin/tiling/graph_operator.h"
