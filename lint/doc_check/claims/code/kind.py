"""The kinds of claim that hold for as long as some word is in the code."""

from collections.abc import Sequence

from doc_check.claims.code.files import Place
from doc_check.claims.code.past import Loss, past_code
from doc_check.claims.code.present import present_code
from doc_check.claims.code.search import Search
from doc_check.claims.code.successors import successors
from doc_check.claims.model import Claim, Fault, Kind, when
from doc_check.claims.snapshot import Snapshot
from doc_check.core.store import Key, StoreTable
from doc_check.history.past import UNCOMMITTED

# The commit that dropped a subject, the file and the successor; and then the last change to each file that had it.
_DROPPED = StoreTable[Key, tuple[list[str], dict[str, str]]]("dropped from the code", revive=tuple)


class CodeKind(Kind, Search):
    """Any use keeps a claim true, but only one of the project's own definitions shows that it was meant."""

    def is_meant(self, claim: Claim, definition: Place, then: Snapshot) -> bool:
        """Whether the document speaks of this definition, and not of something else that is so named."""
        return True

    def prepare(self, claims: Sequence[Claim], snapshot: Snapshot) -> None:
        if claims and snapshot.commit != UNCOMMITTED:
            past_code(snapshot).expect(self, snapshot)

    def holds(self, claim: Claim, snapshot: Snapshot) -> bool:
        return present_code(snapshot).has(self, claim.subject)

    def held(self, claim: Claim, then: Snapshot) -> bool:
        return bool(self.definitions(claim, then))

    def definitions(self, claim: Claim, then: Snapshot) -> list[Place]:
        places = past_code(then).definitions(self, claim.subject, then)
        return [place for place in places if self.is_meant(claim, place, then)]

    def last_seen(self, claim: Claim, now: Snapshot) -> str | None:
        return past_code(now).last_seen(self, claim.subject)

    def loss(self, claim: Claim, then: Snapshot, now: Snapshot) -> Fault | None:
        commit, path, successor = self.dropped(claim, "", then, now)
        message = f"`{claim.subject}` was dropped from `{path}` {when(commit)}"
        if successor and (commit == UNCOMMITTED or any(self.uses(successor, present_code(now).file(path)))):
            return Fault(f"{message}; the same hunk adds `{successor}`", commit, successor)
        return Fault(message, commit)

    def dropped(self, claim: Claim, path: str, then: Snapshot, now: Snapshot) -> list[str]:
        """The commit that took the subject from the file, or from its first; the last file; and the successor."""
        history, store = now.repo.history, now.repo.store
        key = history.past.extent, self.name, then.commit, claim.subject, claim.context, path
        if known := store.get(_DROPPED, key):
            row, last_changes = known
            if history.knows(row[0]) and all(history.last_change(file) == last for file, last in last_changes.items()):
                return row
        loss = past_code(now).loss(self, claim.subject, path or self.definitions(claim, then)[0].file.path, then)
        row = [loss.commit, loss.old.path, self.successor(claim, loss)]
        if loss.commit != UNCOMMITTED:
            store.put(_DROPPED, key, (row, {file: history.last_change(file) for file in loss.files}))
        return row

    def successor(self, claim: Claim, loss: Loss) -> str:
        return successors(loss.old, loss.new).get(claim.subject, "")

    def cites(self, claim: Claim, snapshot: Snapshot) -> list[str]:
        return present_code(snapshot).definers(self, claim.subject)
