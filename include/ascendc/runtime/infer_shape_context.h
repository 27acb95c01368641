#pragma once

#include "asctwin/tiling/inference_context.h"
