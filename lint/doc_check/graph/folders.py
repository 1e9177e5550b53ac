"""Which folders get a colour of their own on the map."""

from collections import Counter
from math import log

from doc_check.core import paths


def colour_groups(files: list[str], colours: int) -> dict[str, str]:
    """Each file's nearest coloured folder, or "" for none. Folders are picked to divide the files most evenly."""
    groups = dict.fromkeys(files, "")
    lineages = {file: paths.lineage(paths.parent(file)) for file in files}
    for _ in range(colours):
        sizes = Counter(groups.values())
        inner: Counter[tuple[str, str]] = Counter()
        for file, group in groups.items():
            inner.update((folder, group) for folder in _below(lineages[file], group))
        # A subfolder of one file reads better in its parent's colour.
        choices = [(folder, group, size) for (folder, group), size in inner.items() if size > 1 or not group]
        if not choices:
            break
        # Of folders that hold the same files, the deepest names them best.
        _, _, chosen = max((_gain(size, sizes[group]), len(folder), folder) for folder, group, size in choices)
        groups |= {file: chosen for file, group in groups.items() if chosen in _below(lineages[file], group)}
    return groups


def _below(lineage: list[str], group: str) -> list[str]:
    return lineage[: lineage.index(group)]


def _gain(part: int, whole: int) -> float:
    """The entropy gained by setting `part` apart, rounded so that ties fall alike on every machine."""
    return round(sum(size * log(whole / size) for size in (part, whole - part) if size), 6)
