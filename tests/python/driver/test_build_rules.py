"""Findings that need the driver's help: a flag of the vendor's compiler, or a rewrite."""

HOST = """
#include "acl/acl.h"
int main() {
  void* y;
  aclInit(nullptr), aclrtSetDevice(0), aclrtMalloc(&y, 64, ACL_MEM_MALLOC_HUGE_FIRST);
  k<<<BLOCKS, 0, nullptr>>>((float*)y);
  return aclrtSynchronizeStream(nullptr) != 0;
}"""


def test_a_scalar_store_is_lost_without_the_final_clean(command, tmp_path):
    (tmp_path / "k.asc").write_text(
        """#include "kernel_operator.h"
        #define BLOCKS 1
        __global__ __vector__ void k(__gm__ float* y) { *y = 1; }"""
        + HOST
    )
    assert command("run", "k.asc").returncode == 0
    result = command("run", "k.asc", "--cce-no-dcache-flush")
    assert result.returncode == 1
    assert "k.asc:3: error: stale-cache" in result.stderr


def test_a_deadlock_says_where_the_missing_cores_returned(command, tmp_path):
    (tmp_path / "k.asc").write_text(
        """#include "kernel_operator.h"
        #define BLOCKS 3
        struct Part { __aicore__ constexpr Part(bool skip) { if (skip) return; else return; } };
        constexpr Part kPart(true);
        __global__ __vector__ void k(__gm__ float*) {
          if (AscendC::GetBlockIdx() > 5) return;
          if (AscendC::GetBlockIdx() == 2) return;
          AscendC::SyncAll();
        }"""
        + HOST
    )
    result = command("run", "k.asc")
    assert "k.asc:8: error: deadlock" in result.stderr
    (note,) = (line for line in result.stderr.splitlines() if "returned here" in line)
    assert "k.asc:7" in note
