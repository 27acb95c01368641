import runpy
from pathlib import Path


def test_the_operators_page_lists_what_the_library_supports():
    tool = runpy.run_path(str(Path(__file__).parents[2] / "tools" / "support_table.py"))
    assert tool["table"]() in tool["PAGE"].read_text(encoding="utf-8"), "run the tool again"
