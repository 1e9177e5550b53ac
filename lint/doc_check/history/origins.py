"""Since when a document has held some words, found by reading its versions from the newest back."""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import chain
from typing import Generic, TypeVar

from doc_check.core import paths
from doc_check.history.past import Past
from doc_check.history.timeline import Version

_Question = TypeVar("_Question")
_Lead = tuple[str, int]  # a document in which to look, and the commit as of which to look

# Each bounds the reading for words that have been there very long. They then count as written at the bound.
MOST_VERSIONS = 200  # of one document
MOST_MOVES = 8  # from one document or branch to another
MOST_LEADS = 20  # documents that one commit changed


class Origins(Generic[_Question]):
    """All questions take each step together, so git runs a few times in all."""

    def __init__(self, past: Past, holds: Callable[[_Question, str], bool]) -> None:
        """`holds` says whether the text of an old version has what a question asks about."""
        self._past = past
        self._timeline = past.timeline
        self._holds = holds

    def trace(self, leads: dict[_Question, list[_Lead]]) -> dict[_Question, list[Version]]:
        """The unbroken run of versions that hold each, newest first, from the first of its leads that does.

        Words that a rename, a split or a merge brought in are followed to where they were.
        """
        trails: dict[_Question, list[Version]] = {question: [] for question in leads}
        for _ in range(MOST_MOVES):
            holders = self._first_holders(leads)
            versions = {lead: self._timeline.versions(*lead)[-MOST_VERSIONS:] for lead in set(holders.values())}
            texts = self._past.texts(version.blob for version in chain.from_iterable(versions.values()))
            leads = {}
            for question, lead in holders.items():
                for version in reversed(versions[lead]):
                    if not version.blob or not self._holds(question, texts[version.blob]):
                        leads[question] = self._earlier_leads(trails[question][-1])
                        break
                    trails[question].append(version)
                else:
                    if len(versions[lead]) < MOST_VERSIONS:
                        leads[question] = self._earlier_leads(trails[question][-1])
        return trails

    @cached_property
    def edited_documents(self) -> list[_Lead]:
        """Where uncommitted words may have come from."""
        edited = (path for path in self._timeline.log.tree if paths.is_markdown(path) and self._past.is_edited(path))
        return [(path, self._timeline.head) for path in _likeliest_first(edited)[:MOST_LEADS]]

    def _first_holders(self, leads: dict[_Question, list[_Lead]]) -> dict[_Question, _Lead]:
        blobs = {lead: self._timeline.blob(*lead) for lead in set().union(*leads.values())}
        texts = self._past.texts(blobs.values())
        holders = {}
        for question, candidates in leads.items():
            for lead in candidates:
                if blobs[lead] and self._holds(question, texts[blobs[lead]]):
                    holders[question] = lead
                    break
        return holders

    def _earlier_leads(self, first: Version) -> list[_Lead]:
        """The same document on a merged branch, and then each document that the commit changed or deleted."""
        parents = self._timeline.log.parents[first.step]
        if not parents:
            return []
        touched = self._timeline.log.touched
        changed = (path for path in self._timeline.changes(first.step) if paths.is_markdown(path))
        older = _likeliest_first(path for path in changed if path != first.path and touched[path][0] < first.step)
        on_branches = [(first.path, parent) for parent in parents[1:]]
        return on_branches + [(path, parents[0]) for path in older[:MOST_LEADS]]


def _likeliest_first(documents: Iterable[str]) -> list[str]:
    """Text moves out of the files near the root far more often than out of deep ones."""
    return sorted(documents, key=lambda path: (path.count("/"), path))
