"""A throwaway copy of the project. Nothing in it, not a link and not its git directory, leads to anything writable."""

import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path

from doc_check.core import paths
from doc_check.core.git import Git, GitError, fields, run_git
from doc_check.files.location import STATE_FOLDER
from doc_check.project.audit_file import own_files
from doc_check.project.project import Project

# An ignored file or folder beyond either size is taken for dependencies, data or build output, and is left out.
MOST_IGNORED_FILES = 2_000
MOST_IGNORED_BYTES = 32 << 20
# These would lead git back to the project, or describe a layout that the copy does not have.
_DROPPED_SETTINGS = ("core.worktree", "core.bare", "core.hookspath", "core.fsmonitor", "extensions.refstorage")


def copy_project(project: Project, root: Path) -> None:
    """`root` is an empty folder. The log and the stored findings stay out: they would show what other agents think."""
    repo, withheld = project.repo, own_files(project)
    listed = (repo.files | repo.folders | paths.lineages(project.corpus)) - repo.listing.foreign

    def copy(path: str) -> None:
        source, target = Path(repo.location.root, path), root / path
        if source.is_symlink():
            inside = repo.location.inside(os.path.realpath(source))
            if inside is not None:
                with suppress(OSError):  # Windows may not let this user make links
                    target.symlink_to(os.path.relpath(root / inside, target.parent), source.is_dir())
        elif path not in listed and paths.parent(path) in listed and not _is_small(source):
            return
        elif source.is_file():
            shutil.copy2(source, target)
        elif source.is_dir() and source != root.parents[1]:  # the temporary folder may lie in the project
            target.mkdir(exist_ok=True)
            for name in os.listdir(source):
                if name not in (".git", STATE_FOLDER) and paths.child(path, name) not in withheld:
                    with suppress(PermissionError, FileNotFoundError):  # it cannot be read, or has just vanished
                        copy(paths.child(path, name))

    copy("")
    if repo.git:
        _copy_git_directory(repo.git, root / ".git")


def file_states(root: Path) -> dict[str, tuple[int, int, int]]:
    """The mode, size and time of each file in a copy."""
    states = {}
    for file in root.rglob("*"):
        path, status = file.relative_to(root).as_posix(), file.lstat()
        if not stat.S_ISDIR(status.st_mode) and not paths.is_in_git_directory(path):
            states[path] = status.st_mode, status.st_size, status.st_mtime_ns
    return states


def git_state(root: Path) -> bytes:
    """What a commit or `git add` would change in a copy. Neither command runs a hook or filter that the agent set."""
    try:
        staged = run_git(str(root), "ls-files", "--stage")
        return staged + run_git(str(root), "show-ref", "--head", "--heads", "--tags", ok=(0, 1))
    except GitError:
        return b""


def _is_small(top: Path) -> bool:
    size = top.stat().st_size
    for count, file in enumerate(top.rglob("*"), 1):
        size += file.lstat().st_size
        if count > MOST_IGNORED_FILES or size > MOST_IGNORED_BYTES:
            return False
    return size <= MOST_IGNORED_BYTES


def _copy_git_directory(git: Git, directory: Path) -> None:
    """It shows the project's history, branches, index and settings, but not the stash, which is unfinished work."""
    for folder in "objects/info", "refs", "info", "hooks":
        (directory / folder).mkdir(parents=True)
    for source, patterns in (
        (git.common_directory, ["config", "shallow", "info/exclude", "info/attributes"]),
        (git.directory, ["index", "sharedindex.*", "info/sparse-checkout"]),
    ):
        for pattern in patterns:
            for file in Path(source).glob(pattern):
                shutil.copy2(file, directory / file.relative_to(source))
    # git reads objects from an alternate, and writes new ones only to its own directory.
    objects = Path(git.common_directory, "objects").as_posix()
    (directory / "objects/info/alternates").write_bytes(os.fsencode(objects) + b"\n")
    references = git.run("for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/tags", "refs/remotes")
    (directory / "packed-refs").write_bytes(references)
    head = f"{git.head}\n".encode()
    if branch := git.run("symbolic-ref", "--quiet", "HEAD", ok=(0, 1)):
        head = b"ref: " + branch
    (directory / "HEAD").write_bytes(head)
    config = "config", "--file", str(directory / "config")
    for name in set(fields(git.run(*config, "--list", "--name-only", "-z"))):
        if name in _DROPPED_SETTINGS or name.endswith((".pushurl", ".pushinsteadof")):
            git.run(*config, "--unset-all", name)
    git.run(*config, "url.doc-check-does-not-push://.pushInsteadOf", "")
