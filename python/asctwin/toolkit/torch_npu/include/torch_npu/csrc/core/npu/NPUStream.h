#pragma once

#include "torch_npu/asctwin/stream.h"
