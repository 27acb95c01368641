"""C++ that the card's compiler refuses is a finding at its line, and its near twin is not."""

# ruff: noqa: E501

import json
import re

import pytest

from asctwin.driver.rules.marking import mark_violations

# A line that is refused ends in a comment with a part of the message.
REFUSED = r"""
#include <typeinfo>
#include <vector>
#include "acl/acl.h"
#include "simt_api/asc_simt.h"
struct Shape { __aicore__ virtual int Sides() { return 0; } };
struct Square : Shape { __aicore__ int Sides() override { return 4; } };  // virtual function
struct Counter { int Next() { return 1; } };  // call Next
int OnHost(int n) { return n; }
__aicore__ int Odd(int n);
__aicore__ int Even(int n) { return n == 0 ? 1 : Odd(n - 1); }  // itself through Odd
__aicore__ int Odd(int n) { return n == 0 ? 0 : Even(n - 1); }  // itself through Even
template <class T> __aicore__ T Sum(T n) { return n == 0 ? 0 : n + Sum(n - 1); }  // calls itself
__aicore__ void Takes(int, __ubuf__ int* tile) {}
struct Pair { int first, second; };
__simd_vf__ void Lanes(Pair) {}
template <bool kUsed> __aicore__ void Maybe() {
  if constexpr (kUsed) { typeid(int).name(); }
  if constexpr (!kUsed) { free(malloc(1)); }  // malloc
}
template <class T> __aicore__ void NeverUsed() { delete new T; }
__global__ __aicore__ void k(__gm__ int* out) {
  int* one = new int(1);  // `new`
  std::vector<int> two(2);  // std::vector
  int total = *one + two.size() + Square().Sides() + Counter().Next() + Even(2) + Sum(2);
  total += OnHost(3);  // call OnHost
  if (total < 0) throw total;  // `throw`
  __ubuf__ int* tile = out + 1;  // out is a __gm__ pointer
  Takes(0, out);  // out is a __gm__ pointer
  asc_vf_call<Lanes>(Pair{});  // not a struct
  Maybe<false>();
  *out = total;
}
int main() {
  int* out;
  int total = OnHost(0) * Counter().Next();
  aclInit(nullptr);
  aclrtSetDevice(0);
  aclrtMalloc((void**)&out, 32, ACL_MEM_MALLOC_HUGE_FIRST);
#if __CCE_AICORE__ >= 220
  k<<<1, 0>>>(out);  // leaves this launch out
#endif
  aclrtSynchronizeDevice();
  aclrtMemcpy(&total, 4, out, 4, ACL_MEMCPY_DEVICE_TO_HOST);
  printf("%d __gm__ __aicore__", total);
}
"""
OUTPUT = "15 __gm__ __aicore__"


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_each_is_a_finding_at_its_line_and_the_kernel_still_computes(command, tmp_path, compiler):
    (tmp_path / "k.asc").write_text(REFUSED)
    result = command("run", "k.asc", "-w", f"--compiler={compiler}", "--report=r.json")
    assert (result.returncode, result.stdout) == (1, OUTPUT), result.stderr
    launches = json.loads((tmp_path / "r.json").read_text())["launches"]
    found = {f["place"]["line"]: f for launch in launches for f in launch["findings"]}
    lines = enumerate(REFUSED.splitlines(), start=1)
    expected = {number: line.partition("  // ")[2] for number, line in lines if "  // " in line}
    assert sorted(found) == sorted(expected)
    for number, message in expected.items():
        assert message in found[number]["message"]
        assert found[number]["kind"] == ("host-misuse" if "launch" in message else "unsupported")

    switched_off = ["--disable=unsupported", "--disable=host-misuse"]
    for flags in [switched_off, ["--fast"]] if compiler == "g++" else []:
        result = command("run", "k.asc", "-w", f"--compiler={compiler}", *flags)
        assert (result.returncode, result.stdout, result.stderr) == (0, OUTPUT, "")


LIBRARY = '# 1 "api.h" 1 3\nvoid Exp(int, int);\n# 2 "k.asc" 2\n'


def messages(code):
    marked = mark_violations(f'# 1 "k.asc"\n\n{LIBRARY}{code}\n', lambda _: None)
    return re.findall(r'RefuseInKernel\("(.*)"\)', marked)


