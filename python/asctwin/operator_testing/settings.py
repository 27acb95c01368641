"""What the options of `asctwin test` say about running one operator."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

# The rules on outputs that --disable takes, besides the checker's kinds.
WRONG_SHAPE, UNWRITTEN_OUTPUT, SPEC_TOLERANCE = OUTPUT_RULES = (
    "wrong-shape",
    "unwritten-output",
    "spec-tolerance",
)


@dataclass(frozen=True)
class Settings:
    """Each field has its option's name. These are all that a case's verdict can depend on."""

    fast: bool = False
    rerun_golden: bool = False
    no_golden: bool = False
    check_finite: bool = False
    deterministic: bool = False
    op: str | None = None
    case: Sequence[str] | None = None
    cases: Path | None = None
    encoding: str | None = None
    input: Sequence[str] | None = None
    output: Sequence[str] | None = None
    attr: Sequence[str] | None = None
    range: str | None = None
    golden: Path | None = None
    seed: int = 0
    timeout: float | None = None
    opbase: Path | None = None
    flags: str = ""
    cores: int | None = None
    ub_bytes: int | None = None
    max_memory: float = 1024  # in MiB
    disable: Sequence[str] | None = None
    soc: str | None = None
    set: Sequence[str] | None = None

    @classmethod
    def among(cls, options: Mapping[str, Any]) -> Self:
        return cls(**{field.name: options[field.name] for field in fields(cls)})

    def words(self, folder: Path) -> list[str]:
        """The arguments of `asctwin` that give these settings."""
        words = ["test", f"./{folder}" if str(folder).startswith("-") else str(folder)]
        for field in fields(self):
            option, value = f"--{field.name.replace('_', '-')}", getattr(self, field.name)
            if value is True:
                words.append(option)
            elif value != field.default:
                values = value if isinstance(value, list | tuple) else [value]
                words += [f"{option}={_spelled(item)}" for item in values]
        return words

    def command(self, folder: Path) -> str:
        return shlex.join(["asctwin", *self.words(folder)])

    def is_disabled(self, rule: str) -> bool:
        return rule in self._disabled()

    def checker_rules(self) -> list[str]:
        return [rule for rule in self._disabled() if rule not in OUTPUT_RULES]

    def _disabled(self) -> list[str]:
        return [rule for rules in self.disable or () for rule in rules.split(",")]


def _spelled(value: object) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


@dataclass(frozen=True)
class Extras:
    """What a run does besides judging the chosen cases."""

    explore: int | None = None  # that many more cases
    coverage: bool = False
    # After a finding, launch again without it and judge the outputs, which it would hide.
    looks_past_findings: bool = False
    build_jobs: int | None = None  # the default is one for each CPU
