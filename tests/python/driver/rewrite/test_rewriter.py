"""The rewriter, judged by what its output does when compiled and by what it leaves alone."""

import random
import re
import subprocess

import pytest

from asctwin.driver.errors import SourceError
from asctwin.driver.rewrite.passes import rewrite

MARKER = '# 1 "k.asc"\n'

# Each looks like something to rewrite, and is not.
DECOYS = [
    'use("a<<<1, 2>>>(b) __ubuf__ int x[2];");',
    'use("\\"<<<\\\\", \'"\', "__global__");',
    'use(R"x(k<<<1>>>()" )\n__ubuf__ int y[1];)x");',
    "use(1'000, '\\'', '<', 0x1p+3);",
    "use(Box<Box<Box<int>>>());",
    "use(1 << 2, 8 >> 1, my__ubuf__, __global__x);",
    'use("\xd6\xd0\xce\xc4<<<");',
    "#pragma note <<< __ubuf__",
]

# A stand-in for asctwin/acl/kernel_call.h that prints each launch, and kernels that print too.
HARNESS = r"""
extern "C" int printf(const char*, ...);
namespace asctwin {
template <class T, class F> int ParametersOf(T, F);
template <class S, class C> struct KernelCall {
  const char* name; S signature; C call;
  template <class... A> auto On(A... configuration) {
    (printf("%d ", int(configuration)), ...);
    return [call = call](auto... arguments) { call(arguments...); };
  }
};
template <class S, class C> KernelCall(const char*, S, C) -> KernelCall<S, C>;
}
template <class T> struct Box { operator int() const { return 5; } };
template <class... A> void use(A...) {}
int my__ubuf__, __global__x;
void plain(int x) { printf("plain %d\n", x); }
template <class T, int N = 0> void generic(int x) { printf("generic%d %d\n", N, x); }
template <class T = int> void deduced(T x) { printf("deduced %d\n", x); }
namespace outer { template <int N> struct Holder {
  template <int M> static void member(int x) { printf("member%d %d\n", N + M, x); } }; }
struct Row { void (*entry)(int); } rows[] = {{plain}}, *row = rows;
void (*pointer)(int) = plain;
"""
KERNELS = {
    "plain": "plain",
    ":: plain": "plain",
    "deduced": "deduced",
    "deduced < >": "deduced",
    "generic < int >": "generic0",
    "generic < Box < Box < int > > , 1 << 2 >": "generic4",
    "generic < int [ 2 ] , ( 3 > 2 ) >": "generic1",
    "generic < char , sizeof ( 'x' ) >": "generic1",
    ":: outer :: Holder < 2 > :: template member < 5 >": "member7",
    "( * pointer )": "plain",
    "rows [ 1 > 2 ] . entry": "plain",
    "row -> entry": "plain",
}
VALUES = {"3": 3, "64 >> 4": 4, "1 << 3": 8, "( 1 , 2 )": 2, "Box < Box < Box < int > > > ( )": 5}
CONTEXTS = [
    "@ ;",
    "if ( true ) @ ;",
    "if ( false ) { } else @ ;",
    "do @ ; while ( false ) ;",
    "[ & ] { return @ ; } ( ) ;",
    "switch ( 1 ) { case 1 : @ ; }",
    "true ? @ : void ( ) ;",
    "( void ) @ ;",
]


def random_layout(generator, spaced):
    """The same tokens with any gaps, line markers included."""
    words = spaced.split()
    gaps = ["", "", "", " ", "\t", "\n", '\n# 7 "k.asc" 3 4\n']
    text = words[0]
    for word in words[1:]:
        would_merge = re.fullmatch(r"\w\w|::", text[-1] + word[0])
        text += generator.choice(gaps[3:] if would_merge else gaps) + word
    return text


