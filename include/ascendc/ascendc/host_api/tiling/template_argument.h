#pragma once

#include "asctwin/ascendc/template_arguments.h"
