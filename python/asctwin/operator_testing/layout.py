"""Finds an operator's sources, and the folders that its includes expect."""

import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from asctwin.arch import Generation, generations
from asctwin.driver.cache_folder import CacheEntry, digest
from asctwin.operator_testing.build_settings import BuildSettings, read_build_settings
from asctwin.operator_testing.project import open_project, same_name, snake_case
from asctwin.operator_testing.sources import included_headers, read_code, read_source

_CONFIG = "scripts/kernel/binary_config/ascendc_config.json"
_CHIP_NAME = re.compile(r"arch\d\d|ascend\d{3}")
_SOURCE_SUFFIXES = (".cpp", ".cc", ".h", ".hpp", ".inc", ".asc", ".py", ".csv", ".txt")
_OTHER_API = re.compile(r"ttk_(aclnn|e2e|geir)")
_ATK_LIST = re.compile(r"(\w+_)?(atk|all)_.*\.json")
_INFERENCE = re.compile(r"infer_?shape|_infer$|_proto$")
_REGISTERS_TILING = re.compile(r"IMPL_OP_OPTILING|SetTiling\(")
_ENTRY = re.compile(r'"opInterface\.value"\s*,\s*"(\w+)"')
_FUNCTION = re.compile(r"\bvoid\s+(?:__\w+\s+)*(\w+)\s*\(")
_METHOD = re.compile(r"^\w[^(=\n]*\s(\w+)::\w+\([^;{]*\{", re.M)
_BASE_CLASS = re.compile(r"\bclass\s+(\w+)\s*:\s*public\s+(\w+)")
# Under a repository's root: what all its operators share.
_SHARED_HEADERS = (
    *("common/inc", "common/inc/op_host"),
    *("common/include", "common/stub/op_tiling", "utils/inc"),
)
_SHARED_SOURCES = ("common/src", "common/stub/op_tiling", "utils/src")
_SHARED_KERNEL_HEADERS = (
    "common/include",
    "common/include/kernel",
    "utils/inc",
    "utils/inc/kernel",
)


