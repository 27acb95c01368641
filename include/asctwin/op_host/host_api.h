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

#include "asctwin/op_host/context.h"
#include "asctwin/op_host/inference_context.h"
#include "asctwin/op_host/log.h"
#include "asctwin/op_host/op_def.h"
#include "asctwin/op_host/platform.h"
#include "asctwin/op_host/registry.h"
#include "asctwin/op_host/tiling_data.h"
#include "securec.h"
