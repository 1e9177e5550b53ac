"""A cited section is in its file: by anchor, by title or by number."""

import re
from collections import defaultdict
from collections.abc import Iterator

from doc_check.claims.model import Claim, Fault, when
from doc_check.claims.quote import changed_documents, sources_of, wording_of
from doc_check.claims.snapshot import Snapshot
from doc_check.claims.targets import AboutAFile, address_of, claim_of, edits_for
from doc_check.core.store import by_content, stored
from doc_check.files.reference_index import citations_of, references_of
from doc_check.files.resolve import places
from doc_check.files.resolve.sections import blocks_for, by_number, title_key
from doc_check.files.resolve.spelling import respelled
from doc_check.markdown.blocks import Block
from doc_check.markdown.document import Document
from doc_check.markdown.references.model import Reference
from doc_check.markdown.slugs import anchor_key

_LONGEST_TITLE = 30  # bytes, to suit any script; people quote longer headings in part, so more comes from a sentence
_KEPT_WORDS = 0.5  # a moved section may be edited on the way, but a namesake shares few words with it
_NO_HEADING = r"(?i)\A(?:top|readme)\Z|\A(?:user-content-)?fn(?:ref)?-|[{<$]|:~:"  # the browser's, or one to fill in


class Sections(AboutAFile):
    name = "section"
    is_for_comments = False

    def extract(self, document: Document, *settings: str) -> Iterator[Claim]:
        return iter(_citing(document, self.is_for_comments))

    def holds(self, claim: Claim, snapshot: Snapshot) -> bool:
        documents = sources_of(claim, snapshot)
        if not documents or any(document.is_garbled for document in documents):
            return True  # a missing file is the fault of the path
        is_anchor = claim.context[0] == "anchor"
        return (is_anchor and anchor_key(claim.subject) in _anchors(documents[0])) or self.held(claim, snapshot)

    def held(self, claim: Claim, then: Snapshot) -> bool:
        documents = sources_of(claim, then)
        if claim.context[0] == "number":
            return any(claim.subject in by_number(document) for document in documents)
        return any(_blocks(claim, document, then) for document in documents)

    def is_binding(self, claim: Claim, now: Snapshot) -> bool:
        # Source code has no dated entries to look for.
        return self.is_for_comments or (claim.context[0] == "anchor" and not now.project.is_history(claim.path))

    def loss(self, claim: Claim, then: Snapshot, now: Snapshot) -> Fault | None:
        target = sources_of(claim, now)[0].path
        commit = self.broken_in(claim, then, now, only=[target])
        changed = now.once(("headings", commit), lambda: _by_heading(changed_documents(commit, now)))
        homes = sorted({*_homes(claim, now), *changed.get(title_key(claim.subject), [])[:2]})
        if len(homes) != 1 or not _has_moved(claim, homes[0], then, now):
            fault = _missing(claim, f"; it went {when(commit)}{_hint(claim, homes, now)}", now)
            return fault._replace(commit=commit)
        reference = _citing(now.claimants[claim.path], self.is_for_comments)[claim]
        base = ""
        if reading := places.exact(now, reference.address):
            base = reading.base
        text = None
        if reference.path:  # an anchor within the file would have to become a path
            text = respelled(reference, base, homes[0])
        edits = edits_for(reference, text, target, homes[0], now)
        fault = _missing(claim, f"; it moved to `{homes[0]}` {when(commit)}", now)
        return fault._replace(commit=commit, successor=homes[0], edits=edits)

    def fault(self, claim: Claim, now: Snapshot) -> Fault | None:
        form = claim.context[0]
        target = sources_of(claim, now)[0]
        kind = now.project.kind(claim.path)
        is_whole = places.exact(now, address_of(claim)) is not None
        if kind.is_template or ((kind.is_reusable or now.project.kind(target.path).is_template) and not is_whole):
            return None  # it speaks of a file in whatever project it is copied to
        if kind.is_reusable and target.path == claim.path:
            return None  # a table of contents, in a file that the agent reads whole
        if form == "number" and (not by_number(target) or _blocks(claim, target, now)):
            return None  # the number counts something other than headings
        homes = _homes(claim, now)
        if form not in ("anchor", "number") and not homes and _is_no_title(claim, target):
            return None
        return _missing(claim, _hint(claim, homes, now), now)


class SectionsInComments(Sections):
    name = "section in a comment"
    is_for_comments = True


