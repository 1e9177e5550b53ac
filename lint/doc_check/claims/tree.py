"""A row of a drawn tree is a file or folder."""

from collections.abc import Iterator

from doc_check.claims.model import Claim, Fault
from doc_check.claims.path import Paths, removed_path
from doc_check.claims.snapshot import Snapshot
from doc_check.claims.targets import (
    address_of,
    claim_of,
    is_out_of_sight,
    reference_of,
)
from doc_check.core import paths
from doc_check.files.reference_index import references_of
from doc_check.files.resolve import places
from doc_check.markdown.document import Document
from doc_check.markdown.references.shapes import is_source


class TreeRows(Paths):
    name = "row of a tree"

    def extract(self, document: Document, *settings: str) -> Iterator[Claim]:
        for reference in references_of(document):
            if reference.kind == "tree":
                yield claim_of(reference)

    def holds(self, claim: Claim, snapshot: Snapshot) -> bool:
        readings = places.readings(snapshot, address_of(claim))
        if not readings:
            return False
        return snapshot.find(readings[0].path) is not None or is_out_of_sight(snapshot, readings[0].path)

    def held(self, claim: Claim, then: Snapshot) -> bool:
        # In a sketch of some other layout, a row or two match by chance.
        place = places.tree_place(then, address_of(claim))
        return place is not None and len(place.dead_rows) * 2 <= place.row_count and bool(self.cites(claim, then))

    def loss(self, claim: Claim, then: Snapshot, now: Snapshot) -> Fault | None:
        fault = super().loss(claim, then, now)
        old = self.cites(claim, then)[0]
        is_a_skills = now.project.kind(claim.path).is_reusable and not paths.is_within(old, paths.parent(claim.path))
        if not fault or (is_a_skills and not fault.successor and not is_source(old)):
            return None  # a skill draws the documents that it makes
        written = reference_of(claim, now).written.strip("/")
        above = old.removesuffix(written).rstrip("/")
        if now.find(above) is not None or claim.subject.strip("/") == written:
            return fault
        fate = now.repo.history.fate(above)
        if fate and fate.moved_to and fault.successor == paths.child(fate.moved_to, written):
            return None  # it only went along with the row above it, which is the one to mend
        return fault

    def fault(self, claim: Claim, now: Snapshot) -> Fault | None:
        if now.find(claim.subject.strip("/")) is not None:
            return None  # a tree may mix the rows of a package with those of the root
        return super().fault(claim, now)

    def _former_path(self, claim: Claim, now: Snapshot) -> str | None:
        # With much of it gone, the tree may no longer show which folder it was drawn from.
        below_the_top = claim.subject.strip("/").partition("/")[2]
        return super()._former_path(claim, now) or removed_path(below_the_top, now)


TREE_ROWS = TreeRows()
