// What the Matmul class reports.
#include "ascendc/matmul/matmul_test.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;
using Plain = Matmul<InGm<half>, InGm<half>, InGm<float>>;

constexpr Conditions kServed{.group = kOneClient};

class MatmulFindings : public ::testing::Test {
 protected:
  std::mt19937 random{5};
  const Product<> product{random, 32, 64, 64};
};

TEST_F(MatmulFindings, AnIllegalTiling) {
  const std::tuple<int32_t TCubeTiling::*, int32_t, const char*> faults[] = {
      {&TCubeTiling::baseM, 24, "baseM is 24; expected a multiple of 16"},
      {&TCubeTiling::baseK, 2048, "baseN * baseK takes 131072 bytes"},
      {&TCubeTiling::depthA1, 0, "depthA1 is 0"}};
  for (const auto& fault : faults) {
    ExpectCaught(Fault::kInvalidArgument, std::get<2>(fault), kServed, [&](bool broken) {
      TCubeTiling tiling = product.tiling;
      if (broken) tiling.*std::get<0>(fault) = std::get<1>(fault);
      Plain matmul;
      REGISTER_MATMULS(matmul, &tiling);
      product.SetOperands(matmul);
      matmul.IterateAll(Global(product.c_gm));  // error
    });
  }
}

TEST_F(MatmulFindings, ATilingThatNeedsMoreOfL1ThanTheKernelHasLeft) {
  ExpectCaught(Fault::kBufferOverflow, "bytes of L1", kCubeOnly, [&](bool broken) {
    TPipe pipe;
    TBuf<TPosition::A1> own;
    pipe.InitBuffer(own, (broken ? 508 : 500) << 10);
    MatmulImpl<InGm<half>, InGm<half>, InGm<float>> matmul;
    matmul.Init(&product.tiling, &pipe);
    product.SetOperands(matmul);
    matmul.IterateAll(Global(product.c_gm));  // error
  });
}

TEST_F(MatmulFindings, ALateRegistration) {
  ExpectWarned(Fault::kQueueMisuse, "before any InitBuffer", kServed, [&](bool broken) {
    TPipe pipe;
    TBuf<> early;
    if (broken && !OnCube()) pipe.InitBuffer(early, 64);
    Plain matmul;
    REGIST_MATMUL_OBJ(&pipe, SystemWorkspace(), matmul, &product.tiling);  // warning
  });
}

TEST_F(MatmulFindings, AMissingSystemWorkspace) {
  const Conditions older{.chip = &arch::kAscend910b, .group = kOneClient};
  ExpectCaught(Fault::kInvalidArgument, "need the system workspace", older, [&](bool broken) {
    TPipe pipe;
    Plain matmul;
    uint8_t* const workspace = broken ? nullptr : SystemWorkspace();
    REGIST_MATMUL_OBJ(&pipe, workspace, matmul, &product.tiling);  // error
  });
}

TEST_F(MatmulFindings, AnIterateThatDoesNotWaitAndHasNoWorkspace) {
  const GmArray<float> workspace(32 * 64);
  ExpectCaught(Fault::kInvalidArgument, "call SetWorkspace first", kServed, [&](bool broken) {
    Matmul<InGm<half>, InGm<half>, InUb<float>> matmul;
    REGISTER_MATMULS(matmul, &product.tiling);
    product.SetOperands(matmul);
    if (!broken) matmul.SetWorkspace(Global(workspace));
    matmul.Iterate<false>();  // error
  });
}

TEST_F(MatmulFindings, AMissingEndBetweenTwoObjects) {
  ExpectWarned(Fault::kQueueMisuse, "call its End first", kServed, [&](bool broken) {
    Plain first, second;
    REGISTER_MATMULS(first, &product.tiling, second, &product.tiling);
    product.SetOperands(first);
    product.SetOperands(second);
    first.IterateAll(Global(product.c_gm));
    if (!broken) first.End();
    second.IterateAll(Global(product.c_gm));  // warning
  });
}

TEST_F(MatmulFindings, AResultThatIsReadBeforeItsWait) {
  ExpectCaught(Fault::kCoreRace, "which cube core 0 writes", kServed, [&](bool broken) {
    Plain matmul;
    REGISTER_MATMULS(matmul, &product.tiling);
    product.SetOperands(matmul);
    matmul.IterateAll<false>(Global(product.c_gm), 0, false, true);  // other
    if (!broken) matmul.WaitIterateAll();
    DataCopy(In<float>(TPosition::VECIN), Global(product.c_gm), 8);  // error
    if (broken) matmul.WaitIterateAll();
  });
}

TEST_F(MatmulFindings, AWaitForNothing) {
  ExpectCaught(Fault::kDeadlock, "no call is left to wait for", kServed, [&](bool broken) {
    Plain matmul;
    REGISTER_MATMULS(matmul, &product.tiling);
    product.SetOperands(matmul);
    matmul.IterateAll<false>(Global(product.c_gm), 0, false, !broken);
    matmul.WaitIterateAll();  // error
  });
}

TEST_F(MatmulFindings, ATailThatReadsPastAnOperand) {
  const GmArray<half> a(20 * 64);
  product.a.Part(0, 20, 0, 64).Put(a, Nd(64));
  const auto multiply = [&](int rows) {
    Plain matmul;
    REGISTER_MATMULS(matmul, &product.tiling);
    product.SetOperands(matmul);
    matmul.SetTensorA(Global(a));
    matmul.SetTail(rows);
    matmul.IterateAll(Global(product.c_gm));  // error
  };
  EXPECT_EQ(Check(kServed, [&] { multiply(20); }).report, "");
  const report::Finding finding = Check(kServed, [&] { multiply(21); }).findings.at(0);
  EXPECT_TRUE(finding.fault == Fault::kOutOfBounds && IsMarked(finding.place, "// error"));
}

TEST_F(MatmulFindings, ATransposeThatTheTypeDoesNotAllow) {
  ExpectCaught(Fault::kInvalidArgument, "isTrans is false", kServed, [&](bool broken) {
    Plain matmul;
    REGISTER_MATMULS(matmul, &product.tiling);
    matmul.SetTensorB(Global(product.b_gm), broken);  // error
  });
}

}  // namespace
}  // namespace asctwin::testing
