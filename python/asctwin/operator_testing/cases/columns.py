"""The columns of a case list, and how each one's cells are read."""

import difflib
from collections.abc import Callable, Collection
from typing import Any

from asctwin.operator_testing.cases.literals import parse_literal, parse_shapes, parse_words

NAME = "testcase_name"
SHAPES = "input_shapes"
OTHER_PLATFORMS = "also_on"


def _shapes_if_given(text: str) -> Any:
    """The word leaves them to the operator's shape inference."""
    return None if text.strip("'\"") == "ELEWISE" else parse_shapes(text)


_PER_SIDE = {
    "shapes": parse_shapes,
    "ori_shapes": parse_shapes,
    "dtypes": parse_words,
    "formats": parse_words,
    "ori_formats": parse_words,
}
PARSERS: dict[str, Callable[[str], Any]] = {
    NAME: str,
    **{f"{side}_{fact}": how for side in ("input", "output") for fact, how in _PER_SIDE.items()},
    "output_shapes": _shapes_if_given,
    "output_ori_shapes": _shapes_if_given,
    "input_strides": parse_shapes,
    "attributes": parse_words,
    "input_data_ranges": parse_literal,
    "precision_tolerances": parse_literal,
    "absolute_precision": parse_literal,
    "is_enabled": parse_literal,
    "soc_series": parse_words,
    "deterministic": parse_literal,
    OTHER_PLATFORMS: parse_shapes,
    "manual_input_binaries": parse_literal,
    "manual_golden_binaries": parse_literal,
}

# Most lists have these. They label a case, or repeat what the operator's definition says.
WITHOUT_EFFECT = frozenset(
    {"op_name", "network_name", "priority", "remark", "dump_file_prefix"}
    | {"output_inplace_indexes", "output_shape_unknown_indexes"}
)

# As difflib measures it. One wrong letter in five reaches this.
_MISSPELLING_LIKENESS = 0.8
_MOST_UNMATCHED_LETTERS = 4  # in both names together, so two that are wrong


def misspelt_name(name: str, candidates: Collection[str]) -> str | None:
    """The candidate that `name` was surely meant to be."""
    by_lower = {candidate.lower(): candidate for candidate in candidates}
    for match in difflib.get_close_matches(name.lower(), by_lower, 1, _MISSPELLING_LIKENESS):
        blocks = difflib.SequenceMatcher(None, match, name.lower()).get_matching_blocks()
        unmatched = len(name) + len(match) - 2 * sum(block.size for block in blocks)
        if unmatched <= _MOST_UNMATCHED_LETTERS:
            return by_lower[match]
    return None
