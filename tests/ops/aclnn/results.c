// The inputs of the vendor's example programs, and the cases that they leave out.
#include <math.h>

#include "harness.h"

#define MATRIX SHAPE(4, 2)
#define FLOATS(...) Filled(ACL_FLOAT, MATRIX, LIST(float, __VA_ARGS__))
#define INTS(...) Filled(ACL_INT32, MATRIX, LIST(int32_t, __VA_ARGS__))
#define PAIR(code, type, ...) Filled(code, SHAPE(2), LIST(type, __VA_ARGS__))
#define SCALAR(code, type, value) aclCreateScalar(&(type){value}, code)
#define H aclFloatToFloat16

static void TestGeluQuant(void) {
  aclTensor* x =
      Filled(ACL_FLOAT16, MATRIX,
             LIST(aclFloat16, H(1), H(2), H(6), H(-0.25F), H(-8), H(-8), H(-1.5F), H(0)));
  aclTensor* one = Filled(ACL_FLOAT16, SHAPE(1), LIST(aclFloat16, H(1)));
  aclTensor* y = Blank(ACL_INT8, MATRIX);
  RUN(aclnnGeluQuant, x, one, Filled(ACL_FLOAT16, SHAPE(1), LIST(aclFloat16, 0)), "none", "static",
      "rint", ACL_INT8, y, NULL);
  EXPECT(Holds(y, LIST(int8_t, 1, 2, 6, 0, 0, 0, 0, 0)));

  // GELU leaves these as they are, or makes them 0. Dynamic mode ignores the offset.
  aclTensor* scales = Blank(ACL_FLOAT, SHAPE(4));
  aclTensor* codes = Blank(ACL_HIFLOAT8, MATRIX);
  aclTensor* large = Filled(ACL_FLOAT16, MATRIX,
                            LIST(aclFloat16, H(32), H(0), H(-99), H(64), H(0), H(0), H(16), H(16)));
  RUN(aclnnGeluQuant, large, one, one, "tanh", "dynamic", "round", ACL_HIFLOAT8, codes, scales);
  EXPECT(Holds(codes, LIST(uint8_t, 0x6E, 0, 0, 0x6E, 0, 0, 0x6E, 0x6E)));
  EXPECT(Holds(scales, LIST(float, 0x1p-10F, 0x1p-9F, 0, 0x1p-11F)));
}

static void TestQuantize(void) {
  aclTensor* out = Blank(ACL_INT32, MATRIX);
  RUN(aclnnQuantize,
      FLOATS(0.3382F, -0.0919F, 0.7564F, 0.0234F, 3.1024F, 1.0761F, 0.4228F, 1.4621F),
      PAIR(ACL_FLOAT, float, 1, -3), PAIR(ACL_INT32, int32_t, 2, 10), ACL_INT32, 1, out);
  EXPECT(Holds(out, LIST(int32_t, 2, 10, 3, 10, 5, 10, 2, 10)));

  // With one scale, any axis passes.
  RUN(aclnnQuantize, FLOATS(0, 1, 2, 3, 4, 5, 6, 7),
      Filled(ACL_FLOAT16, SHAPE(1), LIST(aclFloat16, H(2))), NULL, ACL_INT32, 99, out);
  EXPECT(Holds(out, LIST(int32_t, 0, 0, 1, 2, 2, 2, 3, 4)));
}

static void TestAscendQuant(void) {
  aclTensor* steps = PAIR(ACL_FLOAT, float, 1, 2);
  aclTensor* y = Blank(ACL_INT8, MATRIX);
  RUN(aclnnAscendQuantV3, FLOATS(0, 1, 2, 3, 4, 5, 6, 7), steps, steps, false, "round", ACL_INT8,
      -1, y);
  EXPECT(Holds(y, LIST(int8_t, 1, 4, 3, 8, 5, 12, 7, 16)));

  // "round" sends ties to even.
  aclTensor* row =
      Filled(ACL_FLOAT, SHAPE(1, 8), LIST(float, 0.5F, 1.5F, 2.5F, 3, -1, -9, 9, -2.5F));
  aclTensor* one = Filled(ACL_FLOAT, SHAPE(1), LIST(float, 1));
  aclTensor* word = Blank(ACL_INT32, SHAPE(1, 1));
  aclTensor* nibbles = Blank(ACL_INT4, SHAPE(1, 8));
  RUN(aclnnAscendQuantV3, row, one, NULL, false, "round", ACL_INT32, -1, word);
  EXPECT(Holds(word, LIST(uint32_t, 0xE78F3220)));
  RUN(aclnnAscendQuantV3, row, one, NULL, true, "floor", ACL_INT4, -2, nibbles);
  EXPECT(Holds(nibbles, LIST(uint8_t, 0x10, 0x32, 0x8F, 0xD7)));
}

