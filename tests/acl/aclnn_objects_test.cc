// aclnn's arrays, lists and executors.
#include <gtest/gtest.h>

#include <array>
#include <vector>

#include "asctwin/acl/runtime.h"
#include "asctwin/ops/aclnn.h"

namespace {

using Pair = std::array<float, 2>;
using Extents = std::vector<int64_t>;

aclTensor* PairAt(void* data) {
  const int64_t extent = 2;
  return aclCreateTensor(&extent, 1, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, &extent, 1, data);
}

Extents Taken(int64_t* values, uint64_t count) {
  Extents copy(values, values + count);
  delete[] values;
  return copy;
}

TEST(AclnnObjects, ArraysKnowTheirSizesUntilDestroyed) {
  const int64_t integers[] = {1, 2, 3};
  const float reals[] = {1, 2};
  const bool flags[] = {true, false, true, true};
  aclIntArray* a = aclCreateIntArray(integers, 3);
  aclFloatArray* b = aclCreateFloatArray(reals, 2);
  aclBoolArray* c = aclCreateBoolArray(flags, 4);
  std::array<uint64_t, 3> sizes{};
  EXPECT_EQ(aclGetIntArraySize(a, &sizes[0]) | aclGetFloatArraySize(b, &sizes[1]) |
                aclGetBoolArraySize(c, &sizes[2]),
            ACLNN_SUCCESS);
  EXPECT_EQ(sizes, (std::array<uint64_t, 3>{3, 2, 4}));
  EXPECT_EQ(aclDestroyIntArray(a) | aclDestroyFloatArray(b) | aclDestroyBoolArray(c),
            ACLNN_SUCCESS);
  EXPECT_EQ(aclGetIntArraySize(a, &sizes[0]), ACLNN_ERR_PARAM_INVALID);
  EXPECT_EQ(aclCreateIntArray(nullptr, 1), nullptr);
}

TEST(AclnnObjects, AListDestroysItsMembers) {
  float one = 1;
  const aclTensor* tensors[] = {PairAt(nullptr), PairAt(nullptr)};
  const aclScalar* scalar = aclCreateScalar(&one, ACL_FLOAT);
  aclTensorList* tensor_list = aclCreateTensorList(tensors, 2);
  aclScalarList* scalar_list = aclCreateScalarList(&scalar, 1);
  uint64_t two = 0, single = 0;
  EXPECT_EQ(aclGetTensorListSize(tensor_list, &two) | aclGetScalarListSize(scalar_list, &single),
            0);
  EXPECT_EQ(std::pair(two, single), std::pair(uint64_t{2}, uint64_t{1}));
  EXPECT_EQ(aclDestroyTensorList(tensor_list) | aclDestroyScalarList(scalar_list), ACLNN_SUCCESS);
  EXPECT_EQ(aclDestroyTensor(tensors[1]), ACLNN_ERR_PARAM_INVALID);
  EXPECT_EQ(aclDestroyScalar(scalar), ACLNN_ERR_PARAM_INVALID);
}

TEST(AclnnObjects, ATensorGivesBackItsDescription) {
  const int64_t view[] = {2, 3}, strides[] = {1, 2}, storage[] = {7};
  Pair data{};
  aclTensor* tensor = PairAt(nullptr);
  ASSERT_EQ(aclInitTensor(tensor, view, 2, ACL_INT8, strides, 1, ACL_FORMAT_NC, storage, 1, &data),
            0);
  int64_t *values = nullptr, offset = 0;
  uint64_t count = 0;
  ASSERT_EQ(aclGetViewShape(tensor, &values, &count), ACLNN_SUCCESS);
  EXPECT_EQ(Taken(values, count), (Extents{2, 3}));
  ASSERT_EQ(aclGetViewStrides(tensor, &values, &count), ACLNN_SUCCESS);
  EXPECT_EQ(Taken(values, count), (Extents{1, 2}));
  ASSERT_EQ(aclGetStorageShape(tensor, &values, &count), ACLNN_SUCCESS);
  EXPECT_EQ(Taken(values, count), (Extents{7}));
  aclFormat format{};
  aclDataType type{};
  void* address = nullptr;
  EXPECT_EQ(aclGetViewOffset(tensor, &offset) | aclGetFormat(tensor, &format) |
                aclGetDataType(tensor, &type) | aclGetRawTensorAddr(tensor, &address),
            0);
  EXPECT_EQ(std::tuple(offset, format, type, address),
            std::tuple(1, ACL_FORMAT_NC, ACL_INT8, &data));
  EXPECT_EQ(aclDestroyTensor(tensor), ACLNN_SUCCESS);
}

TEST(AclnnObjects, ARepeatableExecutorFollowsItsTensors) {
  ASSERT_EQ(aclnnInit(nullptr) | aclrtSetDevice(0), ACL_SUCCESS);
  Pair first = {1.5F, -1.5F}, second = {7.25F, 8.5F}, result{}, other_result{};
  aclTensor *x = PairAt(&first), *y = PairAt(&result);
  uint64_t bytes = 0;
  aclOpExecutor* executor = nullptr;
  ASSERT_EQ(aclnnFloorGetWorkspaceSize(x, y, &bytes, &executor), ACLNN_SUCCESS);
  ASSERT_EQ(aclSetAclOpExecutorRepeatable(executor), ACLNN_SUCCESS);
  const auto run = [&] { return aclnnFloor(nullptr, 0, executor, nullptr); };
  EXPECT_EQ(run(), ACLNN_SUCCESS);
  EXPECT_EQ(result, (Pair{1, -2}));
  EXPECT_EQ(aclSetInputTensorAddr(executor, 0, x, &second), ACLNN_SUCCESS);
  EXPECT_EQ(aclSetOutputTensorAddr(executor, 0, y, &other_result), ACLNN_SUCCESS);
  EXPECT_EQ(run(), ACLNN_SUCCESS);
  EXPECT_EQ(std::pair(result, other_result), std::pair(Pair{1, -2}, Pair{7, 8}));
  EXPECT_EQ(aclSetTensorAddr(executor, 0, y, &first), ACLNN_ERR_PARAM_INVALID);
  EXPECT_EQ(aclSetTensorAddr(executor, 1, y, &second) | aclSetRawTensorAddr(x, &first), 0);
  EXPECT_EQ(run(), ACLNN_SUCCESS);
  EXPECT_EQ(second, (Pair{1, -2}));

  // One tensor passes for a list of one.
  const aclTensor* members[] = {x, y};
  aclTensorList *xs = aclCreateTensorList(members, 1), *ys = aclCreateTensorList(members + 1, 1);
  EXPECT_EQ(aclSetDynamicInputTensorAddr(executor, 0, 0, xs, &other_result), ACLNN_SUCCESS);
  EXPECT_EQ(aclSetDynamicOutputTensorAddr(executor, 0, 1, ys, &first), ACLNN_ERR_PARAM_INVALID);
  EXPECT_EQ(aclSetDynamicTensorAddr(executor, 1, 0, ys, &first), ACLNN_SUCCESS);
  EXPECT_EQ(run(), ACLNN_SUCCESS);
  EXPECT_EQ(first, (Pair{7, 8}));

  EXPECT_EQ(aclDestroyAclOpExecutor(executor), ACLNN_SUCCESS);
  EXPECT_EQ(run(), ACLNN_ERR_PARAM_INVALID);
  EXPECT_EQ(aclDestroyTensorList(xs) | aclDestroyTensorList(ys) | aclnnFinalize(), ACLNN_SUCCESS);
}

}  // namespace
