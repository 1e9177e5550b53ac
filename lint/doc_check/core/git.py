"""Run git so that it reads only, and says the same whoever asks.

It fetches nothing, takes no lock, and starts no program that a repository names. Callers use plumbing commands, which
ignore the settings that shape git's output for people.
"""

import hashlib
import io
import os
import re
import subprocess
from collections.abc import Iterable
from typing import NamedTuple

from doc_check.core import cat_file, limits
from doc_check.core.errors import DocCheckError
from doc_check.core.text import decode

_SETTINGS = ("core.fsmonitor=false", "core.quotePath=false", "color.ui=false", "i18n.logOutputEncoding=UTF-8")
_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",  # stops a lazy fetch in releases that lack the variable above
    "GIT_NO_REPLACE_OBJECTS": "1",  # so that HEAD alone decides the history
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_FLUSH": "0",
    "LC_ALL": "C",
}
# These say where git and its settings are, and which repositories it may open. All others are dropped: git exports
# many to its hooks, where they point at a temporary index, at another work tree, or change what a path means.
_INHERITED = (
    "GIT_CONFIG_",
    "GIT_EXEC_PATH",
    "GIT_CEILING_DIRECTORIES",
    "GIT_DISCOVERY_ACROSS_FILESYSTEM",
    "GIT_TEST_ASSUME_DIFFERENT_OWNER",
)
_PLACES = ("GIT_DIR", "GIT_WORK_TREE")


class GitError(DocCheckError):
    def __init__(self, command: str, message: str, output: bytes = b"") -> None:
        super().__init__(f"git {command} failed: {message}")
        self.output = output  # what git printed before it failed


def neutral_environment() -> dict[str, str]:
    """This process's environment, without the variables that would point git elsewhere or change its answers."""
    environment = dict(os.environ)
    for name in os.environ:
        if name.startswith("GIT_") and not name.startswith(_INHERITED):
            del environment[name]
    return environment


def is_in_git_hook() -> bool:
    """Whether git, or pre-commit, started this process."""
    return "GIT_INDEX_FILE" in os.environ or "PRE_COMMIT" in os.environ


def run_git(
    folder: str, *args: str, stdin: bytes = b"", ok: tuple[int, ...] = (0,), variables: dict[str, str] | None = None
) -> bytes:
    environment = neutral_environment() | _ENVIRONMENT | (variables or {})
    try:
        done = subprocess.run(_command(*args), cwd=folder, input=stdin, capture_output=True, env=environment)
    except OSError as error:
        raise GitError(args[0], error.strerror or str(error)) from None
    if done.returncode not in ok:
        raise GitError(args[0], _cause(done.stderr) or f"exit status {done.returncode}", done.stdout)
    return done.stdout


def _command(*args: str) -> list[str]:
    command = ["git"]
    for setting in _SETTINGS:
        command += "-c", setting
    return [*command, *args]


def _cause(stderr: bytes) -> str:
    lines = os.fsdecode(stderr).strip().splitlines()
    for line in lines:
        if line.startswith(("fatal:", "error:")):
            return line
    return "".join(lines[:1])


def fields(output: bytes) -> list[str]:
    """The entries of NUL-separated output."""
    return os.fsdecode(output).split("\0")[:-1]


def blobs_of_files(output: bytes, column: int) -> dict[str, str]:
    """By path, from a listing of a tree or the index. Symlinks and submodules are left out."""
    blobs = {}
    for entry in fields(output):
        about, _, path = entry.partition("\t")
        if about.startswith("100"):
            blobs[path] = about.split()[column]
    return blobs


