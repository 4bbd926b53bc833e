import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from rocwise.plugin.progress import listening
from rocwise.sources import local
from rocwise.sources.files import cache
from rocwise.sources.files.cache import Cache, Version
from rocwise.sources.files.text import delimited
from tests.loading import load, refusal, rows


@pytest.fixture
def path(tmp_path, monkeypatch):
    """A file that, by the cache's clock, was written a minute ago."""
    now = time.time_ns
    monkeypatch.setattr(cache.time, "time_ns", lambda: now() + 60 * 10**9)
    (tmp_path / "table.csv").write_text('y,s,t\n1,2,"1,500"\n0,1,3\nSource: the ward\n')
    return tmp_path / "table.csv"


def test_a_follow_up_does_not_open_the_file(path, monkeypatch):
    first = load(path)[1]
    monkeypatch.delattr(local, "open_tables")
    assert load(path)[1] == first
    assert first.notes == ["Skipped 1 footnote."]


def test_another_question_reads_only_what_is_new(path):
    options = {"read_options": {"decimal": "."}}
    (first,) = load(path, **options)[0].scores
    again, new = load(path, scores=["s", "t"], **options)[0].scores
    assert again is first
    assert new.tolist() == [1500, 3]


def test_other_read_options_are_not_answered_from_it(path):
    assert rows(path, score="t", read_options={"decimal": "."})[0] == (True, 1500)
    assert rows(path, score="t", read_options={"decimal": ","})[0] == (True, 1.5)


def test_a_change_that_keeps_the_size_and_the_date_is_seen(path):
    before = Version.of(path)
    assert rows(path)[0] == (True, 2)
    while Version.of(path) == before:  # until the file system's clock has moved
        path.write_text(path.read_text().replace("1,2", "1,7"))
        os.utime(path, ns=(before.modified_ns, before.modified_ns))
    assert rows(path)[0] == (True, 7)


def test_without_a_change_time_the_content_tells(path, monkeypatch):
    monkeypatch.setattr(cache, "_KNOWS_CHANGE_TIME", False)
    status, before = path.stat(), Version.of(path)
    path.write_text(path.read_text().replace("1,2", "1,7"))
    monkeypatch.setattr(type(path), "stat", lambda _: status)
    assert Version.of(path) != before


def test_a_file_written_this_instant_is_not_remembered(path, monkeypatch):
    monkeypatch.setattr(cache.time, "time_ns", lambda: Version.of(path).changed_ns)
    assert load(path)[0].scores[0] is not load(path)[0].scores[0]


def test_a_file_that_changes_during_the_read_is_refused(path):
    with listening(lambda _: os.utime(path, (1, 1))):
        assert "changed while" in refusal(path)


def test_a_cancelled_read_stops_between_blocks(path, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 40)
    path.write_text("y,s\n" + "1,2\n0,1\n" * 500 + "a,broken,row\n")
    calls = iter(range(10))

    def cancel_soon(_):
        if next(calls, None) is None:
            raise KeyboardInterrupt

    with listening(cancel_soon), pytest.raises(KeyboardInterrupt):
        load(path)


def test_the_least_recently_used_goes_first():
    store = Cache()
    for key in "aba":
        store.get(key) or store.put(key, key, 40_000, 100_000)
    store.put("c", "c", 40_000, 100_000)
    store.put("huge", "huge", 200_000, 100_000)
    assert [store.get(key) for key in ("a", "b", "c", "huge")] == ["a", None, "c", None]


def test_threads_keep_it_within_its_bound():
    store = Cache()
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda key: store.put(key % 50, True, 9_000, 100_000), range(5_000)))
    assert sum(bool(store.get(key)) for key in range(50)) == 10
