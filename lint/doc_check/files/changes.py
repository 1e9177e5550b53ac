"""Wait for changes on disk that can alter a verdict."""

import os
import threading
from collections.abc import Iterator
from contextlib import suppress

import watchfiles

from doc_check.core import paths
from doc_check.core.errors import DocCheckError
from doc_check.core.git import GitError
from doc_check.files.location import STATE_FOLDER, Location

GIT_STATE = ".git"  # stands for a change of HEAD or the index
_GIT_FILES = ("HEAD", "index", "logs/HEAD", "info/exclude", "shallow")
_NOISE = {".git", "node_modules", "site-packages", "__pycache__", STATE_FOLDER}
_LITTER = (".doc-check-tmp", ".swp", ".swx", "~", ".log")
_IDLE_MS = 100


def changes_in(location: Location, stop: threading.Event | None = None) -> Iterator[set[str]]:
    """The project paths of each burst of changes. The first set comes unasked, as soon as no change can be missed."""
    folders = [location.root]
    if location.git and location.inside(location.git.directory) is None:  # a linked work tree, or a submodule
        folders.append(location.git.directory)
    bursts = watchfiles.watch(
        *folders,
        watch_filter=None,
        stop_event=stop,
        rust_timeout=_IDLE_MS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    try:
        for number, burst in enumerate(bursts):
            changed = _relevant(location, {absolute for _, absolute in burst})
            if changed or number == 0:
                yield changed
    except (OSError, RuntimeError) as error:  # the system's limit on watches, or a name that is not UTF-8
        raise DocCheckError(f"cannot watch {location.root}: {error}") from None


def _relevant(location: Location, absolutes: set[str]) -> set[str]:
    changed = set()
    ignorable = []
    for absolute in absolutes:
        path = location.inside(absolute)
        if not path or _is_noise(location, path):
            continue
        changed.add(path)
        # The agent loads its own files even when git ignores them.
        if not paths.is_markdown(path) and ".claude" not in path.split("/"):
            ignorable.append(path)
    git = location.git
    if git and ignorable:
        with suppress(GitError):  # git refuses to judge a path behind a symlink
            changed.difference_update(git.ignored(ignorable))
    if git and any(os.path.normpath(f"{git.directory}/{name}") in absolutes for name in _GIT_FILES):
        changed.add(GIT_STATE)
    return changed


def _is_noise(location: Location, path: str) -> bool:
    for folder in paths.lineage(paths.parent(path)):
        if folder and os.path.lexists(f"{location.root}/{folder}/.git"):  # another work tree, where an agent is busy
            return True
    return path.endswith(_LITTER) or not _NOISE.isdisjoint(path.split("/"))
