import dataclasses
import re

import pytest
from api_page import calls, chips, names, page

from asctwin.arch import default_generation, generations


@pytest.fixture(scope="module")
def api():
    return chips.whole_api(generations())


def test_the_page_is_current(api):
    is_current = page.PAGE.read_text() == page.render(api)
    assert is_current, "run ./dev build, then .venv/bin/python tools/supported_api.py"


@pytest.mark.slow
def test_a_test_calls_every_function(api):
    complaint = calls.complaint(api, calls.called_by_tests())
    assert complaint is None, complaint


def test_the_page_has_the_vendors_names_and_none_of_ours(api):
    text = page.render(api)
    working = ("DataCopyPad", "Reg::Cast", "InitBuffer", "aclrtMalloc", "GM_ADDR", "hlog")
    for name in (*working, "asc_syncthreads", "GetInputShape", "GET_TPL_TILING_KEY", "shfl_xor"):
        assert re.search(f"`{name}`[^†‡]", text), name
    for name in ("ICachePreLoad", "asc_nop"):
        assert f"`{name}`†" in text
    for name in ("ASCTWIN_API", "SetHostData", "ThreadRank", "GetAcosMaxTmpSize"):
        assert f"`{name}`" not in text


def test_a_chip_is_not_listed_for_what_it_lacks(api):
    older = dataclasses.replace(
        default_generation(), product="Ascend 1", absent_api=["reg/", "Neg", "Mutex"]
    )
    assigned = chips.assign([(default_generation(), api), (older, api)])
    has = {(n.owner, n.spelling): "1" in products for n, products in assigned.items()}
    assert has["", "Add"] and has["", "Abs"] and has["TPipe", "Init"]
    assert not (has["", "Reg::Add"] or has["", "Neg"] or has["Mutex", "Lock"])
    assert re.search(r"\| `Neg` \| 950 \|", page.render(assigned))


LIBRARY = """
namespace asctwin::hidden { inline int Secret() { return 1; } }
namespace asctwin::shown { inline namespace fast_x { inline int Shown() { return 1; } } }
using namespace asctwin::shown;
namespace AscendC {
template <class T> T Add(T a) { return a + 1; }
namespace Reg { template <class T> T Add(T a) { return AscendC::Add(a); } }
template <class T> struct Queue { int Size() { return 1; } };
struct Pool {
  int Size() { return 2; }
  Pool& Hint(int) { return *this; }
  // asctwin's own.
  int Inner() { return 3; }
};
int OnlyDeclared();
template <class T> void Refused(T) { static_assert(sizeof(T) == 0); }
inline void Empty(int) {}
inline void CallsEmpty() { Empty(1); }
// No effect: it only spins.
inline void Marked() { Add(1); }
}
"""


@pytest.fixture
def library(tmp_path):
    header = tmp_path / "include/library.h"
    header.parent.mkdir()
    header.write_text(LIBRARY)
    return header, names.names_in([header], root=header.parent)


def test_what_works_and_what_is_idle_comes_from_the_code(library):
    _, found = library
    assert {(n.owner, n.spelling): n.is_idle for n in found if n.function} == {
        **dict.fromkeys([("", "Shown"), ("", "Add"), ("", "Reg::Add")], False),
        **dict.fromkeys([("Queue", "Size"), ("Pool", "Size")], False),
        **dict.fromkeys([("", "Empty"), ("", "CallsEmpty"), ("", "Marked")], True),
        ("Pool", "Hint"): True,
    }


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("TEST(A) { Add(1); }", {"Add"}),
        ("TEST(A) { Reg::Add(1); }", {"Reg::Add"}),
        ("TEST(A) { Queue<int>().Size(); }", {"Queue::Size"}),
        ("TEST(A) { Pool().Size(); }", {"Pool::Size"}),
        ("template <class T> void Use(T x) { x.Size(); } TEST(A) { Use(Pool()); }", {"Pool::Size"}),
        ("TEST(A) { [](auto x) { x.Size(); }(Queue<char>()); }", {"Queue::Size"}),
        ("struct R { R(int (*)(int)); }; R rows[] = {{Add}}; TEST(A) { (void)rows; }", {"Add"}),
        ("struct F { ~F() { Add(1); } }; TEST_F(F, A) {}", {"Add"}),
        ("struct F { void Unused() { Add(1); } }; TEST_F(F, A) {}", set()),
        ('TEST(A) { /* Add(1); */ (void)"Add(1)"; }', set()),
        ("int Add(int); TEST(A) { ::Add(1); }", set()),
        ("void Unused() { Add(1); } TEST(A) {}", set()),
        ("TEST(DISABLED_A) { Add(1); }", set()),
        ("TEST(A) { (void)sizeof(Add(1)); using T = decltype(Add(1)); }", set()),
        ("TEST(A) { decltype(Add(1)) x = 0; }", set()),
        ("TEST(A) {\n#if 0\nAdd(1);\n#endif\n}", set()),
        ("template <int k> void F() { if constexpr (k) Add(1); } TEST(A) { F<0>(); }", set()),
    ],
)
def test_only_a_call_of_that_very_function_counts(library, tmp_path, code, expected):
    header, found = library
    source = tmp_path / "tests/a_test.cc"
    source.parent.mkdir()
    source.write_text(
        f'#include "{header}"\nusing namespace AscendC;\n'
        "#define TEST_F(F, name) struct name : F { void TestBody(); }; void name::TestBody()\n"
        f"struct Test {{}};\n#define TEST(name) TEST_F(Test, name)\n{code}"
    )
    called = calls.called_by(source, folder=source.parent)
    assert {f.qualified_name.removeprefix("AscendC::") for f in called} == expected
    complaint = calls.complaint(found, called)
    assert f"No test calls {9 - len(expected)} of the API page's 9 functions" in complaint
    assert calls.complaint([n for n in found if n.function in called], called) is None