def test_random_launches_call_the_right_kernel_and_keep_their_lines(tmp_path):
    generator = random.Random(3510)
    statements, expected = [], []
    for number in range(150):
        kernel, printed = generator.choice(list(KERNELS.items()))
        values = generator.choices(list(VALUES), k=generator.randint(1, 4))
        launch = f"{kernel} <<< {' , '.join(values)} >>> ( {number} )"
        statement = random_layout(generator, generator.choice(CONTEXTS).replace("@", launch))
        statements += [generator.choice(DECOYS), statement + f" /*{number}*/"]
        expected.append(" ".join([*(str(VALUES[v]) for v in values), printed, str(number)]))
    source = MARKER + HARNESS + "int main() {\n" + "\n".join(statements) + "\n}\n"

    result = rewrite(source)

    def numbered_lines(text):
        return [re.findall(r"/\*\d+\*/|^#.*", line) for line in text.split("\n")]

    assert numbered_lines(result) == numbered_lines(source)
    assert all(result.count(decoy) == source.count(decoy) for decoy in DECOYS)
    (tmp_path / "k.ii").write_text(result, encoding="latin-1")
    subprocess.run(["c++", "-std=c++20", "-w", "k.ii"], cwd=tmp_path, check=True)
    assert subprocess.check_output(tmp_path / "a.out", text=True).splitlines() == expected


def test_token_soup_is_rewritten_or_refused_with_a_line():
    alphabet = [
        *"()[]{}<>;,:=*&\n\"'\\",
        *("<<<", ">>>", ">>>(", "::", "->", "k", "floor", "0", "extern", '"C"', "static"),
        *("__ubuf__", "__global__", "alignas", "__attribute__", "template", 'R"(', "operator"),
    ]
    generator = random.Random(950)
    outcomes = set()
    for _ in range(20000):
        source = MARKER + " ".join(generator.choices(alphabet, k=generator.randint(1, 12)))
        try:
            result = rewrite(source)
        except SourceError as error:
            assert re.match(r"k\.asc:\d+: error: ", str(error))
            outcomes.add("refused")
        else:
            assert result.count("\n") == source.count("\n")
            outcomes.add("same" if result == source else "changed")
    assert outcomes == {"refused", "same", "changed"}


@pytest.mark.parametrize(
    "code",
    [
        "__ubuf__ float* p;",
        "__ubuf__ float *pointers[2];",
        "__ubuf__ float (*rows)[8];",
        "__ubuf__ float& r = x;",
        "void f(__ubuf__ float x[], __ubuf__ float y[4]);",
        "void f(A a = {}, __ubuf__ float x[]);",
        "typedef __ubuf__ float Row[8];",
        "using Row = __ubuf__ float[8];",
        "Box<__ubuf__ float> boxes[2];",
        "x = (__ubuf__ float*)y + z[1];",
        "__ubuf__ float* f() { return p; }",
    ],
)
def test_what_is_not_storage_in_ub_only_loses_the_qualifier(code):
    assert rewrite(MARKER + code) == MARKER + code.replace("__ubuf__", " " * 8)


@pytest.mark.parametrize(
    "code",
    [
        "__ubuf__ int rest[]",
        "asc_shfl(x); for x",
        "asc_shfl(x); do",
        "do { asc_shfl(x); }",
        "do { asc_shfl(x); } while (x)",
        "do { asc_shfl(x); } x;",
        "if (x) try asc_shfl(x);",
    ],
)
def test_a_broken_statement_is_left_for_the_compiler_to_explain(code):
    assert rewrite(MARKER + code) == MARKER + code.replace("__ubuf__", " " * 8)


def test_an_operator_template_is_not_a_launch():
    source = MARKER + "friend S& operator<<<T>(S&, const Box<T>&);"
    assert rewrite(source) == source


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("k<<<1, 0(x);", "a launch needs '>>>'"),
        ("k<<<1>>>;", "a launch needs '>>>'"),
        ("<<<1>>>();", "the kernel's name"),
        ("__ubuf__ int a[2] = {1, 2};", "cannot have an initializer"),
    ],
)
def test_errors_name_the_users_file_and_line(code, message):
    source = f'{MARKER}\n# 40 "a \\"b\\"\\344\\270\\255.h" 1\n\n;\n{code}\n'
    with pytest.raises(SourceError, match=f'^a "b"中.h:42: error: .*{message}'):
        rewrite(source)
