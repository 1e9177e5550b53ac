"""Sets of line numbers."""

from collections.abc import Iterable


def runs(lines: Iterable[int]) -> list[range]:
    """Sorted line numbers as ranges."""
    found: list[range] = []
    for line in lines:
        start = found.pop().start if found and found[-1].stop == line else line
        found.append(range(start, line + 1))
    return found
