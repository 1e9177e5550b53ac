"""Run git so that it reads only: no fetch, no lock, and no program that a repository names."""

import io
import os
import re
import subprocess
from collections.abc import Iterable
from typing import NamedTuple

from doc_check.core.errors import DocCheckError

_SETTINGS = ("core.fsmonitor=false", "core.quotePath=false", "log.showSignature=false", "color.ui=false")
_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",  # stops a lazy fetch in releases that lack the variable above
    "GIT_NO_REPLACE_OBJECTS": "1",  # so that HEAD alone decides the history
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}


class GitError(DocCheckError):
    def __init__(self, command: str, message: str, output: bytes = b"") -> None:
        super().__init__(f"git {command} failed: {message}")
        self.output = output  # what git printed before it failed


def run_git(folder: str, *args: str, stdin: bytes = b"", ok: tuple[int, ...] = (0,)) -> bytes:
    command = ["git", *(word for setting in _SETTINGS for word in ("-c", setting)), *args]
    try:
        done = subprocess.run(command, cwd=folder, input=stdin, capture_output=True, env=os.environ | _ENVIRONMENT)
    except OSError as error:
        raise GitError(args[0], error.strerror or str(error)) from None
    if done.returncode not in ok:
        raise GitError(args[0], os.fsdecode(done.stderr).strip().partition("\n")[0], done.stdout)
    return done.stdout


def fields(output: bytes) -> list[str]:
    """The entries of NUL-separated output."""
    return os.fsdecode(output).split("\0")[:-1]


class Git(NamedTuple):
    root: str
    directory: str
    common_directory: str  # shared by linked work trees
    shallow: bool
    head: str | None  # None before the first commit

    @staticmethod
    def containing(folder: str) -> "Git":
        questions = "--show-toplevel", "--absolute-git-dir", "--git-common-dir", "--is-shallow-repository"
        answers = run_git(folder, "rev-parse", *questions, "--verify", "--quiet", "HEAD", ok=(0, 1))
        root, directory, common, shallow, *head = os.fsdecode(answers).removesuffix("\n").split("\n")
        common = os.path.normpath(os.path.join(folder, common))
        return Git(os.path.realpath(root), directory, common, shallow == "true", head[0] if head else None)

    def run(self, *args: str, stdin: bytes = b"", ok: tuple[int, ...] = (0,)) -> bytes:
        return run_git(self.root, *args, stdin=stdin, ok=ok)

    def blobs(self, names: Iterable[str]) -> dict[str, bytes]:
        """The content of each `REV:path` that this clone has, in one call."""
        asked = [name for name in dict.fromkeys(names) if "\n" not in name]
        try:
            output = self.run("cat-file", "--batch", stdin=os.fsencode("\n".join([*asked, ""]))) if asked else b""
        except GitError as error:  # a partial clone stops at the first blob that it would have to fetch
            output = error.output
        stream = io.BytesIO(output)
        found: dict[str, bytes] = {}
        for name in asked:
            if header := re.fullmatch(rb"[0-9a-f]+ (\w+) (\d+)\n", stream.readline()):
                content = stream.read(int(header[2]) + 1)[:-1]
                found |= {name: content} if header[1] == b"blob" else {}
        return found

    def ignored(self, paths: list[str]) -> list[str]:
        """Those of `paths` that `git add` would refuse, by any ignore file, the user's own included."""
        stdin = b"".join(os.fsencode(f"./{path}") + b"\0" for path in paths)
        return [path[2:] for path in fields(self.run("check-ignore", "-z", "--stdin", stdin=stdin, ok=(0, 1)))]
