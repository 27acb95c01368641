"""Predicted times against the vendor's figures, and advice against what following it gives."""

from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import asctwin

GHZ = 1.65
KIB = 1024
QUEUES = 0


def advice_of(profile, kind):
    return next((advice for advice in profile["advice"] if advice["kind"] == kind), None)


def test_cores_share_main_memory(predict):
    profile = predict("reads", 64, 128 * KIB, 8, 1, 1, checked=False)
    total = 64 * 8 * 128 * KIB
    assert profile["main_memory_bytes"] == total
    assert profile["duration_us"] - profile["launch_us"] == approx(total / 1.6e6, rel=0.05)
    assert (profile["bound"], profile["advice"]) == ("MTE2", [])
    times = [core["time_us"] for core in profile["cores"]]
    assert min(times) > 0.8 * max(times)  # the first core to run has no advantage


def test_a_second_pass_comes_from_l2_unless_it_is_bypassed(predict):
    once, cached, bypassed = (
        predict("reads", 64, 64 * KIB, 4, passes, cached, checked=False)
        for passes, cached in ((1, 1), (4, 1), (4, 0))
    )
    assert cached["main_memory_bytes"] == once["main_memory_bytes"]
    assert bypassed["main_memory_bytes"] == 4 * once["main_memory_bytes"]
    assert once["duration_us"] < cached["duration_us"] < 0.7 * bypassed["duration_us"]


def test_blocks_beyond_the_cores_wait_for_one(predict):
    times = [
        predict("registers", blocks, 3000, 1, ASCTWIN_CORES="4")["duration_us"]
        for blocks in (4, 5, 8)
    ]
    block = 3 * 3000 / GHZ / 1000
    assert [time - times[0] for time in times] == approx([0, block, block], rel=0.15)


def test_a_barrier_between_cores_adds_their_times(predict):
    alone, both = (predict("meets", blocks, 200) for blocks in (1, 2))
    assert both["duration_us"] - alone["duration_us"] == approx(alone["pipes_us"]["V"], rel=0.02)


def test_cores_that_wait_at_a_barrier_count_as_uneven(predict):
    profile = predict("meets", 4, 2000, ASCTWIN_CORES="4")
    # Each core works in one of the two halves.
    assert advice_of(profile, "uneven-cores")["gain_us"] == approx(
        profile["pipes_us"]["V"], rel=0.05
    )


@pytest.mark.parametrize(("depends", "cycles_each"), [(0, 0.5), (1, 3)])
def test_additions_issue_in_pairs_unless_each_needs_the_last(predict, depends, cycles_each):
    cycles = predict("registers", 1, 10000, depends)["pipes_us"]["V"] * GHZ * 1000
    assert cycles == approx(10000 * cycles_each, rel=0.02)


def test_a_product_of_64_bit_integers_takes_five_instructions(predict):
    narrow, wide = (predict("products", 1, bits, 1, 4000)["pipes_us"]["V"] for bits in (32, 64))
    assert narrow * GHZ * 1000 == approx(4000, rel=0.02)  # two cycles each, and two at a time
    assert wide == approx(5 * narrow, rel=0.02)


def test_each_call_of_a_vector_function_costs_its_own_length(predict, line_of):
    lengths = (100, 300, 500)
    each = [predict("products", 1, 32, 1, steps)["pipes_us"]["V"] for steps in lengths]
    growing, equal = predict("products", 2, 32, 3, 100, 200), predict("products", 2, 32, 3, 300)
    assert growing["pipes_us"]["V"] == approx(sum(each), abs=1e-3)
    assert equal["pipes_us"]["V"] == approx(3 * each[1], abs=1e-3)
    counts = {line["place"]["line"]: line["count"] for line in growing["lines"]}
    assert counts[line_of("multiplies")] == 2 * sum(lengths)


@pytest.mark.parametrize(
    "words", ["products 3 64 2 40000", "registers 2 3000 1", "registers 1 99 0 8"]
)
def test_batches_of_instructions_give_what_single_ones_do(predict, words):
    # The check for NaNs has to see each instruction.
    assert predict(*words.split()) == predict(*words.split(), ASCTWIN_CHECK_FINITE="1")


