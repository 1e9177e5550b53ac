"""The store is bounded, shared, and trusts nothing that it did not write."""

import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from doc_check.core.findings import Span
from doc_check.core.store import Store, StoreTable, by_content, database
from doc_check.core.store import stored as stored_fact
from doc_check.core.store.store import SAVES_IN_MEMORY
from doc_check.markdown.document import Document

TABLE = StoreTable("test")


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "store"


def saved(folder, values):
    store = Store(str(folder))
    for key, value in values.items():
        store.put(TABLE, key, value)
    store.save()


def stored(folder, key):
    return Store(str(folder)).get(TABLE, key)


def test_another_run_works_out_only_what_is_new(folder):
    saved(folder, {"a": [1, 2], "none": None})
    asked = []
    found = Store(str(folder)).many(TABLE, ["a", "none", "b"], lambda keys: asked.extend(keys) or {"b": 2})
    assert (found, asked) == ({"a": [1, 2], "none": None, "b": 2}, ["b"])


def test_a_value_that_grows_is_written_again(folder):
    table = StoreTable("growing", revision=len)
    for item in "ab":
        store = Store(str(folder))
        store.one(table, 0, list).append(item)
        store.save()
    assert Store(str(folder)).get(table, 0) == ["a", "b"]


def test_a_fact_is_worked_out_once_for_each_document_and_argument():
    calls = []

    @by_content
    def first(document, count):
        calls.append(count)
        return document.text[:count]

    one, other = Document("a.md", b"abc"), Document("a.md", b"xyz")
    assert [first(one, 1), first(one, 2), first(one, 1), first(other, 1)] == ["a", "ab", "a", "x"]
    assert calls == [1, 2, 1]


def test_a_store_that_came_with_a_copy_is_not_opened(folder, tmp_path):
    saved(folder, {"a": 1})
    assert stored(shutil.copytree(folder, tmp_path / "copy"), "a") is None


@pytest.mark.parametrize("value", [print, (1, 2), {1: 2}, {"a"}, b"a", Span(1, 2, 3, 4)])
def test_a_value_that_json_would_change_is_left_out(folder, value):
    saved(folder, {"a": value, "b": 2})
    assert [stored(folder, "a"), stored(folder, "b")] == [None, 2]


def test_a_table_revives_its_own_rows(folder):
    table = StoreTable("spans", flatten=sorted, revive=lambda rows: {Span(*row) for row in rows})
    store = Store(str(folder))
    store.put(table, 0, {Span(1, 2, 3, 4)})
    store.save()
    assert Store(str(folder)).get(table, 0) == {Span(1, 2, 3, 4)}


def test_a_stored_fact_is_read_from_the_rows_of_its_document():
    calls = []

    @stored_fact(Span)
    def whole(document):
        calls.append(document)
        return [document.span(0, len(document.text))]

    first, later = Document("a.md", b"abc"), Document("a.md", b"abc")
    later.rows = first.rows
    assert (whole(first), whole(later), calls) == ([Span(1, 1, 1, 4)], [Span(1, 1, 1, 4)], [first])


def test_only_its_owner_can_read_the_store(folder):
    folder.mkdir(0o755)
    saved(folder, {"a": 1})
    assert folder.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    "spoil",
    [lambda data: b"", lambda data: data[:5000], lambda data: data[::-1], lambda data: data.replace(b"yes", b"not")],
)
def test_a_damaged_file_is_ignored_and_then_replaced(folder, spoil):
    saved(folder, {"a": "yes"})
    [file] = folder.glob("*.sqlite")
    file.write_bytes(spoil(file.read_bytes()))
    assert stored(folder, "a") is None
    saved(folder, {"a": "again"})
    assert stored(folder, "a") == "again"


def test_a_locked_file_costs_only_time(folder, monkeypatch):
    monkeypatch.setattr(database, "_WAIT_SECONDS", 0)
    saved(folder, {"a": 1})
    with closing(sqlite3.connect(next(folder.glob("*.sqlite")))) as other:
        other.execute("BEGIN EXCLUSIVE")
        saved(folder, {"a": 2})
        assert stored(folder, "a") is None
    assert stored(folder, "a") == 1


def test_runs_at_once_lose_nothing(folder):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: saved(folder, {n: str(n) * 1000}), range(8)))
    assert [stored(folder, n) for n in range(8)] == [str(n) * 1000 for n in range(8)]


def test_past_the_bound_the_store_starts_anew(folder, monkeypatch):
    monkeypatch.setattr(database, "MOST_BYTES", 100_000)
    for n in range(4):
        saved(folder, {n: "x" * 30_000})
    assert [bool(stored(folder, n)) for n in range(4)] == [False, False, False, True]


def test_each_version_has_its_own_file_and_few_are_kept(folder, monkeypatch):
    for version in range(database.MOST_FILES + 1):
        monkeypatch.setattr(database, "_code_stamps", lambda _, version=version: [version])
        assert stored(folder, "a") is None
        saved(folder, {"a": version})
        assert len(list(folder.glob("*.sqlite"))) == min(version + 1, database.MOST_FILES)


def test_making_room_deletes_only_stores(folder):
    folder.mkdir()
    others = [folder / f"orders-{n}.sqlite" for n in range(database.MOST_FILES + 1)]
    for file in others:
        file.touch()
    saved(folder, {"a": 1})
    assert all(file.exists() for file in others)


@pytest.mark.parametrize(("saves", "left"), [(SAVES_IN_MEMORY, 1), (SAVES_IN_MEMORY + 1, None)])
def test_memory_holds_what_recent_runs_used(saves, left):
    store = Store()
    store.put(TABLE, "a", 1)
    for _ in range(saves):
        store.save()
    assert store.get(TABLE, "a") == left
