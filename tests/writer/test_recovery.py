"""After a kill at any step, and an edit, there is a way forward that loses nothing and doubles nothing."""

import base64
import hashlib
import json
import os
from itertools import count

import pytest

from doc_check.core.errors import DocCheckError
from doc_check.edit.writer import write
from doc_check.edit.writer.recovery import interrupted, recover
from doc_check.edit.writer.undo import ADOPTIONS, SPLITS
from doc_check.files.location import locate
from doc_check.files.tree import Repo
from support import Sandbox

START = {"root.md": b"keep\none\ntwo\nthree\nfour\n", "log.md": b"earlier\n"}
MOVED = {"parts/new.md": b"one\ntwo\n", "log.md": b"earlier\nthree\nfour\n", "root.md": b"keep\n@parts/new.md\n"}


class Killed(BaseException):
    pass


class Bench:
    def __init__(self, root):
        self.files = Sandbox(root, git=False).write(START)
        self.location = locate(str(root))

    def move(self):
        SPLITS.write(Repo(self.location), "root.md", MOVED)

    def undo(self):
        return SPLITS.undo(self.location, None)

    def killed(self, action, step, calls=("fsync", "replace", "unlink", "rmdir")):
        """As after a kill, nothing reaches the disk from that step on. False if the action had no such step."""
        steps = count()

        def dying(real):
            def call(*arguments, **options):
                if not str(arguments[0]).endswith(".lock") and next(steps) >= step:
                    raise Killed
                return real(*arguments, **options)

            return call

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(write, "take_back", lambda *_: None)
            for name in calls:
                patch.setattr(os, name, dying(getattr(os, name)))
            try:
                action()
            except Killed:
                return True
        return False

    def killed_after(self, files):
        assert self.killed(self.move, files + 1, ["replace"])  # the journal is the first

    def append(self, path):
        with (self.files.root / path).open("ab") as file:
            file.write(b"edit\n")


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path / "project")


def each_kill(tmp_path, prepare, action):
    for step in count():
        bench = Bench(tmp_path / str(step))
        prepare(bench)
        if not bench.killed(lambda bench=bench: action(bench), step):
            assert step > 8
            return
        yield bench


def test_a_killed_move_is_whole_or_gone_after_recovery(tmp_path):
    outcomes = set()
    for bench in each_kill(tmp_path, lambda bench: None, Bench.move):
        assert any(b"two" in bench.files.snapshot().get(path, b"") for path in MOVED)
        recovery = recover(bench.location)
        outcomes.add(recovery and recovery.is_finished)
        if recovery and recovery.is_finished:
            assert bench.files.snapshot() == MOVED
            bench.undo()
        assert bench.files.snapshot() == START
        assert not (bench.files.root / "parts").exists()
        with pytest.raises(DocCheckError, match="no split to undo"):
            bench.undo()
    assert outcomes == {None, False, True}


def test_undo_after_a_killed_undo_takes_back_just_that_move(tmp_path):
    def move_twice(bench):
        bench.files.write({"root.md": "first\n"})
        SPLITS.write(Repo(bench.location), "root.md", START)
        bench.move()

    for bench in each_kill(tmp_path, move_twice, Bench.undo):
        bench.undo()
        assert bench.files.snapshot() == START


def test_a_kill_during_recovery_is_recovered_from(tmp_path):
    for bench in each_kill(tmp_path, lambda bench: bench.killed_after(2), lambda bench: recover(bench.location)):
        assert "is now taken back" in bench.undo()
        assert bench.files.snapshot() == START


@pytest.mark.parametrize(
    ("written", "edited", "outcome"),
    [
        (0, "log.md", START),
        (2, "root.md", START),
        (1, "parts/new.md", MOVED),
        (2, "log.md", MOVED),
        (3, "root.md", MOVED),
    ],
)
def test_an_edit_after_a_kill_stays_where_it_was_made(bench, written, edited, outcome):
    bench.killed_after(written)
    bench.append(edited)
    recover(bench.location)
    assert bench.files.snapshot() == outcome | {edited: outcome[edited] + b"edit\n"}


