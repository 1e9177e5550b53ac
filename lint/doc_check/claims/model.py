"""What a claim is, what a kind of claim must answer, and what the judge makes of that."""

import os
import sys
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from doc_check.claims.snapshot import Snapshot
from doc_check.core.findings import Related
from doc_check.core.store import Key, StoreTable
from doc_check.history.past import UNCOMMITTED
from doc_check.history.past import when as when
from doc_check.markdown.document import Document
from doc_check.markdown.references.model import Piece

_BROKEN_IN = StoreTable[Key, str]("commit that broke a claim")


class Claim(NamedTuple):
    """Something that a document says of the project. It is read from that document alone."""

    path: str  # of the document
    start: int  # the offsets of the text that a finding marks
    end: int
    subject: str
    context: tuple[str, ...] = ()  # whatever else its kind needs to test it


class Fault(NamedTuple):
    """What is wrong with a claim, in the words of a finding."""

    message: str
    commit: str | None = None  # that broke it: UNCOMMITTED for the work tree, and None if that is not known
    successor: str = ""  # what took the subject's place
    edits: tuple[Piece, ...] = ()  # only a certain fix: new text, and the offsets in the document that it replaces
    is_certain: bool = True
    related: tuple[Related, ...] = ()


Status = Literal[
    "holds",
    "broken",  # it held when it was written
    "never held",  # an example, a plan, another project's, or a remark on what was gone already
    "record",  # it tells of the past, so it is not judged
    "unknown",  # it does not hold, and this clone lacks the history to say more
]


class Verdict(NamedTuple):
    kind: str
    claim: Claim
    status: Status
    fault: Fault | None = None  # what to report, if anything
    first_written: str | None = None  # the commit that brought the claim, through rewordings and moves
    last_worded: str | None = None  # the one since which its line has read as it does now
    held_at: str | None = None  # for a broken claim


class Kind:
    """One kind of claim. Give it a name, `extract` and `holds`; the other methods have sound defaults."""

    name = ""

    def __repr__(self) -> str:
        """The key under which its answers are stored. The store itself notices only changes to our own code."""
        module = type(self).__module__
        file = getattr(sys.modules.get(module), "__file__", None)
        if module.startswith("doc_check.") or not file:
            return self.name
        return f"{self.name} {os.stat(file).st_mtime_ns}"

    def settings(self, now: Snapshot) -> tuple[str, ...]:
        """What `extract` needs of the configuration. It gets them as further arguments."""
        return ()

    def extract(self, document: Document, *settings: str) -> Iterable[Claim]:
        """The result is stored by the document's content, so nothing else may be read."""
        raise NotImplementedError

    def prepare(self, claims: Sequence[Claim], snapshot: Snapshot) -> None:
        """A chance to read, in one go, what `holds` or `held` is about to need."""

    def holds(self, claim: Claim, snapshot: Snapshot) -> bool:
        raise NotImplementedError

    def held(self, claim: Claim, then: Snapshot) -> bool:
        """The test for the past, which may be stricter. Its answer is stored by commit, document and subject."""
        return self.holds(claim, then)

    def may_have_held(self, claim: Claim, now: Snapshot) -> bool:
        """A quick no spares the work of dating a claim."""
        return True

    def is_binding(self, claim: Claim, now: Snapshot) -> bool:
        """Whether it must hold whatever its past, and even in a record, as a link must."""
        return False

    def last_seen(self, claim: Claim, now: Snapshot) -> str | None:
        """For a line that is not committed yet: the commit at which to ask whether it once held."""
        return now.head

    def loss(self, claim: Claim, then: Snapshot, now: Snapshot) -> Fault | None:
        """What to say of a claim that held `then`. None if, with both in view, nothing is wrong."""
        commit = self.broken_in(claim, then, now)
        return Fault(f"`{claim.subject}` stopped being true {when(commit)}", commit)

    def fault(self, claim: Claim, now: Snapshot) -> Fault | None:
        """What is wrong with a claim that is not known to have held. Only hard evidence counts."""
        return None

    def cites(self, claim: Claim, snapshot: Snapshot) -> list[str]:
        """The files and folders that the claim is about."""
        return []

    def broken_in(self, claim: Claim, then: Snapshot, now: Snapshot, only: Sequence[str] = ()) -> str:
        """The commit at which the claim stopped holding, found by halving. `only` has the files that decide that."""
        key = repr(self), then.commit, now.head, claim.path, claim.subject, claim.context, tuple(only)
        return now.repo.store.one(_BROKEN_IN, key, lambda: self._bisect(claim, then, now, only))

    def _bisect(self, claim: Claim, then: Snapshot, now: Snapshot, only: Sequence[str]) -> str:
        commits = now.repo.history.commits_since(then.commit, only)

        def is_broken(commit: str) -> bool:
            snapshot = now.at(commit)
            self.prepare([claim], snapshot)
            return not self.holds(claim, snapshot)

        first_broken = bisect_left(commits, True, key=is_broken)
        if first_broken == len(commits):
            return UNCOMMITTED
        return commits[first_broken]
