import pytest

from asctwin.driver.arguments import parse_command
from asctwin.driver.launch_stubs import launch_stubs

FIRST = 'extern "C" uint32_t aclrtlaunch_k(uint32_t asctwin_blocks, aclrtStream asctwin_stream'


@pytest.mark.parametrize(
    ("parameters", "declared"),
    [
        ("", ""),
        ("__gm__ uint8_t* x, const __gm__ float* __restrict__ y", ", void* x, const void* y"),
        ("unsigned int count, float", ", unsigned int count, float parameter_1"),
        ("Shape shape, Old old, Mode mode", ", const void* shape, const void* old, Mode mode"),
    ],
)
def test_the_host_passes_addresses_for_pointers_and_structs(parameters, declared):
    types = "struct alignas(8) Shape { int n; }; typedef struct { int n; } Old; enum class Mode {};"
    (stub,) = launch_stubs(f"{types} __global__ __aicore__ void k({parameters}) {{}}")
    assert stub.declaration == f"{FIRST}{declared})"


def test_only_a_defined_kernel_that_is_no_template_gets_a_stub():
    (stub,) = launch_stubs("""
        __global__ void declared(int n);
        template <class T> __global__ void generic(T n) {}
        namespace other {}
        namespace a::b { using namespace other; __global__ void k() {} }
    """)
    assert stub.definition.startswith(f"namespace a::b {{\n{FIRST})")


@pytest.mark.parametrize(
    ("flags", "place"),
    [
        ("--kernel-library -DHAVE_WORKSPACE", ["1"]),
        ("--kernel-library -DHAVE_TILING -D HAVE_WORKSPACE=1", ["2"]),
        ("--kernel-library -DHAVE_TILING", []),
        ("-DHAVE_WORKSPACE", []),
    ],
)
def test_two_macros_place_a_kernel_librarys_workspace(flags, place):
    words = parse_command(flags.split()).preprocessor_flags
    assert [word[-1] for word in words if word.startswith("ASCTWIN_WORKSPACE_FROM_END")] == place
