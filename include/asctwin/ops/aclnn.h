// The vendor's C entries for our operators. Each has two phases:
//
//   NAMEGetWorkspaceSize(arguments..., &workspace_size, &executor) checks the arguments.
//   NAME(workspace, workspace_size, executor, stream) does the work, and uses up the executor.
//
// ASCTWIN_ENGINE=host|device picks the engine. After a failure, aclGetRecentErrMsg says why.
#pragma once

#include "asctwin/acl/tensors.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ASCTWIN_ACLNN_ENTRY(name, ...)                                                \
  aclnnStatus name##GetWorkspaceSize(__VA_ARGS__, uint64_t* workspace_size,           \
                                     aclOpExecutor** executor);                       \
  aclnnStatus name(void* workspace, uint64_t workspace_size, aclOpExecutor* executor, \
                   aclrtStream stream)

ASCTWIN_ACLNN_ENTRY(aclnnGeluQuant, const aclTensor* self, const aclTensor* scale,
                    const aclTensor* offset, const char* approximate, const char* quant_mode,
                    const char* round_mode, int64_t dst_type, const aclTensor* y,
                    const aclTensor* out_scale);
ASCTWIN_ACLNN_ENTRY(aclnnQuantize, const aclTensor* x, const aclTensor* scales,
                    const aclTensor* zero_points, aclDataType dtype, int32_t axis, aclTensor* out);
// The 950 does not run this one: it always fails, and names the next.
ASCTWIN_ACLNN_ENTRY(aclnnAscendQuant, const aclTensor* x, const aclTensor* scale,
                    const aclTensor* offset, bool sqrt_mode, const char* round_mode,
                    int32_t dst_type, const aclTensor* y);
ASCTWIN_ACLNN_ENTRY(aclnnAscendQuantV3, const aclTensor* x, const aclTensor* scale,
                    const aclTensor* offset, bool sqrt_mode, const char* round_mode,
                    int32_t dst_type, int32_t axis, const aclTensor* y);
ASCTWIN_ACLNN_ENTRY(aclnnDynamicMxQuant, const aclTensor* x, int64_t axis, const char* round_mode,
                    int64_t dst_type, int64_t block_size, int64_t scale_alg, const aclTensor* y,
                    const aclTensor* mxscale);

ASCTWIN_ACLNN_ENTRY(aclnnFloor, const aclTensor* self, aclTensor* out);
ASCTWIN_ACLNN_ENTRY(aclnnInplaceFloor, aclTensor* self);
ASCTWIN_ACLNN_ENTRY(aclnnCast, const aclTensor* self, aclDataType dtype, aclTensor* out);

ASCTWIN_ACLNN_ENTRY(aclnnClamp, const aclTensor* self, const aclScalar* lo, const aclScalar* hi,
                    aclTensor* out);
ASCTWIN_ACLNN_ENTRY(aclnnClampMin, const aclTensor* self, const aclScalar* lo, aclTensor* out);
ASCTWIN_ACLNN_ENTRY(aclnnClampMax, const aclTensor* self, const aclScalar* hi, aclTensor* out);
ASCTWIN_ACLNN_ENTRY(aclnnClampTensor, const aclTensor* self, const aclTensor* lo,
                    const aclTensor* hi, aclTensor* out);
ASCTWIN_ACLNN_ENTRY(aclnnClampMinTensor, const aclTensor* self, const aclTensor* lo,
                    aclTensor* out);
ASCTWIN_ACLNN_ENTRY(aclnnClampMaxTensor, const aclTensor* self, const aclTensor* hi,
                    aclTensor* out);
ASCTWIN_ACLNN_ENTRY(aclnnInplaceClampMax, const aclTensor* self, const aclScalar* hi);
ASCTWIN_ACLNN_ENTRY(aclnnInplaceClampMinTensor, aclTensor* self, const aclTensor* lo);
ASCTWIN_ACLNN_ENTRY(aclnnInplaceClampMaxTensor, aclTensor* self, const aclTensor* hi);

#undef ASCTWIN_ACLNN_ENTRY

#ifdef __cplusplus
}
#endif
