"""Rewrites `kernel<<<configuration>>>(arguments)` into calls on asctwin/acl/kernel_call.h."""

from asctwin.driver.rewrite.tokens import Tokens, is_name

# Words that may stand before an expression and are no part of it.
_LEADING_KEYWORDS = frozenset({"return", "else", "do", "co_return", "constexpr"})


def rewrite_launches(tokens: Tokens) -> None:
    for opening in tokens.find_all("<<<"):
        if tokens[opening - 1] != "operator":  # as in `friend ... operator<<<T>(...)`
            _rewrite_launch(tokens, opening)


def _rewrite_launch(tokens: Tokens, opening: int) -> None:
    closing = _closing_chevrons(tokens, opening)
    first = _kernel_start(tokens, opening)
    kernel = tokens.one_line(first, opening - 1)
    name = kernel.replace("\\", "\\\\").replace('"', '\\"')
    tokens.prepend(
        first,
        f' ::asctwin::KernelCall("{name}", '
        f"[&](auto asctwin_tag) -> decltype(::asctwin::ParametersOf(asctwin_tag, {kernel})) "
        "{ return {}; }, "
        f"[&](auto&... asctwin_args) -> decltype(void({kernel}(asctwin_args...))) {{ ",
    )
    tokens.replace(opening, "(asctwin_args...); }).On(")
    tokens.replace(closing, ")")
    tokens.erase(closing + 1)
    tokens.erase(closing + 2)


def _closing_chevrons(tokens: Tokens, opening: int) -> int:
    """The last `>>>(` of the expression: an earlier one closes nested template arguments."""
    closing = None
    for index in tokens.walk(opening + 1, 1):
        if tokens[index] in (";", ")", "]", "}", "<<<"):
            break
        if [tokens[index + offset] for offset in range(4)] == [">", ">", ">", "("]:
            closing = index
    if closing is None:
        raise tokens.error(opening, "a launch needs '>>>' and then the kernel's arguments")
    return closing


def _kernel_start(tokens: Tokens, opening: int) -> int:
    """Walks left over a name such as `a::b<T, 1>`, `table[i].entry` or `(*pointer)`."""
    index = opening - 1
    while True:
        if tokens[index] == "]":
            index = tokens.partner(index) - 1
            continue
        if tokens[index] == ")":
            index = tokens.partner(index)
            if not _is_operand(tokens[index - 1]):
                return index
            index -= 1
            continue
        if tokens[index] == ">":
            index = _template_arguments_start(tokens, index) - 1
        if not _is_operand(tokens[index]):
            raise tokens.error(opening, "a launch needs the kernel's name before '<<<'")
        if tokens[index - 1] == "template":
            index -= 1
        if tokens[index - 1] not in ("::", ".", "->"):
            return index
        if tokens[index - 1] == "::" and not (
            _is_operand(tokens[index - 2]) or tokens[index - 2] == ">"
        ):
            return index - 1
        index -= 2


def _is_operand(token: str) -> bool:
    return is_name(token) and token not in _LEADING_KEYWORDS


def _template_arguments_start(tokens: Tokens, closing: int) -> int:
    depth = 0
    for index in tokens.walk(closing, -1):
        if tokens[index] in (";", "(", "[", "{"):
            break
        depth += tokens[index] == ">" and tokens[index + 1] != "="
        depth -= tokens[index] == "<" and is_name(tokens[index - 1])
        if depth == 0:
            return index
    raise tokens.error(closing, "'>' has no matching '<'")
