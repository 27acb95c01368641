// The macros by which a kernel tests its generation. Host code must not see them.
#pragma once

#ifndef __NPU_ARCH__
#define __NPU_ARCH__ 3510
#endif

#ifndef __CCE_AICORE__
#define __CCE_AICORE__ 310
#endif
#ifndef __DAV_C310__
#define __DAV_C310__
#endif
