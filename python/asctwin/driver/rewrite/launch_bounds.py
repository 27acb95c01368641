"""Makes a function that threads start in check their number against its launch bound.

__simt_vf__ __launch_bounds__(256) void f() {    becomes    void f() { <check for 256>;
"""

from contextlib import suppress

from asctwin.driver.errors import SourceError
from asctwin.driver.rewrite.statements import function_after
from asctwin.driver.rewrite.tokens import Tokens

_DEFAULT_BOUND = "::asctwin::arch::kTarget.simt.default_launch_bound"


class LaunchBounds:
    """Rewrites the pieces of one source, in order."""

    def __init__(self) -> None:
        self._bounded_elsewhere: set[str] = set()

    @staticmethod
    def concerns(text: str) -> bool:
        return any(word in text for word in ("__launch_bounds__", "__simt_vf__", "threadIdx."))

    def rewrite(self, tokens: Tokens) -> None:
        bounds: dict[int, str] = {}
        for qualifier in tokens.find_all("__launch_bounds__"):
            if tokens[qualifier + 1] != "(":
                raise tokens.error(qualifier, "__launch_bounds__ needs a number of threads")
            closing = tokens.partner(qualifier + 1)
            name, body = function_after(tokens, closing + 1)
            if body is None:
                self._bounded_elsewhere.add(name)
            else:
                bounds[body] = tokens.one_line(qualifier + 1, closing)
            for index in range(qualifier, closing + 1):
                tokens.erase(index)

        index_uses = [i for i in tokens.find_all("threadIdx") if tokens[i + 1] == "."]
        vector_functions = tokens.find_all("__simt_vf__")
        for qualifier in [*vector_functions, *tokens.find_all("__global__")]:
            name, body = function_after(tokens, qualifier)
            if body is None or (name in self._bounded_elsewhere and body not in bounds):
                continue
            needs_threads = qualifier in vector_functions or _holds_any(tokens, body, index_uses)
            arguments = f"{bounds.get(body, _DEFAULT_BOUND)}, {str(needs_threads).lower()}"
            tokens.append(body, f" ::asctwin::simt::RequireLaunchBound<{arguments}>();")
        for qualifier in vector_functions:
            tokens.erase(qualifier)


def _holds_any(tokens: Tokens, body: int, indices: list[int]) -> bool:
    end = body
    with suppress(SourceError):  # an #include may have cut the body in two
        end = tokens.partner(body)
    return any(body < index < end for index in indices)