class FolderLayout:
    """`op` chooses among the operators that the folder defines."""

    def __init__(
        self, folder: Path, chip: Generation, opbase: Path | None = None, op: str | None = None
    ) -> None:
        self.chip = chip
        self.project = open_project(folder)
        self.folder = self.project.folder
        self.repository = next((p for p in self.folder.parents if (p / _CONFIG).is_file()), None)
        self.opbase = self._find_opbase(opbase)
        self._op = op

    @cached_property
    def op_type(self) -> str | None:
        """None if only the built host code can tell."""
        return self.project.choose(self._op)

    @property
    def has_several_operators(self) -> bool:
        return len(self.project.operators) > 1

    @cached_property
    def name(self) -> str:
        """As its golden and its repository's configuration know it."""
        if self.op_type and self.has_several_operators:
            is_namesake = same_name(self.op_type, self.folder.name)
            return self.folder.name if is_namesake else snake_case(self.op_type)
        return self.folder.name

    @cached_property
    def entry_names(self) -> list[str]:
        """What its __global__ function may be called, the likeliest first."""
        files = self.project.operators.get(self.op_type or "", [])
        texts = (self.project.host_code[path] for path in files)
        stated = [n for text in texts if text.count("OP_ADD") == 1 for n in _ENTRY.findall(text)]
        return [self.name, *stated, *filter(None, [self.op_type])]

    @cached_property
    def root(self) -> Path | None:
        """The repository's. Other projects keep shared headers above their groups of operators."""
        return self.repository or next(
            (p for p in self.folder.parents[1:3] if _existing(p / h for h in _SHARED_HEADERS)), None
        )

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
        kernels, suffix = self.project.kernel_folder, self.chip.entry_suffix
        others = tuple({chip.entry_suffix for chip in generations()} - {suffix, ""})
        patterns = [*(f"{own}/*.cpp" for own in self.chip.folders), f"*{suffix}.cpp", "*.cpp"]
        if not self.project.is_flat:
            patterns += [f"*/**/{pattern}" for pattern in patterns]
        for pattern in patterns:
            fits = {
                path: fit
                for path in sorted(kernels.glob(pattern))
                if not path.stem.endswith(others)
                and not self._is_for_another_chip(str(path.parent.relative_to(kernels)))
                and any(fit := self._fit_as_entry(path))
            }
            if fits:
                return max(fits, key=fits.__getitem__)
        named = f" named {self.name}" if self.has_several_operators else ""
        raise ValueError(
            f"{kernels} has no .cpp file with a __global__ function{named} "
            f"for the {self.chip.product}"
        )

    def _fit_as_entry(self, path: Path) -> tuple[bool, bool, bool]:
        """The evidence, from the strongest. A macro or a header may hold the __global__."""
        text, suffix = read_code(path), self.chip.entry_suffix
        functions = _FUNCTION.findall(text)
        defines = any(same_name(f, name) for f in functions for name in self.entry_names)
        has_entry = "__global__" in text
        if not has_entry:  # a method may have the operator's name
            defines = self.name in functions
        is_namesake = path.stem.removesuffix(suffix) == self.name and (
            has_entry or defines or path.stem != self.name
        )
        return is_namesake, defines, has_entry and not self.has_several_operators

    @cached_property
    def build_settings(self) -> BuildSettings:
        config = None if self.repository is None else self.repository / _CONFIG
        return read_build_settings(self._cmake_text, config, self.name, self.chip)

    def is_for_this_chip(self, path: Path) -> bool:
        """Whether it is one of the operator's own files, and not in another chip's folder."""
        is_own = path.is_relative_to(self.folder)
        return is_own and not self._is_for_another_chip(str(path.relative_to(self.folder)))

    def _is_for_another_chip(self, path: str) -> bool:
        ours = (*self.chip.folders, *self.chip.configs)
        return any(not path.startswith(ours, name.start()) for name in _CHIP_NAME.finditer(path))

    @cached_property
    def _host_sources(self) -> list[Path]:
        """Those for this device come last, so that what they register wins."""
        code, host = self.project.host_code, self.project.host_folder
        names = {path: str(path.relative_to(host)) for path in code if path.suffix == ".cpp"}
        usable = [path for path, name in names.items() if "op_api" not in name]
        kept = [path for path in usable if not self._is_for_another_chip(names[path])]
        kept.sort(key=lambda path: any(own in names[path] for own in self.chip.folders))
        # A shared tiling may name another chip's class, in a branch that this chip never takes.
        while needed := _needed_by(kept, [path for path in usable if path not in kept], code):
            kept = needed + kept
        return kept

    def tiling_sources(self) -> list[Path]:
        return [path for path in self._host_sources if not _INFERENCE.search(path.stem)]

    def inference_sources(self) -> list[Path]:
        return [path for path in self._host_sources if _INFERENCE.search(path.stem)]

    def shared_sources(self) -> list[Path]:
        """The repository's sources that are named like a header which this host code includes."""
        folders = [self.root / name for name in _SHARED_SOURCES] if self.root else []
        unused = [path for folder in folders for path in sorted(folder.rglob("*.cpp"))]
        unused = [path for path in unused if "op_api" not in path.parts]
        used: list[Path] = []
        new = self.tiling_sources()
        while new and unused:
            headers = included_headers(new, self.host_include_dirs, self._is_in_repository)
            stems = {h.stem for h in headers if any(map(h.is_relative_to, self._shared_dirs))}
            new = [path for path in unused if path.stem in stems]
            used, unused = used + new, [path for path in unused if path not in new]
        return used

    def _is_in_repository(self, path: Path) -> bool:
        return path.is_relative_to(self.root or self.folder)

    @cached_property
    def host_dependencies(self) -> list["FolderLayout"]:
        """The other folders whose host code this one's needs."""
        folders = dict.fromkeys([*self._included_operators(), *self._tiling_providers()])
        return [FolderLayout(folder, self.chip, self.opbase) for folder in folders]

    def _tiling_providers(self) -> list[Path]:
        """An operator with no tiling function of its own has it among its DEPENDENCIES."""
        code = self.project.host_code
        if any(_REGISTERS_TILING.search(code[path]) for path in self.tiling_sources()):
            return []
        return self._declared_dependencies()

    def _declared_dependencies(self) -> list[Path]:
        lists = re.findall(r"(?:DEPENDENCIES|add_dependent_ops\()([\sa-z0-9_]+)", self._cmake_text)
        places = [self.folder.parent, *(self.repository.glob("*/") if self.repository else ())]
        folders = [place / name for name in " ".join(lists).split() for place in places]
        return [folder for folder in folders if (folder / "op_host").is_dir()]

    @cached_property
    def _cmake_text(self) -> str:
        files = (self.folder / part / "CMakeLists.txt" for part in (".", "op_host", "op_kernel"))
        return re.sub("#.*", "", "\n".join(read_source(path) for path in files if path.is_file()))

    def _included_operators(self) -> list[Path]:
        def owner(header: Path) -> Path | None:
            return next((p.parent for p in header.parents if p.name == "op_host"), None)

        headers = included_headers(
            self.tiling_sources(), self.host_include_dirs, lambda h: owner(h) == self.folder
        )
        return [
            folder
            for folder in map(owner, headers)
            if folder and folder != self.folder and folder.name not in ("inc", "op_common")
        ]

    def opbase_include_dirs(self, *more: str) -> list[Path]:
        folders = ("include/op_common", "pkg_inc/op_common", *more)
        return [self.opbase / folder for folder in folders] if self.opbase else []

    @cached_property
    def host_include_dirs(self) -> list[Path]:
        own = [f"op_host/{name}" for name in self.chip.folders]
        folders = [self.folder / name for name in ("op_host", *own, "op_kernel", ".")]
        others = [folder / "op_host" for folder in self._declared_dependencies()]
        # It is mostly for the entries, so it must not hide another header.
        last = [self.root / "common/inc/op_api"] if self.root else []
        return _existing([*folders, self.folder.parent, *self.shared_include_dirs, *others, *last])

    @cached_property
    def shared_include_dirs(self) -> list[Path]:
        return _existing(
            [*filter(None, [self.root]), *self._shared_dirs, *self.opbase_host_include_dirs]
        )

    @property
    def _shared_dirs(self) -> list[Path]:
        return [self.root / name for name in _SHARED_HEADERS] if self.root else []

    @property
    def opbase_host_include_dirs(self) -> list[Path]:
        return self.opbase_include_dirs("include", "pkg_inc", "include/op_common/op_host")

    @cached_property
    def kernel_include_dirs(self) -> list[Path]:
        folders = [self.kernel_source.parent, self.project.kernel_folder]
        if self.root:
            installed = self._installed_layout(self.root)
            folders += [installed / up for up in (".up", ".up/2", ".up/2/3", ".up/2/3/4", "")]
            folders += [self.root / name for name in _SHARED_KERNEL_HEADERS]
            folders += [
                self.folder.parent / "common",
                *sorted(self.root.glob("third_party/*/include")),
            ]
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
        return authored_files(self.folder)

    def case_lists(self) -> list[Path]:
        return [path for path, name in self._lists() if not self._is_for_another_chip(name)]

    def other_chips_case_lists(self) -> list[Path]:
        return [path for path, name in self._lists() if self._is_for_another_chip(name)]

    def entry_case_lists(self) -> list[Path]:
        """ATK's, whose cases are calls of an aclnn entry."""
        lists = (p for p in sorted(self.folder.glob("tests/**/*.json")) if _ATK_LIST.match(p.name))
        return [p for p in lists if not self._is_for_another_chip(str(p.relative_to(self.folder)))]

    @cached_property
    def reads_strides(self) -> bool:
        """Whether its host code can tell a view from a dense tensor."""
        layouts = (self, *self.host_dependencies)
        return any("InputStride" in t for one in layouts for t in one.project.host_code.values())

    def _lists(self) -> list[tuple[Path, str]]:
        lists = sorted(self.folder.glob("tests/**/ttk*.csv"))
        names = ((path, str(path.relative_to(self.folder))) for path in lists)
        return [(path, name) for path, name in names if not _OTHER_API.search(name)]


def authored_files(folder: Path) -> list[Path]:
    """The files that an operator's author wrote, as far as their names tell."""
    paths = folder.rglob("*")
    return [p for p in paths if p.suffix in _SOURCE_SUFFIXES or _ATK_LIST.fullmatch(p.name)]


def _needed_by(users: list[Path], candidates: list[Path], code: dict[Path, str]) -> list[Path]:
    """The candidates that define the methods of a class which `users` name or derive from."""
    if not candidates:
        return []
    bases = dict(_BASE_CLASS.findall("\n".join(t for p, t in code.items() if p.suffix == ".h")))
    text = "\n".join(code[path] for path in users)
    named = set(re.findall(r"\w+", text))
    missing = (named | {bases[name] for name in named & bases.keys()}) - set(_METHOD.findall(text))
    return [path for path in candidates if missing.intersection(_METHOD.findall(code[path]))]


def _existing(folders: Iterable[Path]) -> list[Path]:
    return [folder for folder in dict.fromkeys(folders) if folder.is_dir()]
