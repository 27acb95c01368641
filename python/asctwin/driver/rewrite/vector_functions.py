"""Tells the checker where a vector function starts and ends, even if it is called directly.

__simd_vf__ void f() {    becomes    void f() { <a vector scope>;
"""

from asctwin.driver.rewrite.statements import function_after, top_level
from asctwin.driver.rewrite.tokens import Tokens


def rewrite_vector_functions(tokens: Tokens) -> None:
    for qualifier in tokens.find_all("__simd_vf__"):
        tokens.erase(qualifier)
        _, body = function_after(tokens, qualifier)
        if body is None:
            continue
        declaration = top_level(tokens, tokens.statement_start(qualifier) - 1, body)
        if all(tokens[index] != "constexpr" for index in declaration):
            tokens.append(body, " const ::asctwin::VectorScope asctwin_vector_function;")
