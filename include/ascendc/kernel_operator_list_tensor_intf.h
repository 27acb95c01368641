#pragma once

#include "asctwin/ascendc/tensor_lists.h"