static void TestFloor(void) {
  aclTensor* x = FLOATS(1.3F, 2.5F, 6.7F, -4, -1.4F, -1.6F, -8, -16.9F);
  aclTensor* out = Blank(ACL_FLOAT, MATRIX);
  RUN(aclnnFloor, x, out);
  EXPECT(Holds(out, LIST(float, 1, 2, 6, -4, -2, -2, -8, -17)));
  RUN(aclnnInplaceFloor, x);
  EXPECT(Holds(x, LIST(float, 1, 2, 6, -4, -2, -2, -8, -17)));

  aclTensor* doubles = PAIR(ACL_DOUBLE, double, -0.0, -1e15 - 0.5);
  RUN(aclnnInplaceFloor, doubles);
  EXPECT(Holds(doubles, LIST(double, -0.0, -1e15 - 1)));
  aclTensor* copy = Blank(ACL_INT64, SHAPE(2));
  RUN(aclnnFloor, PAIR(ACL_INT64, int64_t, INT64_MAX, -3), copy);
  EXPECT(Holds(copy, LIST(int64_t, INT64_MAX, -3)));
}

static void TestClamp(void) {
  aclScalar* two = SCALAR(ACL_FLOAT, float, 2);
  aclScalar* five = SCALAR(ACL_FLOAT, float, 5);
  aclScalar* four = SCALAR(ACL_INT32, int32_t, 4);
  aclTensor* floats = Blank(ACL_FLOAT, MATRIX);
  aclTensor* ints = Blank(ACL_INT32, MATRIX);
  RUN(aclnnClamp, FLOATS(0, 1, 0, 3, 0, 5, 0, 7), two, five, floats);
  EXPECT(Holds(floats, LIST(float, 2, 2, 2, 3, 2, 5, 2, 5)));
  RUN(aclnnClampMin, FLOATS(0, 1, 0, 3, 0, 5, 0, 7), two, floats);
  EXPECT(Holds(floats, LIST(float, 2, 2, 2, 3, 2, 5, 2, 7)));
  RUN(aclnnClampTensor, INTS(0, 1, 0, 3, 0, 5, 0, 7), INTS(1, 3, 0, 0, 0, 0, 0, 0),
      INTS(5, 5, 3, 3, 4, 5, 6, 6), ints);
  EXPECT(Holds(ints, LIST(int32_t, 1, 3, 0, 3, 0, 5, 0, 6)));

  aclTensor* counting = INTS(0, 1, 2, 3, 4, 5, 6, 7);
  RUN(aclnnClampMax, counting, four, ints);
  EXPECT(Holds(ints, LIST(int32_t, 0, 1, 2, 3, 4, 4, 4, 4)));
  RUN(aclnnInplaceClampMax, counting, four);
  EXPECT(Holds(counting, LIST(int32_t, 0, 1, 2, 3, 4, 4, 4, 4)));

  aclTensor* x = FLOATS(0, 1, 2, 3, 4, 5, 6, 7);
  aclTensor* lo = FLOATS(2, 1, 1, 2, 2, 6, 6, 9);
  aclTensor* hi = FLOATS(1, 1, 1, 2, 2, 2, 3, 3);
  RUN(aclnnClampMinTensor, x, lo, floats);
  EXPECT(Holds(floats, LIST(float, 2, 1, 2, 3, 4, 6, 6, 9)));
  RUN(aclnnClampMaxTensor, x, hi, floats);
  EXPECT(Holds(floats, LIST(float, 0, 1, 1, 2, 2, 2, 3, 3)));
  RUN(aclnnInplaceClampMinTensor, x, lo);
  EXPECT(Holds(x, LIST(float, 2, 1, 2, 3, 4, 6, 6, 9)));
  RUN(aclnnInplaceClampMaxTensor, x, hi);
  EXPECT(Holds(x, LIST(float, 1, 1, 1, 2, 2, 2, 3, 3)));

  // The upper bound wins.
  RUN(aclnnClamp, x, five, two, floats);
  EXPECT(Holds(floats, LIST(float, 2, 2, 2, 2, 2, 2, 2, 2)));
  EXPECT(aclDestroyScalar(two) == 0 && aclDestroyScalar(five) == 0 && aclDestroyScalar(four) == 0);
}

