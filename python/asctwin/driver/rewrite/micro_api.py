"""Rewrites `namespace MicroAPI {` in AscendC. Older toolkits had it where `Reg` is now."""

import re

from asctwin.driver.rewrite.tokens import Tokens

REOPENED = re.compile(r"namespace\s+(?:AscendC\s*::\s*)?MicroAPI\s*\{")


def rewrite_micro_api(tokens: Tokens) -> None:
    for name in tokens.find_all("MicroAPI"):
        if tokens[name + 1] != "{":
            continue
        is_nested = tokens[name - 1] == "namespace"
        before_scope = _enclosing_brace(tokens, name) if is_nested else name - 1
        if (tokens[before_scope - 2], tokens[before_scope - 1]) == ("namespace", "AscendC"):
            tokens.replace(name, "Reg")


def _enclosing_brace(tokens: Tokens, index: int) -> int:
    return next((before for before in tokens.walk(index, -1) if tokens[before] == "{"), -1)
