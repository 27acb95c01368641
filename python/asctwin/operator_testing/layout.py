"""Finds an operator's sources, and the folders that its includes expect."""

import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from asctwin.arch import Generation, generations
from asctwin.driver.cache_folder import CacheEntry, digest
from asctwin.operator_testing.build_settings import BuildSettings, read_build_settings

_CONFIG = "scripts/kernel/binary_config/ascendc_config.json"
_CHIP_NAME = re.compile(r"arch\d\d|ascend\d{3}")
_SOURCE_SUFFIXES = (".cpp", ".cc", ".h", ".hpp", ".inc", ".asc", ".py", ".csv", ".txt")
_OTHER_API = re.compile(r"ttk_(aclnn|e2e|geir)")
_INFERENCE = re.compile(r"infer_?shape|_infer$|_proto$")
_REGISTERS_TILING = re.compile(r"IMPL_OP_OPTILING|SetTiling\(")
_METHOD = re.compile(r"^\w[^(=\n]*\s(\w+)::\w+\([^;{]*\{", re.M)
_BASE_CLASS = re.compile(r"\bclass\s+(\w+)\s*:\s*public\s+(\w+)")
_INCLUDE = re.compile(r'^\s*#\s*include\s*"([^"]+)"', re.M)


def read_source(path: Path) -> str:
    return path.read_text(errors="replace")