def test_a_warp_computes_for_as_long_as_its_busiest_lane(predict, line_of):
    def loop(steps, spacing, uses_sine=0):
        profile = predict("computes", 1, steps, spacing, uses_sine, checked=False)
        (line,) = (line for line in profile["lines"] if line["place"]["line"] == line_of("loops"))
        return line["count"], profile["pipes_us"]["V"]

    count, time = loop(200, 1)
    assert count == 200 * 1024 / 32
    assert loop(400, 1)[1] == approx(2 * time, rel=0.1)
    assert loop(200, 32) == (count, time)  # one lane of each warp
    assert loop(200, 128)[0] == count / 4
    assert loop(200, 1, uses_sine=1)[1] > 1.3 * time


@pytest.mark.slow
@pytest.mark.parametrize(("offset", "cycles"), [(0x10100, 88), (0x10000, 154)])
def test_the_counter_shows_a_bank_conflict_of_the_910b(predict, line_of, offset, cycles):
    profile = predict("adds", 1, offset, chip="dav-2201")
    assert int(profile["out"].split()[-1]) / 50e6 * 1.85e9 / 1000 == approx(cycles, rel=0.03)
    advice = advice_of(profile, "bank-conflict")
    assert (advice and advice["place"]["line"]) == (line_of("adds") if cycles > 88 else None)


@pytest.mark.parametrize(
    ("kind", "comment", "before", "after"),
    [
        ("single-buffer", "sets the queue up", "rounds 1 1 0 64", "rounds 1 2 0 64"),
        ("serializing-wait", "stops every pipe", "rounds 1 2 1 64", "rounds 1 2 0 64"),
        ("small-copies", "copies in", "reads 1 512 1024 1 1", "reads 1 16384 32 1 1"),
        ("idle-cores", None, "reads 8 16384 256 1 1", "reads 64 16384 32 1 1"),
        ("uneven-cores", "launches", "rounds 64 2 0 80", "rounds 64 2 0 17"),
        ("bank-conflict", "strided", "registers 1 4000 0 8", "registers 1 4000 0 9"),
        ("scattered-access", "gathers", "threads 1 32 1", "threads 1 1 1"),
        ("bank-conflict", "stores", "threads 1 1 64", "threads 1 1 66"),
    ],
)
def test_following_advice_gains_what_it_says(predict, line_of, kind, comment, before, after):
    slow, fast = predict(*before.split()), predict(*after.split())
    advice = advice_of(slow, kind)
    assert advice_of(fast, kind) is None
    assert comment is None or advice["place"]["line"] == line_of(comment)
    assert advice["gain_us"] == approx(slow["duration_us"] - fast["duration_us"], rel=0.2)


@pytest.mark.parametrize("words", ["rounds 70 1 0 16", "threads 1 3 2", "registers 2 99 1"])
def test_a_prediction_is_the_same_in_every_run_and_without_the_checks(predict, words):
    first = predict(*words.split())
    assert predict(*words.split()) == first
    assert predict(*words.split(), checked=False) == first


def test_the_lines_add_up_to_their_pipe(predict, line_of):
    profile = predict("rounds", 3, 2, QUEUES, 16)
    (line,) = (line for line in profile["lines"] if line["pipe"] == "V" and line["busy_us"])
    assert (line["place"]["line"], line["call"]) == (line_of("computes"), "Exp")
    assert line["count"] == 3 * 16 * 4
    assert line["busy_us"] == approx(profile["pipes_us"]["V"])


def test_the_timeline_does_not_grow_with_the_launch(predict):
    for copies in (4096, 65536):
        profile = predict("reads", 1, 32, copies, 1, 1, ASCTWIN_PROFILE_TIMELINE="1")
        (lane,) = profile["timeline"]
        assert len(lane["spans"]) <= 2048
        assert sum(span[4] for span in lane["spans"]) == copies


@pytest.mark.slow
def test_unit_flags_overlap_a_matmuls_sums_with_their_copy():
    kernel = asctwin.compile(Path(__file__).with_name("unit_flags.asc"))
    depth = 128
    a, b, c = (np.ones(shape, np.float16) for shape in ((1024, depth), (depth, 256), (1024, 256)))
    plain, flagged = (kernel.profile(a, b, c, depth, flag) for flag in (0, 1))
    assert (c == depth).all()
    assert plain.pipes_us["M"] == approx(1024 * 256 * depth / 16**3 / GHZ / 1000, rel=0.02)
    assert flagged.duration_us < plain.duration_us - plain.pipes_us["M"] / 4
    # As in the vendor's profiler, Fixpipe is busy while it waits for the flags.
    assert flagged.pipes_us["FIX"] > plain.pipes_us["FIX"]
