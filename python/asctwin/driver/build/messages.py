"""Shortens a compiler's errors about calls into asctwin's headers, and puts the user's line first.

    k.asc:6:6: error: no matching function for call to 'Add(LocalTensor<half>, ..., int)'
        6 |   Add(z, x, y, 8);
      deduced conflicting types for parameter 'T' ('half' and 'float')
      accepted: Add(LocalTensor<T> dst, LocalTensor<T> a, LocalTensor<T> b, int64_t count)

Any other message stays as it is, apart from the spelling of asctwin's types.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from asctwin.driver.build.declarations import declared_form, type_aliases
from asctwin.driver.build.vendor_headers import describe_missing_header

_MOST_FORMS = 4
_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_PLACE = r"(?P<path>\S.*?):(?P<line>\d+)(?::(?P<column>\d+))?"
_INCLUDED = re.compile(rf"(?:In file included| +) from {_PLACE}[:,]")
_LOCATED = re.compile(rf"{_PLACE}: (?:(?P<kind>(?:fatal )?error|warning|note): )?(?P<text>.*)")
_SCOPE = re.compile(r"\S.*?: (?P<text>(?:In|At) .*:)")
_INSTANCE = re.compile(
    r"\s*(?:recursively )?required |\s*in ['\u2018]constexpr|in instantiation|while "
)
_WRONG_CALL = re.compile(r"no match|no viable overloaded|call (?:of|to) .* is ambiguous")
_MISSING = re.compile(r"(.+): No such file or directory|'(.+)' file not found")
_COUNT = re.compile(r"candidate expects|requires .* provided")
_NO_REASON = re.compile(r"candidate: |\s*template argument deduction|candidate function$")
_LAUNCH = re.compile(r"ConfiguredKernel<.*(?:<lambda\(.*?\)>|\(lambda at [^)]*\))(?:, (.*?))?>[)']")
_INNER_NAMESPACE = re.compile(r"\b(?:checked|fast)_[a-z0-9]+::")
_SAME_TWICE = re.compile(r"(['\u2018][^'\u2019]*['\u2019]) [{(]aka \1[})]")
_TELLING = re.compile(r"conflicting|deduce|infer|no known conversion")
_NAMESPACE = re.compile(r"\b(?:AscendC|twin|asctwin(?:::[a-z_]+)*)::")


class _Line(NamedTuple):
    kind: str  # error, warning, note, instance, scope, included, or "" for quoted code
    path: str
    number: int
    column: int
    text: str


@dataclass
class _Diagnostic:
    raw: list[str] = field(default_factory=list)
    lines: list[_Line] = field(default_factory=list)
    headline: _Line | None = None


def explain(messages: str, preprocessed: str, own_dirs: tuple[str, ...]) -> str:
    """`own_dirs` hold asctwin's headers."""
    messages = _INNER_NAMESPACE.sub("", messages)
    for spelling, alias in type_aliases(preprocessed).items():
        messages = re.sub(rf"{re.escape(spelling)}(?: (?=>))?", alias, messages)
    messages = _SAME_TWICE.sub(r"\1", messages)
    return "".join(map(_Explainer(preprocessed, own_dirs).explain, _diagnostics(messages)))


class _Explainer:
    def __init__(self, preprocessed: str, own_dirs: tuple[str, ...]) -> None:
        self._preprocessed = preprocessed
        self._own_dirs = own_dirs
        self._blamed: set[tuple[str, int]] = set()
        self._last_was_ours = False

    def explain(self, diagnostic: _Diagnostic) -> str:
        error, unchanged = diagnostic.headline, "".join(diagnostic.raw)
        if error is None or error.kind != "error":
            return unchanged
        follows_ours, self._last_was_ours = self._last_was_ours, self._is_ours(error)
        if missing := _MISSING.fullmatch(error.text):
            note = describe_missing_header(missing[1] or missing[2])
            return unchanged + (f"note: {note}\n" if note else "")
        if self._is_ours(error):
            lines = self._error_in_our_header(diagnostic, error)
            if lines is None:
                return "" if follows_ours else unchanged
        elif _WRONG_CALL.match(error.text) and any(map(self._is_ours, _candidates(diagnostic))):
            lines = self._wrong_call(diagnostic, error)
        else:
            return unchanged
        text = "".join(f"{line}\n" for line in lines)
        has_colour = _COLOUR.search(unchanged)
        return text.replace("error:", "\x1b[1;31merror:\x1b[0m", 1) if has_colour else text

    def _is_ours(self, line: _Line) -> bool:
        return line.path.startswith(self._own_dirs)

    def _users_lines(self, diagnostic: _Diagnostic, kind: str) -> list[_Line]:
        lines = (line for line in diagnostic.lines if line.kind == kind)
        return [line for line in lines if not self._is_ours(line) and "<" not in line.path]

    def _error_in_our_header(self, diagnostic: _Diagnostic, error: _Line) -> list[str] | None:
        """None if the compiler names no line of the user's."""
        callers = self._users_lines(diagnostic, "instance")
        if error.text.startswith(("#error", '"')):
            callers = self._users_lines(diagnostic, "included")[:: 1 if "#" in error.text else -1][
                :1
            ]
        if not callers:
            return None
        if (callers[0].path, callers[0].number) in self._blamed:
            return []
        self._blamed.add((callers[0].path, callers[0].number))
        text = re.sub(r"^static.assert\w* failed(?:: | .*?\"(?=.*\"$))|^#error ", "", error.text)
        lines = _headline(callers[0], text.strip('"'))
        instances = (line.text for line in diagnostic.lines if line.kind in ("scope", "instance"))
        if instance := next(filter(None, map(_instance_name, instances)), None):
            lines.append(f"  in {instance}")
        return [*lines, *_called_from(callers[1:]), f"  from {error.path}:{error.number}"]

    def _wrong_call(self, diagnostic: _Diagnostic, error: _Line) -> list[str]:
        instances = self._users_lines(diagnostic, "instance")
        callers = _called_from([line for line in instances if line.number != error.number])
        if launch := _LAUNCH.search(error.text):
            text = "the launch's arguments do not fit the kernel's parameters"
            accepted = _NAMESPACE.sub("", launch[1] or "")
            return [*_headline(error, text), f"  accepted: ({accepted})"]
        # The forms with the right number of arguments are the likeliest to have been meant.
        ranked = sorted(_reasons(diagnostic), key=lambda pair: bool(_COUNT.search(pair[1])))
        telling = (reason for _, reason in ranked if _TELLING.search(reason) or len(ranked) == 1)
        reason = _NAMESPACE.sub("", next(telling, ""))
        forms = list(dict.fromkeys(filter(None, (self._form(line) for line, _ in ranked))))
        shown = [f"  accepted: {form}" for form in forms[:_MOST_FORMS]]
        if len(forms) > _MOST_FORMS:
            shown.append(f"  and {len(forms) - _MOST_FORMS} more; --verbose shows them")
        text = re.sub(r"&(?=[,)])", "", _NAMESPACE.sub("", error.text))
        return [*_headline(error, text), *([f"  {reason}"] if reason else []), *shown, *callers]

    def _form(self, candidate: _Line) -> str | None:
        form = declared_form(self._preprocessed, candidate.path, candidate.number, candidate.column)
        # The forms of an operator, and those for taking an address, are our own devices.
        if not form or form.startswith("operator") or "ByAddress" in form:
            return None
        return _NAMESPACE.sub("", form)


