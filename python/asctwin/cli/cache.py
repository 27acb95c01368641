"""`asctwin cache`."""

import argparse

from asctwin.cli.common import ExitCode, Subparsers


def register(subparsers: Subparsers) -> None:
    summary = "show or clear the cache of builds"
    parser = subparsers.add_parser(
        "cache",
        help=summary,
        description=summary,
        epilog="ASCTWIN_CACHE_DIR sets the folder, and ASCTWIN_CACHE_SIZE the limit, such as 10G.",
    )
    parser.add_argument("action", nargs="?", choices=("show", "clear"), default="show")
    parser.add_argument("--clear", action="store_true", help="the same as `clear`")
    parser.set_defaults(handler=_cache)


def _cache(arguments: argparse.Namespace) -> int:
    from asctwin.driver.cache_folder import cache_folder, size_limit, stored_entries, trim

    limit = size_limit()
    if arguments.clear or arguments.action == "clear":
        trim(0)
    sizes: dict[str, list[int]] = {}
    for entry in stored_entries():
        sizes.setdefault(entry.folder.parent.name, []).append(entry.size)
    total = sum(map(sum, sizes.values()))
    print(f"{cache_folder()}: {_mebibytes(total)} of at most {_mebibytes(limit)}")
    for kind, entries in sorted(sizes.items()):
        print(f"  {kind:12}{len(entries):6}{_mebibytes(sum(entries)):>14}")
    return ExitCode.OK


def _mebibytes(size: int) -> str:
    return f"{size / 2**20:.1f} MiB"