@pytest.mark.parametrize(
    "code",
    [
        'void Host() { delete new int; throw 1; } __aicore__ void F() { Say("new int; throw"); }',
        "__aicore__ void F(void* at) { new (at) int; int renew = 1'0, newer; pool.malloc(1); }",
        "struct S { __aicore__ S(const S&) = delete; __aicore__ S() : a{1}, b(2) {} };",
        "template <class T> struct vector {}; using namespace std; __aicore__ void F() { vector<int> v; }",
        "__aicore__ void F() { AscendC::Std::tuple<int> t; own::std::vector<int> v; }",
        "constexpr int Twice(int n) { return 2 * n; } __aicore__ int F() { return Twice(1); }",
        "struct S { __aicore__ int G(); }; int S::G() { return 1; } __aicore__ int F(S s) { return s.G(); }",
        "struct A { virtual void Run(); }; struct B { __aicore__ void Run() {} };",
        "__aicore__ void F(int) {} __aicore__ void F() { F(1); }",
        "__aicore__ void Exp(int n) { Exp(n, n); }",
        "__aicore__ void Exp(float a, float b) { Exp(int(a), int(b)); }",
        "template <int N> __aicore__ void F() { if (N) F<N / 2>(); }",
        "template <class T> __aicore__ void F(T t) { if constexpr (T::kMore) F(t.inner); }",
        "template <class B> struct S : B { __aicore__ void Run() { B::Run(); inner.Run(); p->Run(); } };",
        "__aicore__ constexpr int F(int n) { return n ? F(n - 1) : 0; }",
        "__aicore__ void F(__gm__ int* p) { auto a = (__gm__ char*)p; auto b = (__ubuf__ int*)p[0]; }",
        "__aicore__ void F(__gm__ int* p) { { long p = 0; auto b = (__ubuf__ int*)p; } }",
        "__aicore__ void F(__gm__ char* p) { g.SetGlobalBuffer((__gm__ int*)p); }",
        "using G = __gm__ int; __aicore__ void F(__gm__ char* p) { g.SetGlobalBuffer((G*)p); }",
        "typedef __gm__ int G; __aicore__ void F(__gm__ char* p) { g.SetGlobalBuffer((G*)p); }",
        "template <class T> class S : B<sizeof(T) <= sizeof(int)> {}; __aicore__ int F() { return sizeof(1); }",
    ],
)
def test_sound_code_is_left_alone(code):
    assert messages(code) == []


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("struct S { __aicore__ S() : a{1}, b(new int) { delete b; } };", "`delete`"),
        (
            "namespace a { template <int N = 1> __simt_vf__ void F(T t = {}) { try {} catch (...) {} } }",
            "`try`",
        ),
        ("using namespace std; __aicore__ void F() { map<int, int> m; }", "std::map"),
        ('extern "C" { __global__ void F() { std::cout << 1; } }', "std::cout"),
        (
            "struct S { __aicore__ int operator<(S) { return dynamic_cast<T*>(p); } };",
            "`dynamic_cast`",
        ),
        ("struct S { virtual int G(); }; __aicore__ int S::G() { return 1; }", "virtual"),
        ("struct S { S() {} }; __aicore__ void F() { S s; }", "call S"),
        (
            "__aicore__ void F(__ubuf__ int* u) { G(reinterpret_cast<__gm__ int*>(u)); }",
            "u is a __ubuf__",
        ),
        ("__aicore__ void F(__ubuf__ int* u, __gm__ int* g) { u = g; }", "g is a __gm__"),
        ("__aicore__ void F(__gm__ char* p) { g.SetGlobalBuffer((int*)p + 1); }", "a plain one"),
        (
            "__simt_vf__ void V(__ubuf__ int* u) {} __aicore__ void F(__gm__ int* g) { asc_vf_call<V>(dim3{1, 1}, g); }",
            "g is a __gm__",
        ),
    ],
)
def test_other_spellings(code, message):
    (found,) = messages(code)
    assert message in found


def test_a_launch_that_the_host_keeps_is_sound(command, tmp_path):
    (tmp_path / "k.asc").write_text("""#include "acl/acl.h"
        __global__ void k() {}
        int main() {
          aclInit(nullptr);
          aclrtSetDevice(0);
        #if !defined(__NPU_ARCH__) || __NPU_ARCH__ == 3510
          k<<<1, 0>>>();
        #endif
          return aclrtSynchronizeDevice();
        }""")
    result = command("run", "k.asc")
    assert (result.returncode, result.stderr) == (0, "")
