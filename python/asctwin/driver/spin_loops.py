"""Lets a loop that polls volatile memory give way to the thread or core that it waits for.

while (*flag == 0) {}    becomes    while (<count a turn>, *flag == 0) {}
"""

from asctwin.driver.statements import clauses_of, top_level
from asctwin.driver.tokens import Tokens, is_name

_COUNT = " ::asctwin::simt::CountLoopTurn(), "


def rewrite_spin_loops(tokens: Tokens) -> None:
    for keyword in tokens.find_all("while"):
        is_a_block = tokens[keyword + 2] in ("0", "false") and tokens[keyword + 3] == ")"
        if tokens[keyword + 1] == "(" and not is_a_block:
            _count_turns(tokens, keyword + 1, tokens.partner(keyword + 1))
    for keyword in tokens.find_all("for"):
        if not (clauses := clauses_of(tokens, keyword)):
            continue
        before, after = clauses
        # A loop with both a condition and a step is counting, and must stay fast.
        if after == before + 1:
            tokens.append(before, _COUNT + "true")
        elif tokens[after + 1] == ")":
            _count_turns(tokens, before, after)


def _count_turns(tokens: Tokens, before: int, after: int) -> None:
    # A condition may declare a variable, and then nothing can stand before it.
    for index in top_level(tokens, before, after):
        assigns = tokens[index] == "=" and tokens[index + 1] != "="
        if (assigns or tokens[index] == "{") and is_name(tokens[index - 1]):
            return
    tokens.append(before, _COUNT)
