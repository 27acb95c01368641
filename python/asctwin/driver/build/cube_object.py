"""Joins a source's two builds in one object file, with the cube build's code kept apart.

Both define the same names. The cube build's functions and constants become local to it. Its
variables give way to the vector build's, which also runs the source's initializers and its main.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

Run = Callable[[Sequence[str | Path]], bytes]

# That of CubeRegistration in asctwin/launch/kernel_start.h.
_REGISTRATIONS = ".init_array.10101"
_DROPPED_SECTIONS = (".group", ".init_array*", f"!{_REGISTRATIONS}", ".fini_array*")
_WRITABLE = (".bss", ".data", ".tbss", ".tdata", "*COM*")


def join_builds(vector: Path, cube: Path, output: Path, compiler: Sequence[str], run: Run) -> None:
    def tool(name: str) -> str:
        return run([*compiler, f"-print-prog-name={name}"]).decode().strip()

    private, shared = [], []
    table = run([tool("nm"), "--format=sysv", "--extern-only", "--defined-only", cube]).decode()
    for name, *_, section in (line.split("|") for line in table.splitlines() if "|" in line):
        is_variable = section.startswith(_WRITABLE) and not section.startswith(".data.rel.ro")
        (shared if is_variable else private).append(name.strip())
    edits = [f"--remove-section={section}" for section in _DROPPED_SECTIONS]
    for option, names in (("localize", private), ("weaken", shared)):
        if names:
            listing = cube.with_suffix(f".{option}")
            listing.write_text("\n".join(names) + "\n")
            edits.append(f"--{option}-symbols={listing}")
    run([tool("objcopy"), *edits, cube])
    run([*compiler, "-r", "-nostdlib", vector, cube, "-o", output])
