"""Rewrites `namespace MicroAPI {` in AscendC. Older toolkits had it where `Reg` is now."""

import re

from asctwin.driver.rewrite.tokens import Tokens

REOPENED = re.compile(r"namespace\s+(?:AscendC\s*::\s*)?MicroAPI\s*\{")


def rewrite_micro_api(tokens: Tokens) -> None:
    for name in tokens.find_all("MicroAPI"):
        if tokens[name + 1] != "{":
            continue
        is_nested = tokens[name - 1] == "namespace"
        end = tokens.enclosing_brace(name) if is_nested else name - 1
        if end is not None and (tokens[end - 2], tokens[end - 1]) == ("namespace", "AscendC"):
            tokens.replace(name, "Reg")
