// Which cores a kernel starts.
#pragma once

enum KernelMetaType {
  KERNEL_TYPE_AIV_ONLY,
  KERNEL_TYPE_AIC_ONLY,
  KERNEL_TYPE_MIX_AIV_1_0,
  KERNEL_TYPE_MIX_AIC_1_0,
  KERNEL_TYPE_MIX_AIC_1_1,
  KERNEL_TYPE_MIX_AIC_1_2,
  KERNEL_TYPE_AICORE,
  KERNEL_TYPE_VECTORCORE,
  KERNEL_TYPE_MIX_AICORE,
  KERNEL_TYPE_MIX_VECTOR_CORE,
  KERNEL_TYPE_MAX,
};

// These may stand anywhere, but a type must be known before the kernel runs. So each leaves a
// message in the preprocessed text, which python/asctwin/driver/core_kinds.py reads.
#define ASCTWIN_STATE_TYPE(type, condition) \
  static_assert((type) <= KERNEL_TYPE_MAX, "asctwin kernel type;" #type ";" #condition);
#define ASCTWIN_STATE_TYPE_IF(type, condition) ASCTWIN_STATE_TYPE(type, condition)
#define KERNEL_TASK_TYPE_DEFAULT(type) ASCTWIN_STATE_TYPE(type, default)
#define KERNEL_TASK_TYPE(key, type) ASCTWIN_STATE_TYPE_IF(type, TILING_KEY_VAR == (key))
