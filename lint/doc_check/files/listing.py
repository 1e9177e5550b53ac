"""Which files the project has."""

import os
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cached_property

from doc_check.core import paths
from doc_check.core.git import Git, fields
from doc_check.files.disk import composed
from doc_check.files.location import STATE_FOLDER

# The agent loads these whether or not git ignores them.
ALWAYS_LISTED = ("CLAUDE.md", "CLAUDE.local.md")
_NEVER_ENTERED = {".git", ".hg", ".venv", "node_modules", "__pycache__", STATE_FOLDER}
_SYMLINK, _SUBMODULE = "120000", "160000"


class Listing:
    """Snapshots that have the same files share one, and with it the indexes."""

    def __init__(self) -> None:
        self.files: set[str] = set()
        self.foreign: set[str] = set()  # submodules and nested work trees, whose content is another project's
        self.sparse: set[str] = set()  # files that a sparse checkout leaves off the disk
        self.deleted: set[str] = set()  # in git's index, but gone from the disk
        self.unwatched: set[str] = set()  # files whose content git does not look at: new ones, and those it skips
        self.links: dict[str, str] = {}  # the blob of each symlink in git's index

    def overlaid(self, overlay: Mapping[str, bytes | None]) -> "Listing":
        if all((path in self.files) == (data is not None) for path, data in overlay.items()):
            return self
        changed = Listing()
        removed = {path for path in overlay if overlay[path] is None}
        changed.files = (self.files | overlay.keys()) - removed
        changed.foreign, changed.sparse, changed.deleted = self.foreign, self.sparse, self.deleted
        changed.unwatched, changed.links = self.unwatched, self.links
        return changed

    @cached_property
    def folders(self) -> set[str]:
        return paths.lineages({"", *self.foreign, *map(paths.parent, self.files)})

    @cached_property
    def by_lower_case(self) -> dict[str, str]:
        return {composed(path).lower(): path for path in sorted(self.files | self.folders)}

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for path in sorted(self.files | self.folders):
            index[composed(paths.name(path))].append(path)
        return index


def ask_git(git: Git) -> bytes:
    unignore = [f"--exclude=!{name}" for name in ALWAYS_LISTED]
    return git.run("ls-files", "-z", "-v", "--stage", "--others", "--deleted", "--exclude-standard", *unignore)


def parse_listing(output: bytes, root: str) -> Listing:
    """Each entry is a tag, and then a new file's path, or a tracked one's mode, blob, stage and path."""
    listing = Listing()
    for entry in fields(output):
        about, _, path = entry.partition("\t")
        if about.startswith("H 100"):  # nearly all: a plain tracked file
            listing.files.add(path)
        elif about.startswith("?") and entry.endswith("/"):
            listing.foreign.add(entry[2:-1])
        elif about.startswith("?"):
            listing.unwatched.add(entry[2:])
        else:
            tag, mode, blob, _ = about.split()
            if mode == _SYMLINK:
                listing.links[path] = blob
            if mode == _SUBMODULE:
                listing.foreign.add(path)
            elif tag in "Rr":
                listing.deleted.add(path)
            elif tag in "Ss" and not os.path.lexists(f"{root}/{path}"):
                listing.sparse.add(path)
            else:
                listing.unwatched.add(path)
    listing.files.update(listing.unwatched, listing.sparse)
    listing.files -= listing.deleted
    return listing


def walk_disk(root: str, ignored: Callable[[str], bool]) -> Listing:
    """The same listing with no git."""
    listing = Listing()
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
    listing.unwatched.update(listing.files)
    return listing
