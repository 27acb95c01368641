import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from asctwin.driver.cache_folder import CacheEntry, cache_folder, digest, stored_entries, trim

SIZE = 100_000


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ASCTWIN_CACHE_DIR", str(tmp_path / "cache"))


def use(name):
    """Whether the entry had to be made."""
    made = []
    with CacheEntry("things", digest(name)) as entry:
        entry.fill(lambda folder: made.append((folder / "bytes").write_bytes(bytes([name]) * SIZE)))
        assert (entry.folder / "bytes").read_bytes() == bytes([name]) * SIZE
    return bool(made)


def test_the_entry_that_was_used_longest_ago_goes_first(monkeypatch):
    monkeypatch.setenv("ASCTWIN_CACHE_SIZE", "400K")
    for name in (1, 2, 3):
        use(name)
        os.utime(cache_folder() / "things" / digest(name) / "lock", (name, name))
    assert [use(name) for name in (1, 4, 1, 4, 2)] == [False, True, False, False, True]
    assert sum(entry.size for entry in stored_entries()) <= 400 * 1024


def test_an_entry_in_use_stays():
    use(1)
    with CacheEntry("things", digest(1)):
        trim(0)
    assert not use(1)
    trim(0)
    assert use(1)


def test_an_entry_that_failed_leaves_nothing():
    with pytest.raises(ZeroDivisionError), CacheEntry("things", digest(1)) as entry:
        entry.fill(lambda folder: (folder / "bytes").write_text("half") / 0)
    assert stored_entries() == []


def test_users_side_by_side_make_an_entry_once_and_survive_eviction(monkeypatch):
    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(use, [1] * 32)) == 1
        monkeypatch.setenv("ASCTWIN_CACHE_SIZE", "1K")
        # How often an entry is evicted and made again depends on the threads' timing.
        assert sum(pool.map(use, [1, 2, 3] * 100)) >= 2


def test_the_command_shows_the_cache_and_clears_only_its_own_files(command):
    use(1)
    foreign = cache_folder() / "thesis/chapter/lock"
    foreign.parent.mkdir(parents=True)
    foreign.touch()
    shown = command("cache", ASCTWIN_CACHE_SIZE="2G").stdout.splitlines()
    assert shown[0] == f"{cache_folder()}: 0.1 MiB of at most 2048.0 MiB"
    assert shown[1].split() == ["things", "1", "0.1", "MiB"]
    assert command("cache", "clear").returncode == 0
    assert (stored_entries(), foreign.exists()) == ([], True)
    refused = command("cache", ASCTWIN_CACHE_SIZE="lots")
    assert (refused.returncode, "such as 500M" in refused.stderr) == (2, True)
