"""A write changes all its files or none, and only the bytes that it was planned on."""

import errno
import os
import stat

import pytest

from doc_check.core.errors import DocCheckError
from doc_check.core.findings import Edit, Span
from doc_check.core.kinds import MEMORY_MOUNT
from doc_check.core.text import decode
from doc_check.edit.writer import files, recovery
from doc_check.edit.writer.files import write_output
from doc_check.edit.writer.splice import edited, splice
from doc_check.edit.writer.undo import SPLITS
from doc_check.edit.writer.write import write_files
from doc_check.files.changes import _LITTER
from doc_check.files.location import locate
from doc_check.files.tree import Repo
from support import Sandbox

OLD = {"a.md": "old", "c.md": "old", "d.md": "old"}
CHANGES = {"a.md": b"new", "deep/er/b.md": b"new", "c.md": None, "d.md": b"new"}
posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX modes and owners")


def write(sandbox, changes=CHANGES, **options):
    write_files(sandbox.project().repo, changes, "test", **options)


def before_call(monkeypatch, name, number, action):
    calls, real = [], getattr(os, name)

    def patched(*arguments):
        calls.append(arguments)
        if len(calls) == number:
            action()
        return real(*arguments)

    monkeypatch.setattr(os, name, patched)


def mode(sandbox, path):
    return stat.S_IMODE((sandbox.root / path).stat().st_mode)


def test_it_writes_makes_and_deletes(sandbox):
    write(sandbox.write(OLD))
    assert sandbox.snapshot() == {"a.md": b"new", "deep/er/b.md": b"new", "d.md": b"new"}


@pytest.mark.parametrize("step", ["fsync", "replace"])
@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_a_failure_at_any_step_leaves_the_old_files(sandbox, monkeypatch, step, number):
    def no_space():
        raise OSError(errno.ENOSPC, "No space left on device")

    before = sandbox.write(OLD).snapshot()
    before_call(monkeypatch, step, number, no_space)
    with pytest.raises(DocCheckError, match="No space left"):
        write(sandbox)
    assert sandbox.snapshot() == before
    assert not (sandbox.root / "deep").exists()
    write(sandbox)


@pytest.mark.parametrize("path", ["../x.md", "link/x.md", ".git/config"])
def test_it_writes_only_the_projects_files(sandbox, path):
    (sandbox.root / "link").symlink_to("..")
    with pytest.raises(DocCheckError, match="outside the project"):
        write(sandbox, {path: b"x"})


@pytest.mark.parametrize("saved", [{"d.md": "saved"}, {"d.md": None}, {"deep/er/b.md": "saved"}])
def test_a_save_after_the_file_was_read_stops_the_write(sandbox, saved):
    repo = sandbox.write(OLD).project().repo
    for path in CHANGES:
        repo.read_if_present(path)
    expected = sandbox.write(saved).snapshot()
    with pytest.raises(DocCheckError, match=f"{next(iter(saved))} changed while"):
        write_files(repo, CHANGES, "test")
    assert sandbox.snapshot() == expected


def test_old_positions_are_not_spliced_into_new_bytes(sandbox):
    repo = sandbox.write({"a.md": "one\ntwo\nthree\n"}).project().repo
    repo.read("a.md")
    sandbox.write({"a.md": "short"})
    with pytest.raises(DocCheckError, match=r"a\.md changed while"):
        edited(repo, [Edit("a.md", Span(3, 1, 3, 6), "3")])


@pytest.mark.parametrize("lead", [b"", b"\xef\xbb\xbf", b"\xe9 ", b"\xe2\x82 \xf0\x9f\x98", "가😀".encode()])
def test_a_splice_keeps_every_other_byte(lead):
    data = lead + b"old \xe2\x82\r\nnext\n"
    column = decode(data).index("old") + 1
    edit = Edit("a.md", Span(1, column, 1, column + 3), "new\ner")
    assert splice(data, [edit]) == data.replace(b"old", b"new\r\ner")


@pytest.mark.parametrize("number", [1, 2, 3, pytest.param(4, marks=posix)])
@pytest.mark.parametrize("text", ["saved", "new\nand more"])
def test_a_save_at_any_step_of_the_write_is_kept(sandbox, monkeypatch, number, text):
    before = sandbox.write(OLD).snapshot()
    before_call(monkeypatch, "replace", number, lambda: sandbox.write({"d.md": text}))
    with pytest.raises(DocCheckError, match=r"d\.md changed while"):
        write(sandbox)
    assert sandbox.snapshot() == before | {"d.md": text.encode()}


def test_a_second_writer_waits_and_then_gives_up(sandbox, monkeypatch):
    before = sandbox.write(OLD).snapshot()
    monkeypatch.setattr(recovery, "LOCK_SECONDS", 0.05)
    with recovery.locked(sandbox.project().repo.location), pytest.raises(DocCheckError, match="another command"):
        write(sandbox)
    assert sandbox.snapshot() == before
    write(sandbox)


def test_a_symlink_stays_one(sandbox):
    (sandbox.write(OLD).root / "link.md").symlink_to("a.md")
    with pytest.raises(DocCheckError, match="different text"):
        write(sandbox, {"link.md": b"one", "a.md": b"two"})
    write(sandbox, {"link.md": b"new"})
    assert (sandbox.root / "link.md").is_symlink()
    assert sandbox.read("a.md") == "new"


def test_a_symlink_that_git_checked_out_as_a_file_stays_one(sandbox):
    (sandbox.write(OLD).root / "link.md").symlink_to("a.md")
    sandbox.commit().git("config", "core.symlinks", "false")
    sandbox.write({"link.md": None}).git("checkout", "link.md")
    write(sandbox, {"link.md": b"new"})
    assert (sandbox.read("link.md"), sandbox.read("a.md")) == ("a.md", "new")


