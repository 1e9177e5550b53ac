"""Fit pieces into as few well-named files as the limit allows."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from doc_check.edit.names import slug
from doc_check.summary.takeover import runs
from split_claude_md.frame import Frame
from split_claude_md.outline import Node
from split_claude_md.topics import FAMILIES


class Piece(NamedTuple):
    node: Node
    lines: list[int]  # those of the node that move
    topic: str = ""


class Group(NamedTuple):
    """One file."""

    stems: list[str]  # names for it, the best first
    pieces: list[Piece]


def weight(pieces: list[Piece]) -> int:
    return sum(len(piece.lines) for piece in pieces)


def own_name(pieces: list[Piece]) -> str:
    """From the section that makes up most of them, if one does."""
    largest = max(pieces, key=lambda piece: len(piece.lines))
    return slug(largest.node.title) if len(largest.lines) * 4 >= weight(pieces) * 3 else ""


def opened(piece: Piece) -> list[Piece]:
    """The parts of a piece. One that cannot be cut is its own only part."""
    while len(piece.node.children) == 1:
        [only] = piece.node.opened()
        piece = piece._replace(node=only)
    parts = []
    for child in piece.node.opened() if piece.node.children else [piece.node]:
        first, last = (bisect_left(piece.lines, line) for line in (child.lines.start, child.lines.stop))
        parts += [Piece(child, piece.lines[first:last], piece.topic)] if last > first else []
    return parts


class Packer:
    def __init__(self, frame: Frame, limit: int) -> None:
        self._frame = frame
        self._limit = limit

    def size(self, pieces: list[Piece]) -> int:
        return self._frame.size(runs([line for piece in pieces for line in piece.lines]))

    def by_topic(self, pieces: list[Piece]) -> Iterator[Group]:
        for family in dict.fromkeys(FAMILIES[piece.topic] for piece in pieces):
            members = [piece for piece in pieces if FAMILIES[piece.topic] == family]
            yield from self._without_scraps(list(self._thinned(family, members)))

    def _without_scraps(self, groups: list[Group]) -> list[Group]:
        """A few lines are not worth a file while the family's own, which comes last, has room."""
        *others, main = groups
        kept = []
        for group in others:
            joined = sorted([*main.pieces, *group.pieces], key=lambda piece: piece.lines[0])
            if weight(group.pieces) < self._limit // 10 and self.size(joined) <= self._limit:
                main = main._replace(pieces=joined)
            else:
                kept.append(group)
        return [*kept, main]

    def _thinned(self, stem: str, pieces: list[Piece]) -> Iterator[Group]:
        """Give the largest topics, or sections, files of their own until the rest fits in one."""
        subjects: dict[object, list[Piece]] = defaultdict(list)
        for piece in pieces:
            subjects[piece.node if piece.topic == stem else piece.topic].append(piece)
        # A narrower topic leaves before a section of about its size that belongs here.
        candidates = sorted(subjects.values(), key=lambda each: weight(each) * (1 + (each[0].topic != stem)))
        remaining, gone = weight(pieces), set[Node]()

        def rest() -> list[Piece]:
            return [piece for piece in pieces if piece.node not in gone]

        while len(candidates) > 1 and (remaining > self._limit or self.size(rest()) > self._limit):
            subject = candidates.pop()
            if weight(subject) < self._limit // 5 or (len(subject) == 1 and not slug(subject[0].node.title)):
                continue
            remaining -= weight(subject)
            gone.update(piece.node for piece in subject)
            if len(subject) == 1:
                yield from self.series(slug(subject[0].node.title), subject)
            else:
                yield from self._thinned(subject[0].topic, subject)
        left = rest()
        # A lone section is better known by its own name than by a narrow topic's, or by numbered parts of a wide one.
        is_lone = len(left) == 1 and (stem not in FAMILIES.values() or self.size(left) > self._limit)
        yield from self.series((is_lone and slug(left[0].node.title)) or stem, left)

    def series(self, stem: str, pieces: list[Piece]) -> Iterator[Group]:
        """Consecutive files. Each is named after the section that fills it, if one does, and else numbered."""
        parts = self.parts(pieces)
        numbered = 0
        for part in parts:
            own = own_name(part)
            if len(parts) == 1:
                yield Group([stem, own], part)
            elif own and len(own) > len(stem) // 2:
                yield Group([own, f"{stem}-{own}"], part)
            else:
                numbered += 1
                yield Group([stem if numbered == 1 else f"{stem}-{numbered}"], part)

    def parts(self, pieces: list[Piece]) -> list[list[Piece]]:
        """In order, of about equal length, and cut at the largest boundaries that will do."""
        small = list(self._small(pieces))
        fewest = self._filled(small, self._limit)
        even = self._filled(small, min(self._limit, sum(map(self.size, fewest)) * 6 // (5 * len(fewest))))
        return even if len(even) == len(fewest) else fewest

    def _small(self, pieces: list[Piece]) -> Iterator[Piece]:
        for piece in pieces:
            if piece.node.children and self.size([piece]) > self._limit:
                yield from self._small(opened(piece))
            else:
                yield piece

    def _filled(self, pieces: list[Piece], room: int) -> list[list[Piece]]:
        parts, start = [], 0
        while start < len(pieces):
            count, step = 1, 1
            while step:  # the most pieces that fit, by doubling and halving
                fits = start + count + step <= len(pieces) and self.size(pieces[start : start + count + step]) <= room
                count, step = (count + step, step * 2) if fits else (count, step // 2)
            parts.append(pieces[start : start + count])
            start += count
        return parts