def _diagnostics(messages: str) -> Iterator[_Diagnostic]:
    """g++ says where it was before an error, and clang in notes after it."""
    current, context = _Diagnostic(), _Diagnostic()
    for raw in messages.splitlines(keepends=True):
        line = _parse(_COLOUR.sub("", raw).rstrip("\n"))
        is_context = line.kind in ("included", "scope") or (
            line.kind == "instance" and ": note: " not in _COLOUR.sub("", raw)
        )
        context.raw.append(raw)
        context.lines.append(line)
        if is_context or (not line.kind and len(context.raw) > 1):
            continue
        # g++ also reports as errors why it rejected a candidate.
        is_reason = line.kind == "error" and _is_inside_candidate(current)
        if line.kind in ("error", "warning") and not is_reason:
            yield current
            current = _Diagnostic(headline=line)
        current.raw += context.raw
        current.lines += context.lines
        context = _Diagnostic()
    yield current
    yield context


def _is_inside_candidate(diagnostic: _Diagnostic) -> bool:
    last = next((line for line in reversed(diagnostic.lines) if line.kind), None)
    return last is not None and last.text.endswith("deduction/substitution failed:")


def _parse(text: str) -> _Line:
    if place := _INCLUDED.fullmatch(text):
        return _Line("included", place["path"], int(place["line"]), 0, "")
    if place := _LOCATED.fullmatch(text):
        kind = (place["kind"] or "").removeprefix("fatal ")
        if kind in ("", "note") and _INSTANCE.match(place["text"]):
            kind = "instance"
        return _Line(
            kind, place["path"], int(place["line"]), int(place["column"] or 0), place["text"]
        )
    if scope := _SCOPE.fullmatch(text):
        return _Line("scope", "", 0, 0, scope["text"])
    return _Line("", "", 0, 0, text)


def _is_candidate(line: _Line) -> bool:
    return (
        line.kind == "note" and line.text.startswith("candidate") and " expects " not in line.text
    )


def _candidates(diagnostic: _Diagnostic) -> list[_Line]:
    return list(filter(_is_candidate, diagnostic.lines))


def _reasons(diagnostic: _Diagnostic) -> list[tuple[_Line, str]]:
    """Each candidate, with the first thing that is said against it."""
    reasons: list[tuple[_Line, str]] = []
    for line in diagnostic.lines:
        if _is_candidate(line):
            reasons.append((line, ""))
        if (
            reasons
            and not reasons[-1][1]
            and line.kind == "note"
            and not _NO_REASON.match(line.text)
        ):
            text = re.sub(r"^candidate .*?(?:ignored|not viable): ", "", line.text.strip())
            reasons[-1] = (reasons[-1][0], text)
    return reasons


def _instance_name(text: str) -> str | None:
    """Such as Exp<bool>, or Exp with T = bool."""
    if found := re.search(r"(\w+)\([^\[]*\[with ([^;\]]*)", text):
        return f"{found[1]}, with {_NAMESPACE.sub('', found[2])}"
    found = re.search(r"in instantiation of .*?'(.*)'", text)
    return _NAMESPACE.sub("", found[1]) if found else None


def _headline(place: _Line, text: str) -> list[str]:
    lines = [f"{place.path}:{place.number}:{place.column or 1}: error: {text}"]
    try:
        code = Path(place.path).read_bytes().splitlines()[place.number - 1]
    except (OSError, IndexError):
        return lines
    return [*lines, f"{place.number:5} | {code.decode(errors='replace').strip()}"]


def _called_from(callers: list[_Line]) -> list[str]:
    places = dict.fromkeys(f"{caller.path}:{caller.number}" for caller in callers)
    return [f"  instantiated from {', '.join(places)}"] if places else []
