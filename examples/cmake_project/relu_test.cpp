#include <gtest/gtest.h>

#include "tikicpulib.h"

extern "C" __global__ __aicore__ void relu(GM_ADDR x, GM_ADDR y);

TEST(Relu, ZeroesTheNegativeHalf) {
  constexpr int kBlocks = 4;
  constexpr int kSize = kBlocks * 256;
  auto* x = static_cast<float*>(AscendC::GmAlloc(kSize * sizeof(float)));
  auto* y = static_cast<float*>(AscendC::GmAlloc(kSize * sizeof(float)));
  for (int i = 0; i < kSize; ++i) x[i] = i - kSize / 2;

  AscendC::SetKernelMode(KernelMode::AIV_MODE);
  ICPU_RUN_KF(relu, kBlocks, (GM_ADDR)x, (GM_ADDR)y);

  for (int i = 0; i < kSize; ++i) ASSERT_EQ(y[i], i < kSize / 2 ? 0 : x[i]) << "at " << i;
  AscendC::GmFree(x);
  AscendC::GmFree(y);
}
