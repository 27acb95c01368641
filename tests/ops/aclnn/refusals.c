// Each documented check gives its status. The text shows that it was that check which failed.
#include <stdlib.h>

#include "harness.h"

#define IS_NULL(text, ...) EXPECT(Refused(PLAN(__VA_ARGS__), 161001, text))
#define INVALID(text, ...) EXPECT(Refused(PLAN(__VA_ARGS__), 161002, text))
#define INNER(text, ...) EXPECT(Refused(PLAN(__VA_ARGS__), 561103, text))
#define DOES_NOTHING(...) \
  workspace_size = 1;     \
  RUN(__VA_ARGS__);       \
  EXPECT(workspace_size == 0)

#define F32(...) Blank(ACL_FLOAT, SHAPE(__VA_ARGS__))
#define F16(...) Blank(ACL_FLOAT16, SHAPE(__VA_ARGS__))
#define BF16(...) Blank(ACL_BF16, SHAPE(__VA_ARGS__))
#define I8(...) Blank(ACL_INT8, SHAPE(__VA_ARGS__))
#define I32(...) Blank(ACL_INT32, SHAPE(__VA_ARGS__))
#define NINE_AXES(type) Blank(type, SHAPE(1, 1, 1, 1, 1, 1, 1, 4, 2))
#define PRIVATE(type) BlankIn(ACL_FORMAT_FRACTAL_NZ, type, SHAPE(4, 2))

static void RefuseGeluQuant(void) {
  aclTensor *x = F16(4, 2), *s = F16(2), *y = I8(4, 2), *rows = F32(4);
#define STATIC(x, s, o, y) aclnnGeluQuant, x, s, o, "none", "static", "rint", ACL_INT8, y, NULL
#define DYNAMIC(x, y, rows) \
  aclnnGeluQuant, x, NULL, NULL, "none", "dynamic", "rint", ACL_INT8, y, rows
#define MODES(form, mode, round, type, y) \
  aclnnGeluQuant, x, s, NULL, form, mode, round, type, y, NULL
  IS_NULL("quantMode", MODES("none", NULL, "rint", ACL_INT8, y));
  INVALID("quantMode is 'fixed'", MODES(NULL, "fixed", "rint", ACL_INT8, NULL));
  IS_NULL("self", STATIC(NULL, s, NULL, y));
  IS_NULL("approximate", MODES(NULL, "static", "rint", ACL_INT8, y));
  IS_NULL("roundMode", MODES("none", "static", NULL, ACL_INT8, y));
  IS_NULL("y is null", STATIC(x, s, NULL, NULL));
  IS_NULL("inputScale", STATIC(x, NULL, s, y));
  IS_NULL("outScale", DYNAMIC(x, y, NULL));
  INVALID("needs inputScale", aclnnGeluQuant, x, NULL, s, "none", "dynamic", "rint", ACL_INT8, y,
          rows);
  INVALID("must be null", aclnnGeluQuant, x, s, NULL, "none", "static", "rint", ACL_INT8, y, rows);
  INVALID("self is int32", STATIC(I32(4, 2), s, NULL, y));
  INVALID("inputScaleOptional is bfloat16", STATIC(x, BF16(2), NULL, y));
  INVALID("inputOffsetOptional is float32", STATIC(x, s, F32(2), y));
  INVALID("y is int32", MODES("none", "static", "rint", ACL_INT32, I32(4, 2)));
  INVALID("outScaleOptional is float16", DYNAMIC(x, y, F16(4)));
  INVALID("approximate is 'erf'", MODES("erf", "static", "rint", ACL_INT8, y));
  INVALID("dstType is hifloat8", MODES("none", "static", "rint", ACL_HIFLOAT8, y));
  INVALID("self has rank 1", DYNAMIC(F16(2), I8(2), F32(1)));
  INVALID("self has rank 9", STATIC(NINE_AXES(ACL_FLOAT16), s, NULL, NINE_AXES(ACL_INT8)));
  INVALID("outScaleOptional has shape ()", DYNAMIC(x, y, Blank(ACL_FLOAT, NO_AXES)));
  INVALID("outScaleOptional has shape (3", DYNAMIC(x, y, F32(3)));
  INVALID("inputScaleOptional has rank 2", STATIC(x, F16(1, 2), NULL, y));
  INVALID("inputOffsetOptional has shape", STATIC(x, s, F16(1), y));
  INVALID("y has shape (2, 4)", STATIC(x, s, NULL, I8(2, 4)));
  INVALID("int8 takes rint", MODES("none", "static", "round", ACL_INT8, y));
  INVALID("takes round or hybrid",
          MODES("none", "static", "rint", ACL_HIFLOAT8, Blank(ACL_HIFLOAT8, SHAPE(4, 2))));
  INVALID("empty", STATIC(F16(0, 2), s, NULL, I8(0, 2)));
  INNER("has 3 elements", STATIC(x, F16(3), NULL, y));
  INNER("expected float32", STATIC(F32(4, 2), s, NULL, y));
  INNER("'statically'", MODES("none", "statically", "rint", ACL_INT8, y));
}

