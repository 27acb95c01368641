"""Ascend C kernels, compiled from source and launched on NumPy arrays."""

import ctypes
import json
import operator
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int64, c_uint64
from dataclasses import dataclass
from pathlib import Path

from asctwin._interruptible import call_interruptibly
from asctwin.arch import card_named, require_chip_name, unmodelled_warning
from asctwin.driver.build.module import build_module
from asctwin.driver.errors import CompilerError, SourceError
from asctwin.kernel_arguments import Argument, BoundArgument, Parameter, bind_arguments
from asctwin.report.findings import Finding, finding_of
from asctwin.report.profile.prediction import Profile, profile_of

# pytest then ends a traceback at the user's own line.
__tracebackhide__ = True

_PASSED, _FAILED = 0, 1


class KernelError(Exception):
    """A launch failed. `report` has every finding as `asctwin run` would print it, and `findings`
    has them as objects."""

    def __init__(self, report: str, findings: Iterable[Finding] = ()) -> None:
        super().__init__(report)
        self.report = report
        self.findings = tuple(findings)


class KernelWarning(UserWarning):
    """The checker found something suspicious in a launch that passed."""

    findings: tuple[Finding, ...] = ()


@dataclass
class _Outcome:
    status: int = _FAILED
    report: str = ""
    findings: tuple[Finding, ...] = ()
    record: bytes = b""


# These mirror asctwin/launch/module.h.
class _Module(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("parameters", POINTER(Parameter)), ("count", c_int64))


class _Launch(ctypes.Structure):
    _fields_ = (
        ("blocks", c_int64),
        ("tiling_key", c_uint64),
        ("dynamic_ub_bytes", c_int64),
        ("cores", c_int64),
        ("ub_bytes", c_int64),
        ("timeout_seconds", c_double),
        ("interruptible", c_bool),
        ("check_finite", c_bool),
        ("profile", c_bool),
    )


