// All that an operator's host code is written against.
#pragma once

// Operators count on the toolkit's headers to bring these in.
#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <cstring>
#include <functional>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <set>
#include <sstream>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "asctwin/tiling/context.h"
#include "asctwin/tiling/inference_context.h"
#include "asctwin/tiling/log.h"
#include "asctwin/tiling/op_def.h"
#include "asctwin/tiling/platform.h"
#include "asctwin/tiling/registry.h"
#include "asctwin/tiling/tiling_data.h"
#include "securec.h"
