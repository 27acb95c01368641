import os
import subprocess

import pytest

from asctwin.toolkit.installer import write_installer


@pytest.fixture
def install(tmp_path):
    """Packs a package of that vendor, with one file in it, and runs its installer."""

    def run(vendor, *words, file="Op.json"):
        records = tmp_path / "packages" / file / vendor / "op_impl/asctwin"
        records.mkdir(parents=True, exist_ok=True)
        (records / file).write_text("{}")
        installer = write_installer(records.parents[1], tmp_path)
        environment = os.environ | {"ASCEND_OPP_PATH": str(tmp_path / "opp")}
        return subprocess.run([installer, *words], env=environment, capture_output=True, text=True)

    return run


def test_the_latest_package_comes_first_and_replaces_its_namesake(install, tmp_path):
    for vendor, file in (("first", "Old.json"), ("second", "Op.json"), ("first", "New.json")):
        assert install(vendor, file=file).returncode == 0
    vendors = tmp_path / "opp/vendors"
    assert (vendors / "config.ini").read_text() == "load_priority=first,second\n"
    assert [path.name for path in vendors.glob("first/op_impl/asctwin/*")] == ["New.json"]
    assert sorted(path.name for path in vendors.iterdir()) == ["config.ini", "first", "second"]


def test_a_chosen_folder_gets_a_script_that_names_it(install, tmp_path):
    target = tmp_path / "my $ops/vendors/own"
    assert install("own", f"--install-path={target.parents[1]}").returncode == 0
    script = 'ASCEND_CUSTOM_OPP_PATH=/older; . "$0"; echo "$ASCEND_CUSTOM_OPP_PATH"'
    shown = subprocess.check_output(["bash", "-c", script, target / "bin/set_env.bash"], text=True)
    assert shown == f"{target}:/older\n"
    assert not (tmp_path / "opp").exists()


@pytest.mark.parametrize(
    ("existing", "words", "message"),
    [
        ("built-in", [], "belongs to a real toolkit"),
        ("vendors/own/op_api", [], "is not a package of asctwin's"),
        ("vendors", ["--install-path=here"], "needs an absolute path"),
        ("vendors", ["--upgrade"], "unknown option --upgrade"),
    ],
)
def test_a_refusal_changes_nothing(install, tmp_path, existing, words, message):
    (tmp_path / "opp" / existing).mkdir(parents=True)
    before = sorted((tmp_path / "opp").rglob("*"))
    result = install("own", *words)
    assert result.returncode == 2
    assert message in result.stderr
    assert sorted((tmp_path / "opp").rglob("*")) == before
