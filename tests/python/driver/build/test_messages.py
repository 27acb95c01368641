"""What a user reads when a kernel does not build."""

import re

import pytest

from asctwin.driver.build.vendor_headers import describe_missing_header

WRONG = """#include "kernel_operator.h"
using namespace AscendC;
template <class T> void Inner(LocalTensor<T> a, LocalTensor<float> b) { Sub(a, a, b, 8); }
__global__ void k(GM_ADDR) {
  LocalTensor<half> h; LocalTensor<float> f; GlobalTensor<half> gm; TQue<TPosition::VECIN, 1> q;
  Add(h, h, f, 8);
  DataCopy(f, gm, 8);
  q.AllocTensor();
  k<<<1, 0>>>(1.5f, 2);
  Inner(h, f);
  own(h);
}
"""


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_a_wrong_call_gives_the_users_line_and_the_accepted_forms(command, tmp_path, compiler):
    (tmp_path / "k.asc").write_text(WRONG)
    result = command("run", "k.asc", f"--compiler={compiler}")
    assert result.stderr.startswith("k.asc:6:")
    assert not re.search("NarrowFloat|checked_|/include/", result.stderr)
    blocks = re.split(r"^k.asc:(\d+):\d+: error: ", result.stderr, flags=re.M)
    errors = dict(zip(map(int, blocks[1::2]), blocks[2::2], strict=True))
    assert sorted(errors) == [3, 6, 7, 8, 9, 11]
    assert all(len(error.splitlines()) < 10 for error in errors.values())
    assert re.search(r"\bhalf\b.*\bfloat\b", errors[6])
    assert re.search(r"accepted: Add\((LocalTensor<T> \w+, ){3}\w+ \w+\)", errors[6])
    assert re.search(r"accepted: DataCopy\(LocalTensor<T> dst, GlobalTensor<T> src", errors[7])
    assert "accepted: AllocTensor<T>()" in errors[8]
    assert re.search(r"accepted: \(unsigned char ?\*\)", errors[9])
    assert "instantiated from k.asc:10" in errors[3]
    assert "own" in errors[11]


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_an_error_inside_our_header_is_put_at_the_users_line(command, tmp_path, compiler):
    (tmp_path / "k.asc").write_text("""struct Odd {};
        __global__ void k(Odd*);
        void start() {
          k<<<1, Odd()>>>(nullptr);
        }""")
    errors = command("run", "k.asc", f"--compiler={compiler}").stderr
    assert re.match(r"k.asc:4:\d+: error: .*Odd", errors)
    assert len(errors.splitlines()) < 10


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_a_missing_vendor_header_says_what_it_belongs_to(command, tmp_path, compiler):
    (tmp_path / "k.asc").write_text('#include "hccl/hccl.h"\n')
    errors = command("cc", "-c", "k.asc", f"--compiler={compiler}").stderr
    assert errors.startswith("k.asc:1:")
    assert "hccl/hccl.h belongs to HCCL" in errors


@pytest.mark.parametrize("name", ["data_utils.h", "gtest/gtest.h", "kernel_args.h", "my/acl/a.h"])
def test_a_users_header_is_not_called_the_vendors(name):
    assert describe_missing_header(name) is None