class Kernel:
    """What `compile` returns. Call it to launch."""

    def __init__(self, module_path: Path) -> None:
        self.path = module_path
        self._library = ctypes.CDLL(str(module_path))
        self._library.asctwin_module.restype = POINTER(_Module)
        self._library.asctwin_last_findings.restype = c_char_p
        self._library.asctwin_last_record.restype = c_char_p
        self._module = self._library.asctwin_module()
        self.name: str = self._module[0].name.decode()
        self._parameters = self._module[0].parameters[: self._module[0].count]

    def __call__(
        self,
        *arguments: object,
        blocks: int = 1,
        tiling_key: int = 0,
        dynamic_ub_bytes: int = 0,
        cores: int | None = None,
        ub_bytes: int | None = None,
        timeout: float | None = None,
        check_finite: bool = False,
    ) -> None:
        """Runs the kernel, which writes its results into the arrays that it is given.

        A pointer takes an array, a ctypes structure, bytes, a `Workspace` or None. A struct takes a
        ctypes structure or bytes. On a finding it raises KernelError, and changes no array.
        With `check_finite`, the first NaN or infinity that is made of finite inputs is a finding.
        """
        launch = self._options(blocks, tiling_key, dynamic_ub_bytes, cores, ub_bytes, timeout)
        launch.check_finite = check_finite
        self._run(arguments, launch)

    def profile(
        self,
        *arguments: object,
        blocks: int = 1,
        tiling_key: int = 0,
        dynamic_ub_bytes: int = 0,
        cores: int | None = None,
        ub_bytes: int | None = None,
        timeout: float | None = None,
        check_finite: bool = False,
    ) -> Profile:
        """Runs the kernel as a call does, and returns its predicted time on the card."""
        launch = self._options(blocks, tiling_key, dynamic_ub_bytes, cores, ub_bytes, timeout)
        launch.check_finite, launch.profile = check_finite, True
        return profile_of(json.loads(self._run(arguments, launch).record))

    def _options(
        self,
        blocks: int,
        tiling_key: int,
        dynamic_ub_bytes: int,
        cores: int | None,
        ub_bytes: int | None,
        timeout: float | None,
    ) -> _Launch:
        if timeout is not None and not timeout > 0:
            raise ValueError(f"{self.name}: timeout must be positive, not {timeout}")
        return _Launch(
            self._whole("blocks", blocks, 1),
            self._whole("tiling_key", tiling_key, 0, bits=64),
            self._whole("dynamic_ub_bytes", dynamic_ub_bytes, 0),
            0 if cores is None else self._whole("cores", cores, 1),
            0 if ub_bytes is None else self._whole("ub_bytes", ub_bytes, 1),
            timeout or 0,
        )

    def _run(self, arguments: Sequence[object], launch: _Launch) -> _Outcome:
        bound = bind_arguments(self.name, self._parameters, arguments)
        outcome = self._launch(bound, launch)
        if outcome.status == _FAILED:
            raise KernelError(outcome.report, outcome.findings)
        if outcome.status != _PASSED:
            raise ValueError(f"{self.name}: {outcome.report}")
        for argument in bound:
            argument.write_back()
        if outcome.report:
            warning = KernelWarning(outcome.report)
            warning.findings = outcome.findings
            warnings.warn(warning, stacklevel=3)
        return outcome

    def _launch(self, bound: Sequence[BoundArgument], launch: _Launch) -> _Outcome:
        outcome = _Outcome()

        def run(interruptible: bool) -> None:
            launch.interruptible = interruptible
            table = (Argument * len(bound))(*(argument.for_launch() for argument in bound))
            text = c_char_p()
            outcome.status = self._library.asctwin_launch_module(
                self._module, table, ctypes.byref(launch), ctypes.byref(text)
            )
            outcome.record = self._library.asctwin_last_record()
            if text.value:
                outcome.report = os.fsdecode(text.value)
                records = json.loads(self._library.asctwin_last_findings())
                outcome.findings = tuple(map(finding_of, records))

        try:
            call_interruptibly(run, self._library.asctwin_interrupt_launches)
        except BaseException as interruption:
            if outcome.report:
                interruption.add_note(outcome.report.rstrip())  # says where the kernel was
            raise
        return outcome

    def _whole(self, name: str, value: int, least: int, bits: int = 63) -> int:
        # ctypes would keep the low bits of a value that does not fit.
        if not least <= operator.index(value) < 2**bits:
            raise ValueError(
                f"{self.name}: {name} must be from {least} to 2^{bits} - 1, not {value}"
            )
        return operator.index(value)


def compile(
    path: str | os.PathLike[str],
    entry: str | None = None,
    *,
    defines: Mapping[str, object] | None = None,
    include_dirs: Iterable[str | os.PathLike[str]] = (),
    checked: bool = True,
    flags: Iterable[str] = (),
    soc: str | None = None,
) -> Kernel:
    """Builds one kernel of a source file, or finds it in the cache.

    `entry` is the kernel's name, with a template's arguments as in "add<float, 256>"; the default
    is the file's stem. `flags` are options of `asctwin cc`. `soc` names the card, such as
    "Ascend910B4"; the default is the 950. A source that does not build raises ValueError with the
    compiler's messages.
    """
    if isinstance(flags, str) or isinstance(include_dirs, str):
        raise TypeError("compile: flags and include_dirs are lists of strings, not one string")
    words = [
        *(
            f"-D{name}={int(value) if isinstance(value, bool) else value}"
            for name, value in (defines or {}).items()
        ),
        *(f"-I{os.fspath(folder)}" for folder in include_dirs),
        "--checked" if checked else "--fast",
        *flags,
    ]
    if soc is not None:
        require_chip_name("compile: soc", soc)
        if card_named(soc):
            words.append(f"--npu-soc={soc}")
        else:
            warnings.warn(unmodelled_warning(soc), KernelWarning, stacklevel=2)
    try:
        return Kernel(build_module(Path(path), entry or Path(path).stem, words))
    except (CompilerError, SourceError, FileNotFoundError) as error:
        raise error.with_traceback(None) from None  # the driver's frames explain nothing