static void RefuseQuantize(void) {
  aclTensor *x = F32(4, 2), *s = F32(2), *y = I8(4, 2);
#define QUANTIZE(x, s, z, y) aclnnQuantize, x, s, z, ACL_INT8, 1, y
  IS_NULL("x is null", QUANTIZE(NULL, s, NULL, y));
  IS_NULL("scales", QUANTIZE(x, NULL, NULL, y));
  IS_NULL("out", QUANTIZE(x, s, NULL, NULL));
  INVALID("rank 9", QUANTIZE(NINE_AXES(ACL_FLOAT), s, NULL, NINE_AXES(ACL_INT8)));
  INVALID("out has shape", QUANTIZE(x, s, NULL, I8(8)));
  INVALID("scales has rank 2", QUANTIZE(x, F32(1, 2), NULL, y));
  INVALID("zeroPoints has shape (1, 2)", QUANTIZE(x, s, I8(1, 2), y));
  INVALID("zeroPoints has shape (1", QUANTIZE(x, s, I8(1), y));
  INVALID("axis 2", aclnnQuantize, x, s, NULL, ACL_INT8, 2, y);
  INVALID("axis -3", aclnnQuantize, x, s, NULL, ACL_INT8, -3, y);
  INVALID("scales has 4 elements", QUANTIZE(x, F32(4), NULL, y));
  INVALID("x is int32", QUANTIZE(I32(4, 2), s, NULL, y));
  INVALID("scales is int32", QUANTIZE(x, I32(2), NULL, y));
  INVALID("zeroPoints is float16", QUANTIZE(x, s, F16(2), y));
  INVALID("out is float16", aclnnQuantize, x, s, NULL, ACL_FLOAT16, 1, F16(4, 2));
  INVALID("dtype is int8", QUANTIZE(x, s, NULL, I32(4, 2)));
  INVALID("every input", QUANTIZE(x, BF16(2), NULL, y));
  INVALID("every input", QUANTIZE(BF16(4, 2), s, BF16(2), y));
  INVALID("every input", QUANTIZE(BF16(4, 2), BF16(2), I8(2), y));
  INVALID("private format", QUANTIZE(PRIVATE(ACL_FLOAT), s, NULL, y));
  DOES_NOTHING(aclnnQuantize, F32(0, 2), s, NULL, ACL_INT8, 1, I8(0, 2));
}

