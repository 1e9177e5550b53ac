"""Fit portions into as few well-named files as the limit allows."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from doc_check.edit.lines import runs
from doc_check.edit.names import slug
from split_claude_md.frame import Frame
from split_claude_md.original import OriginalFile
from split_claude_md.outline import Part
from split_claude_md.plan import lines_of
from split_claude_md.topics import FAMILIES

_SCRAP = 0.1  # of the limit; a file with fewer lines is joined to its family's
_SMALLEST_SUBJECT = 0.2  # of the limit; a smaller topic gets no file of its own
_NAMING_SHARE = 0.75  # of a file's lines; a section that fills this much gives the file its name
_SLACK = 1.2  # the parts of a series may be this much over their mean, so that they end where sections do


class Portion(NamedTuple):
    node: Part
    lines: list[int]  # those of the node that move
    topic: str = ""


class Group(NamedTuple):
    """One file."""

    stems: list[str]  # names for it, the best first
    portions: list[Portion]


def weight(portions: list[Portion]) -> int:
    return sum(len(portion.lines) for portion in portions)


def own_name(portions: list[Portion]) -> str:
    """From the section that makes up most of them, if one does."""
    largest = max(portions, key=lambda portion: len(portion.lines))
    return slug(largest.node.title) if len(largest.lines) >= weight(portions) * _NAMING_SHARE else ""


def part_of(portion: Portion, child: Part) -> Portion:
    first, last = (bisect_left(portion.lines, line) for line in (child.lines.start, child.lines.stop))
    return Portion(child, portion.lines[first:last], portion.topic)


def opened(portion: Portion) -> list[Portion]:
    """The parts of a portion. One that cannot be cut is its own only part."""
    while len(portion.node.children) == 1:
        [only] = portion.node.opened()
        portion = portion._replace(node=only)
    children = portion.node.opened() if portion.node.children else [portion.node]
    return [part for child in children if (part := part_of(portion, child)).lines]


class Packer:
    def __init__(self, original: OriginalFile, frame: Frame) -> None:
        self._document = original.document
        self._frame = frame
        self._limit = original.limit

    def size(self, portions: list[Portion]) -> int:
        return self._frame.size(runs(lines_of(portions)))

    def by_topic(self, portions: list[Portion]) -> Iterator[Group]:
        for family in dict.fromkeys(FAMILIES[portion.topic] for portion in portions):
            members = [portion for portion in portions if FAMILIES[portion.topic] == family]
            yield from self._without_scraps(list(self._thinned(family, members)))

    def _without_scraps(self, groups: list[Group]) -> list[Group]:
        """A few lines are not worth a file while the family's own, which comes last, has room."""
        *others, main = groups
        kept = []
        for group in others:
            joined = sorted([*main.portions, *group.portions], key=lambda portion: portion.lines[0])
            if weight(group.portions) < self._limit * _SCRAP and self.size(joined) <= self._limit:
                main = main._replace(portions=joined)
            else:
                kept.append(group)
        return [*kept, main]

    def _thinned(self, stem: str, portions: list[Portion]) -> Iterator[Group]:
        """Give the largest topics, or sections, files of their own until the rest fits in one."""
        subjects: dict[object, list[Portion]] = defaultdict(list)
        for portion in portions:
            subjects[portion.node if portion.topic == stem else portion.topic].append(portion)
        # A narrower topic leaves before a section of about its size that belongs here.
        candidates = sorted(subjects.values(), key=lambda each: weight(each) * (1 if each[0].topic == stem else 2))
        remaining, gone = weight(portions), set[Part]()

        def rest() -> list[Portion]:
            return [portion for portion in portions if portion.node not in gone]

        while len(candidates) > 1 and (remaining > self._limit or self.size(rest()) > self._limit):
            subject = candidates.pop()
            if weight(subject) < self._limit * _SMALLEST_SUBJECT or (
                len(subject) == 1 and not slug(subject[0].node.title)
            ):
                continue
            remaining -= weight(subject)
            gone.update(portion.node for portion in subject)
            if len(subject) == 1:
                yield from self.series(slug(subject[0].node.title), subject)
            else:
                yield from self._thinned(subject[0].topic, subject)
        left = rest()
        # A lone section is better known by its own name than by a narrow topic's, or by numbered parts of a wide one.
        is_lone = len(left) == 1 and (stem not in FAMILIES.values() or self.size(left) > self._limit)
        yield from self.series((is_lone and slug(left[0].node.title)) or stem, left)

    def series(self, stem: str, portions: list[Portion]) -> Iterator[Group]:
        """Consecutive files. Each is named after the section that fills it, or else after what it starts with."""
        parts = self.parts(portions)
        for part in parts:
            own = own_name(part)
            if len(parts) == 1:
                yield Group([stem, own], part)
            elif own and len(own) > len(stem) // 2:
                yield Group([own, f"{stem}-{own}"], part)
            else:
                yield Group([stem, f"{stem}-{self.opening_name(part)}".rstrip("-")], part)

    def opening_name(self, portions: list[Portion]) -> str:
        """From their first heading or, if they have none, from their first words."""
        titles = (slug(portion.node.title) for portion in portions)
        openings = (slug(self._document.line_text(line)) for line in portions[0].lines)
        return next(filter(None, chain(titles, openings)), "")

    def parts(self, portions: list[Portion]) -> list[list[Portion]]:
        """In order, of about equal length, and cut at the largest boundaries that will do."""
        small = list(self._small(portions))
        fewest = self._filled(small, self._limit)
        even = self._filled(small, min(self._limit, int(sum(map(self.size, fewest)) / len(fewest) * _SLACK)))
        return even if len(even) == len(fewest) else fewest

    def _small(self, portions: list[Portion]) -> Iterator[Portion]:
        for portion in portions:
            if portion.node.children and self.size([portion]) > self._limit:
                yield from self._small(opened(portion))
            else:
                yield portion

    def _filled(self, portions: list[Portion], room: int) -> list[list[Portion]]:
        parts, start = [], 0
        while start < len(portions):
            count, step = 1, 1
            while step:  # the most portions that fit, by doubling and halving
                fits = (
                    start + count + step <= len(portions) and self.size(portions[start : start + count + step]) <= room
                )
                count, step = (count + step, step * 2) if fits else (count, step // 2)
            parts.append(portions[start : start + count])
            start += count
        return parts
