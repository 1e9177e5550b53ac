"""Version ranges as npm, Cargo, Poetry and PEP 440 write them. Pre-release tags and `!=` narrow nothing here."""

import re
from typing import NamedTuple

Number = tuple[int, ...]

_PARTS = 4  # versions are padded to this length, so that 3.9 and 3.9.0 compare as equal
_NO_CEILING: Number = (10**12,)
_COMPARATOR = re.compile(
    r"[\s,]*(?P<operator>[<>]=?|~=|[=!]=|[=^~])?\s*v?(?P<number>\d{1,9}(?:\.\d{1,9}){0,3})(?:\.[xX*])*"
    r"(?:[-+][\w.+-]+|\.?(?:a|b|rc|dev|post)\d*)?(?=[\s,<>]|\Z)"
)


class Interval(NamedTuple):
    low: Number
    high: Number  # the first version past it

    def overlaps(self, other: "Interval") -> bool:
        return max(self.low, other.low) < min(self.high, other.high)


def number(text: str) -> Number:
    return tuple(int(part) for part in text.split("."))


def series(version: Number) -> Interval:
    """All that a version stands for at its own precision: 3.9 covers 3.9.18."""
    return Interval(_padded(version), _padded((*version[:-1], version[-1] + 1)))


def at_least(version: Number) -> Interval:
    return Interval(_padded(version), _NO_CEILING)


def parse_range(text: str, bare: str = "=") -> list[Interval] | None:
    """The intervals that a range admits, or None for one such as `latest`. `bare` is the default operator."""
    intervals = []
    for choice in text.split("||"):
        rest = re.sub(r"^(\S+) +- +(\S+)$", r">=\1 <=\2", choice.strip())
        low, high, position = _padded(()), _NO_CEILING, 0
        while match := _COMPARATOR.match(rest, position):
            is_wildcard = match[0][-1] in "xX*"
            bound = _bound(match["operator"] or ("=" if is_wildcard else bare), number(match["number"]))
            low, high, position = max(low, bound.low), min(high, bound.high), match.end()
        if not position or rest[position:].strip(", "):
            return None
        intervals.append(Interval(low, high))
    return intervals


def _bound(operator: str, version: Number) -> Interval:
    own = series(version)
    match operator:
        case ">=" | ">":
            return at_least(version)
        case "<":
            return Interval(_padded(()), own.low)
        case "<=":
            return Interval(_padded(()), own.high)
        case "!=":
            return at_least(())
        case "^":
            first_not_zero = next((index for index, part in enumerate(version) if part), len(version) - 1)
            return Interval(own.low, series(version[: first_not_zero + 1]).high)
        case "~":
            return Interval(own.low, series(version[:2]).high)
        case "~=":
            return Interval(own.low, series(version[:-1] or version).high)
    return own


def _padded(version: Number) -> Number:
    return version + (0,) * (_PARTS - len(version))
