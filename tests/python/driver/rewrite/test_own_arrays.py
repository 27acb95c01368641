"""Which declarations get their arrays marked as unwritten."""

import re

import pytest

from asctwin.driver.rewrite.passes import rewrite


def marked(source):
    text = rewrite(f'# 1 "k.asc"\n{source}\n')
    assert text.count("\n") == source.count("\n") + 2
    return re.findall(r"MarkArrayUnwritten\((\w+),", text)


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("void f() { float w[4]; }", ["w"]),
        ("void f() {\nint i; unsigned int a[N + 1][2], b, c[3];\n}", ["a", "c"]),
        ("struct S { int m[2]; void f() const { if (x) {} else { ns::T t[2]; } } };", ["t"]),
        ("void f() { g([&](int) { half h[2]; }); { half i[2]; } }", ["h", "i"]),
    ],
)
def test_local_arrays_without_an_initializer_are_marked(source, names):
    assert marked(source) == names


@pytest.mark.parametrize(
    "source",
    [
        "float outer[4]; namespace n { int inner[2]; }",
        "void f(int parameter[4], int) { struct Local { int m[2]; }; }",
        "struct alignas(32) { int m[2]; } s; struct __attribute__((packed)) { int n[2]; } t;",
        "int f() { static int s[2]; typedef int V[2]; extern int e[2]; return s[0]; }",
        "void f() { __ubuf__ float tile[8]; float z[2] = {}; float* p[2]; a * b[2]; }",
        "void f() { for (int a[2]; ;) {} if (x) a[0]; else a[1]; delete a[0]; }",
    ],
)
def test_nothing_else_is(source):
    assert marked(source) == []
