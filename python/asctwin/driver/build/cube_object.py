"""Joins a source's two builds in one object file, with the cube build's code kept apart.

Both define the same names. The cube build's functions and constants become local to it. Its
variables give way to the vector build's, which also runs the source's initializers and its main.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

Run = Callable[[Sequence[str | Path]], bytes]

# CubeRegistration<...>::Add of asctwin/launch/kernel_start.h.
_REGISTRATION = re.compile(r"_ZN7asctwin6launch16CubeRegistrationI\w+E3AddEv")
_DROPPED_SECTIONS = (".group", ".init_array*", ".fini_array*")
_WRITABLE = (".bss", ".data", ".tbss", ".tdata", "*COM*")


def join_builds(vector: Path, cube: Path, output: Path, compiler: Sequence[str], run: Run) -> None:
    nm, objcopy = (
        run([*compiler, f"-print-prog-name={name}"]).decode().strip() for name in ("nm", "objcopy")
    )

    def edit(option: str, lines: Iterable[str]) -> list[str]:
        listing = cube.with_suffix(f".{option}")
        text = "".join(f"{line}\n" for line in lines)
        return [f"--{option}={listing}"] if listing.write_text(text) else []

    private: list[str] = []
    shared: list[str] = []
    registrations: dict[str, str] = {}
    table = run([nm, "--format=sysv", "--defined-only", cube]).decode()
    for line in filter(lambda line: "|" in line, table.splitlines()):
        name, _, kind, *_, section = map(str.strip, line.split("|"))
        is_variable = section.startswith(_WRITABLE) and not section.startswith(".data.rel.ro")
        if _REGISTRATION.fullmatch(name):
            registrations[name] = f"asctwin_register_cube_kernel_{len(registrations)}"
        elif kind.isupper():
            (shared if is_variable else private).append(name)
    run(
        [
            objcopy,
            *(f"--remove-section={section}" for section in _DROPPED_SECTIONS),
            *edit("redefine-syms", map(" ".join, registrations.items())),
            *edit("globalize-symbols", registrations.values()),
            *edit("localize-symbols", private),
            *edit("weaken-symbols", shared),
            cube,
        ]
    )
    initializers = cube.with_suffix(".s")
    initializers.write_text(_early_calls(registrations.values()))
    joined = cube.with_name("joined.o")
    run([*compiler, "-r", "-nostdlib", vector, cube, initializers, "-o", joined])
    run([objcopy, *edit("localize-symbols", registrations.values()), joined, output])


def _early_calls(functions: Iterable[str]) -> str:
    """In assembly, since g++ drops the priority of a constructor that is in a template."""
    lines = [
        '.section .init_array.00200,"aw"',
        ".balign 8",
        *(f".quad {function}" for function in functions),
        '.section .note.GNU-stack,"",%progbits',
    ]
    return "\n".join(lines) + "\n"
