"""A log that is extended equals one that is read afresh."""

import subprocess
import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from doc_check.core import git as command
from doc_check.core.store import Store
from doc_check.files.location import locate
from doc_check.history.diffs import Diffs
from doc_check.history.log import read_log
from support import Sandbox

FILES = st.dictionaries(st.sampled_from(["a", "b", "d/c", "한 글"]), st.sampled_from(["1", "2"]))
# Each commit's files, and its parents as distances back.
COMMITS = st.lists(st.tuples(FILES, st.lists(st.integers(1, 4), min_size=1, max_size=3)), min_size=2, max_size=9)


def build(sandbox, commits):
    script = ""
    for number, (files, distances) in enumerate(commits, 1):
        script += (
            f"commit refs/heads/b{number}\nmark :{number}\ncommitter T <t@example.invalid> {number} +0000\ndata 0\n"
        )
        parents = dict.fromkeys(number - distance for distance in distances if distance < number)
        script += "".join(f"{'merge' if index else 'from'} :{parent}\n" for index, parent in enumerate(parents))
        script += "deleteall\n" + "".join(f"M 644 inline {path}\ndata 1\n{text}\n" for path, text in files.items())
    subprocess.run(["git", "fast-import", "--quiet"], cwd=sandbox.root, input=script.encode(), check=True)
    return sandbox.git("rev-parse", *(f"b{number + 1}" for number in range(len(commits)))).split()


@settings(max_examples=25)
@given(COMMITS)
def test_from_any_commit_to_the_next(commits):
    with tempfile.TemporaryDirectory() as folder:
        heads, git, log = build(Sandbox(Path(folder)), commits), locate(folder).git, None
        store = Store()
        for head, (files, _) in zip(heads, commits, strict=True):
            log = read_log(git, head, log, Diffs(git, store, None))
            fresh = read_log(git, head, None, Diffs(git, Store(), None))
            assert vars(log) == vars(fresh)
            assert list(log.removals) == list(fresh.removals)
            assert log.tree.keys() == files.keys()


def test_git_is_asked_only_about_new_commits(sandbox, monkeypatch):
    first, _, last = build(sandbox, [({"a": "1"}, [1]), ({"a": "2"}, [1]), ({"b": "1"}, [2])])
    git, run, asked = locate(str(sandbox.root)).git, command.run_git, []
    store = Store()
    known = read_log(git, sandbox.git("rev-parse", "b2").strip(), None, Diffs(git, store, None))
    monkeypatch.setattr(command, "run_git", lambda *args, **named: asked.append(named["stdin"]) or run(*args, **named))
    assert read_log(git, last, known, Diffs(git, store, None)).ids == [first, last]
    assert b"".join(asked).decode().split() == [last, first]
