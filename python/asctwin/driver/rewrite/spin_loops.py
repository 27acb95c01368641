"""Lets a loop that polls volatile memory give way to the thread or core that it waits for.

while (*flag == 0) {}    becomes    while (<count a turn>, *flag == 0) {}
"""

from asctwin.driver.rewrite.statements import clauses_of, top_level
from asctwin.driver.rewrite.tokens import Tokens, is_name

_COUNT = "::asctwin::simt::CountLoopTurn()"


def rewrite_spin_loops(tokens: Tokens) -> None:
    for keyword in tokens.find_all("while"):
        constant = tokens[keyword + 2] if tokens[keyword + 3] == ")" else ""
        if constant in ("1", "true"):
            _count_endless_turns(tokens, keyword)
        elif tokens[keyword + 1] == "(" and constant not in ("0", "false"):
            _count_turns(tokens, keyword + 1, tokens.partner(keyword + 1))
    for keyword in tokens.find_all("for"):
        if not (clauses := clauses_of(tokens, keyword)):
            continue
        before, after = clauses
        has_step = tokens[after + 1] != ")"
        # A loop with both a condition and a step is counting, and must stay fast.
        if after == before + 1:
            tokens.append(after, _COUNT + ("," if has_step else ""))
        elif not has_step:
            _count_turns(tokens, before, after)


def _count_endless_turns(tokens: Tokens, keyword: int) -> None:
    """Leaves the condition constant, or g++ would warn of a missing return after the loop."""
    if tokens[keyword + 4] != ";":
        tokens.replace(keyword, "for")
        tokens.replace(keyword + 2, f";; {_COUNT}")
    elif tokens[keyword - 1] == "}" and tokens[tokens.partner(keyword - 1) - 1] == "do":
        tokens.append(tokens.partner(keyword - 1), f" {_COUNT};")


def _count_turns(tokens: Tokens, before: int, after: int) -> None:
    # A condition may declare a variable, and then nothing can stand before it.
    for index in top_level(tokens, before, after):
        assigns = tokens[index] == "=" and tokens[index + 1] != "="
        if (assigns or tokens[index] == "{") and is_name(tokens[index - 1]):
            return
    tokens.append(before, f" {_COUNT}, ")
