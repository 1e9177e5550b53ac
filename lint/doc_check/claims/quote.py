"""Words that are attributed to a document stand in it."""

import re
from collections.abc import Iterator

from doc_check.claims.model import Claim, Fault, when
from doc_check.claims.snapshot import Snapshot
from doc_check.claims.targets import AboutAFile, address_of, claim_of
from doc_check.core import paths
from doc_check.core.findings import Related
from doc_check.core.store import by_content
from doc_check.files.reference_index import references_of
from doc_check.files.resolve import places
from doc_check.markdown.document import Document
from doc_check.markdown.prose.quotations import Wording, quotations_of

_MOST_HOMES = 50  # of the documents that a commit changed, those in which to look for lost words
_TO_FILL_IN = r"\{[^{}]*\}|<[^<>]*>|\$[A-Z{]|(?<![\w'-])[XYN](?![\w-])"


class Quotes(AboutAFile):
    name = "quotation"

    def extract(self, document: Document, *settings: str) -> Iterator[Claim]:
        for reference in references_of(document):
            if reference.may_name_a_document and not reference.citation and reference.block:
                for quotation in quotations_of(document, reference.block, reference.start, reference.end):
                    if not re.search(_TO_FILL_IN, quotation.text):
                        yield claim_of(reference, quotation)

    def holds(self, claim: Claim, snapshot: Snapshot) -> bool:
        sources = sources_of(claim, snapshot)
        return not sources or sources[0].path == claim.path or self.held(claim, snapshot)

    def held(self, claim: Claim, then: Snapshot) -> bool:
        for source in sources_of(claim, then):
            if source.path != claim.path and wording_of(source).find(claim.subject):
                return True
        return False

    def loss(self, claim: Claim, then: Snapshot, now: Snapshot) -> Fault | None:
        sources = [document.path for document in sources_of(claim, now)]
        commit = self.broken_in(claim, then, now, only=sources)
        message = f"`{sources[0]}` does not have these words; they left it {when(commit)}"
        for home in changed_documents(commit, now)[:_MOST_HOMES]:
            if home.path != claim.path and (lines := wording_of(home).find(claim.subject)):
                related = Related(home.path, home.line_span(lines.start), "the words are here")
                message += f"; they are in `{home.path}:{lines.start}`"
                return Fault(message, commit, home.path, related=(related,))
        return Fault(message, commit)

    def fault(self, claim: Claim, now: Snapshot) -> Fault | None:
        kind, target = now.project.kind(claim.path), sources_of(claim, now)[0].path
        if kind.is_template or (kind.is_reusable and not now.project.kind(target).is_entry_point):
            return None  # a skill that quotes `spec.md` means that of whichever project it runs in
        return Fault(f"`{target}` does not have these words")


def sources_of(claim: Claim, snapshot: Snapshot) -> list[Document]:
    """The document that is cited, others of its name further up, and, but for an anchor, what all these import."""
    address = address_of(claim)
    files = list(places.matches(snapshot, address))
    if not files and address.kind == "wiki":
        files += snapshot.project.resolver.targets_of(address)
    if len(files) != 1 or not paths.is_markdown(files[0]):
        return []
    for reading in places.readings(snapshot, address):
        if snapshot.is_file(reading.path):
            files.append(reading.path)
    found: dict[str, Document] = {}
    for path in files:  # it grows, so imports of imports are followed
        document = snapshot.document(snapshot.repo.real(path) or path)
        if document and document.path not in found:
            found[document.path] = document
            if claim.context[0] != "anchor":
                files += _imports(document)
    return list(found.values())


def changed_documents(commit: str, now: Snapshot) -> list[Document]:
    """Where the text may have gone that a document lost in this commit."""

    def read() -> list[Document]:
        changed = []
        for path in now.repo.history.changed_in(commit):
            if paths.is_markdown(path) and not now.project.is_history(path):
                changed.append(path)
        return now.project.documents(changed)

    return now.once(("changed documents", commit), read)


@by_content
def wording_of(document: Document) -> Wording:
    return Wording(document.text)


@by_content
def _imports(document: Document) -> list[str]:
    imported = []
    for reference in references_of(document):
        if reference.kind == "at" and paths.is_markdown(reference.path):
            imported.append(paths.join(paths.parent(document.path), reference.path) or document.path)
    return imported


QUOTES = Quotes()
