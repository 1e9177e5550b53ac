"""Notice any change to files from their metadata alone."""

import os

CLOCK_TICK_NS = 20_000_000
COARSE_CLOCK_TICK_NS = 2_000_000_000  # file systems that keep whole seconds
ABSENT = -1


def stamp(path: str, since_ns: int) -> int | None:
    """A number that differs once the absolute path changes, appears or goes.

    None when it changed after `since_ns`, or so shortly before that a further change could leave the same stamp.
    """
    try:
        info = os.lstat(path)
    except (OSError, ValueError):
        return ABSENT
    return stamp_of(info, since_ns)


def stamp_of(info: os.stat_result, since_ns: int) -> int | None:
    changed, tick = info.st_ctime_ns, CLOCK_TICK_NS
    if os.name == "nt":  # there, that is when it was made
        changed = info.st_mtime_ns
    if changed % 1_000_000_000 == 0:
        tick = COARSE_CLOCK_TICK_NS
    if since_ns - changed < tick:
        return None
    return hash((changed, info.st_mtime_ns, info.st_size, info.st_ino))
