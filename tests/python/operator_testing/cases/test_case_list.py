import csv
import io
import random

import pytest

from asctwin.arch import default_generation
from asctwin.operator_testing.cases.case import Case
from asctwin.operator_testing.cases.case_list import choose_cases, read_case_list


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ('testcase_name,input_shapes,absolute_precision\na,"((2, 3),)",1e-8', 2),
        ("\ufeffTestcase Name;Input_Shapes;absolute_precision\r\na;((2, 3),);1,00E-08\r\n", 2),
        ("Cases\n\ntestcase_name\tinput_shapes\tabsolute_precision\n\t\t\na\t[[2, 3]]\t1e-8\n", 5),
    ],
)
def test_a_list_as_spreadsheets_save_it(tmp_path, text, row):
    path = tmp_path / "cases.csv"
    path.write_bytes(text.encode())
    (case,) = read_case_list(path).cases
    assert (case.name, case.place) == ("a", f"{path}:{row}")
    assert tuple(case.value("input_shapes")[0]) == (2, 3)
    assert case.value("absolute_precision") == 1e-8


HEADER = "testcase_name,input_shapes,remark\n"


@pytest.fixture
def read(tmp_path):
    def read(text, saved_as="utf-8", **options):
        (tmp_path / "cases.csv").write_bytes(text.encode(saved_as))
        return read_case_list(tmp_path / "cases.csv", **options)

    return read


@pytest.mark.parametrize("broken", ['a,"((2,),),', 'a,"((2,),)","note', '"a,((2)),'])
@pytest.mark.parametrize("rest", [[], ["b,((3)),", "c,((4)),"], ['b,"((3,),)",', 'c,"((4,),)",']])
def test_an_open_quote_fails_its_own_row_alone(read, broken, rest):
    first, *others = read(HEADER + "\n".join([broken, *rest])).cases
    assert first.defect == "a quote is not closed"
    assert [(c.name, c.defect) for c in others] == [("b", ""), ("c", "")][: len(rest)]


def test_a_quoted_cell_may_hold_line_breaks(read):
    a, b = read(HEADER + 'a,"((2,),\r\n(3,))","one\n\n""two"""\nb,"((4,),)" ,5" disk').cases
    assert (a.value("input_shapes"), a.cells["remark"]) == (((2,), (3,)), 'one\n\n"two"')
    assert b.place.endswith(":6") and b.value("input_shapes") == ((4,),)


def test_no_case_vanishes_behind_a_number_sign(read):
    rows = ["# small, odd, and empty", '# a,"quote', "#1,((2)),", "#2 large,((3)),", "#off,((4)),"]
    reasons = {
        case.name: case.skip_reason(default_generation())
        for case in read(HEADER + "\n".join(rows)).cases
    }
    assert reasons == {"#1": None, "#2 large": None, "#off": "its row starts with #"}


def test_an_unknown_column_is_named(read):
    assert read("input_shapes,owner,remark,input_dtypes,input_ori_dtypes\n").ignored_columns == [
        "owner",
        "input_ori_dtypes",
    ]
    for wrong, right in [("atributes", "attributes"), ("Output Shape", "output_shapes")]:
        with pytest.raises(ValueError, match=f"csv:1: no column is named .*did you mean {right}"):
            read(f"input_shapes,{wrong}\n")


@pytest.mark.parametrize(("encoding", "line"), [("gbk", 2), ("utf-16", 1)])
def test_another_encoding_has_to_be_named(read, encoding, line):
    text = HEADER + "尾块,((2)),\n"
    with pytest.raises(ValueError, match=f"csv:{line}: this is not UTF-8; .*--encoding"):
        read(text, encoding)
    assert read(text, encoding, encoding=encoding).cases[0].name == "尾块"
    with pytest.raises(ValueError, match="no text encoding is named 'hex'"):
        read(text, encoding="hex")


def test_limits(read):
    for text, cause in [
        (HEADER + "\n" * 100_000, "100,001 lines, and the limit is 100,000"),
        (HEADER + " " * 2**25, "32 MiB"),
        ("input_shapes" + "," * 2**14, "16,385 columns"),
    ]:
        with pytest.raises(ValueError, match=cause):
            read(text)


def test_cases_are_chosen_once_each_without_comparing_them(monkeypatch):
    cases = [Case(name, "", {}) for name in ("a1", "b[1]", "a2", "b1", "a1")]
    monkeypatch.setattr(Case, "__eq__", lambda *_: pytest.fail("that takes quadratic time"))
    chosen = choose_cases(cases, ["b[1]", "a*", "*"])
    assert [case.name for case in chosen] == ["b[1]", "a1", "a2", "a1", "b1"]


@pytest.mark.parametrize("seed", range(20))
def test_what_a_csv_writer_saves_is_read_back(read, seed):
    choice = random.Random(seed)
    names = ["".join(choice.choices("a中,;\t|\"'\n #", k=6)).join("<>") for _ in range(10)]
    text = io.StringIO()
    writer = csv.writer(
        text,
        delimiter=choice.choice(",;\t|"),
        quoting=choice.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
        lineterminator=choice.choice(["\n", "\r\n"]),
    )
    writer.writerows([("testcase_name", "input_shapes"), *((name, "((2, 3),)") for name in names)])
    cases = read(text.getvalue()).cases
    assert [(case.name, case.defect) for case in cases] == [(name, "") for name in names]
