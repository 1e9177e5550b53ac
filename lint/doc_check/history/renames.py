"""Which new file took the place of a deleted one."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from doc_check.core import paths
from doc_check.core.git import Git, blob_id, fields

# More than half of the content must survive, which is git's own test.
_SIMILAR, _IDENTICAL = "-M50%", "-M100%"
_MOST_PAIRED = "-l2000"  # files on each side of one commit; beyond it git pairs only identical ones
MOST_OWNERS = 20  # a line that more new files have, such as `}`, tells nothing of which one it went to


class Renames(NamedTuple):
    new_paths: dict[str, str]
    is_whole: bool = True  # if not, this clone lacks old content, and only files that kept all of theirs are paired


def committed_renames(git: Git, changes: list[tuple[str, str]]) -> dict[tuple[str, str], Renames]:
    """For each commit and parent, the files that were renamed between them."""
    found: list[Renames] = []
    while pending := changes[len(found) :]:
        found += map(Renames, _read(git, _SIMILAR, pending))
        if len(found) < len(changes):  # git stopped for want of old content, which identical files do not need
            [identical] = _read(git, _IDENTICAL, [changes[len(found)]]) or [{}]
            found.append(Renames(identical, is_whole=False))
    return dict(zip(changes, found, strict=True))


def _read(git: Git, similarity: str, changes: list[tuple[str, str]]) -> list[dict[str, str]]:
    options = "--stdin", "--always", "-r", "-z", "--raw", "--no-abbrev", "--diff-filter=R", _MOST_PAIRED
    request = "".join(f"{commit} {parent}\n" for commit, parent in changes).encode()
    output, _ = git.run_on_objects("diff-tree", similarity, *options, stdin=request)
    found: list[dict[str, str]] = []
    empty_file = blob_id(b"", like=changes[0][0])
    entries = iter(fields(output))
    for entry in entries:
        if not entry.startswith(":"):
            found.append({})
            continue
        old, new = next(entries, ""), next(entries, "")
        # Git pairs any two empty files, which proves nothing unless the name was kept.
        if new and (entry.split()[2] != empty_file or paths.name(old) == paths.name(new)):
            found[-1][old] = new
    return found


def uncommitted_renames(deleted: Mapping[str, bytes], added: Mapping[str, bytes]) -> dict[str, str]:
    """The same from contents. Git cannot be asked: it does not know new files, and it would run filters."""
    lines = {path: _distinct_lines(data) for path, data in added.items()}
    owners, copies = defaultdict(list), defaultdict(list)
    for path in sorted(added):
        copies[added[path]].append(path)
        for line in lines[path]:
            owners[line].append(path)
    found = {}
    for path, data in deleted.items():
        old = _distinct_lines(data)
        if not old:
            candidates = [copy for copy in copies.get(data, []) if paths.name(copy) == paths.name(path)]
        else:
            candidates = copies.get(data) or _most_alike(old, lines, owners)
        if successor := _nearest(path, candidates):
            found[path] = successor
    return found


def _most_alike(old: set[bytes], lines: dict[str, set[bytes]], owners: dict[bytes, list[str]]) -> list[str]:
    suspects: set[str] = set()
    for line in old:
        if len(owners.get(line, ())) <= MOST_OWNERS:
            suspects.update(owners.get(line, ()))
    by_likeness = defaultdict(list)
    for path in sorted(suspects):
        shared = len(old & lines[path])
        if shared * 2 > max(len(old), len(lines[path])):
            by_likeness[shared].append(path)
    return by_likeness[max(by_likeness, default=0)]


def _nearest(path: str, candidates: list[str]) -> str | None:
    """Of equally good files, the one whose path ends most like the old one. A tie is not guessed at."""
    names = path.split("/")
    for length in range(1, len(names) + 1):
        if len(candidates) > 1:
            candidates = [each for each in candidates if each.split("/")[-length:] == names[-length:]]
    if len(candidates) == 1:
        return candidates[0]
    return None


def _distinct_lines(data: bytes) -> set[bytes]:
    return set(data.splitlines()) - {b""}
