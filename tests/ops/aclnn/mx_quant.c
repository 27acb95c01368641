// aclnnDynamicMxQuant: the padded pairs of scales, and what its page says that it refuses.
#include <string.h>

#include "harness.h"

enum { kLength = 70, kFloor = 0, kCeil = 1 };

static void TestScaleLayouts(void) {
  // Block b of line i has the peak 1.875 * 2^(b + i), which saturates e4m3 under OCP's rule.
  float rows[2][kLength];
  float columns[kLength][2];
  for (int i = 0; i < 2; ++i) {
    for (int k = 0; k < kLength; ++k) rows[i][k] = columns[k][i] = 1.875F * (1 << (k / 32 + i));
  }
  uint8_t codes[2 * kLength];
  aclTensor* y = Blank(ACL_FLOAT8_E4M3FN, SHAPE(2, kLength));
  aclTensor* scales = Blank(ACL_FLOAT8_E8M0, SHAPE(2, 2, 2));
  RUN(aclnnDynamicMxQuant, Filled(ACL_FLOAT, SHAPE(2, kLength), rows, sizeof rows), -1, NULL,
      ACL_FLOAT8_E4M3FN, 32, kFloor, y, scales);
  EXPECT(Holds(y, memset(codes, 0x7E, sizeof codes), sizeof codes));
  EXPECT(Holds(scales, LIST(uint8_t, 119, 120, 121, 0, 120, 121, 122, 0)));

  y = Blank(ACL_FLOAT8_E4M3FN, SHAPE(kLength, 2));
  RUN(aclnnDynamicMxQuant, Filled(ACL_FLOAT, SHAPE(kLength, 2), columns, sizeof columns), 0, "rint",
      ACL_FLOAT8_E4M3FN, 32, kCeil, y, scales);
  EXPECT(Holds(y, memset(codes, 0x77, sizeof codes), sizeof codes));
  EXPECT(Holds(scales, LIST(uint8_t, 120, 121, 121, 122, 122, 0, 123, 0)));
}

static void TestMxRefusals(void) {
  aclTensor* x = Blank(ACL_BF16, SHAPE(2, 8));
  aclTensor* y = Blank(ACL_FLOAT8_E5M2, SHAPE(2, 8));
  aclTensor* scales = Blank(ACL_FLOAT8_E8M0, SHAPE(2, 1, 2));
#define EXPECT_INVALID(text, ...) \
  EXPECT(Refused(PLAN(aclnnDynamicMxQuant, __VA_ARGS__), ACLNN_ERR_PARAM_INVALID, text))
  EXPECT(Refused(PLAN(aclnnDynamicMxQuant, NULL, -1, NULL, 35, 32, kFloor, y, scales),
                 ACLNN_ERR_PARAM_NULLPTR, "x"));
  EXPECT_INVALID("axis 2", x, 2, NULL, 35, 32, kFloor, y, scales);
  EXPECT_INVALID("rounding 'floor'", x, -1, "floor", 35, 32, kFloor, y, scales);
  EXPECT_INVALID("dstType", x, -1, NULL, 36, 32, kFloor, y, scales);
  EXPECT_INVALID("multiple of 32", x, -1, NULL, 35, 48, kFloor, y, scales);
  EXPECT_INVALID("scaleAlg", x, -1, NULL, 35, 32, 2, y, scales);
  EXPECT_INVALID("(2, 1, 2)", x, -1, NULL, 35, 32, kFloor, y, Blank(ACL_FLOAT8_E8M0, SHAPE(2, 1)));
  EXPECT_INVALID("float32", Blank(ACL_FLOAT, SHAPE(2, 8)), -1, NULL, 35, 32, kFloor, y, scales);
}

void TestMxQuant(void) {
  TestScaleLayouts();
  TestMxRefusals();
}
