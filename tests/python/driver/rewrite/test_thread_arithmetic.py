"""How the operations of SIMT code are counted: plain ones, slow ones, divisions and series."""

import re

import pytest

from asctwin.driver.rewrite.passes import rewrite


def notes(source):
    text = rewrite(f'# 1 "k.asc"\n{source}\n')
    assert text.count("\n") == source.count("\n") + 2
    assert text.count("{") == text.count("}")
    return re.findall(r"NoteArithmetic\(([\d, ]+)\)", text)


@pytest.mark.parametrize(
    ("body", "counts"),
    [
        ("y[i] = a * x[i] + 1;", ["4, 0, 0, 0"]),
        ("const float* p = (float*)&a; *p = static_cast<A<B>>(b) >> 2;", ["1, 0, 0, 0"]),
        ("r = i / n + i % kTile + i / 4; r %= n;", ["4, 0, 2, 0"]),
        ("r = expf(x) + Simt::Sqrt(x) + sinf(x) + fabsf(x);", ["4, 2, 0, 1"]),
        ("constexpr int n = a / b; r = ROWS * 2;", []),
        ("r = -1; for (i = 0; i < n; ++i) r *= x;", ["1, 0, 0, 0", "3, 0, 0, 0"]),
        ("do r += 1; while (r < n);", ["1, 0, 0, 0", "2, 0, 0, 0"]),
        # A short branch goes with what is around it, unless the compiler may drop it.
        ("if (a) r += 1; else r = cosf(r);", ["2, 0, 0, 0", "0, 0, 0, 1"]),
        ("if constexpr (N / M) r += 1; else { r += a * b; }", ["1, 0, 0, 0", "2, 0, 0, 0"]),
    ],
)
def test_each_stretch_gets_its_counts(body, counts):
    assert notes(f"__simt_vf__ void f() {{\n{body}\n}}") == counts


def test_only_code_that_threads_reach_is_counted():
    source = """
        int Inner(int a) { return a + 1; }
        int Outer(int a) { return Inner(a) / a; }
        int Unused(int a) { return a * a * a * a; }
        Pair Make() { return (Pair){Outer(threadIdx.x), 0}; }"""
    assert notes(source) == ["1, 0, 0, 0", "1, 0, 1, 0", "1, 0, 0, 0"]
