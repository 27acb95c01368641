// The macros by which a kernel tests its generation and its kind of core.
// Host code must not see them.
#pragma once

#ifndef __NPU_ARCH__
#if defined(ASCTWIN_NPU_ARCH) && ASCTWIN_NPU_ARCH == 2201
#define __NPU_ARCH__ 2201
#else
#define __NPU_ARCH__ 3510
#endif
#endif

#if __NPU_ARCH__ == 2201
#ifndef __CCE_AICORE__
#define __CCE_AICORE__ 220
#endif
#if defined(ASCTWIN_CUBE_BUILD) && !defined(__DAV_C220_CUBE__)
#define __DAV_C220_CUBE__
#elif !defined(ASCTWIN_CUBE_BUILD) && !defined(__DAV_C220_VEC__)
#define __DAV_C220_VEC__
#endif
#else
#ifndef __CCE_AICORE__
#define __CCE_AICORE__ 310
#endif
#ifndef __DAV_C310__
#define __DAV_C310__
#endif
#if defined(ASCTWIN_CUBE_BUILD) && !defined(__DAV_C310_CUBE__)
#define __DAV_C310_CUBE__
#elif !defined(ASCTWIN_CUBE_BUILD) && !defined(__DAV_C310_VEC__)
#define __DAV_C310_VEC__
#endif
#endif

#if defined(ASCTWIN_CUBE_BUILD) && !defined(__DAV_CUBE__)
#define __DAV_CUBE__
#elif !defined(ASCTWIN_CUBE_BUILD) && !defined(__DAV_VEC__)
#define __DAV_VEC__
#endif
