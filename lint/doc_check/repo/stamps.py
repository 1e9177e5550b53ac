"""Notice any change to files from their metadata alone."""

import os
from array import array
from collections.abc import Iterable

_CLOCK_TICK_NS = 20_000_000
_COARSE_CLOCK_TICK_NS = 2_000_000_000  # file systems that keep whole seconds


def stamps(paths: Iterable[str], since_ns: int) -> bytes | None:
    """Bytes that differ once any of these absolute paths changes, appears or goes.

    None when one changed after `since_ns`, or so shortly before that a further change could leave the same stamp.
    """
    found = array("q")
    for path in paths:
        try:
            info = os.lstat(path)
        except (OSError, ValueError):
            found.append(-1)
            continue
        changed = info.st_mtime_ns if os.name == "nt" else info.st_ctime_ns
        if since_ns - changed < (_CLOCK_TICK_NS if changed % 1_000_000_000 else _COARSE_CLOCK_TICK_NS):
            return None
        found.append(hash((changed, info.st_mtime_ns, info.st_size, info.st_ino)))
    return found.tobytes()
