// The arguments and status codes of the vendor's operator interface, aclnn.
#pragma once

#include "asctwin/acl/types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t aclnnStatus;
typedef struct aclTensor aclTensor;
typedef struct aclScalar aclScalar;
typedef struct aclIntArray aclIntArray;
typedef struct aclFloatArray aclFloatArray;
typedef struct aclBoolArray aclBoolArray;
typedef struct aclTensorList aclTensorList;
typedef struct aclScalarList aclScalarList;
typedef struct aclOpExecutor aclOpExecutor;

#define ACLNN_SUCCESS 0
#define ACLNN_ERR_PARAM_NULLPTR 161001
#define ACLNN_ERR_PARAM_INVALID 161002
#define ACLNN_ERR_RUNTIME_ERROR 361001
#define ACLNN_ERR_INNER 561000
#define ACLNN_ERR_INNER_INFERSHAPE_ERROR 561001
#define ACLNN_ERR_INNER_TILING_ERROR 561002
#define ACLNN_ERR_INNER_FIND_KERNEL_ERROR 561003
#define ACLNN_ERR_INNER_CREATE_EXECUTOR 561101
#define ACLNN_ERR_INNER_NULLPTR 561103

aclnnStatus aclnnInit(const char* config_path);
aclnnStatus aclnnFinalize(void);

// A view of `data`, which it does not own. Strides and the offset count elements; null strides are
// row-major. Returns null for a bad shape.
aclTensor* aclCreateTensor(const int64_t* view_dims, uint64_t rank, aclDataType type,
                           const int64_t* strides, int64_t offset, aclFormat format,
                           const int64_t* storage_dims, uint64_t storage_rank, void* data);
// Copies the value. Returns null without one, or for a type that is no real number or bool.
aclScalar* aclCreateScalar(void* value, aclDataType type);

// These copy the values.
aclIntArray* aclCreateIntArray(const int64_t* values, uint64_t count);
aclFloatArray* aclCreateFloatArray(const float* values, uint64_t count);
aclBoolArray* aclCreateBoolArray(const bool* values, uint64_t count);
// A list owns its members, and destroys them with itself.
aclTensorList* aclCreateTensorList(const aclTensor* const* members, uint64_t count);
aclScalarList* aclCreateScalarList(const aclScalar* const* members, uint64_t count);

aclnnStatus aclDestroyTensor(const aclTensor* tensor);
aclnnStatus aclDestroyScalar(const aclScalar* scalar);
aclnnStatus aclDestroyIntArray(const aclIntArray* array);
aclnnStatus aclDestroyFloatArray(const aclFloatArray* array);
aclnnStatus aclDestroyBoolArray(const aclBoolArray* array);
aclnnStatus aclDestroyTensorList(const aclTensorList* list);
aclnnStatus aclDestroyScalarList(const aclScalarList* list);

aclnnStatus aclGetIntArraySize(const aclIntArray* array, uint64_t* count);
aclnnStatus aclGetFloatArraySize(const aclFloatArray* array, uint64_t* count);
aclnnStatus aclGetBoolArraySize(const aclBoolArray* array, uint64_t* count);
aclnnStatus aclGetTensorListSize(const aclTensorList* list, uint64_t* count);
aclnnStatus aclGetScalarListSize(const aclScalarList* list, uint64_t* count);

// The caller frees the results of these three with delete[].
aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** extents, uint64_t* rank);
aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** extents, uint64_t* rank);
aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** strides, uint64_t* rank);
aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset);
aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format);
aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* type);
aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** data);
aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* data);
aclnnStatus aclInitTensor(aclTensor* tensor, const int64_t* view_dims, uint64_t rank,
                          aclDataType type, const int64_t* strides, int64_t offset,
                          aclFormat format, const int64_t* storage_dims, uint64_t storage_rank,
                          void* data);

// Phase two then keeps the executor, until aclDestroyAclOpExecutor.
aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor);
aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor);
// Point one of an executor's tensors at other data. `index` counts tensors: the inputs, the
// outputs, or both in that order.
aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                                  void* data);
aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                                   void* data);
aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* data);
// The same for a member of a list. Here `index` counts parameters.
aclnnStatus aclSetDynamicInputTensorAddr(aclOpExecutor* executor, size_t index, size_t member,
                                         aclTensorList* list, void* data);
aclnnStatus aclSetDynamicOutputTensorAddr(aclOpExecutor* executor, size_t index, size_t member,
                                          aclTensorList* list, void* data);
aclnnStatus aclSetDynamicTensorAddr(aclOpExecutor* executor, size_t index, size_t member,
                                    aclTensorList* list, void* data);

#ifdef __cplusplus
}
#endif
