"""The options that an operator's own build gives its kernel, where they change a verdict."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from asctwin.arch import Generation
from asctwin.driver.arguments import NO_FINAL_CLEAN
from asctwin.operator_testing.project import same_name

_OPTIONS_CALL = re.compile(
    r"add_ops_compile_options\(\s*((?:OP_NAME\s+)?+\w[^)]*?)\sOPTIONS\s([^)]*)\)"
)
# The operators' build turns the second into the first.
_SKIPS_FINAL_CLEAN = (NO_FINAL_CLEAN, "-cce-aicore-dcci-before-kernel-end=false")


@dataclass(frozen=True)
class BuildSettings:
    auto_sync: bool = True
    options: str = ""

    @property
    def flags(self) -> list[str]:
        skips_clean = any(option in self.options for option in _SKIPS_FINAL_CLEAN)
        auto_sync = f"--cce-auto-sync={'on' if self.auto_sync else 'off'}"
        return [auto_sync, NO_FINAL_CLEAN] if skips_clean else [auto_sync]


def read_build_settings(
    cmake_text: str, config: Path | None, operator: str, chip: Generation
) -> BuildSettings:
    """From the operator's CMakeLists.txt, or else the repository's configuration."""
    configured = _configured(config, operator, chip) if config else BuildSettings()
    if options := _listed_options(cmake_text, operator, chip):
        settings = re.findall(r"--cce-auto-sync=(\w+)", options)
        return BuildSettings(settings[-1] != "off" if settings else configured.auto_sync, options)
    calls = [
        call
        for call in re.findall(r"add_kernel_sources\(([^)]*)\)", cmake_text)
        if any(name in call for name in chip.configs) or "COMPUTE_UNITS" not in call
    ]
    if not calls:
        return configured
    text = "\n".join(calls)
    setting = re.search(r"AUTO_SYNC\s+(\w+)", text)
    auto_sync = setting[1].lower() in ("true", "on") if setting else configured.auto_sync
    return BuildSettings(auto_sync, text if "OPTIONS" in text else configured.options)


def _listed_options(cmake_text: str, operator: str, chip: Generation) -> str:
    """Those of add_ops_compile_options that are for this operator, or for ALL, and this chip."""
    options = []
    for head, given in _OPTIONS_CALL.findall(cmake_text):
        op, *units = (word for word in head.split() if word not in ("OP_NAME", "COMPUTE_UNIT"))
        is_for_chip = not units or any(u.lower().startswith(tuple(chip.configs)) for u in units)
        if is_for_chip and (op == "ALL" or same_name(op, operator)):
            options.append(given)
    return "\n".join(options)


def _configured(config: Path, operator: str, chip: Generation) -> BuildSettings:
    try:
        entries = json.loads(config.read_bytes())
    except ValueError as error:
        raise ValueError(f"{config}: {error}") from None
    for entry in entries:
        is_ours = same_name(entry.get("name", ""), operator)
        for name in chip.configs:
            if is_ours and name in entry.get("compute_units", chip.configs):
                auto_sync = _for_chip(entry.get("auto_sync", True), name, True)
                options = _for_chip(entry.get("compile_options", ""), name, "")
                return BuildSettings(bool(auto_sync), str(options))
    return BuildSettings()


def _for_chip(setting: object, name: str, default: object) -> object:
    return setting.get(name, default) if isinstance(setting, dict) else setting
