import re
import subprocess
import sys


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True)


def test_version():
    assert re.fullmatch(r"asctwin \d+\.\d+\.\d+\n", python("-m", "asctwin", "--version").stdout)


def test_unknown_command_is_bad_usage():
    result = python("-m", "asctwin", "frobnicate")
    assert result.returncode == 2
    assert "frobnicate" in result.stderr


def test_parsing_arguments_loads_no_heavy_module():
    script = """
import sys, asctwin.cli
try:
    asctwin.cli.main(["--help"])
finally:
    print(sorted({"numpy", "asctwin._core"} & set(sys.modules)))
"""
    assert python("-c", script).stdout.endswith("\n[]\n")
