// Calls Tally in each way, and prints a line of JSON for each.
#include <cstdio>
#include <vector>

#include "acl/acl.h"
#include "aclnn_tally.h"

namespace {

constexpr int64_t kCount = 4;

void* Upload(const std::vector<float>& values) {
  void* data = nullptr;
  const size_t bytes = values.size() * sizeof(float);
  aclrtMalloc(&data, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(data, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
  return data;
}

aclTensor* Make(const std::vector<float>& values, int64_t stride = 1, int64_t offset = 0,
                aclDataType type = ACL_FLOAT) {
  const int64_t stored = values.size();
  return aclCreateTensor(&kCount, 1, type, &stride, offset, ACL_FORMAT_ND, &stored, 1,
                         Upload(values));
}

void Show(const char* name, const aclTensor* tensor, size_t stored = kCount) {
  void* data = nullptr;
  int64_t* shape = nullptr;
  uint64_t rank = 0;
  std::vector<float> values(stored);
  aclGetRawTensorAddr(tensor, &data);
  aclGetViewShape(tensor, &shape, &rank);
  aclrtSynchronizeStream(nullptr);
  aclrtMemcpy(values.data(), stored * 4, data, stored * 4, ACL_MEMCPY_DEVICE_TO_HOST);
  std::printf("[\"%s\", %d", name, static_cast<int>(shape[0]));
  for (const float value : values) std::printf(", %g", value);
  std::puts("]");
  delete[] shape;
}

void Show(const char* name, aclnnStatus status) { std::printf("[\"%s\", %d]\n", name, status); }

}  // namespace

int main() {
  aclnnInit(nullptr);
  aclrtSetDevice(0);
  const aclTensor* members[] = {Make({1, -2, 3, -4}), Make({0, 10, 0, 20, 0, 30, 0, 40}, 2, 1)};
  aclTensorList* parts = aclCreateTensorList(members, 2);
  int32_t two = 2;
  const aclScalar* gain = aclCreateScalar(&two, ACL_INT32);
  const int64_t pick_values[] = {1000, 2000};
  const float step_values[] = {0.5F, 0.25F};
  const aclIntArray* picks = aclCreateIntArray(pick_values, 2);
  const aclFloatArray* steps = aclCreateFloatArray(step_values, 2);
  aclTensor *total = Make({1, 1, 1, 1}), *kept = Make({0, 0, 0, 0});
  uint64_t bytes = 0;
  aclOpExecutor* executor = nullptr;
  void* workspace = nullptr;

  aclnnTallyGetWorkspaceSize(parts, total, gain, picks, "ab", steps, true, kept, &bytes, &executor);
  aclrtMalloc(&workspace, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclSetAclOpExecutorRepeatable(executor);
  aclnnTally(workspace, bytes, executor, nullptr);
  Show("total", total);
  Show("kept", kept);
  aclSetDynamicInputTensorAddr(executor, 0, 0, parts, Upload({5, -5, -5, -5}));
  aclSetInputTensorAddr(executor, 2, total, Upload({0, 0, 0, 0}));
  aclnnTally(workspace, bytes, executor, nullptr);
  Show("repeated", total);
  Show("short workspace", aclnnTally(workspace, bytes - 1, executor, nullptr));
  aclDestroyAclOpExecutor(executor);

  aclTensor* strided = Make({1, 9, 2, 9, 3, 9, 4}, 2);
  kept = Make({0, 0, 0, 0});
  aclnnTallyV1GetWorkspaceSize(parts, strided, gain, nullptr, Make({1, 2, 3, 4}), nullptr, steps,
                               false, kept, &bytes, &executor);
  aclnnTallyV1(workspace, bytes, executor, nullptr);
  Show("version 1", strided, 7);

  const auto plan = [&](aclTensor* sum, const char* label, const aclTensor* out) {
    return aclnnTallyGetWorkspaceSize(parts, sum, gain, picks, label, steps, true, out, &bytes,
                                      &executor);
  };
  Show("null", plan(nullptr, "", kept));
  Show("dtype", plan(total, "", Make({0, 0, 0, 0}, 1, 0, ACL_INT32)));
  Show("strided output", plan(total, "", strided));
  Show("tiling", plan(total, "refuse", kept));
}
