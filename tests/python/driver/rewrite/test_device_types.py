"""What the device's compiler has built in, and the driver makes up for."""

import pytest

SOURCE = """#include <cstdio>
#include "simt_api/asc_fp16.h"
namespace own { typedef int32_t int4 __attribute__((ext_vector_type(4))); }
using namespace own;
typedef short eight __attribute__((ext_vector_type(2 + 6)));
static_assert(sizeof(int4) == 16 && sizeof(eight) == 16);

template <class A, class B> B Second(A, B b) { return b; }
template <class A, class B> auto Pick(bool first, A a, B b) { return first ? a : b; }
int main(int count, char**) {
  const half h = 1.5F;
  static_assert(std::is_same_v<decltype(Pick(true, h, 0)), half>);
  static_assert(std::is_same_v<decltype(Pick(true, 1, 2U)), unsigned>);
  int steps = 0;
  const float mixed = count > 1 ? h : count < 1 ? 7 :
      Second<int, float>(++steps, 2049.0F), plain = Pick(count == 1, h, 0.1F);
  std::printf("%g %g %d\\n", mixed, plain, steps);
}
"""


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_conditionals_and_vector_typedefs_have_the_devices_types(command, tmp_path, compiler):
    (tmp_path / "k.asc").write_text(SOURCE)
    result = command("run", "--fast", "-O0", f"--compiler={compiler}", "k.asc")
    assert (result.stdout, result.stderr) == ("2049 1.5 1\n", "")


def test_micro_api_opens_as_a_namespace_only_in_ascendc(command, tmp_path):
    (tmp_path / "k.asc").write_text("""#include "kernel_operator.h"
namespace AscendC { struct Before {}; namespace MicroAPI { constexpr int kNested = 1; } }
namespace AscendC::MicroAPI { constexpr int kJoined = 2; }
namespace own { namespace MicroAPI { constexpr int kOwn = 4; } }
int main() { return AscendC::MicroAPI::kNested + AscendC::Reg::kJoined + own::MicroAPI::kOwn; }
""")
    assert command("run", "--fast", "-O0", "k.asc").returncode == 7
