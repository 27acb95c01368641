"""`asctwin cc` never writes over one of its inputs."""

from pathlib import Path

import pytest

from asctwin.driver.cc import stand_in_for_compiler

FILES = {"a.asc": '#include "a b.h"\n', "a b.h": "int a;\n", "b.d": "", "o.o": "o", "libl.a": "l"}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in (FILES | {"flags": "-O0"}).items():
        Path(name).write_text(text)
    Path("link").symlink_to("a.asc")


@pytest.mark.parametrize(
    "words",
    [
        *(f"{goal}|a.asc|-o|./a.asc" for goal in ("-E", "-M", "-S", "-c", "-lib", "-shared")),
        *(f"{goal}|a.asc|-o|a b.h" for goal in ("-E", "-MM", "-c", "-shared")),
        "-E|a.asc|-o|link",
        "-c|a.asc|-MD|-MF|a.asc",
        "-c|a.asc|-MD|-MF|a b.h",
        "-M|a.asc|-MF|a b.h",
        "-c|a.asc|-MD|-include|b.d|-o|b.o",
        "-lib|o.o|-o|o.o",
        "-lib|a.asc|-L.|-ll|-o|libl.a",
        "-E|a.asc|@flags|-o|flags",
    ],
)
def test_an_output_that_is_an_input_is_refused(words):
    with pytest.raises(ValueError, match="would replace the input"):
        stand_in_for_compiler(["--host", *words.split("|")])
    assert {name: Path(name).read_text() for name in FILES} == FILES


def test_an_old_output_is_replaced():
    assert stand_in_for_compiler(["--host", "-E", "a.asc", "-o", "o.o", "-MMD", "-MF", "b.d"]) == 0
    assert "int a;" in Path("o.o").read_text()
    assert Path("b.d").read_text() == "a.o: a.asc a\\ b.h\n"
