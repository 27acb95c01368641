"""Recognizes an operator that is random by design. Its outputs may depend on the core count."""

import re

from asctwin.operator_testing.definition import Definition
from asctwin.operator_testing.layout import FolderLayout
from asctwin.operator_testing.sources import read_code

_RANDOM_TYPE = re.compile(r"Random|Randperm|Bernoulli|Multinomial|GenMask|^Stateless")
_GENERATOR = re.compile(r"philox", re.I)


def sign_of_randomness(definition: Definition, layout: FolderLayout) -> str | None:
    names = [*(p.name for p in definition.inputs), *(a.name for a in definition.attributes)]
    if seeds := [name for name in names if "seed" in name.lower()]:
        return f"it takes {seeds[0]}"
    if _RANDOM_TYPE.search(definition.type):
        return "its name says so"
    if not layout.has_several_operators:
        for path in sorted(layout.project.kernel_folder.rglob("*.[ch]*")):
            if path.is_file() and _GENERATOR.search(read_code(path)):
                return f"{path.name} uses Philox"
    return None
