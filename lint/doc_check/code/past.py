"""Old versions of the project's code, as many as a quick check can read.

A small history is read whole. From a large one the choice depends on HEAD alone, so that a document gets the same
verdict whether it is checked by itself or with others.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from doc_check.code.code import LARGEST_HANDWRITTEN, is_text
from doc_check.code.roles import is_ours
from doc_check.git.command import Git
from doc_check.history.timeline import Version, blob_sizes, timeline

RECENT_BYTES = 1 << 20
SPREAD_BYTES = 4 << 20
_OVERHEAD = 500  # what one more blob costs, in bytes of reading

_Change = tuple[Version, Version]  # a version, and the one that replaced it


@lru_cache(maxsize=1)
def old_versions(git: Git) -> dict[Version, bytes]:
    """The versions that were replaced last, and those from all times that are likeliest to hold a lost name."""
    files = [versions for path, versions in timeline(git).versions.items() if is_ours(path)]
    sizes = blob_sizes(git, (version.blob for versions in files if len(versions) > 1 for version in versions))
    readable = {blob for blob, size in sizes.items() if size <= LARGEST_HANDWRITTEN}
    changes = [[(old, new) for old, new in pairwise(versions) if old.blob in readable] for versions in files]
    newest_first = sorted((change for file in changes for change in file), key=lambda change: -change[1].step)
    recent = _fitting((old for old, _ in newest_first), sizes, RECENT_BYTES)
    ranked = sorted((each for file in changes for each in _worth(file, sizes)), reverse=True)
    taken = set(recent)
    chosen = recent + _fitting((old for _, old in ranked if old not in taken), sizes, SPREAD_BYTES)
    content = git.blobs(version.blob for version in chosen)
    return {each: content[each.blob] for each in sorted(chosen) if each.blob in content and is_text(content[each.blob])}


def _worth(changes: list[_Change], sizes: dict[str, int]) -> Iterator[tuple[float, Version]]:
    """A version is worth more the more the next one cut, the smaller it is, and the fewer of its file rank above it."""
    # Blob ids break ties, which scatters the choice over the file's life.
    cuts = [(max(0, sizes[old.blob] - sizes.get(new.blob, 0)), old.blob, old) for old, new in changes]
    for rank, (cut, blob, old) in enumerate(sorted(cuts, reverse=True), 1):
        # The first version is the one that a guide written with the code describes.
        yield (cut + 30) ** 0.5 / (1 if old == changes[0][0] else rank) / (sizes[blob] + _OVERHEAD), old


def _fitting(versions: Iterable[Version], sizes: dict[str, int], budget: int) -> list[Version]:
    chosen = []
    for version in versions:
        budget -= sizes[version.blob] + _OVERHEAD
        if budget < 0:
            break
        chosen.append(version)
    return chosen
