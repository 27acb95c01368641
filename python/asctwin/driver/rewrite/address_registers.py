"""Tells an address register of the C API the counters of the loops that advance it.

for (uint16_t i = 0; ...) { a = asc_update_addr_reg_b8(n); }    passes    CountersOf(i), n
"""

from asctwin.driver.rewrite.statements import clauses_of, statement_end
from asctwin.driver.rewrite.tokens import Tokens, is_name

STEMS = ("asc_update_addr_reg_b", "asc_create_iter_reg_b")


def rewrite_address_registers(tokens: Tokens) -> None:
    names = (f"{stem}{bits}" for stem in STEMS for bits in (8, 16, 32))
    for call in (index for name in names for index in tokens.find_all(name)):
        if tokens[call + 1] != "(":
            continue
        loops = [f for f in tokens.find_all("for") if f < call <= statement_end(tokens, f)]
        counters = [_counter(tokens, loop) for loop in loops]
        if not counters or None in counters:
            form = "for (uint16_t i = 0; ...; i++)"
            raise tokens.error(call, f"{tokens[call]} must be inside loops of the form {form}")
        tokens.append(call + 1, f"::asctwin::c_api::CountersOf({', '.join(map(str, counters))}), ")


def _counter(tokens: Tokens, loop: int) -> str | None:
    """The variable that counts the loop's turns from 0."""
    if (clauses := clauses_of(tokens, loop)) is None:
        return None
    first, second = clauses
    name = tokens[first - 3]
    step = "".join(tokens[index] for index in range(second + 1, tokens.partner(loop + 1)))
    starts_at_zero = tokens[first - 2] == "=" and tokens[first - 1].rstrip("uU") == "0"
    counts = step in (f"{name}++", f"++{name}", f"{name}+=1")
    return name if is_name(name) and starts_at_zero and counts else None
