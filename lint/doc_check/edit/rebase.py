"""Keep relative paths true when their text moves to another file."""

import posixpath
import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote

from doc_check.core import paths
from doc_check.refs.model import Reference


class Splice(NamedTuple):
    """New text for a range of offsets."""

    start: int
    end: int
    text: str


def spliced(text: str, start: int, end: int, splices: Iterable[Splice]) -> str:
    """`text[start:end]` with the splices, which lie within it, applied. Of two that overlap, the first wins."""
    pieces: list[str] = []
    for splice in sorted(splices):
        if splice.start >= start:
            pieces += text[start : splice.start], splice.text
            start = splice.end
    return "".join([*pieces, text[start:end]])


def as_destination(path: str) -> str:
    return re.sub(r"[\s()<>#?%\"'\\]", lambda char: quote(char[0]), path)


def rebased_link(link: Reference, home: str) -> Splice:
    """The same destination, written for the file `home`."""
    origin, written = as_destination(link.source.path), link.written
    if not written.startswith(("/", "~", "file:", "$", "{")):
        written = _rebased(written or paths.name(origin), origin, as_destination(home))
    return Splice(link.start, link.end, written)


def rebased_import(spelling: str, origin: str, home: str) -> str:
    """The word after `@` that reaches the same file from `home`."""
    return as_import(spelling if spelling.startswith(("/", "~")) else _rebased(spelling, origin, home))


def as_import(path: str) -> str:
    # Claude Code sees no import in a word that starts with any other character.
    return ("" if re.match(r"[A-Za-z0-9./~]", path) else "./") + path.replace(" ", "\\ ")


def _rebased(path: str, origin: str, home: str) -> str:
    if paths.parent(origin) == paths.parent(home):
        return path
    above = "/\1" * (path.count("..") + 1)  # room for a path that leaves the project
    moved = posixpath.relpath(f"{above}/{paths.parent(origin)}/{path}", f"{above}/{paths.parent(home)}")
    return moved + "/" * path.endswith("/")