@by_content
def _citing(document: Document, in_comments: bool) -> dict[Claim, Reference]:
    references = citations_of(document) if in_comments else references_of(document)
    found = {}
    for reference in references:
        if not reference.section or reference.is_example:
            continue
        form, title = reference.section
        if reference.citation:
            found[claim_of(reference, title._replace(start=min(title.start, reference.start)), form)] = reference
        elif not re.search(_NO_HEADING, title.text):
            found[claim_of(reference, title, form)] = reference
    return found


@stored()
def _anchors(document: Document) -> dict[str, None]:
    """Stored, so that a sound link needs no parse of its target."""
    return dict.fromkeys(document.anchors)


def _blocks(claim: Claim, document: Document, snapshot: Snapshot) -> list[Block]:
    is_in_vault = places.vault_of(snapshot.repo, claim.path) is not None
    return blocks_for(document, claim.context[0], claim.subject, snapshot.project.resolver.uses_mkdocs, is_in_vault)


def _missing(claim: Claim, remark: str, now: Snapshot) -> Fault:
    target, kind = sources_of(claim, now)[0].path, now.project.kind(claim.path)
    if claim.context[0] not in ("anchor", "fragment"):
        return Fault(f"`{target}` has no section {claim.subject!r}{remark}", is_certain=False)
    # The agent reads each file of a skill whole, so it needs no anchor there.
    is_within_a_skill = kind.is_reusable and (target == claim.path or not kind.is_entry_point)
    is_certain = not is_within_a_skill and address_of(claim).kind != "wiki"
    return Fault(f"`{target}` has no heading for `#{claim.subject}`{remark}", is_certain=is_certain)


def _is_no_title(claim: Claim, target: Document) -> bool:
    """Whether the words stand in the file's text, are a label that it uses, such as §B7, or read as a sentence."""
    title = claim.subject
    sought = title
    if label := re.match(r"(?:Section )?([A-Z]\d*)(?![\w-])", title):
        sought = label[1]
    if title.startswith("#") or wording_of(target).find(sought):
        return True
    is_sentence = title.endswith(("。", ".", "!", "…")) or "、" in title or len(title.encode()) > _LONGEST_TITLE
    return claim.context[0] == "quoted" and is_sentence


def _homes(claim: Claim, now: Snapshot) -> list[str]:
    """The first two of the agent's live documents that have a heading of this very title."""

    def read() -> dict[str, list[str]]:
        live = [path for path in now.project.corpus if not now.project.is_history(path)]
        return _by_heading(now.project.documents(live))

    return now.once("headings", read).get(title_key(claim.subject), [])[:2]


def _by_heading(documents: list[Document]) -> dict[str, list[str]]:
    index = defaultdict(list)
    for document in documents:
        for key in _anchors_by_title(document):
            index[key].append(document.path)
    return index


@stored()
def _anchors_by_title(document: Document) -> dict[str, str]:
    anchors: dict[str, str] = {}
    for heading in document.headings:
        for key in title_key(heading.title).lstrip("0123456789 "), title_key(heading.anchor):
            anchors.setdefault(key, heading.anchor)
    return anchors


def _hint(claim: Claim, homes: list[str], now: Snapshot) -> str:
    if anchor := _anchors_by_title(sources_of(claim, now)[0]).get(title_key(claim.subject)):
        return f"; that heading's anchor is `#{anchor}`"
    if len(homes) == 1:
        return f"; it is in `{homes[0]}`"
    return ""


def _has_moved(claim: Claim, home: str, then: Snapshot, now: Snapshot) -> bool:
    """Whether the other file gained the heading since, and the text under it too."""
    before = _words_under(claim, sources_of(claim, then)[0], then)
    if before is None or claim.context[0] == "number" or _words_under(claim, then.document(home), then) is not None:
        return False
    after = _words_under(claim, now.document(home), now) or set()
    return len(before & after) >= len(before) * _KEPT_WORDS


def _words_under(claim: Claim, document: Document | None, snapshot: Snapshot) -> set[str] | None:
    """The words of the cited section, or None when the document has none such."""
    if not document:
        return None
    for block in _blocks(claim, document, snapshot):
        if block.kind == "heading" and (section := document.section_at(block.start)):
            return set(title_key(document.text[block.end : section.end]).split())
    return None


SECTIONS = Sections()
SECTIONS_IN_COMMENTS = SectionsInComments()
