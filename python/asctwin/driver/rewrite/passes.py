"""Turns preprocessed Ascend C into standard C++ with the same files and line numbers."""

import re
from collections.abc import Set
from itertools import pairwise

from asctwin.driver.flags import CHECKED_QUALIFIERS, KEPT_QUALIFIERS
from asctwin.driver.rewrite.address_registers import STEMS, rewrite_address_registers
from asctwin.driver.rewrite.aggregates import DEFAULTED, rewrite_aggregates
from asctwin.driver.rewrite.block_locals import rewrite_block_locals, with_members_of_block_locals
from asctwin.driver.rewrite.conditionals import rewrite_conditionals
from asctwin.driver.rewrite.early_returns import EarlyReturns
from asctwin.driver.rewrite.entries import rewrite_entries
from asctwin.driver.rewrite.launches import rewrite_launches
from asctwin.driver.rewrite.member_specializations import (
    SPECIALIZATION,
    rewrite_member_specializations,
)
from asctwin.driver.rewrite.micro_api import REOPENED, rewrite_micro_api
from asctwin.driver.rewrite.simt import SimtRewriter
from asctwin.driver.rewrite.tokens import (
    LINE_MARKER,
    NOT_CODE,
    Location,
    Tokens,
    is_system_header,
    marker_path,
)
from asctwin.driver.rewrite.ub_variables import rewrite_ub_variables
from asctwin.driver.rewrite.vector_functions import rewrite_vector_functions
from asctwin.driver.rewrite.vector_typedefs import ATTRIBUTE, rewrite_vector_typedefs

# The end of a marker that enters or resumes a file. It is found far more quickly than its start.
_NESTING_FLAGS = re.compile(r'" [12][ \d]*$', re.M)
_CHECKED_QUALIFIER = re.compile(
    "|".join([NOT_CODE, *(rf"{word}\b(?<!\w{word})" for word in CHECKED_QUALIFIERS)])
)
# DT_FLOAT and its kin are macros here, so `AscendC::DT_FLOAT` has become `AscendC::0`.
_SCOPE_OF_NUMBER = re.compile(r'AscendC::(?=(?:\s|# \d+ ".*\n)*\d)')


def rewrite(text: str) -> str:
    """Raises SourceError for a launch or a declaration that is malformed."""
    # Most of the text is system headers with nothing to rewrite, so only some pieces are tokenized.
    simt, returns = SimtRewriter(), EarlyReturns()
    text = with_members_of_block_locals(_SCOPE_OF_NUMBER.sub("", text))
    pieces = map(_without_checked_qualifiers, pieces_of(text))
    return "".join(_rewrite_piece(returns.rewrite(simt.rewrite(piece))) for piece in pieces)


def resolve_conditionals(text: str, lines: Set[Location]) -> str:
    """Edits the `?:` on lines that the compiler found ambiguous."""
    paths = {line.path for line in lines}

    def resolve(piece: str) -> str:
        if not any(marker_path(marker) in paths for marker in LINE_MARKER.finditer(piece)):
            return piece
        tokens = Tokens(piece)
        rewrite_conditionals(tokens, lines)
        return tokens.edited_text()

    return "".join(map(resolve, pieces_of(text))) if lines else text


def _without_checked_qualifiers(text: str) -> str:
    if not any(word in text for word in CHECKED_QUALIFIERS):
        return text
    return _CHECKED_QUALIFIER.sub(lambda m: " " * len(m[0]) if m[0][0] == "_" else m[0], text)


def pieces_of(text: str) -> list[str]:
    """Cut wherever a file is entered or resumed."""
    starts = (text.rfind("\n", 0, flags.start()) + 1 for flags in _NESTING_FLAGS.finditer(text))
    cuts = [start for start in starts if LINE_MARKER.match(text, start)]
    return [text[a:b] for a, b in pairwise([0, *cuts, len(text)])]


def _rewrite_piece(text: str) -> str:
    is_users = not is_system_header(text)
    has_addresses = is_users and any(stem in text for stem in STEMS)
    has_dialect = is_users and any(p.search(text) for p in (SPECIALIZATION, DEFAULTED, REOPENED))
    has_words = any(word in text for word in ("<<<", ATTRIBUTE, *KEPT_QUALIFIERS))
    if not (has_addresses or has_dialect or has_words):
        return text
    tokens = Tokens(text)
    if has_dialect:
        rewrite_aggregates(tokens)
        rewrite_member_specializations(tokens)
        rewrite_micro_api(tokens)
    if has_addresses:
        rewrite_address_registers(tokens)
    rewrite_block_locals(tokens)
    rewrite_ub_variables(tokens)
    rewrite_vector_typedefs(tokens)
    rewrite_entries(tokens)
    rewrite_vector_functions(tokens)
    rewrite_launches(tokens)
    return tokens.edited_text()
