"""Which files the project has."""

import os
from collections.abc import Callable
from typing import NamedTuple

from doc_check.git.command import Git, fields
from doc_check.repo.location import STATE_FOLDER

# The agent loads these whether or not git ignores them.
ALWAYS_LISTED = ("CLAUDE.md", "CLAUDE.local.md")
_NEVER_ENTERED = {".git", ".hg", ".venv", "node_modules", "__pycache__", STATE_FOLDER}


class Listing(NamedTuple):
    files: set[str]
    foreign: set[str]  # submodules and nested work trees, whose content is another project's
    sparse: set[str]  # files that a sparse checkout leaves off the disk
    deleted: set[str]  # in git's index, but gone from the disk


def ask_git(git: Git) -> bytes:
    unignore = [f"--exclude=!{name}" for name in ALWAYS_LISTED]
    return git.run("ls-files", "-z", "-t", "--stage", "--others", "--deleted", "--exclude-standard", *unignore)


def parse_listing(output: bytes) -> Listing:
    listing = Listing(set(), set(), set(), set())
    for entry in fields(output):
        tag = entry[0]
        path = entry[2:] if tag == "?" else entry.partition("\t")[2]
        if path.endswith("/") or (tag != "?" and entry.startswith("160000", 2)):
            listing.foreign.add(path.rstrip("/"))
        elif tag == "R":
            listing.deleted.add(path)
        else:
            listing.files.add(path)
            if tag == "S":
                listing.sparse.add(path)
    listing.files.difference_update(listing.deleted)
    return listing


def walk_disk(root: str, ignored: Callable[[str], bool]) -> Listing:
    """The same listing with no git."""
    listing = Listing(set(), set(), set(), set())
    pending = [""]
    while pending:
        prefix = pending.pop()
        try:
            entries = list(os.scandir(os.path.join(root, prefix)))
        except OSError:
            continue
        if prefix and any(entry.name == ".git" for entry in entries):
            listing.foreign.add(prefix[:-1])
            continue
        for entry in entries:
            path = prefix + entry.name
            if not entry.is_dir(follow_symlinks=False):
                if entry.name in ALWAYS_LISTED or not ignored(path):
                    listing.files.add(path)
            elif entry.name not in _NEVER_ENTERED and not ignored(path + "/"):
                pending.append(path + "/")
    return listing