static void TestClampPromotion(void) {
  aclScalar* half = SCALAR(ACL_DOUBLE, double, 0.5);
  aclTensor* floats = Blank(ACL_FLOAT, SHAPE(2));
  aclTensor* shorts = Blank(ACL_INT16, SHAPE(2));
  aclTensor* doubles = Blank(ACL_DOUBLE, SHAPE(2));
  RUN(aclnnClampMin, PAIR(ACL_INT8, int8_t, -3, 3), half, floats);
  EXPECT(Holds(floats, LIST(float, 0.5F, 3)));
  RUN(aclnnClampMinTensor, PAIR(ACL_INT8, int8_t, -3, 3), PAIR(ACL_UINT8, uint8_t, 200, 0), shorts);
  EXPECT(Holds(shorts, LIST(int16_t, 200, 3)));
  RUN(aclnnClampMaxTensor, PAIR(ACL_INT8, int8_t, -3, 3),
      Filled(ACL_BOOL, NO_AXES, LIST(bool, true)), shorts);
  EXPECT(Holds(shorts, LIST(int16_t, -3, 1)));
  // Neither of f16 and bf16 holds both 1025 and 2^20.
  RUN(aclnnClampMinTensor, PAIR(ACL_FLOAT16, aclFloat16, H(1025), H(1)),
      PAIR(ACL_BF16, uint16_t, 0, 0x4980), floats);
  EXPECT(Holds(floats, LIST(float, 1025, 0x1p20F)));
  // A float keeps its width against an integer.
  RUN(aclnnClampMinTensor, PAIR(ACL_INT64, int64_t, 2049, -5), PAIR(ACL_FLOAT16, aclFloat16, 0, 0),
      floats);
  EXPECT(Holds(floats, LIST(float, 2048, 0)));
  RUN(aclnnClampTensor, PAIR(ACL_DOUBLE, double, -0.0, 1e300), PAIR(ACL_DOUBLE, double, 0, 0),
      Filled(ACL_DOUBLE, NO_AXES, LIST(double, 1e200)), doubles);
  EXPECT(Holds(doubles, LIST(double, 0, 1e200)));
  EXPECT(aclDestroyScalar(half) == 0);
}

static void TestCast(void) {
  aclTensor* floats = Blank(ACL_FLOAT, MATRIX);
  RUN(aclnnCast, Filled(ACL_DOUBLE, MATRIX, LIST(double, 0.1, 1.1, 2.1, 3.1, 4.1, 5.1, 6.1, 7.1)),
      ACL_FLOAT, floats);
  EXPECT(Holds(floats, LIST(float, 0.1F, 1.1F, 2.1F, 3.1F, 4.1F, 5.1F, 6.1F, 7.1F)));

  aclTensor* x = FLOATS(1.9F, -1.9F, 257, NAN, 0, -0.0F, 0.25F, -129);
  aclTensor* bytes = Blank(ACL_INT8, MATRIX);
  aclTensor* truths = Blank(ACL_BOOL, MATRIX);
  RUN(aclnnCast, x, ACL_INT8, bytes);
  EXPECT(Holds(bytes, LIST(int8_t, 1, -1, 1, 0, 0, 0, 0, 127)));
  RUN(aclnnCast, x, ACL_BOOL, truths);
  EXPECT(Holds(truths, LIST(bool, 1, 1, 1, 1, 0, 0, 1, 1)));
  RUN(aclnnCast, x, ACL_INT32, floats);
  EXPECT(Holds(floats, LIST(float, 1, -1, 257, 0, 0, 0, 0, -129)));
}

void TestResults(void) {
  TestGeluQuant();
  TestQuantize();
  TestAscendQuant();
  TestFloor();
  TestClamp();
  TestClampPromotion();
  TestCast();
}
