#pragma once

#include "torch_npu/asctwin/tensors.h"
