// Calls ScaledAdd through its aclnn entry: y = 2 * x + offset.
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "acl/acl.h"
#include "aclnn_scaled_add.h"

namespace {

constexpr int64_t kCount = 1000;
constexpr size_t kBytes = kCount * sizeof(float);

void Check(int status) {
  if (status != 0) std::exit(1);  // asctwin has already said why.
}

struct Vector {
  explicit Vector(const std::vector<float>& values) {
    Check(aclrtMalloc(&data, kBytes, ACL_MEM_MALLOC_HUGE_FIRST));
    Check(aclrtMemcpy(data, kBytes, values.data(), kBytes, ACL_MEMCPY_HOST_TO_DEVICE));
    tensor = aclCreateTensor(&kCount, 1, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, &kCount, 1, data);
  }
  ~Vector() {
    aclDestroyTensor(tensor);
    aclrtFree(data);
  }

  void* data = nullptr;
  aclTensor* tensor = nullptr;
};

std::vector<float> ScaledAdd(const std::vector<float>& x_values, float alpha, aclrtStream stream) {
  std::vector<float> result(kCount);
  const Vector x(x_values), offset(std::vector<float>(kCount, 0.5F)), y(result);
  uint64_t workspace_size = 0;
  aclOpExecutor* executor = nullptr;
  Check(aclnnScaledAddGetWorkspaceSize(x.tensor, offset.tensor, alpha, y.tensor, &workspace_size,
                                       &executor));
  // This operator's tiling asks for no workspace.
  Check(aclnnScaledAdd(nullptr, workspace_size, executor, stream));
  Check(aclrtSynchronizeStream(stream));
  Check(aclrtMemcpy(result.data(), kBytes, y.data, kBytes, ACL_MEMCPY_DEVICE_TO_HOST));
  return result;
}

}  // namespace

int main() {
  aclrtStream stream = nullptr;
  Check(aclInit(nullptr));
  Check(aclrtSetDevice(0));
  Check(aclrtCreateStream(&stream));

  std::vector<float> x(kCount);
  for (int64_t i = 0; i < kCount; ++i) x[i] = i;
  const std::vector<float> y = ScaledAdd(x, 2, stream);
  int right = 0;
  for (int64_t i = 0; i < kCount; ++i) right += y[i] == 2 * x[i] + 0.5F;
  std::printf("%d of %d are right\n", right, static_cast<int>(kCount));

  Check(aclrtDestroyStream(stream));
  Check(aclrtResetDevice(0));
  Check(aclFinalize());
  return right == kCount ? 0 : 1;
}