def test_it_writes_to_the_auto_memory_when_that_is_mounted(sandbox, tmp_path):
    memory = Sandbox(tmp_path / "memory", git=False).write({"note.md": "old"})
    repo = Repo(sandbox.project().repo.location._replace(memory=str(memory.root)))
    write_files(repo, {f"{MEMORY_MOUNT}/note.md": b"new"}, "test")
    assert (memory.snapshot(), sandbox.snapshot()) == ({"note.md": b"new"}, {})


def test_the_watcher_overlooks_staged_files():
    assert files.STAGING_SUFFIX in _LITTER


def test_a_hard_link_is_refused(sandbox):
    os.link(sandbox.write(OLD).root / "d.md", sandbox.root / "twin.md")
    before = sandbox.snapshot()
    with pytest.raises(DocCheckError, match=r"d\.md: it is a hard link"):
        write(sandbox)
    assert sandbox.snapshot() == before


def test_a_read_only_file_is_refused(sandbox, monkeypatch):
    sandbox.write(OLD)
    monkeypatch.setattr(os, "access", lambda path, _: not str(path).endswith("d.md"))  # root may write anything
    with pytest.raises(DocCheckError, match=r"d\.md: it is read-only"):
        write(sandbox)


@posix
def test_modes_survive_and_new_files_are_as_private_as_their_source(sandbox):
    (sandbox.write(OLD).root / "a.md").chmod(0o600)
    (sandbox.root / "d.md").chmod(0o775)
    SPLITS.write(sandbox.project().repo, "a.md", CHANGES)
    paths = "a.md", "d.md", "deep/er/b.md", ".git/doc-check/splits/1.json"
    assert [mode(sandbox, path) for path in paths] == [0o600, 0o775, 0o600, 0o600]


@posix
def test_private_text_does_not_go_to_a_file_that_others_read(sandbox):
    sandbox.write({"a.md": "Secret.\n", "d.md": "Public.\n"})
    (sandbox.root / "a.md").chmod(0o600)
    (sandbox.root / "d.md").chmod(0o644)
    changes = {"a.md": b"", "d.md": b"Public.\nSecret.\n"}
    with pytest.raises(DocCheckError, match=r"a\.md is private.*d\.md"):
        SPLITS.write(sandbox.project().repo, "a.md", changes)
    (sandbox.root / "d.md").chmod(0o600)
    SPLITS.write(sandbox.project().repo, "a.md", changes)


@pytest.mark.skipif(os.name == "nt" or os.geteuid() != 0, reason="only root can give a file away")
def test_the_owner_survives_and_owns_the_new_files(sandbox):
    os.chown(sandbox.write(OLD).root / "a.md", 12345, 12346)
    write(sandbox, quoted=["a.md"])
    owners = [(sandbox.root / path).stat() for path in ("a.md", "deep", "deep/er/b.md", "d.md")]
    assert [(each.st_uid, each.st_gid) for each in owners] == [(12345, 12346)] * 3 + [(0, os.getegid())]


@posix
def test_where_the_owner_cannot_be_kept(sandbox, monkeypatch):
    (sandbox.write(OLD).root / "a.md").chmod(0o640)
    before = sandbox.snapshot()
    monkeypatch.setattr(files, "_give_to", lambda file, owner: False)
    with pytest.raises(DocCheckError, match="would change its owner"):
        write(sandbox)
    assert sandbox.snapshot() == before
    write(sandbox, {"part.md": b"new"}, quoted=["a.md"])
    assert mode(sandbox, "part.md") == 0o600
    (sandbox.root / "a.md").chmod(0o644)  # now its group has no rights of its own
    write(sandbox, {"a.md": b"new"})
    assert sandbox.read("a.md") == "new"


@pytest.mark.parametrize("old", [None, "", "REPORT 1"])
def test_an_output_replaces_nothing_or_its_own_kind(sandbox, old):
    sandbox.write({} if old is None else {"out": old})
    write_output(str(sandbox.root / "out"), b"REPORT 2", "report", lambda data: data.startswith(b"REPORT"))
    assert sandbox.snapshot() == {"out": b"REPORT 2"}


@pytest.mark.parametrize(
    ("name", "cause"), [("src/a.py", "is not a report"), ("src", "not a regular file"), ("src/a.py/x", "cannot write")]
)
def test_an_output_replaces_no_other_file(sandbox, name, cause):
    before = sandbox.write({"src/a.py": "code"}).snapshot()
    with pytest.raises(DocCheckError, match=cause):
        write_output(str(sandbox.root / name), b"REPORT", "report", lambda data: data.startswith(b"REPORT"))
    assert sandbox.snapshot() == before


def test_when_the_files_cannot_be_put_back_the_next_write_does_it(sandbox, monkeypatch):
    before = sandbox.write(OLD).snapshot()
    real = os.replace

    def until_the_first_file_is_new(*arguments):
        if sandbox.read("a.md") == "new":
            raise OSError(errno.EIO, "Input/output error")
        return real(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", until_the_first_file_is_new)
        with pytest.raises(DocCheckError, match="neither finish nor put the files back"):
            write(sandbox)
    with pytest.raises(DocCheckError, match="is now taken back"):
        write(sandbox)
    assert sandbox.snapshot() == before


def test_with_no_place_for_the_lock_nothing_is_written(tmp_path):
    sandbox = Sandbox(tmp_path / "plain", git=False).write({**OLD, ".doc-check-cache": "a file"})
    with pytest.raises(DocCheckError, match=r"cannot lock .*write\.lock"):
        write_files(Repo(locate(str(sandbox.root))), CHANGES, "test")
    assert sandbox.read("a.md") == "old"
