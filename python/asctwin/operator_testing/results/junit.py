"""Writes results as JUnit XML, which CI servers display."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from asctwin.files.atomic import replacing
from asctwin.operator_testing.results.result import Result, Verdict

_TAGS = {
    Verdict.FAIL: "failure",
    Verdict.ERROR: "error",
    Verdict.KNOWN: "skipped",  # as pytest writes an expected failure
    Verdict.SKIP: "skipped",
}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _text(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)


def write_junit(path: Path, results_by_operator: Mapping[str, Sequence[Result]]) -> None:
    root = Element("testsuites")
    for operator, results in results_by_operator.items():
        _add_suite(root, operator, results)
    indent(root)
    with replacing([path]) as (file,):
        ElementTree(root).write(file, encoding="utf-8", xml_declaration=True)


def _add_suite(root: Element, operator: str, results: Sequence[Result]) -> None:
    counts = Counter(result.verdict for result in results)
    suite = SubElement(
        root,
        "testsuite",
        name=_text(operator),
        tests=str(len(results)),
        failures=str(counts[Verdict.FAIL]),
        errors=str(counts[Verdict.ERROR]),
        skipped=str(counts[Verdict.SKIP] + counts[Verdict.KNOWN]),
        time=f"{sum(result.seconds for result in results):.3f}",
    )
    for result in results:
        names = {"classname": _text(operator), "name": _text(result.case.name)}
        case = SubElement(suite, "testcase", names, time=f"{result.seconds:.3f}")
        details = _text("\n".join(result.details))
        if result.verdict in _TAGS:
            SubElement(
                case, _TAGS[result.verdict], message=details.partition("\n")[0]
            ).text = details
        elif details:
            SubElement(case, "system-out").text = details