static void RefuseAscendQuant(void) {
  aclTensor *x = F32(4, 2), *s = F32(2), *y = I8(4, 2);
#define V3(x, s, o, y) aclnnAscendQuantV3, x, s, o, false, "round", ACL_INT8, -1, y
#define V3_WITH(x, round, type, axis, y) \
  aclnnAscendQuantV3, x, F32(1), NULL, false, round, type, axis, y
  IS_NULL("x is null", V3(NULL, s, NULL, y));
  IS_NULL("scale", V3(x, NULL, NULL, y));
  IS_NULL("y is null", V3(x, s, NULL, NULL));
  INVALID("rank 0", V3(Blank(ACL_FLOAT, NO_AXES), F32(1), NULL, Blank(ACL_INT8, NO_AXES)));
  INVALID("x is int32", V3(I32(4, 2), s, NULL, y));
  INVALID("scale is float32", V3(F16(4, 2), s, NULL, y));
  INVALID("offset is float16", V3(x, s, F16(2), y));
  INVALID("y is uint8", V3_WITH(x, "round", ACL_UINT8, -1, Blank(ACL_UINT8, SHAPE(4, 2))));
  INVALID("dstType is int4", V3_WITH(x, "round", ACL_INT4, -1, y));
  INVALID("axis 2", V3_WITH(x, "round", ACL_INT8, 2, y));
  INVALID("axis 0", V3_WITH(F32(2, 2, 2), "round", ACL_INT8, 0, I8(2, 2, 2)));
  INVALID("y has shape", V3(x, s, NULL, I8(8)));
  INVALID("expected (4, 1)", V3_WITH(F32(4, 8), "round", ACL_INT32, -1, I32(4, 8)));
  INVALID("multiple of 8", V3_WITH(x, "round", ACL_INT32, -1, I32(4, 1)));
  INVALID("multiple of 2", V3_WITH(F32(4, 3), "round", ACL_INT4, -1, Blank(ACL_INT4, SHAPE(4, 3))));
  INVALID("rank 9", V3(NINE_AXES(ACL_FLOAT), s, NULL, NINE_AXES(ACL_INT8)));
  INVALID("scale has shape ()", V3(x, Blank(ACL_FLOAT, NO_AXES), NULL, y));
  INVALID("scale has shape (4, 1)", V3(x, F32(4, 1), NULL, y));
  INVALID("offset has shape", V3(x, s, F32(1), y));
  INVALID("roundMode is null", V3_WITH(x, NULL, ACL_INT8, -1, y));
  INVALID("roundMode is 'hybrid'", V3_WITH(x, "hybrid", ACL_INT8, -1, y));
  DOES_NOTHING(aclnnAscendQuantV3, F32(0, 2), s, NULL, false, "round", ACL_INT8, -1, I8(0, 2));
  IS_NULL("scale", aclnnAscendQuant, x, NULL, NULL, false, "round", ACL_INT8, y);
  INVALID("aclnnAscendQuantV3", aclnnAscendQuant, x, s, NULL, false, "round", ACL_INT8, y);
  EXPECT(aclnnAscendQuant(NULL, 0, NULL, NULL) == ACLNN_ERR_PARAM_NULLPTR);  // It never gets a plan.
}

static void RefuseFloor(void) {
  aclTensor *x = F32(4, 2), *y = F32(4, 2);
  IS_NULL("self", aclnnFloor, NULL, y);
  IS_NULL("out", aclnnFloor, x, NULL);
  IS_NULL("selfRef", aclnnInplaceFloor, NULL);
  INVALID("out is float16", aclnnFloor, x, F16(4, 2));
  INVALID("is bool", aclnnInplaceFloor, Blank(ACL_BOOL, SHAPE(2)));
  INVALID("is type 16", aclnnInplaceFloor, Blank(ACL_COMPLEX64, SHAPE(2)));
  INVALID("out has shape", aclnnFloor, x, F32(8));
  INVALID("rank 9", aclnnInplaceFloor, NINE_AXES(ACL_FLOAT));
  INVALID("private format", aclnnFloor, x, PRIVATE(ACL_FLOAT));
  DOES_NOTHING(aclnnInplaceFloor, F32(0));
}

static void RefuseClamp(void) {
  aclTensor *x = F32(4, 2), *y = F32(4, 2), *ints = I32(4, 2);
  aclScalar* one = aclCreateScalar(&(float){1}, ACL_FLOAT);
  IS_NULL("self", aclnnClamp, NULL, one, one, y);
  IS_NULL("out", aclnnClampTensor, x, x, x, NULL);
  IS_NULL("bound", aclnnClamp, x, NULL, NULL, y);
  IS_NULL("bound", aclnnClampTensor, x, NULL, NULL, y);
  IS_NULL("bound", aclnnClampMin, x, NULL, y);
  IS_NULL("bound", aclnnClampMax, x, NULL, y);
  IS_NULL("bound", aclnnClampMinTensor, x, NULL, y);
  IS_NULL("bound", aclnnClampMaxTensor, x, NULL, y);
  IS_NULL("bound", aclnnInplaceClampMax, x, NULL);
  IS_NULL("bound", aclnnInplaceClampMinTensor, x, NULL);
  IS_NULL("bound", aclnnInplaceClampMaxTensor, x, NULL);
  INVALID("self is bool", aclnnClampMin, Blank(ACL_BOOL, SHAPE(4, 2)), one, y);
  INVALID("out is uint16", aclnnClampMin, x, one, Blank(ACL_UINT16, SHAPE(4, 2)));
  INVALID("rank 9", aclnnInplaceClampMax, NINE_AXES(ACL_FLOAT), one);
  INVALID("rank 9", aclnnClampMinTensor, x, NINE_AXES(ACL_FLOAT), y);
  INVALID("out has shape", aclnnClampMin, F32(0), one, y);
  DOES_NOTHING(aclnnClampMin, F32(0), one, I32(0));
  DOES_NOTHING(aclnnClampMinTensor, x, F32(0, 3), ints);
  INVALID("clipValueMin is uint16", aclnnClampMinTensor, ints, Blank(ACL_UINT16, SHAPE(1)),
          I32(4, 2));
  INVALID("cannot hold", aclnnClampMin, ints, one, I32(4, 2));
  INVALID("cannot hold", aclnnInplaceClampMaxTensor, ints, x);
  INVALID("do not broadcast", aclnnClampTensor, x, F32(3), NULL, y);
  INVALID("expected (3, 4, 2)", aclnnClampMaxTensor, x, F32(3, 1, 1), y);
  INVALID("expected (4, 2)", aclnnInplaceClampMinTensor, F32(2), x);
  EXPECT(aclDestroyScalar(one) == 0);
}

