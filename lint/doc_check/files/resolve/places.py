"""Where an address leads, in the work tree or at a commit."""

import posixpath
from collections import Counter
from collections.abc import Callable, Hashable
from typing import NamedTuple, Protocol, TypeVar

from doc_check.core import paths
from doc_check.core.kinds import is_claude_memory, skill_folder
from doc_check.markdown.references.model import Address

_Answer = TypeVar("_Answer")
# These bound the work for a tree with a name that stands in every folder.
_MOST_NAMESAKES = 50
_MOST_ELECTED = 3


class Files(Protocol):
    def find(self, path: str) -> str | None: ...

    def is_folder(self, path: str) -> bool: ...

    def ending_with(self, suffix: str) -> list[str]: ...

    def once(self, key: Hashable, work_out: Callable[[], _Answer]) -> _Answer: ...


class Reading(NamedTuple):
    """One way to read a reference: the folder it starts from, and the project path that this gives."""

    base: str
    path: str


class TreePlace(NamedTuple):
    base: str
    label: str  # the tree's top row, when it only stands for `base`, as the project's name does
    dead_rows: list[str]  # of the sampled ones
    row_count: int


def readings(files: Files, address: Address) -> list[Reading]:
    """The likeliest first. Empty for a path that leaves the project, and in a tree that fits no folder."""
    if not address.path:
        return [Reading("", address.source)]
    if address.kind != "tree":
        return _joined(_bases(files, address), address.path)
    place = tree_place(files, address)
    if not place:
        return []
    return _joined([place.base], address.path.removeprefix(place.label).lstrip("/"))


def exact(files: Files, address: Address) -> Reading | None:
    """The reading that exists, when the address is a whole path from a known base."""
    for reading in readings(files, address):
        if files.find(reading.path) is not None:
            return reading
    return None


def matches(files: Files, address: Address) -> list[str]:
    """What the address can mean: its exact reading, or else all that it is short for."""
    if reading := exact(files, address):
        return [reading.path]
    name = address.path
    if address.kind == "tree" or address.origin or name.startswith("../"):
        return []
    if address.kind not in ("link", "image") and not names_a_note(address):
        return files.ending_with(posixpath.normpath(name).lstrip("/"))
    notes = files.ending_with(name) or files.ending_with(f"{name}.md")
    if names_a_note(address):
        return notes
    # Obsidian writes a link as the shortest path that is unique in the vault.
    vault = vault_of(files, address.source)
    if vault is None:
        return []
    return [path for path in notes if paths.is_within(path, vault)]


def names_a_note(address: Address) -> bool:
    return address.kind == "wiki" or (address.kind == "relation" and not paths.extension(address.path))


def vault_of(files: Files, source: str) -> str | None:
    """The Obsidian vault that holds a file."""
    for folder in paths.lineage(paths.parent(source)):
        if files.is_folder(paths.child(folder, ".obsidian")):
            return folder
    return None


def tree_place(files: Files, address: Address) -> TreePlace | None:
    """The folder that a tree is drawn from: the one that explains most of its rows."""
    tree = address._replace(path="")
    return files.once(("place of a tree", tree), lambda: _best_place(files, tree))


def _best_place(files: Files, tree: Address) -> TreePlace | None:
    rows, bases = tree.rows.split("\n"), _bases(files, tree)
    votes: Counter[str] = Counter()
    for row in rows:
        for path in files.ending_with(row.strip("/"))[:_MOST_NAMESAKES]:
            votes[path[: -len(row.strip("/"))].rstrip("/")] += 1
    places = [_place(files, base, "", rows) for base in bases]
    for base, _ in votes.most_common(_MOST_ELECTED):
        places.append(_place(files, base, "", rows))
    top = rows[0].rstrip("/")
    if all(paths.is_within(row, top) for row in rows[1:]):
        for base in bases:
            places.append(_place(files, base, top, rows[1:]))
    best = max(places, key=lambda place: place.row_count - len(place.dead_rows))
    if len(best.dead_rows) == best.row_count:
        return None
    return best


def _place(files: Files, base: str, label: str, rows: list[str]) -> TreePlace:
    dead = []
    for row in rows:
        path = paths.join(base, row.removeprefix(label).lstrip("/"))
        if not files.find(path or ""):
            dead.append(row)
    return TreePlace(base, label, dead, len(rows))


def _bases(files: Files, address: Address) -> list[str]:
    lineage = paths.lineage(paths.parent(address.source))
    if address.origin:
        return _origin_bases(files, address, lineage)
    if address.kind in ("link", "image"):
        # Cursor follows a plain link from the root too, and so does the agent in its own memory.
        if address.source.endswith(".mdc") or is_claude_memory(address.source):
            return [lineage[0], ""]
        return lineage[:1]
    # The lines of a listing may be alternatives, so a later `cd` may start afresh.
    cd = address.folder
    while cd:
        entered = [path for _, path in _joined(lineage, cd) if files.is_folder(path)]
        if entered:
            return entered + lineage
        cd = cd.partition("/")[2]
    return lineage


def _origin_bases(files: Files, address: Address, lineage: list[str]) -> list[str]:
    """Empty when the file is in no skill or plug-in, and only speaks of the variable."""
    if address.origin == "project":
        return ["", *lineage]
    if address.origin == "skill":
        return [folder for folder in lineage if folder == skill_folder(address.source)]
    for depth, folder in enumerate(lineage):
        if files.is_folder(paths.child(folder, ".claude-plugin")):
            # A marketplace's plug-ins need no manifest of their own, so one may start in any folder between.
            return lineage[depth::-1]
    return []


def _joined(bases: list[str], written: str) -> list[Reading]:
    found = []
    for base in dict.fromkeys(bases):
        path = paths.join(base, written)
        if path is not None:
            found.append(Reading(base, path))
    return found
