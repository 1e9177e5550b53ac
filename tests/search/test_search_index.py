import os
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from doc_check.files.library import Library
from doc_check.files.location import locate
from doc_check.frontend.cli.search import main
from doc_check.loading.memory import memory_folder
from doc_check.search.index import SearchIndex, SearchScope, with_index
from doc_check.search.reads import record_read
from doc_check.search.update import update
from support import Sandbox


def index_file():
    return Path(locate().state_folder, "search/all.sqlite")


@pytest.fixture(params=["git", "no git"])
def anywhere(request, tmp_path, monkeypatch):
    project = Sandbox(tmp_path / "project", git=request.param == "git")
    monkeypatch.chdir(project.root)
    return project


@pytest.fixture
def indexed(monkeypatch):
    """The notes whose terms were made since the list was last cleared."""
    paths, add = [], SearchIndex.add
    monkeypatch.setattr(SearchIndex, "add", lambda index, path, *rest: paths.append(path) or add(index, path, *rest))
    return paths


def settle(found):
    """Search until the files are old enough for their stamps to be trusted."""
    for _ in range(2):
        time.sleep(0.03)
        found("anything")


def test_every_kind_of_change_is_seen(anywhere, found):
    anywhere.write({"a.md": "apple\n", "b.md": "berry\n"})
    (anywhere.root / "empty").mkdir()
    settle(found)
    before = (anywhere.root / "a.md").stat()
    anywhere.write({"a.md": "lemon\n"})
    if os.name != "nt":  # there is no change time there
        os.utime(anywhere.root / "a.md", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (found("apple"), found("lemon")) == ([], ["a.md"])
    changes = [
        ({"empty/c.md": "berry\n"}, ["b.md", "empty/c.md"]),
        ({"b.md": None}, ["empty/c.md"]),
        ({".doc-check.toml": 'exclude = ["empty/**"]\n'}, []),
        ({".doc-check.toml": "", "d.md": "berry\n"}, ["d.md", "empty/c.md"]),
        ({".gitignore": "d.md\n"}, ["empty/c.md"]),
    ]
    for change, expected in changes:
        settle(found)
        anywhere.write(change)
        assert found("berry") == expected


def test_only_what_changed_is_indexed_again(anywhere, found, indexed):
    anywhere.write({"a.md": "apple\n", "b.md": "berry [c](c.md)\n"})
    settle(found)
    indexed.clear()
    anywhere.write({"a.md": "lemon\n", "c.md": "cherry\n"})
    found("apple")
    assert indexed == ["a.md", "c.md"]


def test_a_note_that_is_only_reworded_has_no_other_opened(notes, found, monkeypatch):
    notes.commit({"a.md": "apple [b](b.md)\n", "b.md": "berry\n"})
    settle(found)
    opened, open_note = set(), Library.open
    monkeypatch.setattr(Library, "open", lambda library, path: opened.add(path) or open_note(library, path))
    notes.write({"a.md": "A lemon, and [b](b.md)\n"})
    assert (found("lemon"), opened) == (["a.md"], {"a.md"})


def test_with_nothing_changed_the_project_is_not_even_opened(notes, found):
    notes.commit({"a.md": "apple\n"})
    settle(found)
    code = "import sys; from doc_check.frontend.cli.search import main; main(['--all', 'apple']); print(*sys.modules)"
    loaded = notes.run(sys.executable, "-c", code).stdout.split()
    assert "a.md:1" in loaded
    assert {"doc_check.search.update", "doc_check.project.project", "pyromark"}.isdisjoint(loaded)


def test_an_updated_index_agrees_with_a_new_one(notes, results):
    chance = random.Random(3)
    names = ["a.md", "b.md", "x/a.md", "x/README.md", "x/c d.md", "y/b.md"]
    links = ["[l](/a.md)", "[[b]]", "[[Named]]", "[l](/x/)", "[l](./)", "[l](/x/c%20d.md)", "`a.md`", ""]
    starts = ["", "# Named\n", "---\naliases: [Named]\n---\n", "---\nsupersedes: /b.md\n---\n"]
    notes.write({"keep.md": "refund\n"})
    for _ in range(25):
        name = chance.choice(names)
        text = f"{chance.choice(starts)}{'refund ' * chance.randint(1, 3)}{' '.join(chance.sample(links, 3))}\n"
        is_removed = (notes.root / name).exists() and chance.random() < 0.5
        notes.write({name: None if is_removed else text})
        time.sleep(0.03)  # so that its stamp is trusted
        updated = results("refund", "--explain")
        file = index_file()
        kept = file.read_bytes()
        file.unlink()
        assert results("refund", "--explain") == updated
        file.write_bytes(kept)


@pytest.mark.parametrize("damage", [lambda data: b"rubbish" * 99, lambda data: data[:9000], lambda data: b""])
def test_a_damaged_index_is_built_anew(notes, found, damage):
    notes.write({"a.md": "apple\n"})
    settle(found)
    file = index_file()
    file.write_bytes(damage(file.read_bytes()))
    assert found("apple") == ["a.md"]
    assert file.read_bytes().startswith(b"SQLite")


@pytest.mark.parametrize("change", ["PRAGMA user_version = 1", "UPDATE state SET json = '{not JSON'"])
def test_another_versions_index_is_built_anew(notes, found, indexed, change):
    notes.write({"a.md": "apple\n"})
    settle(found)
    indexed.clear()
    with closing(sqlite3.connect(index_file())) as database, database:
        database.execute(change)
    assert (found("apple"), indexed) == (["a.md"], ["a.md"])


def test_with_nowhere_to_write_the_index_is_kept_in_memory(notes, found):
    notes.write({"a.md": "apple\n", ".git/doc-check": "A file where the folder should be.\n"})
    assert found("apple") == ["a.md"]


def test_a_kill_during_an_update_leaves_an_index_that_works(notes, found, indexed):
    notes.write({"a.md": "apple\n", "b.md": "berry\n"})
    settle(found)
    notes.write({"a.md": "lemon\n"})
    time.sleep(0.03)
    indexed.clear()
    code = (
        "import os; from doc_check.frontend.cli.search import main; from doc_check.search.index import SearchIndex\n"
        "SearchIndex.save = lambda *_: os._exit(9)\n"
        "main(['--all', 'lemon'])"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 9
    assert (found("apple"), found("lemon"), indexed) == ([], ["a.md"], ["a.md"])


def test_a_second_search_waits_and_finds_the_work_done(notes, indexed):
    notes.write({f"{n}.md": "apple\n" for n in range(5)})

    def slowly(files, label):
        time.sleep(0.1)
        return files

    def count(index):
        if changed := index.changes(scope):
            update(index, scope, changed, slowly)
        return index.notes_with("appl")

    scope = SearchScope(locate(), all_markdown=True)
    time.sleep(0.03)  # so that the stamps are trusted
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(with_index, [scope] * 2, [count] * 2)) == [5, 5]
    assert len(indexed) == 5


def test_the_memory_is_searched_only_on_request(notes, found, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "home"))
    notes.write({"CLAUDE.md": "An apple.\n"})
    memory = Sandbox(Path(memory_folder(locate())), git=False).write({"fruit.md": "Apple, apple and quince.\n"})
    assert found("apple", "--memory") == [f"{memory.root}/fruit.md", "CLAUDE.md"]
    assert found("apple") == ["CLAUDE.md"]
    assert b"quince" not in index_file().read_bytes()
    settle(lambda query: found(query, "--memory"))
    memory.write({"fruit.md": "Pears.\n"})
    assert found("quince", "--memory") == []
    settle(lambda query: found(query, "--memory"))
    memory.write({"new.md": "Plums.\n"})
    main(["--memory", "plum"])
    assert capsys.readouterr().out.startswith(f"{memory.root}/new.md:1")
    assert found("plum", "--memory") == [f"{memory.root}/new.md"]


def test_a_copied_project_does_not_answer_from_the_originals_files(anywhere, found, tmp_path, monkeypatch):
    anywhere.write({"a.md": "apple\n"})
    settle(found)
    copy = shutil.copytree(anywhere.root, tmp_path / "copy")
    (copy / "a.md").write_text("lemon\n")
    monkeypatch.chdir(copy)
    assert found("lemon") == ["a.md"]


@pytest.mark.skipif(os.name == "nt", reason="files have no modes there")
@pytest.mark.parametrize("job", ["search", "read"])
def test_the_index_and_the_record_of_reads_are_private_and_never_committed(anywhere, found, job):
    anywhere.write({"a.md": "apple\n"})
    if job == "search":
        found("apple")
    else:
        record_read(locate(), str(anywhere.root / "a.md"))
    folder = Path(locate().state_folder)
    made = index_file() if job == "search" else folder / "reads.jsonl"
    assert (folder.stat().st_mode & 0o777, made.stat().st_mode & 0o777) == (0o700, 0o600)
    anywhere.git("init")
    assert anywhere.git("status", "--porcelain") == "?? a.md\n"