def test_with_edits_on_both_sides_the_edited_part_is_set_aside(bench):
    bench.files.write({"log.md.edited": "the user's own"})
    bench.killed_after(2)
    bench.append("log.md")
    bench.append("root.md")
    assert "your edited log.md is kept as log.md.edited-2" in str(recover(bench.location))
    kept = {"log.md.edited": b"the user's own", "log.md.edited-2": MOVED["log.md"] + b"edit\n"}
    assert bench.files.snapshot() == START | kept | {"root.md": START["root.md"] + b"edit\n"}


def test_an_editor_that_saves_the_text_from_before_the_move_doubles_nothing(bench):
    bench.killed_after(3)
    saved = {"root.md": START["root.md"] + b"edit\n"}
    bench.files.write(saved)
    recover(bench.location)
    assert bench.files.snapshot() == START | saved


def test_a_move_is_not_finished_once_the_user_has_removed_a_part(bench):
    bench.killed_after(2)
    bench.append("log.md")
    (bench.files.root / "parts/new.md").unlink()
    assert not recover(bench.location).is_finished
    assert bench.files.read("root.md").encode() == START["root.md"]


def test_parts_stay_when_their_source_was_renamed(bench):
    bench.killed_after(3)
    (bench.files.root / "root.md").rename(bench.files.root / "other.md")
    recover(bench.location)
    assert bench.files.read("parts/new.md") == "one\ntwo\n"


def test_parts_stay_when_their_source_was_renamed_after_a_killed_undo(bench):
    bench.move()
    assert bench.killed(bench.undo, 1, ["replace"])
    (bench.files.root / "root.md").rename(bench.files.root / "other.md")
    recover(bench.location)
    assert bench.files.read("parts/new.md") == "one\ntwo\n"


def test_a_plan_made_on_half_written_files_is_refused(bench):
    bench.killed_after(1)
    assert "`split-claude-md --write` was interrupted" in interrupted(bench.location)
    with pytest.raises(DocCheckError, match=r"taken back.*run it again"):
        bench.move()
    assert bench.files.snapshot() == START
    assert interrupted(bench.location) is None


def test_each_command_undoes_only_its_own_moves(bench):
    bench.killed_after(1)
    with pytest.raises(DocCheckError, match="taken back; no adoption to undo"):
        ADOPTIONS.undo(bench.location, None)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "newer doc-check"),
        ('"log.md"', '"../log.md"', "outside the project"),
        ('"splits"', '"../.."', "not a journal"),
        ("{", "", "not a journal"),
    ],
)
def test_a_bad_journal_changes_nothing(bench, old, new, cause):
    bench.killed_after(1)
    journal = ".doc-check-cache/journal.json"
    before = bench.files.write({journal: bench.files.read(journal).replace(old, new)}).snapshot()
    with pytest.raises(DocCheckError, match=cause):
        recover(bench.location)
    assert "half written" in interrupted(bench.location)
    assert bench.files.snapshot() == before


@pytest.mark.parametrize("written", [0, 1, 2, 3])
def test_a_split_that_the_first_release_left_unfinished(bench, written):
    files = {
        path: {
            "before": base64.b64encode(START[path]).decode() if path in START else None,
            "after": hashlib.sha256(data).hexdigest(),
        }
        for path, data in MOVED.items()
    }
    record = {"version": 1, "source": "root.md", "files": files, "folders": ["parts"]}
    bench.files.write({".doc-check-cache/splits/unfinished.json": json.dumps(record)})
    bench.files.write(dict(list(MOVED.items())[:written]))
    bench.append("root.md")
    assert "was interrupted" in interrupted(bench.location)
    recover(bench.location)
    outcome = MOVED if written == len(MOVED) else START
    assert bench.files.snapshot() == outcome | {"root.md": outcome["root.md"] + b"edit\n"}
