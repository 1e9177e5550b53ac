"""Keep relative paths true when their text moves to another file."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from doc_check.core import paths
from doc_check.files.resolve.spelling import as_destination
from doc_check.markdown.document import Document
from doc_check.markdown.references.model import Reference

_MEDIA_ATTRIBUTE = r"""(?i)\s(?:srcset|poster|data)\s*=\s*(["'])(?P<value>[^"']*)\1"""
_MEDIA_PATH = r"(?:\A\s*|,\s+|(?<=[\d][xw]),)([^\s,:]+\.\w+)(?![^\s,?#])"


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


def rebased_link(link: Reference, home: str) -> Splice:
    """The same destination, written for the file `home`."""
    return Splice(link.start, link.end, rebased_destination(link.written, link.source.path, home))


def rebased_destination(written: str, origin: str, home: str) -> str:
    origin = as_destination(origin)
    return rebased(written or paths.name(origin), origin, as_destination(home))


def rebased(path: str, origin: str, home: str) -> str:
    """A path that is written in the file `origin`, as it must be written in `home`."""
    if path.startswith(("/", "~", "file:", "$", "{")) or paths.parent(origin) == paths.parent(home):
        return path
    above = "/\1" * (path.count("..") + 1)  # room for a path that leaves the project
    moved = posixpath.relpath(f"{above}/{paths.parent(origin)}/{path}", f"{above}/{paths.parent(home)}")
    if path.endswith("/"):
        moved += "/"
    return moved


def media_targets(document: Document) -> Iterator[tuple[int, int]]:
    """The offsets of the paths in HTML's `srcset`, `poster` and `data`, which no check reads as references."""
    for attribute in re.finditer(_MEDIA_ATTRIBUTE, document.text):
        block, offset = document.block_at(attribute.start()), attribute.start("value")
        if block and any(tag.kind == "html" and tag.start < offset < tag.end for tag in block.inlines):
            for path in re.finditer(_MEDIA_PATH, attribute["value"]):
                yield offset + path.start(1), offset + path.end(1)
