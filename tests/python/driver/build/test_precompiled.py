"""A precompiled header serves many sources, and never changes what one means."""

import re

import pytest

from asctwin.driver.build.global_names import global_names

pytestmark = pytest.mark.slow

SIMT = '#include "simt_api/asc_simt.h"\n'  # the smallest of the API's headers
COMPILERS = pytest.mark.parametrize("compiler", ["g++", "clang++"])


@pytest.fixture
def run(command, tmp_path):
    def build_and_run(source, *flags, **environment):
        (tmp_path / "k.asc").write_text(source)
        return command("run", "k.asc", "--verbose", *flags, **environment)

    return build_and_run


def compilations(result):
    return result.stderr.count("c++-cpp-output")


@COMPILERS
def test_one_header_serves_sources_that_start_differently(run, tmp_path, compiler):
    cache = tmp_path / "cache"
    starts = [
        '#include <cmath>\n#include "acl/acl.h"',
        "",
        "#define TILE_LENGTH 16\n#include <cassert>\n#include <array>",
        "#pragma pack(push, 1)\nstruct Tiling { char a; int b; };\n#pragma pack(pop)",
    ]
    for index, start in enumerate(starts):
        source = f"{start}\n{SIMT}int main() {{ return {index}; }}"
        flags = [f"--compiler={compiler}", f"-DUNUSED={index}", "-Wall" if index else "-w"]
        result = run(source, *flags, ASCTWIN_CACHE_DIR=str(cache))
        assert (result.returncode, compilations(result)) == (index, 1), result.stderr
        assert ("asctwin: precompiling" in result.stderr) == (index == 0)
    (header,) = cache.glob("headers/*/*.pch")
    header.write_bytes(header.read_bytes()[:100_000])
    result = run(f"{SIMT}int main() {{ return 9; }}", *flags, ASCTWIN_CACHE_DIR=str(cache))
    assert (result.returncode, "asctwin: precompiling" in result.stderr) == (9, True)


# Each returns 7 if it means what it says.
MEANINGS = {
    "no include": "int y1 = 3, asc_shfl = 4;\nint main() { return y1 + asc_shfl; }",
    "a macro that renames": f"#define asc_shfl renamed\n{SIMT}#undef asc_shfl\n"
    "int asc_shfl = 7;\nint main() { return asc_shfl; }",
    "a macro that is not yet defined": "#ifdef M_PI\n#error\n#endif\n"
    f"{SIMT}int main() {{ return M_PI + 4; }}",
    "packing": "#pragma pack(1)\n#include <time.h>\n#pragma pack()\n"
    f"{SIMT}int main() {{ return alignof(tm) + 6; }}",
    "a namespace": f"{SIMT}namespace own {{\n#include <utime.h>\n}}\n"
    "int utimbuf = 6;\nint main() { return utimbuf + (sizeof(own::utimbuf) > 0); }",
}


@pytest.mark.parametrize("name", MEANINGS)
def test_a_source_keeps_its_meaning(run, name):
    result = run(MEANINGS[name])
    assert result.returncode == 7, result.stderr


@COMPILERS
def test_code_that_the_headers_cannot_pass_is_precompiled_with_them(run, tmp_path, compiler):
    start = (
        "#include <cmath>\nint Size() { return sizeof(sqrt(1.0f)); }\nextern __ubuf__ int ub[];\n"
    )
    (tmp_path / "start.h").write_text(start + SIMT)
    kernel = "__global__ void k() { ub[0] = 1; }"
    for number in (1, 2):
        main = f"int main() {{ return Size() + sizeof(sqrt(1.0f)) + __builtin_LINE() * {number}; }}"
        result = run(f'#include "start.h"\n{kernel}\n{main}', f"--compiler={compiler}")
        assert (result.returncode, compilations(result)) == (12 + 3 * number, 1), result.stderr
        assert ("asctwin: precompiling" in result.stderr) == (number == 1)
    (tmp_path / "start.h").write_text(start.replace("return", "return 1 +") + SIMT)
    assert run(f'#include "start.h"\n{kernel}\n{main}', f"--compiler={compiler}").returncode == 19


def test_a_name_is_unknown_before_its_header(run):
    result = run(f"int Early(int x) {{ return asc_shfl(x, 0); }}\n{SIMT}int main() {{}}")
    assert re.search(r"^k.asc:1:\d+: error: .*asc_shfl", result.stderr, re.M)


def test_cc_needs_no_cache(command, tmp_path):
    (tmp_path / "k.asc").write_text("int main() {}")
    result = command("cc", "-c", "k.asc", ASCTWIN_CACHE_DIR=str(tmp_path / "k.asc/cache"))
    assert (result.returncode, result.stderr) == (0, "")


def test_an_ambiguous_conditional_costs_one_more_compilation_once(run):
    line = "auto Pick(bool first, Number a) { return first ? a : 0; }\n"
    source = f"using Number = half;\n{line}int main() {{ return Pick(true, 3); }}"
    assert [(r.returncode, compilations(r)) for r in map(run, [source, "\n\n" + source])] == [
        (3, 2),
        (3, 1),
    ]
    assert run(f"using Number = int*;\n{line}int main() {{ return !Pick(0, 0); }}").returncode == 1


def test_global_names():
    text = """
        extern "C" { extern int function(int parameter) noexcept; typedef long Alias; }
        template <class T, int N = 1> Alias Template(T t) { int local; char c = '}'; }
        struct Type : Base<A, B> { int member; }; enum Plain { kOne, kTwo }; enum class E { kNo };
        namespace outer { int hidden; namespace opened { int shown[2]; } }
        inline namespace v1 { void (*pointer)(int); }
        using std::sqrt; using std::exit; const char* text = "int quoted;";
    """
    names = "function Alias Template Type Plain kOne kTwo E outer shown v1 pointer sqrt text"
    assert global_names(text, {"opened"}) == set(names.split())
