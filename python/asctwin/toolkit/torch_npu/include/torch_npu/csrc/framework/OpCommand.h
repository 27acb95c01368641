#pragma once

#include "torch_npu/asctwin/command.h"
