"""What the card's compiler gives a source, and a host compiler does not."""

import pytest

from asctwin.driver.errors import SourceError
from asctwin.driver.rewrite.passes import rewrite

PROGRAM = r"""
#include "acl/acl.h"
#include "c_api/asc_simd.h"
__BLOCK_LOCAL__ __inline__ uint32_t calls = 10;
struct Pair { int a, b; };
__BLOCK_LOCAL__ __inline__ Pair pair;
enum class Step { kOne = 1 };
struct Steps { static constexpr int Step = int(Step::kOne); };
[host, aicore] inline int One() { return Steps::Step; }
__host_aicore__ inline int Both(int n) { return n + One(); }
int Side(int n) { return 1000 * n; }
__aicore__ __force_inline__ int Side(int n) { return n; }
__simd_vf__ void Number(__ubuf__ int* tile) {
  vector_int32_t value;
  for (uint16_t i = 0; i < 2; i++)
    for (uint16_t j = 0; j < 2; ++j) {
      asc_duplicate_scalar(value, 10 * i + j);
      asc_storealign_1st(tile, value, asc_update_addr_reg_b32(1, 2));
    }
}
__global__ __maxnreg__(64) __vector__ void k(__gm__ int* out) {
  __ubuf__ int tile[8];
  asc_vf_call<Number>(tile);
  pair.a = pair.b = block_idx;
  AscendC::SyncAll();
  calls += pair.a * pair.b;
  AscendC::SyncAll();
  asc_sync();
  asc_store_dev(out + block_idx, Side(Both(++calls)) + 100 * tile[1 + block_idx]);
}
int main() {
  int *out, got[2];
  aclInit(nullptr);
  aclrtSetDevice(0);
  aclrtMalloc((void**)&out, 8, ACL_MEM_MALLOC_HUGE_FIRST);
  k<<<2, 0>>>(out);
  aclrtSynchronizeDevice();
  aclrtMemcpy(got, 8, out, 8, ACL_MEMCPY_DEVICE_TO_HOST);
  printf("%d %d %d", got[0], got[1], Side(Both(1)));
}
"""


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["--checked", "--fast"])
def test_each_side_and_each_core_has_its_own(command, tmp_path, mode):
    (tmp_path / "k.asc").write_text(PROGRAM)
    result = command("run", mode, "k.asc")
    assert (result.returncode, result.stdout) == (0, "1012 113 2000"), result.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "message"),
    [
        (
            "int F(int) { return 1; } __aicore__ int F(int) { return 2; }\n"
            "__host_aicore__ int F(int, int) { return 3; }",
            "F is both a host and a device function",
        ),
        ("__ssbuf__ int* shared;", "asctwin does not have the SSBuffer"),
    ],
)
def test_what_cannot_be_built_is_explained(command, tmp_path, code, message):
    (tmp_path / "k.asc").write_text(code)
    result = command("cc", "-c", "k.asc")
    assert result.returncode != 0
    assert message in result.stderr


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("__BLOCK_LOCAL__ int counts[2];", "only for numbers, pointers"),
        ("void F() { asc_update_addr_reg_b8(1); }", "must be inside loops"),
        ("void F() { for (int i = 1; i < 9; i++) asc_update_addr_reg_b8(1); }", "must be inside"),
        (
            "void F() { for (int i = 0; i < 9; i += 2) asc_update_addr_reg_b8(1); }",
            "must be inside",
        ),
    ],
)
def test_what_cannot_be_rewritten_is_refused(code, message):
    with pytest.raises(SourceError, match=rf"k\.asc:1: error: .*{message}"):
        rewrite(f'# 1 "k.asc"\n{code}\n')
