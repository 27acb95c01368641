import pytest

from asctwin.operator_testing.cases.case_list import read_cases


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
    (case,) = read_cases(path)
    assert (case.name, case.place) == ("a", f"{path}:{row}")
    assert tuple(case.value("input_shapes")[0]) == (2, 3)
    assert case.value("absolute_precision") == 1e-8
