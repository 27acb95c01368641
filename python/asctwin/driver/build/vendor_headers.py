"""What a header of the vendor's belongs to, for those that asctwin lacks."""

import re

_LACKED = "which asctwin does not have"
_ON_ITS_OWN = "which is not part of asctwin; name its include folder with -I"

# The first pattern that matches the start of the name counts.
_FAMILIES = (
    (r".*hccl|hcomm?[/_.]", f"HCCL, the communication between cards, {_LACKED}"),
    (r"(acl)?shmem", f"SHMEM, the memory shared between cards, {_LACKED}"),
    (
        r"torch_npu/",
        "torch_npu, PyTorch's adapter for the card. After `asctwin env`, the folder `include` "
        "beside torch_npu.__file__ has its stream and command headers",
    ),
    (r"(catlass|tla)/", f"the CATLASS template library, {_ON_ITS_OWN}"),
    (r"pto/", f"the PTO tile library, {_ON_ITS_OWN}"),
    (r"(atvoss|atvc|op_common)/", f"the operators' common code, such as opbase, {_ON_ITS_OWN}"),
    (r"aicpu|cpu_(kernel|context|tensor|types)", f"the AI CPU's interface, {_LACKED}"),
    (
        r"aclrtlaunch_",
        "the launch stubs that ascendc_library generates; link that library, or launch with <<<>>>",
    ),
    (r"aclnnop/", f"the toolkit's built-in operators, and is one {_LACKED}"),
    (
        r"aclnn_",
        "the aclnn interface that npu_op_code_gen generates for an operator; build and install "
        "its project, and name op_api/include with -I",
    ),
    (r"(opdev|aclnn|aclnn_kernels|level0)/", f"the framework behind aclnn operators, {_LACKED}"),
    (r"profiling/|.*msprof", f"the profiler's internals, {_LACKED}"),
    (r"acl/acl_rt_compile", f"the compiler for kernels at run time, {_LACKED}"),
    (r"acl/acl_(mdl|op)|acl/ops/", f"acl's calls for models and single operators, {_LACKED}"),
    (r"acl/|runtime/(rt|base|mem|dev|stream|kernel)", f"a part of the host runtime {_LACKED}"),
    (r"ge/|graph/|register/register", f"the graph engine, {_LACKED}"),
    (r"(exe_graph|register|platform|tiling)/", f"a part of the operators' host API {_LACKED}"),
    (r"tensor_api/", f"Ascend C's Tensor API for the cube unit, {_LACKED}"),
    (r"(lib|adv_api)/conv", f"Ascend C's convolution classes, {_LACKED}"),
    (
        r"(lib|adv_api)/matmul",
        f"the internals of the Matmul class, {_LACKED}; try lib/matmul_intf.h",
    ),
    (r"impl/|.*dav_[cml]?\d+", f"the internals of Ascend C, {_LACKED}; try kernel_operator.h"),
    (r"simt_api/", f"Ascend C's SIMT API, under a name {_LACKED}; try simt_api/asc_simt.h"),
    (r"c_api/", f"Ascend C's C API, under a name {_LACKED}; try c_api/asc_simd.h"),
    (
        r"(lib|adv_api|basic_api|micro_api|reg_compute|utils/(std|debug|log))/"
        r"|kernel_(operator|struct|tensor|macros|event|log|reg|scalar|utils)",
        f"Ascend C, under a name {_LACKED}; try kernel_operator.h",
    ),
)


def describe_missing_header(name: str) -> str | None:
    for pattern, family in _FAMILIES:
        if re.match(pattern, name):
            return f"the vendor's {name} belongs to {family}"
    return None
