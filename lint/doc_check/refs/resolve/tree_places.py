"""Which folder a tree diagram is drawn from: the one that explains most of its entries."""

from collections import Counter
from typing import NamedTuple

from doc_check.core import paths
from doc_check.refs.model import Reference
from doc_check.repo.tree import Repo

_VOTERS = 20
_MOST_NAMESAKES = 50


class TreePlace(NamedTuple):
    base: str
    stand_in: str = ""  # the tree's top line, when it is only a label for `base`, such as the project's name

    def path_of(self, entry: Reference) -> str | None:
        return paths.join(self.base, entry.path.removeprefix(self.stand_in).lstrip("/"))


def place_tree(repo: Repo, entries: list[Reference], bases: list[str]) -> TreePlace | None:
    """`bases` are the folders that the document suggests. None when no folder explains any entry."""
    votes: Counter[str] = Counter()
    for entry in entries[:_VOTERS]:
        name = entry.path.strip("/")
        namesakes = repo.ending_with(name)[:_MOST_NAMESAKES]
        votes.update("/".join(path.split("/")[: -name.count("/") - 1]) for path in namesakes)
    places = [TreePlace(base) for base in [*bases, *(base for base, _ in votes.most_common(3))]]
    top = entries[0].path.rstrip("/")
    if len(entries) > 1 and all(paths.is_within(entry.path, top) for entry in entries[1:]):
        places += [TreePlace(base, top) for base in bases]
    scores = {place: _score(repo, entries, place) for place in places}
    best = max(scores, key=lambda place: scores[place])
    return best if scores[best] else None


def _score(repo: Repo, entries: list[Reference], place: TreePlace) -> int:
    found = filter(None, map(place.path_of, entries[bool(place.stand_in) :]))
    return sum(2 if repo.in_other_case(path) else repo.history.held(path) for path in found)
