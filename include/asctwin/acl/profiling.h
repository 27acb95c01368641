// The calls with which a program steers the vendor's profiler. They check their arguments and their
// order, and collect nothing, which aclprofStart says on standard error.
#pragma once

#include "asctwin/acl/types.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ACL_PROF_ACL_API 0x1ULL
#define ACL_PROF_TASK_TIME 0x2ULL
#define ACL_PROF_AICORE_METRICS 0x4ULL
#define ACL_PROF_AICPU 0x8ULL
#define ACL_PROF_L2CACHE 0x10ULL
#define ACL_PROF_MSPROFTX 0x80ULL
#define ACL_PROF_RUNTIME_API 0x100ULL
#define ACL_PROF_TASK_TIME_L0 0x800ULL
#define ACL_PROF_TASK_MEMORY 0x1000ULL

typedef enum {
  ACL_AICORE_ARITHMETIC_UTILIZATION,
  ACL_AICORE_PIPE_UTILIZATION,
  ACL_AICORE_MEMORY_BANDWIDTH,
  ACL_AICORE_L0B_AND_WIDTH,
  ACL_AICORE_RESOURCE_CONFLICT_RATIO,
  ACL_AICORE_MEMORY_UB,
  ACL_AICORE_L2_CACHE,
  ACL_AICORE_NONE = 0xFF,
} aclprofAicoreMetrics;

typedef enum {
  ACL_PROF_STORAGE_LIMIT = 1,
  ACL_PROF_SYS_HARDWARE_MEM_FREQ = 3,
  ACL_PROF_LLC_MODE,
  ACL_PROF_SYS_IO_FREQ,
  ACL_PROF_SYS_INTERCONNECTION_FREQ,
  ACL_PROF_DVPP_FREQ,
  ACL_PROF_HOST_SYS,
} aclprofConfigType;

typedef struct aclprofConfig aclprofConfig;
typedef struct aclprofAicoreEvents aclprofAicoreEvents;

// Programs written for older toolkits define these three unless they see the macro.
#define ACL_PROF_TENSOR_INFO_DEFINED
typedef struct aclprofTensor {
  uint32_t type, format, dataType, shapeDim, shape[8];
} aclprofTensor;
typedef struct aclprofTensorInfo {
  uint64_t opNameId, opTypeId;
  uint32_t resv, tensorNum, kernelType, blockNums;
  void* stream;
  aclprofTensor* tensors;
} aclprofTensorInfo;
typedef struct aclprofEventAttributes {
  uint16_t version, size;
  uint32_t messageType;
  union {
    aclprofTensorInfo* tensorInfo;
  } message;
} aclprofEventAttributes;

aclError aclprofInit(const char* folder, size_t length);
aclError aclprofFinalize(void);
aclprofConfig* aclprofCreateConfig(uint32_t* devices, uint32_t device_count,
                                   aclprofAicoreMetrics metrics, const aclprofAicoreEvents* events,
                                   uint64_t kinds);
aclError aclprofDestroyConfig(const aclprofConfig* config);
aclError aclprofSetConfig(aclprofConfigType type, const char* value, size_t length);
aclError aclprofStart(const aclprofConfig* config);
aclError aclprofStop(const aclprofConfig* config);

// The same text gives the same number.
uint64_t aclprofStr2Id(const char* text);
aclError aclprofRangePushEx(aclprofEventAttributes* attributes);
aclError aclprofRangePop(void);
aclError aclprofMarkEx(const char* text, size_t length, aclrtStream stream);

#ifdef __cplusplus
}
#endif