class Git(NamedTuple):
    root: str
    directory: str
    common_directory: str  # shared by linked work trees
    shallow: bool
    head: str | None  # None before the first commit
    partial_packs: tuple[str, ...]  # what a partial clone has fetched so far

    @staticmethod
    def containing(folder: str) -> "Git":
        """The repository around the folder. Only a work tree with no `.git` is found by GIT_DIR and GIT_WORK_TREE."""
        try:
            return Git._discover(folder, {})
        except GitError as error:
            if "not a git repository" not in str(error) or not all(name in os.environ for name in _PLACES):
                raise
            git = Git._discover(folder, {name: os.path.abspath(os.environ[name]) for name in _PLACES})
            if not os.path.join(folder, "").startswith(os.path.join(git.root, "")):
                raise
            return git

    @staticmethod
    def _discover(folder: str, variables: dict[str, str]) -> "Git":
        questions = "--show-toplevel", "--absolute-git-dir", "--git-common-dir", "--is-shallow-repository"
        answers = run_git(
            folder, "rev-parse", *questions, "--verify", "--quiet", "HEAD", ok=(0, 1), variables=variables
        )
        lines = os.fsdecode(answers).removesuffix("\n").split("\n")
        if len(lines) < len(questions):
            raise GitError("rev-parse", "it did not say where the repository is")
        root, directory, common, shallow, *head = lines
        common = os.path.normpath(os.path.join(folder, common))
        git = Git(os.path.realpath(root), directory, common, shallow == "true", None, _promised_packs(common))
        if head:
            return git._replace(head=head[0])
        git.run("symbolic-ref", "--quiet", "HEAD")  # fails when the branch is damaged, and not merely new
        return git

    def run(self, *args: str, stdin: bytes = b"", ok: tuple[int, ...] = (0,)) -> bytes:
        return run_git(self.root, *args, stdin=stdin, ok=ok, variables=self._places)

    @property
    def _places(self) -> dict[str, str]:
        return {"GIT_DIR": self.directory, "GIT_WORK_TREE": self.root}

    def run_on_objects(self, *args: str, stdin: bytes) -> tuple[bytes, bool]:
        """The output, and whether it is whole: a partial clone stops at the first object that it lacks."""
        try:
            return self.run(*args, stdin=stdin), True
        except GitError as error:
            # A mirror may leave out large blobs with no promise to fetch them. It cannot leave out trees.
            if not self.partial_packs and not re.search("unable to read [0-9a-f]{40}", str(error)):
                raise
            return error.output, False

    def blobs(self, names: Iterable[str]) -> dict[str, bytes]:
        """The content of each blob id or `REV:path` that this clone has, in one call."""
        asked = [name for name in dict.fromkeys(names) if name and "\n" not in name]
        stream = io.BytesIO(self._cat_file("--batch", asked))
        found = {}
        for name in asked:
            header = stream.readline().split()
            if len(header) == 3 and header[2].isdigit():
                content = stream.read(int(header[2]))
                stream.read(1)
                if header[1] == b"blob":
                    found[name] = content
        return found

    def blob_sizes(self, blobs: Iterable[str]) -> dict[str, int]:
        """Of those that this clone has."""
        sizes = {}
        asked = [blob for blob in dict.fromkeys(blobs) if blob]
        for line in self._cat_file("--batch-check", asked).decode().splitlines():
            blob, kind, *size = line.split()
            if kind == "blob":
                sizes[blob] = int(size[0])
        return sizes

    def contents(self, blobs: Iterable[str]) -> dict[str, bytes | None]:
        """Of those that this clone has. None for one that is larger than a file may be."""
        sizes = self.blob_sizes(blobs)
        small = [blob for blob in sizes if sizes[blob] <= limits.FILE_BYTES]
        return dict.fromkeys(sizes) | self.blobs(small)

    def regular_files(self, commit: str) -> dict[str, str]:
        """The blob of each file in a commit, symlinks aside."""
        return blobs_of_files(self.run("ls-tree", "-r", "-z", commit), column=2)

    def staged_files(self) -> dict[str, str]:
        """The blob of each file in the index, symlinks aside."""
        return blobs_of_files(self.run("ls-files", "-z", "--stage"), column=1)

    def filters(self, paths: list[str]) -> dict[str, str]:
        """The `filter` attribute of each of the paths that has one. They need not exist, and no filter is run."""
        stdin = b"".join(os.fsencode(path) + b"\0" for path in paths)
        answers = fields(self.run("check-attr", "-z", "--stdin", "filter", stdin=stdin))
        pairs = zip(answers[::3], answers[2::3], strict=True)
        return {path: name for path, name in pairs if name not in ("unspecified", "unset")}

    def tracks(self, path: str) -> bool:
        return bool(self.run("ls-files", "--", path))

    def latest_commits(self, count: int) -> list[tuple[str, str]]:
        """Along HEAD's first parents, newest first: the id of each, and its day and subject."""
        log = self.run("rev-list", "--first-parent", f"--max-count={count}", "--format=%as %s", self.head or "HEAD")
        # Each commit takes two lines: `commit ID`, and the format.
        lines = decode(log.replace(b"\r", b"")).removesuffix("\n").split("\n")
        return [(header.removeprefix("commit "), text) for header, text in zip(lines[::2], lines[1::2], strict=True)]

    def origin_with(self, commit: str) -> str:
        """The URL of the remote `origin` if it is known to have the commit, or else empty."""
        if not self.run("for-each-ref", "--count=1", "--contains", commit, "refs/remotes/origin"):
            return ""
        return os.fsdecode(self.run("config", "remote.origin.url", ok=(0, 1))).strip()

    def ignored(self, paths: list[str]) -> list[str]:
        """Those of `paths` that `git add` would refuse, by any ignore file, the user's own included."""
        stdin = b"".join(os.fsencode(f"./{path}") + b"\0" for path in paths)
        return [path[2:] for path in fields(self.run("check-ignore", "-z", "--stdin", stdin=stdin, ok=(0, 1)))]

    def _cat_file(self, mode: str, names: list[str]) -> bytes:
        if not names:
            return b""
        request = os.fsencode("\n".join([*names, ""]))
        if self.partial_packs:  # it stops at an object that it lacks, and buffered output would be lost
            return self.run_on_objects("cat-file", mode, stdin=request)[0]
        output = cat_file.answers((self, mode), lambda: self._start("cat-file", mode), request, mode == "--batch")
        return output or self.run_on_objects("cat-file", mode, "--buffer", stdin=request)[0]

    def _start(self, *args: str) -> "subprocess.Popen[bytes]":
        environment = neutral_environment() | _ENVIRONMENT | self._places
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        return subprocess.Popen(
            _command(*args), cwd=self.root, stdin=pipe, stdout=pipe, stderr=nowhere, env=environment
        )


def _promised_packs(directory: str) -> tuple[str, ...]:
    try:
        names = os.listdir(os.path.join(directory, "objects", "pack"))
    except OSError:
        return ()
    return tuple(sorted(name for name in names if name.endswith(".promisor")))


def blob_id(data: bytes, like: str) -> str:
    """The id that git gives this content, in a repository whose ids are like `like`.

    Asking git instead could run a filter that the repository names.
    """
    algorithm = "sha1"
    if len(like) == 64:
        algorithm = "sha256"
    return hashlib.new(algorithm, b"blob %d\0" % len(data) + data, usedforsecurity=False).hexdigest()


def blob_ids(data: bytes, like: str) -> tuple[str, ...]:
    """The ids that a file of the work tree may have in git, which can check out other line endings than it stores."""
    return tuple(blob_id(each, like) for each in {data, with_line_feeds(data)})


def with_line_feeds(data: bytes) -> bytes:
    """So that a file reads the same from git and from a work tree with other line endings."""
    return data.replace(b"\r\n", b"\n")