static void RefuseCast(void) {
  aclTensor *x = F32(4, 2), *nibbles = Blank(ACL_INT4, SHAPE(4, 2));
  IS_NULL("self", aclnnCast, NULL, ACL_FLOAT, x);
  IS_NULL("out", aclnnCast, x, ACL_FLOAT, NULL);
  INVALID("dtype is type 13", aclnnCast, x, ACL_STRING, F32(4, 2));
  INVALID("no cast", aclnnCast, I32(4, 2), ACL_HIFLOAT8, Blank(ACL_HIFLOAT8, SHAPE(4, 2)));
  INVALID("no cast", aclnnCast, x, ACL_INT4, nibbles);
  INVALID("no cast", aclnnCast, nibbles, ACL_INT32, I32(4, 2));
  INVALID("rank 9", aclnnCast, NINE_AXES(ACL_FLOAT), ACL_INT8, NINE_AXES(ACL_INT8));
  INVALID("out has shape", aclnnCast, x, ACL_INT8, I8(8));
  make_strided = true;
  INVALID("contiguous", aclnnCast, I32(4, 2), ACL_INT4, nibbles);
  make_strided = false;
  DOES_NOTHING(aclnnCast, F32(0), ACL_INT8, I8(0));
}

// The vendor documents no status for these.
static void RefuseMisuse(void) {
  aclTensor* x = F32(4, 2);
  EXPECT(Refused(aclnnInplaceFloorGetWorkspaceSize(x, NULL, &executor), 161001, "workspaceSize"));
  EXPECT(Refused(aclnnInplaceFloorGetWorkspaceSize(x, &workspace_size, NULL), 161001, "executor"));
  EXPECT(Refused(aclnnFloor(NULL, 0, NULL, stream), 161001, "executor"));
  RUN(aclnnInplaceFloor, x);
  EXPECT(Refused(RunPhaseTwo(aclnnInplaceFloor), 161002, "executor"));
  EXPECT(aclCreateTensor(SHAPE(-1), ACL_FLOAT, NULL, 0, ACL_FORMAT_ND, NULL, 0, NULL) == NULL);
  EXPECT(aclCreateTensor(SHAPE(INT64_MAX, 4), ACL_FLOAT, NULL, 0, ACL_FORMAT_ND, NULL, 0, NULL) ==
         NULL);
  EXPECT(aclCreateScalar(NULL, ACL_FLOAT) == NULL);

  void* memory = NULL;
  EXPECT(aclrtMalloc(&memory, 16, ACL_MEM_MALLOC_HUGE_FIRST) == 0);
  aclTensor* too_long =
      aclCreateTensor(SHAPE(5), ACL_FLOAT, NULL, 0, ACL_FORMAT_ND, NULL, 0, memory);
  INVALID("[0, 20) of an allocation of 16", aclnnInplaceFloor, too_long);
  EXPECT(aclDestroyTensor(too_long) == 0 && aclrtFree(memory) == 0);
  INVALID("destroyed", aclnnInplaceFloor, too_long);

  setenv("ASCTWIN_ENGINE", "npu", 1);
  EXPECT(Refused(PLAN(aclnnInplaceFloor, x), 361001, "ASCTWIN_ENGINE"));
}

void TestRefusals(void) {
  RefuseGeluQuant();
  RefuseQuantize();
  RefuseAscendQuant();
  RefuseFloor();
  RefuseClamp();
  RefuseCast();
  RefuseMisuse();
}
