// Reserved addresses, and physical memory to map there. A reservation is one GM allocation, so an
// access to a part of it that is not mapped is no finding. Memory is mapped at one place at a time.
#pragma once

#include "asctwin/acl/runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef void* aclrtDrvMemHandle;
typedef enum { ACL_MEM_HANDLE_TYPE_NONE } aclrtMemHandleType;
typedef enum { ACL_MEM_ALLOCATION_TYPE_PINNED } aclrtMemAllocationType;
typedef enum {
  ACL_HBM_MEM_HUGE = 4,
  ACL_HBM_MEM_NORMAL,
  ACL_MEM_NORMAL = 12,
  ACL_MEM_HUGE,
} aclrtMemAttr;
typedef enum {
  ACL_RT_MEM_ALLOC_GRANULARITY_MINIMUM,
  ACL_RT_MEM_ALLOC_GRANULARITY_RECOMMENDED,
} aclrtMemGranularityOptions;

typedef struct aclrtPhysicalMemProp {
  aclrtMemHandleType handleType;
  aclrtMemAllocationType allocationType;
  aclrtMemAttr memAttr;
  aclrtMemLocation location;  // Only the device.
  uint64_t reserve;
} aclrtPhysicalMemProp;

aclError aclrtMemGetAllocationGranularity(aclrtPhysicalMemProp* properties,
                                          aclrtMemGranularityOptions option, size_t* bytes);
// The alignment and the wished address must be 0, as must the offset and the flags below.
aclError aclrtReserveMemAddress(void** address, size_t bytes, size_t alignment, void* wished,
                                uint64_t flags);
aclError aclrtReleaseMemAddress(void* address);
aclError aclrtMallocPhysical(aclrtDrvMemHandle* handle, size_t bytes,
                             const aclrtPhysicalMemProp* properties, uint64_t flags);
aclError aclrtFreePhysical(aclrtDrvMemHandle handle);
aclError aclrtMapMem(void* address, size_t bytes, size_t offset, aclrtDrvMemHandle handle,
                     uint64_t flags);
aclError aclrtUnmapMem(void* address);

#ifdef __cplusplus
}
#endif
