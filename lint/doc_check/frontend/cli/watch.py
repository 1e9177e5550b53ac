"""`--watch`: run a command again after each change."""

import os
import sys
from collections.abc import Callable, Collection

from doc_check.core.errors import DocCheckError
from doc_check.core.terminal import complain, takes_escapes
from doc_check.files.changes import changes_in
from doc_check.files.location import Location


def watch(location: Location, run_once: Callable[[], int], outputs: Collection[str] = ()) -> int:
    """Run until interrupted. `outputs` are the files that a round writes, which must not start another."""
    for changed in changes_in(location):
        if changed and all(_is_output(os.path.join(location.root, path), outputs) for path in changed):
            continue
        if takes_escapes(sys.stdout):
            print("\x1b[2J\x1b[H", end="", flush=True)  # clears the screen
        # Editors match this line and the last one, to tell one round from the next.
        print("doc-check: checking...", file=sys.stderr, flush=True)
        try:
            run_once()
        except DocCheckError as error:
            complain("doc-check", str(error))
        sys.stdout.flush()
        print("doc-check: watching for changes; Ctrl-C stops", file=sys.stderr, flush=True)
    return 0


def _is_output(absolute: str, outputs: Collection[str]) -> bool:
    """Whether a round writes this file, by name or because the shell sends our output there."""
    if any(os.path.realpath(output) == absolute for output in outputs):
        return True
    try:
        return any(os.path.samestat(os.stat(absolute), os.fstat(stream)) for stream in (1, 2))
    except OSError:
        return False
