"""The findings as SARIF 2.1.0, which code scanning services and editors read."""

import os
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from asctwin.report.records import Record, Summary

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_ROOT = "SRCROOT"


def sarif_log(summary: Summary, exit_code: int) -> Record:
    return log_of_findings([finding for cause in summary.causes() for finding in cause], exit_code)


def log_of_findings(findings: Sequence[Record], exit_code: int) -> Record:
    kinds = sorted({finding["kind"] for finding in findings})
    driver = {"name": "asctwin", "version": version("asctwin"), "rules": [{"id": k} for k in kinds]}
    has_error = any(finding["severity"] == "error" for finding in findings)
    run = {
        "tool": {"driver": driver},
        # A program that failed for a reason of its own may not have launched every kernel.
        "invocations": [
            {"executionSuccessful": has_error or exit_code == 0, "exitCode": exit_code}
        ],
        "originalUriBaseIds": {_ROOT: {"uri": Path.cwd().as_uri().removesuffix("/") + "/"}},
        "results": [_result(finding, kinds) for finding in findings],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _result(finding: Record, kinds: list[str]) -> Record:
    related = [
        *((note["place"], note["message"]) for note in finding["notes"]),
        *((caller, "called from here") for caller in finding["callers"]),
    ]
    return {
        "ruleId": finding["kind"],
        "ruleIndex": kinds.index(finding["kind"]),
        "level": finding["severity"],
        "message": _message(finding["message"]),
        "locations": [_location(finding["place"])] if finding["place"] else [],
        "relatedLocations": [
            {"id": number, "message": _message(text), **_location(place)}
            for number, (place, text) in enumerate(related, 1)
        ],
        "occurrenceCount": finding["count"],
        "properties": {"kernel": _unicode(finding["kernel"]), "cores": finding["cores"]},
    }


def _unicode(text: str) -> str:
    return os.fsencode(text).decode(errors="replace")


def _message(text: str) -> Record:
    # Or a reader would take "{0}" for a placeholder, and "[a](b)" for a link.
    escaped = _unicode(text).replace("{", "{{").replace("}", "}}").replace("](", "] (")
    return {"text": escaped}


def _location(place: Record | None) -> Record:
    if not place:
        return {}
    path = Path(place["file"]).absolute()
    if path.is_relative_to(Path.cwd()):
        artifact = {"uri": quote(os.fsencode(path.relative_to(Path.cwd()))), "uriBaseId": _ROOT}
    else:
        artifact = {"uri": path.as_uri()}
    region = {"startLine": place["line"]}
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}
