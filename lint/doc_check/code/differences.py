"""Which lines differ between two texts, in bounded time."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import AnyStr

_MOST_COMPARISONS = 250_000  # old lines times new lines; difflib can need that many steps, and more


def differences(old: list[AnyStr], new: list[AnyStr]) -> Iterator[tuple[range, range]]:
    """Each run of old lines, with the new lines that took its place."""
    anchors = [(-1, -1), *_anchors(old, new), (len(old), len(new))]
    for (old_anchor, new_anchor), (old_stop, new_stop) in pairwise(anchors):
        before, after = old[old_anchor + 1 : old_stop], new[new_anchor + 1 : new_stop]
        for start, stop, new_start, new_end in _between_anchors(before, after) if before != after else ():
            yield range(old_anchor + 1, old_stop)[start:stop], range(new_anchor + 1, new_stop)[new_start:new_end]


def _anchors(old: list[AnyStr], new: list[AnyStr]) -> list[tuple[int, int]]:
    """The longest run, in order, of lines that each text has once: what patience diff holds fast."""
    in_old, in_new = Counter(old), Counter(new)
    places = {line: index for index, line in enumerate(new) if in_old[line] == in_new[line] == 1 and line.strip()}
    ends: list[tuple[int, int]] = []  # of the best run of each length
    previous = {}
    for pair in ((index, places[line]) for index, line in enumerate(old) if line in places):
        length = bisect_left(ends, pair[1], key=lambda end: end[1])
        previous[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
    run = ends[-1:]
    while run and (earlier := previous[run[-1]]):
        run.append(earlier)
    return run[::-1]


def _between_anchors(old: list[AnyStr], new: list[AnyStr]) -> Iterator[tuple[int, int, int, int]]:
    from difflib import SequenceMatcher  # most runs compare nothing

    head = _common_length(old, new)
    tail = _common_length(old[head:][::-1], new[head:][::-1])
    before, after = old[head : len(old) - tail], new[head : len(new) - tail]
    if len(before) * len(after) > _MOST_COMPARISONS:
        yield head, head + len(before), head, head + len(after)
        return
    for tag, start, stop, new_start, new_stop in SequenceMatcher(None, before, after).get_opcodes():
        if tag != "equal":
            yield head + start, head + stop, head + new_start, head + new_stop


def _common_length(old: list[AnyStr], new: list[AnyStr]) -> int:
    unequal = (index for index, (one, other) in enumerate(zip(old, new, strict=False)) if one != other)
    return next(unequal, min(len(old), len(new)))
