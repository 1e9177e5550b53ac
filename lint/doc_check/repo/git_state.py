"""The branch, the commit and what is staged."""

import os
from pathlib import Path
from typing import NamedTuple

from doc_check.git.command import Git, fields
from doc_check.repo.writer import write_atomically

_NO_HOOKS = "-c", f"core.hooksPath={os.devnull}"


class GitState(NamedTuple):
    branch: str  # empty when HEAD is detached
    commit: str  # empty before the first one
    staged: bytes
    index_file: bytes | None  # git rewrites it even when it only looks, so `staged` is what is compared

    @staticmethod
    def of(git: Git) -> "GitState":
        branch = os.fsdecode(git.run("symbolic-ref", "--quiet", "HEAD", ok=(0, 1))).strip()
        commit = git.run("rev-parse", "--verify", "--quiet", "HEAD", ok=(0, 1)).decode().strip()
        index = Path(git.directory, "index")
        return GitState(
            branch, commit, git.run("ls-files", "--stage", "-z"), index.read_bytes() if index.exists() else None
        )

    @property
    def submodules(self) -> set[str]:
        return {entry.partition("\t")[2] for entry in fields(self.staged) if entry.startswith("160000")}

    def holds(self, git: Git) -> bool:
        return self[:3] == GitState.of(git)[:3]

    def restore(self, git: Git) -> None:
        """A commit that is undone stays in the reflog."""
        if self.holds(git):
            return
        if self.branch:
            git.run(*_NO_HOOKS, "symbolic-ref", "HEAD", self.branch)
        target = self.branch or "HEAD"
        move = ("--no-deref", target, self.commit) if self.commit else ("-d", target)
        git.run(*_NO_HOOKS, "update-ref", "-m", "doc-check sync: roll back", *move)
        if self.index_file is None:
            Path(git.directory, "index").unlink(missing_ok=True)
        else:
            write_atomically(Path(git.directory, "index"), self.index_file)
