// A C program that uses the aclnn entries as one written for CANN does.
#pragma once

#include "acl/acl.h"
#include "aclnnop/aclnn_ascend_quant.h"
#include "aclnnop/aclnn_ascend_quant_v3.h"
#include "aclnnop/aclnn_cast.h"
#include "aclnnop/aclnn_clamp.h"
#include "aclnnop/aclnn_dynamic_mx_quant.h"
#include "aclnnop/aclnn_floor.h"
#include "aclnnop/aclnn_gelu_quant.h"
#include "aclnnop/aclnn_quantize.h"

#define LIST(type, ...) (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__})
#define SHAPE(...) (const int64_t[]){__VA_ARGS__}, sizeof((const int64_t[]){__VA_ARGS__}) / 8
#define NO_AXES NULL, 0

extern aclrtStream stream;
extern uint64_t workspace_size;
extern aclOpExecutor* executor;

// While set, new tensors are column-major, with a gap after each element and an offset.
extern bool make_strided;

// These live until the program ends. `values` are row-major.
aclTensor* Filled(aclDataType type, const int64_t* shape, size_t rank, const void* values,
                  size_t bytes);
aclTensor* Blank(aclDataType type, const int64_t* shape, size_t rank);
aclTensor* BlankIn(aclFormat format, aclDataType type, const int64_t* shape, size_t rank);

void Expect(bool holds, const char* file, int line, const char* what);
bool Holds(const aclTensor* tensor, const void* values, size_t bytes);
// Whether `status` is `wanted`, and the latest message has `text` in it.
bool Refused(aclnnStatus status, aclnnStatus wanted, const char* text);
aclnnStatus RunPhaseTwo(aclnnStatus (*entry)(void*, uint64_t, aclOpExecutor*, aclrtStream));

#define EXPECT(condition) Expect(condition, __FILE__, __LINE__, #condition)
#define PLAN(name, ...) name##GetWorkspaceSize(__VA_ARGS__, &workspace_size, &executor)
#define RUN(name, ...) \
  EXPECT(PLAN(name, __VA_ARGS__) == ACLNN_SUCCESS && RunPhaseTwo(name) == ACLNN_SUCCESS)

void TestResults(void);
void TestRefusals(void);
void TestMxQuant(void);
