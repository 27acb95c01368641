import numpy as np
import pytest
import safetensors.numpy

import asctwin
from asctwin.cli import main

WANT = np.arange(1, 241, dtype=np.float32).reshape(2, 6, 20)


@pytest.fixture
def compare(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(got, want, options=""):
        for name, side in (("got.npy", got), ("want.npy", want)):
            if not isinstance(side, str):
                np.save(name, side)
        names = [s if isinstance(s, str) else n for n, s in (("got.npy", got), ("want.npy", want))]
        return main(["compare", *names, *options.split()]), capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    ("index", "place"),
    [
        (np.s_[..., 15:], "60 of 240 elements differ (exact), all in the last 5 columns"),
        (np.s_[:, 0], "all in the first row"),
        (np.s_[1, 2:4], "all in the last axis-0 slice and rows 2 to 3"),
        (np.s_[..., 1::4], "all in columns 1 + 4k"),
        (WANT > 213, "all in the last 27 flat elements"),
    ],
)
def test_it_says_where_the_mismatches_lie(compare, index, place):
    got = WANT.copy()
    got[index] = 0
    status, text = compare(got, WANT)
    assert status == 1
    assert text.splitlines()[0].endswith(place)


def test_the_worst_come_first_across_a_large_tensor(compare):
    want = np.ones((3, 1 << 19), np.float16)
    got = want.copy()
    got[0, 5], got[2, 7], got[2, 9] = 1 + 2.0**-9, np.nan, 2
    assert compare(got, want, "--worst 2")[1].splitlines()[1:] == [
        "  [2, 7]: got nan, want 1.0",
        "  [2, 9]: got 2.0, want 1.0 (1024 ulp)",
    ]


@pytest.mark.parametrize(
    ("got", "want", "options", "status"),
    [
        (np.float32([np.nan, np.inf]), np.float32([-np.nan, np.inf]), "", 0),
        (np.float32([-0.0]), np.float32([0.0]), "", 1),
        (np.float32([-0.0]), np.float32([0.0]), "--ulp 0", 0),
        (np.float32([-1e-45]), np.float32([1e-45]), "--ulp 1", 1),
        (np.float32([-1e-45]), np.float32([1e-45]), "--ulp 2", 0),
        (np.float16([65504]), np.float16([np.inf]), "--ulp 9 --rtol 9", 1),
        (np.float16([0.1]), np.float64([0.1]), "", 1),
        (np.float16([0.1]), np.float64([0.1]), "--ulp 0", 0),
        (np.float32([101]), np.float32([100]), "--rtol 0.009", 1),
        (np.float32([101]), np.float32([100]), "--rtol 0.009 --atol 0.2", 0),
        (np.int64([2**62 + 1]), np.int64([2**62]), "", 1),
        (np.int64([-(2**63)]), np.int64([2**63 - 1]), "--ulp 1 --atol 1", 1),
        (np.int8([-1]), np.int32([0]), "--ulp 1", 0),
        (np.float32(1), np.float32(2), "", 1),
        (WANT, WANT.reshape(12, 20), "", 1),
        # 15 and 16 are neighbours in HiFloat8, though their codes are far apart.
        (np.uint8([0x2F]), np.uint8([0x40]), "--input-dtype hifloat8 --ulp 1", 0),
        (np.uint8([0x2E]), np.uint8([0x40]), "--input-dtype hifloat8 --ulp 1", 1),
        (np.uint8([0xF0]), np.uint8([0x0F]), "--input-dtype int4 --ulp 1", 0),
    ],
)
def test_verdicts(compare, got, want, options, status):
    assert compare(got, want, options)[0] == status


def test_a_raw_file_takes_the_other_files_layout(compare):
    WANT.tofile("got.bin")
    assert compare("got.bin", WANT) == (0, "all 240 elements match (exact)\n")
    asctwin.cast(WANT, "bfloat16").tofile("want.bin")
    assert compare("got.bin", "want.bin", "--input-dtype float32 --want-dtype bfloat16")[0] == 0
    assert compare("want.bin", WANT)[0] == 2


def test_safetensors_files_are_compared_by_name(compare):
    safetensors.numpy.save_file({"a": WANT, "b": WANT, "c": WANT > 9}, "got.safetensors")
    safetensors.numpy.save_file({"a": WANT, "c": WANT > 9}, "want.safetensors")
    status, text = compare("got.safetensors", "want.safetensors")
    assert status == 1
    assert sorted(text.splitlines()) == [
        "a: all 240 elements match (exact)",
        "b: missing from want.safetensors",
        "c: the bytes match",
    ]
    assert compare("got.safetensors", WANT, "--tensor b")[0] == 0


@pytest.mark.parametrize("options", ["--input-dtype float", "--source float32 --want-dtype float"])
def test_float_is_32_bits_wide(compare, options):
    half_wrong = WANT.copy()
    half_wrong[..., ::2] = 0  # as the low halves of float64 elements, these would hardly count
    half_wrong.tofile("got.bin")
    WANT.tofile("want.bin")
    status, text = compare("got.bin", "want.bin", f"{options} --rtol 1e-3")
    assert (status, text.startswith("120 of 240 elements differ")) == (1, True)


def test_the_error_of_a_whole_tensor(compare):
    # The error is (0, 1), and the angle between the two has the cosine 29 / (5 * sqrt(34)).
    got, want = np.float32([3, 5, np.inf]), np.float16([3, 4, np.inf])
    line = "RMS error 0.7071 (20% of WANT's), SQNR 13.98 dB, cosine 0.994692"
    assert compare(got, want)[1].splitlines()[-1] == line
    assert compare(got, want, "--atol 1") == (0, f"all 3 elements match (atol 1.0)\n{line}\n")


def test_one_table_for_a_whole_file(compare):
    want = {"a": np.float32([3, 4]), "b": np.int8([5, 5, 5]), "c": WANT}
    safetensors.numpy.save_file(want, "want.safetensors")
    safetensors.numpy.save_file({"a": np.float32([3, 5]), "b": want["b"]}, "got.safetensors")
    status, table = compare("got.safetensors", "want.safetensors", "--table")
    assert (status, sorted(" ".join(line.split()) for line in table.splitlines()[1:])) == (
        1,
        [
            "a 2 1 0.7071 20% 13.98 dB 0.994692",
            "all 5 1 0.4472 10% 20.00 dB 0.996139",
            "b 3 0 0 0% inf dB 1.000000",
            "c missing from got.safetensors",
        ],
    )
    assert compare("got.safetensors", "want.safetensors")[1].endswith(table)
