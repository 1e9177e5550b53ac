"""Every version of every file along HEAD's first parents, and the content of old versions."""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from doc_check.core import limits
from doc_check.git.command import Git, GitError

_ENTRY = re.compile(r"/([0-9a-f ]+)\0|:\d+ (\d+) [0-9a-f]+ ([0-9a-f]+) \w+\0([^\0]*)\0")


class Version(NamedTuple):
    step: int  # the place in `Timeline.commits` of the commit that made it
    path: str
    blob: str  # empty where the commit deleted the file, or made it a symlink or a submodule


class Timeline:
    """First parents make history a line, in which each commit's tree follows from the changes before it."""

    def __init__(self, log: str) -> None:
        self.commits: list[str] = []  # oldest first
        self.merged: dict[str, str] = {}  # for each merge, the range of commits that it brought in
        self.changes: list[list[Version]] = []  # by step
        self.versions: dict[str, list[Version]] = defaultdict(list)  # by path, oldest first
        for header, mode, blob, path in _ENTRY.findall(log):
            if header:
                commit, *parents = header.split()
                self.commits.append(commit)
                if len(parents) > 1:
                    self.merged[commit] = f"{parents[0]}..{parents[1]}"
                self.changes.append([])
            else:
                version = Version(len(self.commits) - 1, path, blob if mode.startswith("100") else "")
                self.changes[-1].append(version)
                self.versions[path].append(version)

    def up_to(self, path: str, step: int) -> list[Version]:
        return [version for version in self.versions.get(path, ()) if version.step <= step]


@lru_cache(maxsize=1)
def timeline(git: Git) -> Timeline:
    """Up to HEAD. `Git` holds that commit, so the answer stays true."""
    return timeline_of(git, git.head) if git.head else Timeline("")


def timeline_of(git: Git, commits: str) -> Timeline:
    """Reads trees only, in one git call."""
    order = "--first-parent", "-m", "--root", "--reverse"
    form = "-z", "--raw", "--no-abbrev", "--no-renames", "--format=/%H %P"
    try:
        return Timeline(os.fsdecode(git.run("-c", "log.diffMerges=separate", "log", *order, *form, commits, "--")))
    except GitError:  # a clone without old trees
        return Timeline("")


def blob_sizes(git: Git, blobs: Iterable[str]) -> dict[str, int]:
    """Of those that this clone holds."""
    request = "".join(f"{blob}\n" for blob in dict.fromkeys(blobs) if blob).encode()
    try:
        output = git.run("cat-file", "--batch-check", "--buffer", stdin=request) if request else b""
    except GitError as error:  # a partial clone may stop at the first blob that it would have to fetch
        output = error.output
    rows = (line.split() for line in output.decode().splitlines())
    return {row[0]: int(row[2]) for row in rows if row[1:2] == ["blob"]}


def read_blobs(git: Git, blobs: Iterable[str]) -> dict[str, bytes]:
    """Of those that this clone holds, and that are no larger than a file may be."""
    return git.blobs(blob for blob, size in blob_sizes(git, blobs).items() if size <= limits.FILE_BYTES)


def is_blob(data: bytes, blob: str) -> bool:
    """Whether this is the blob's content. Asking git instead could run a filter that the repository names."""
    digest = hashlib.sha1 if len(blob) == 40 else hashlib.sha256
    return digest(b"blob %d\0" % len(data) + data, usedforsecurity=False).hexdigest() == blob
