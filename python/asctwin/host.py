"""How the host runs the operators. Results depend on none of it."""

from asctwin import _core


def num_threads() -> int:
    """The default is ASCTWIN_NUM_THREADS, or else the CPUs that the process may use."""
    return _core.num_threads()


def set_num_threads(n: int) -> None:
    _core.set_num_threads(n)


def simd_target() -> str:
    """The default is ASCTWIN_SIMD_TARGET, or else the last of `simd_targets()`."""
    return _core.simd_target()


def simd_targets() -> list[str]:
    """Which of "scalar", "neon", "avx2" and "avx512" this CPU runs, best last."""
    return _core.simd_targets()


def set_simd_target(name: str) -> None:
    _core.set_simd_target(name)
