"""Dates as people write them, in English, Korean, Japanese and Chinese."""

import re
from typing import NamedTuple

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = [name[:3] for name in _MONTH_NAMES.split()]
_NAME = rf"(?<![a-z])(?P<month>(?a:{'|'.join([*_MONTH_NAMES.split(), 'sept', *_MONTHS])}))\.?"
_MONTH = r"(?P<month>1[0-2]|0?[1-9])(?!\d)"
_DAY = r"(?<!\d)(?P<day>3[01]|[12]\d|0?[1-9])(?!\d)(?:st|nd|rd|th)?"
_YEAR = r"(?<!\d)(?P<year>(?:19|20)\d\d)(?!\d)"
_RECENT_YEAR = r"(?<!\d)(?P<year>20\d\d)(?!\d)"
_DAYS = [
    rf"{_YEAR} ?[-/._年년] ?{_MONTH} ?[-/._月월] ?{_DAY}[日일]?",
    rf"{_NAME} {_DAY},? {_YEAR}",
    rf"{_DAY} {_NAME},? {_YEAR}",
]
_ROUGH_DATES = [
    rf"{_RECENT_YEAR}(?:[-/.] ?| ?[年년] ?){_MONTH}(?: ?[月월])?",
    rf"{_RECENT_YEAR} ?[年년]",
    rf"{_NAME} {_YEAR}",
    rf"(?<![a-z0-9])q[1-4] {_RECENT_YEAR}",
    rf"(?<!\d)[0-3]?\d[/.][0-3]?\d[/.]{_RECENT_YEAR}",  # countries differ on which number is the month
]


class Date(NamedTuple):
    iso: str  # "2026-03-02", or "2026-03" or "2026" where the text says no more for certain
    start: int
    end: int


def date_in(text: str) -> Date | None:
    """The first date, however rough: "March 2026" and "Q1 2026" count. A year alone may be any number."""
    return _first(_DAYS + _ROUGH_DATES, text)


def day_in(text: str) -> Date | None:
    """The first date that names a day."""
    return _first(_DAYS, text)


def _first(forms: list[str], text: str) -> Date | None:
    if not re.search(r"(?:19|20)\d\d", text):
        return None
    matches = []
    for form in forms:
        if match := re.search(form, text, re.I):
            matches.append(match)
    if not matches:
        return None
    match = min(matches, key=lambda each: (each.start(), -each.end()))
    iso, month = match["year"], match.groupdict().get("month", "")
    if month.isdigit():
        iso += f"-{int(month):02}"
    elif month:
        iso += f"-{_MONTHS.index(month[:3].lower()) + 1:02}"
    if day := match.groupdict().get("day"):
        iso += f"-{int(day):02}"
    return Date(iso, *match.span())
