#include <stdio.h>
#include "acl/acl.h"
#include "aclnnop/aclnn_floor.h"

int main(void) {
  float values[] = {1.5f, -1.5f};
  int64_t shape[] = {2};
  void* memory;
  aclInit(NULL);
  aclrtSetDevice(0);
  aclrtMalloc(&memory, sizeof values, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(memory, sizeof values, values, sizeof values, ACL_MEMCPY_HOST_TO_DEVICE);
  aclTensor* x = aclCreateTensor(shape, 1, ACL_FLOAT, NULL, 0, ACL_FORMAT_ND, shape, 1, memory);

  uint64_t workspace_size;
  aclOpExecutor* executor;
  if (aclnnInplaceFloorGetWorkspaceSize(x, &workspace_size, &executor) != ACLNN_SUCCESS) return 1;
  aclnnInplaceFloor(NULL, workspace_size, executor, NULL);

  aclrtMemcpy(values, sizeof values, memory, sizeof values, ACL_MEMCPY_DEVICE_TO_HOST);
  printf("%g %g\n", values[0], values[1]);  // 1 -2
  aclDestroyTensor(x);
  aclrtFree(memory);
  return aclFinalize();
}
