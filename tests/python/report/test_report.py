"""`asctwin run --report`."""

import json
from html.parser import HTMLParser

import pytest

NAME = "<img src=x> & 核.asc"
SOURCE = """#include "tikicpulib.h"
__global__ void copy(GM_ADDR x) {
  AscendC::GlobalTensor<float> from;
  from.SetGlobalBuffer((__gm__ float*)x);
  auto to = AscendC::LocalMemAllocator<>().Alloc<float, 64>();
  AscendC::DataCopy(to, from, AscendC::GetBlockIdx() < 3 ? 8 : 64);  // </pre><script> 越界
}
int main() {
  auto* x = (GM_ADDR)AscendC::GmAlloc(32);
  for (int i = 0; i < 2; ++i) copy<<<4, 0>>>(x);
}
"""


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags |= {tag, *(name for name, _ in attrs)}

    def handle_data(self, data):
        self.texts += [data.strip()] if data.strip() else []


def test_reports(command, tmp_path):
    (tmp_path / NAME).write_bytes(SOURCE.encode("gbk"))

    assert command("run", NAME, "--report", "run.html").returncode == 1
    page = Page((tmp_path / "run.html").read_text())
    text = "|".join(page.texts)
    assert not page.tags & {"script", "img", "src", "href"}
    assert "1 error, 0 warnings, 2 launches. Exit code 1." in text
    assert f"out-of-bounds|{NAME}:6|" in text
    assert "// </pre><script> 越界" in text
    assert "2 times on 1 core" in text
    assert "UB: 256 of 253,952 bytes" in text
    assert "|0\N{EN DASH}2|64|0|2|" in text  # two launches of 32 bytes on each of three cores

    assert command("run", NAME, "--report=run.json", "--disable=out-of-bounds").returncode == 0
    report = json.loads((tmp_path / "run.json").read_text())
    assert report["exit_code"] == 0
    assert [(run["kernel"], run["findings"]) for run in report["launches"]] == [("copy", [])] * 2
    assert {path.name for path in tmp_path.iterdir()} == {NAME, "run.html", "run.json"}


@pytest.mark.parametrize(
    ("report", "message"), [("k.asc", "ending in .html or .json"), ("no/r.html", "no such folder")]
)
def test_a_bad_report_name_is_refused_before_anything_is_built(command, tmp_path, report, message):
    (tmp_path / "k.asc").write_text("kept")
    result = command("run", "k.asc", "--report", report)
    assert (result.returncode, message in result.stderr) == (2, True)
    assert (tmp_path / "k.asc").read_text() == "kept"
