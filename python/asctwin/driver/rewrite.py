"""Turns preprocessed Ascend C into standard C++ with the same files and line numbers."""

import re
from itertools import pairwise

from asctwin.driver.entries import rewrite_entries
from asctwin.driver.launches import rewrite_launches
from asctwin.driver.simt import SimtRewriter
from asctwin.driver.tokens import LINE_MARKER, Tokens, marker_path
from asctwin.driver.ub_variables import rewrite_ub_variables

# Defined as themselves, so that they reach the rewriter.
KEPT_QUALIFIERS = ("__ubuf__", "__global__", "__simt_vf__", "__launch_bounds__")

_ENTERS_FILE, _RESUMES_FILE = " 1", " 2"


def rewrite(text: str) -> str:
    """Raises SourceError for a launch or a declaration that is malformed."""
    # Most of the text is system headers with nothing to rewrite, so only some pieces are tokenized.
    cuts = [marker.start() for marker in _markers(text, _ENTERS_FILE, _RESUMES_FILE)]
    simt = SimtRewriter()
    return "".join(
        _rewrite_piece(simt.rewrite(text[a:b])) for a, b in pairwise([0, *cuts, len(text)])
    )


def included_files(text: str) -> set[str]:
    paths = {marker_path(marker) for marker in _markers(text, _ENTERS_FILE)}
    return paths - {"<built-in>", "<command line>"}


def _markers(text: str, *flags: str) -> list[re.Match[str]]:
    return [marker for marker in LINE_MARKER.finditer(text) if marker["flags"].startswith(flags)]


def _rewrite_piece(text: str) -> str:
    if not any(spelling in text for spelling in ("<<<", *KEPT_QUALIFIERS)):
        return text
    tokens = Tokens(text)
    rewrite_ub_variables(tokens)
    rewrite_entries(tokens)
    rewrite_launches(tokens)
    return tokens.edited_text()