class FolderLayout:
    def __init__(self, folder: Path, chip: Generation, opbase: Path | None = None) -> None:
        self.chip = chip
        self.folder = folder.resolve()
        self.name = self.folder.name
        if not self.folder.is_dir():
            raise FileNotFoundError(f"no such folder: {folder}")
        if not any((self.folder / part).is_dir() for part in ("op_host", "op_kernel")):
            raise ValueError(f"{folder} is not an operator's folder: no op_host or op_kernel")
        self.repository = next((p for p in self.folder.parents if (p / _CONFIG).is_file()), None)
        self.opbase = self._find_opbase(opbase)

    def _find_opbase(self, chosen: Path | None) -> Path | None:
        if chosen is not None:
            if not (chosen / "pkg_inc/op_common").is_dir():
                raise ValueError(f"{chosen} is not a checkout of opbase: no pkg_inc/op_common")
            return chosen.resolve()
        if self.repository is None:
            return None
        places = (self.repository / "third_party/opbase", self.repository.parent / "opbase")
        return next((place for place in places if (place / "pkg_inc/op_common").is_dir()), None)

    @cached_property
    def kernel_source(self) -> Path:
        kernels = self.folder / "op_kernel"
        # A macro or a header may hold the __global__.
        entry = re.compile(rf"__global__|\bvoid\s+{re.escape(self.name)}\s*\(")
        suffix = self.chip.entry_suffix
        others = tuple({chip.entry_suffix for chip in generations()} - {suffix, ""})
        for pattern in (*(f"{own}/*.cpp" for own in self.chip.folders), f"*{suffix}.cpp", "*.cpp"):
            entries = [
                path
                for path in sorted(kernels.glob(pattern))
                if not path.stem.endswith(others)
                and (
                    (suffix and path.stem == self.name + suffix) or entry.search(read_source(path))
                )
            ]
            if entries:
                return min(entries, key=lambda path: path.stem.removesuffix(suffix) != self.name)
        raise ValueError(
            f"{kernels} has no .cpp file with a __global__ function for the {self.chip.product}"
        )

    @cached_property
    def build_settings(self) -> BuildSettings:
        config = None if self.repository is None else self.repository / _CONFIG
        return read_build_settings(self._cmake_text, config, self.name, self.chip)

    def _is_for_another_chip(self, path: str) -> bool:
        ours = (*self.chip.folders, *self.chip.configs)
        return any(not path.startswith(ours, name.start()) for name in _CHIP_NAME.finditer(path))

    def _host_sources(self) -> list[Path]:
        """Those for this device come last, so that what they register wins."""
        host = self.folder / "op_host"
        names = {path: str(path.relative_to(host)) for path in sorted(host.glob("**/*.cpp"))}
        usable = [path for path, name in names.items() if "op_api" not in name]
        kept = [path for path in usable if not self._is_for_another_chip(names[path])]
        kept.sort(key=lambda path: any(own in names[path] for own in self.chip.folders))
        # A shared tiling may name another chip's class, in a branch that this chip never takes.
        bases = dict(_BASE_CLASS.findall("\n".join(map(read_source, host.glob("**/*.h")))))
        while needed := _needed_by(kept, [path for path in usable if path not in kept], bases):
            kept = needed + kept
        return kept

    def tiling_sources(self) -> list[Path]:
        return [path for path in self._host_sources() if not _INFERENCE.search(path.stem)]

    def inference_sources(self) -> list[Path]:
        return [path for path in self._host_sources() if _INFERENCE.search(path.stem)]

    def host_dependencies(self) -> list["FolderLayout"]:
        """The other folders whose host code this one's needs."""
        folders = dict.fromkeys([*self._included_operators(), *self._tiling_providers()])
        return [FolderLayout(folder, self.chip, self.opbase) for folder in folders]

    def _tiling_providers(self) -> list[Path]:
        """An operator with no tiling function of its own has it among its DEPENDENCIES."""
        if any(_REGISTERS_TILING.search(read_source(path)) for path in self.tiling_sources()):
            return []
        return self._declared_dependencies()

    def _declared_dependencies(self) -> list[Path]:
        lists = re.findall(r"DEPENDENCIES([\sa-z0-9_]+)", self._cmake_text)
        places = [self.folder.parent, *(self.repository.glob("*/") if self.repository else ())]
        folders = [place / name for name in " ".join(lists).split() for place in places]
        return [folder for folder in folders if (folder / "op_host").is_dir()]

    @cached_property
    def _cmake_text(self) -> str:
        files = (self.folder / part / "CMakeLists.txt" for part in (".", "op_host", "op_kernel"))
        return re.sub("#.*", "", "\n".join(read_source(path) for path in files if path.is_file()))

    def _included_operators(self) -> list[Path]:
        found = []
        waiting, seen = self.tiling_sources(), set()
        while waiting:
            path = waiting.pop()
            for name in _INCLUDE.findall(read_source(path)):
                bases = (path.parent, *self.host_include_dirs)
                header = next(((b / name).resolve() for b in bases if (b / name).is_file()), None)
                owner = next((p for p in (header or Path()).parents if p.name == "op_host"), None)
                if header is None or owner is None or header in seen:
                    continue
                seen.add(header)
                if owner.parent == self.folder:
                    waiting.append(header)
                elif owner.parent.name not in ("inc", "op_common"):  # the shared headers
                    found.append(owner.parent)
        return found

    def opbase_include_dirs(self, *more: str) -> list[Path]:
        folders = ("include/op_common", "pkg_inc/op_common", *more)
        return [self.opbase / folder for folder in folders] if self.opbase else []

    @cached_property
    def host_include_dirs(self) -> list[Path]:
        own = [f"op_host/{name}" for name in self.chip.folders]
        folders = [self.folder / name for name in ("op_host", *own, "op_kernel", ".")]
        folders.append(self.folder.parent)
        if self.repository:
            folders += [self.repository, self.repository / "common/inc"]
            folders.append(self.repository / "common/inc/op_host")
        else:  # Other projects keep their shared headers above their groups of operators.
            above = self.folder.parent.parent
            folders += [above / "common/include", above / "utils/inc"]
        shared = [folder / "op_host" for folder in self._declared_dependencies()]
        return _existing([*folders, *self.opbase_host_include_dirs, *shared])

    @property
    def opbase_host_include_dirs(self) -> list[Path]:
        return self.opbase_include_dirs("include", "pkg_inc", "include/op_common/op_host")

    @cached_property
    def kernel_include_dirs(self) -> list[Path]:
        folders = [self.kernel_source.parent, self.folder / "op_kernel"]
        if self.repository:
            installed = self._installed_layout(self.repository)
            folders += [installed / up for up in (".up", ".up/2", ".up/2/3", ".up/2/3/4", "")]
        return _existing([*folders, *self.opbase_include_dirs()])

    def _installed_layout(self, repository: Path) -> Path:
        """Links to each op_kernel folder under its operator's name, as the toolkit installs them.

        Includes such as "../inc/platform.h" are written for that. They resolve from the empty
        folders in .up, since `..` from inside a link would lead back to the source tree.
        """
        kernels = [*repository.glob("*/*/op_kernel"), *self.folder.parent.glob("*/op_kernel")]
        links = {kernel.parent.name: str(kernel) for kernel in kernels}
        links["inc"] = str(repository / "common/inc/op_kernel")

        def link(folder: Path) -> None:
            (folder / "kernels/.up/2/3/4").mkdir(parents=True)
            for name, target in links.items():
                (folder / "kernels" / name).symlink_to(target)

        with CacheEntry("layouts", digest(["kernels, 4 deep", sorted(links.items())])) as entry:
            entry.fill(link)
            return entry.folder / "kernels"

    @property
    def golden(self) -> Path:
        return self.folder / "tests/assets/golden.py"

    def sources(self) -> list[Path]:
        """The files that its author wrote, as far as their names tell."""
        return [path for path in self.folder.rglob("*") if path.suffix in _SOURCE_SUFFIXES]

    def case_lists(self) -> list[Path]:
        return [path for path, name in self._lists() if not self._is_for_another_chip(name)]

    def other_chips_case_lists(self) -> list[Path]:
        return [path for path, name in self._lists() if self._is_for_another_chip(name)]

    def _lists(self) -> list[tuple[Path, str]]:
        lists = sorted(self.folder.glob("tests/**/ttk*.csv"))
        names = ((path, str(path.relative_to(self.folder))) for path in lists)
        return [(path, name) for path, name in names if not _OTHER_API.search(name)]


def _needed_by(users: list[Path], candidates: list[Path], bases: dict[str, str]) -> list[Path]:
    """The candidates that define the methods of a class which `users` name or derive from."""
    text = "\n".join(map(read_source, users)) if candidates else ""
    named = set(re.findall(r"\w+", text))
    missing = (named | {bases[name] for name in named & bases.keys()}) - set(_METHOD.findall(text))
    return [path for path in candidates if missing.intersection(_METHOD.findall(read_source(path)))]


def _existing(folders: Iterable[Path]) -> list[Path]:
    return [folder for folder in dict.fromkeys(folders) if folder.is_dir()]
