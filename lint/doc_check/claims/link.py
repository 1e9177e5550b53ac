"""A link, an image, a wiki link or a frontmatter relation leads somewhere, whatever its past."""

import re
from collections.abc import Iterator

from doc_check.claims import strays
from doc_check.claims.model import Claim, Fault
from doc_check.claims.path import Paths, removed_path
from doc_check.claims.snapshot import Snapshot
from doc_check.claims.targets import (
    address_of,
    claim_of,
    edits_for,
    is_out_of_sight,
    loss_of,
    misspelled,
    reference_of,
)
from doc_check.core import paths
from doc_check.core.kinds import RecordKind, is_claude_memory, skill_folder
from doc_check.files.reference_index import references_of
from doc_check.files.resolve import places
from doc_check.files.resolve.resolver import aliases
from doc_check.files.resolve.sections import title_key
from doc_check.files.resolve.spelling import respelled
from doc_check.markdown.document import Document
from doc_check.markdown.references.model import LINKS, Reference
from doc_check.markdown.references.shapes import is_source

_TO_FILL_IN = r"[*<>{}$…|^]|\.\.\.|path/to/|YYYY|^\[|^[^./\\]*$"
_EXAMPLE = r"(?i)(?:example\W{0,2}:|e\.g\.|such as|[예例][:：])\W*\Z"
_EXAMPLE_REACH = 20  # characters before a link's label


class LinkTargets(Paths):
    name = "link"

    def settings(self, now: Snapshot) -> tuple[str, ...]:
        return now.project.references.relations

    def extract(self, document: Document, *settings: str) -> Iterator[Claim]:
        for reference in references_of(document, *settings):
            if reference.kind in LINKS and reference.path and not reference.is_example:
                yield claim_of(reference)

    def holds(self, claim: Claim, snapshot: Snapshot) -> bool:
        address = address_of(claim)
        if places.matches(snapshot, address):
            return True
        if notes := snapshot.project.documents(snapshot.project.resolver.targets_of(address)):
            # A title may outlive the file name that the link gives, but only an alias stands in for that.
            return not self.may_have_held(claim, snapshot) or title_key(claim.subject) in aliases(notes[0])
        if address.kind == "wiki":
            return False
        readings = places.readings(snapshot, address)
        return not readings or is_out_of_sight(snapshot, readings[0].path) or _is_page_of_a_site(claim, snapshot)

    def held(self, claim: Claim, then: Snapshot) -> bool:
        return bool(self.cites(claim, then))

    def is_binding(self, claim: Claim, now: Snapshot) -> bool:
        return True

    def loss(self, claim: Claim, then: Snapshot, now: Snapshot) -> Fault | None:
        link = reference_of(claim, now)
        fault = loss_of(link, then, now)
        if fault and _is_left_as_written(claim.path, now):
            return fault._replace(is_certain=False)
        return fault or _never_led_anywhere(link, now)

    def fault(self, claim: Claim, now: Snapshot) -> Fault | None:
        link = reference_of(claim, now)
        if link.kind != "wiki" and not misspelled(link, now):
            before = now.repo.history.last_with(places.readings(now, link.address)[0].path)
            if before:  # the link was written after its target went
                return self.loss(claim, now.at(before), now)
        return _never_led_anywhere(link, now)

    def _former_path(self, claim: Claim, now: Snapshot) -> str | None:
        return super()._former_path(claim, now) or removed_path(f"{claim.subject}.md", now)


def _never_led_anywhere(link: Reference, now: Snapshot) -> Fault | None:
    source, kind = link.source.path, now.project.kind(link.source.path)
    if link.kind == "wiki":
        return _no_such_note(link, now)
    if fault := misspelled(link, now):
        return fault
    if kind.is_template or _is_made_up(link):
        return None
    for above in paths.lineage(paths.parent(source))[1:]:
        meant = paths.join(above, link.path)
        if not meant or not now.find(meant):
            continue
        if right := respelled(link, paths.parent(source), meant):
            fault = Fault(f"`{link.path}` leads nowhere from this file; from here it is `{right}`", successor=meant)
            if "/" not in link.path.strip("./"):
                return fault  # a lone `README.md` may as well mean a neighbour that is missing
            return fault._replace(edits=edits_for(link, right, meant, meant, now))
    path = places.readings(now, link.address)[0].path
    own_folder = skill_folder(source)
    hint = strays.namesake(now, path)
    leaves_its_skill = own_folder is not None and not paths.is_within(path, own_folder)
    if leaves_its_skill and not hint:
        return None  # the skill was written for another place
    is_side_page = kind.is_reusable and not kind.is_entry_point
    is_certain = not (leaves_its_skill or is_side_page or _is_left_as_written(source, now))
    return Fault(f"`{link.path}` does not exist{hint}", is_certain=is_certain)


def _no_such_note(link: Reference, now: Snapshot) -> Fault | None:
    source, kind = link.source.path, now.project.kind(link.source.path)
    if now.project.resolver.targets(link) or not re.fullmatch(r"\w[\w ./'()&-]*", link.path):
        return None
    message = f"`{link.path}` does not exist: no note has that name"
    if now.project.config.registered.match(paths.child(paths.parent(source), link.path.removesuffix(".md") + ".md")):
        return Fault(message)
    # There a link may name a note that is yet to be written.
    if kind.is_reusable or kind.is_template or is_claude_memory(source) or strays.is_unclaimed(link):
        return None
    return Fault(message, is_certain=False)


def _is_made_up(link: Reference) -> bool:
    """`Example: [a](b.md)` shows how to write a link, but `Example: [it](examples/b.md)` leads to one."""
    if link.kind != "relation" and re.search(_TO_FILL_IN, link.path):
        return True
    if not link.label or re.search("(?i)example|sample", link.path):
        return False
    before = link.source.text[max(0, link.label.start - _EXAMPLE_REACH) : link.label.start]
    return re.search(_EXAMPLE, before.rpartition("\n")[2]) is not None


def _is_left_as_written(path: str, now: Snapshot) -> bool:
    """A log is kept up. Nobody goes back to any other record."""
    return now.project.kind(path).record in (RecordKind.DATED, RecordKind.SHELVED)


def _is_page_of_a_site(claim: Claim, now: Snapshot) -> bool:
    """Site generators drop or change a page's extension, and serve `/` from a folder of their own."""
    path = paths.join(paths.parent(claim.path), claim.subject) or ""
    stem = path.removesuffix(".html")
    if not claim.subject.startswith("/"):
        return now.is_file(f"{stem}.md") or now.is_file(f"{stem}.mdx")
    if now.ending_with(path) or now.ending_with(f"{stem}.md") or now.ending_with(f"{stem}.mdx"):
        return True
    is_ours = now.is_folder(path.partition("/")[0]) or now.repo.history.held(path)
    is_a_home_folder = path.startswith(("Users/", "home/"))
    return not (is_ours or is_a_home_folder or paths.is_markdown(path) or is_source(path))


LINK_TARGETS = LinkTargets()
