"""A path in a code span, running text, a command or a diagram leads to a file or folder."""

import re
from collections.abc import Iterator, Sequence

from doc_check.claims import strays
from doc_check.claims.code.files import Place
from doc_check.claims.code.present import present_code
from doc_check.claims.code.search import Search
from doc_check.claims.model import Claim, Fault
from doc_check.claims.snapshot import Snapshot
from doc_check.claims.targets import (
    AboutAFile,
    address_of,
    claim_of,
    is_out_of_sight,
    loss_of,
    misspelled,
    reference_of,
)
from doc_check.core import paths
from doc_check.core.kinds import classify
from doc_check.files.reference_index import references_of
from doc_check.files.resolve import places
from doc_check.history.past import UNCOMMITTED
from doc_check.markdown.document import Document
from doc_check.markdown.references.model import LINKS, Reference
from doc_check.markdown.references.shapes import is_pathlike, is_placeholder, is_source

_OUTPUT = r"(?: >>? ?| -o | --out(?:put|file|-?dir)?[= ])[\"']?(?:\./)?\Z"


class Paths(AboutAFile):
    name = "path"

    def extract(self, document: Document, *settings: str) -> Iterator[Claim]:
        for reference in references_of(document):
            if reference.kind not in LINKS and reference.kind != "tree":
                yield claim_of(reference)

    def prepare(self, claims: Sequence[Claim], snapshot: Snapshot) -> None:
        if snapshot.commit:  # what `loss` needs: the renames, and the content that shows whether a file was split
            now = snapshot.at(UNCOMMITTED)
            former = [self._former_path(claim, now) or "" for claim in claims]
            fates = now.repo.history.fates(former)
            snapshot.fetch(path for path, fate in fates.items() if fate.successor)

    def holds(self, claim: Claim, snapshot: Snapshot) -> bool:
        address = address_of(claim)
        if places.exact(snapshot, address):
            return True
        if address.kind == "at":
            for agent in snapshot.project.agents.reading(claim.path):
                if agent.follows_imports:
                    return True  # it is an import, which the loader judges
        candidates = _candidates(claim, snapshot)
        if places.matches(snapshot, address):
            # A short name is fine, but a whole path that only some longer path ends with has moved.
            is_short = "/" not in claim.subject.strip("./")
            return is_short or not any(snapshot.repo.history.held(path) for path in candidates)
        return not candidates or any(is_out_of_sight(snapshot, path) for path in candidates)

    def may_have_held(self, claim: Claim, now: Snapshot) -> bool:
        return self._former_path(claim, now) is not None

    def last_seen(self, claim: Claim, now: Snapshot) -> str | None:
        former = self._former_path(claim, now)
        if not former:
            return None
        return now.repo.history.last_with(former)

    def held(self, claim: Claim, then: Snapshot) -> bool:
        if is_pathlike(claim.subject) or paths.extension(claim.subject):
            return bool(self.cites(claim, then))
        # With no ending of a file or a folder, it is as often a route, a key or a module.
        return not claim.subject.startswith("/") and places.exact(then, address_of(claim)) is not None

    def is_binding(self, claim: Claim, now: Snapshot) -> bool:
        registered = now.project.config.registered
        if not registered or is_placeholder(claim.subject) or reference_of(claim, now).partial:
            return False
        return any(registered.match(path) for path in _candidates(claim, now))

    def loss(self, claim: Claim, then: Snapshot, now: Snapshot) -> Fault | None:
        reference = reference_of(claim, now)
        old = self.cites(claim, then)[0]
        if is_out_of_sight(now, old) or now.find(old) is not None:
            return None
        fault = loss_of(reference, then, now)
        if not fault or self.is_binding(claim, now):
            return fault
        if fault.successor and then.find(fault.successor) is None and _line_names(claim, fault.successor, now):
            return None  # it announced the move
        is_whole = places.exact(then, reference.address) is not None
        if self.cites(claim, now):
            # A live path ends with it, so it misleads only if it could then mean one file alone, and that has moved.
            if is_whole and now.is_file(fault.successor) and len(then.ending_with(claim.subject)) < 2:
                return fault._replace(is_certain=bool(fault.edits))
            return None
        return _if_meant(fault, reference, old, is_whole, now)

    def fault(self, claim: Claim, now: Snapshot) -> Fault | None:
        if self.cites(claim, now):
            return None
        reference = reference_of(claim, now)
        is_binding = self.is_binding(claim, now)
        is_whole = "/" in claim.subject and paths.extension(claim.subject) and reference.kind != "listing"
        if is_whole and (fault := misspelled(reference, now)):
            return fault._replace(is_certain=is_binding)
        if is_binding:
            return Fault(f"`{claim.subject}` does not exist, though `registered` claims it")
        if not strays.is_meant(reference, now, was_removed=self.may_have_held(claim, now)):
            return None
        is_data_file = reference.kind != "tree" and paths.extension(claim.subject) and _is_data(claim.subject, now)
        if is_data_file and _is_in_source(claim.subject, now):
            return None
        remark = strays.namesake(now, claim.subject) or ", though the files beside it do"
        return Fault(f"`{claim.subject}` does not exist{remark}", is_certain=False)

    def _former_path(self, claim: Claim, now: Snapshot) -> str | None:
        """A path that git saw go, and that the claim may have meant."""
        history = now.repo.history
        for path in _candidates(claim, now):
            if history.held(path):
                return path
        return removed_path(claim.subject.removeprefix("./").strip("/"), now)


def removed_path(ending: str, now: Snapshot) -> str | None:
    removed = now.repo.history.ending_with(ending)
    if not removed:
        return None
    return removed[0]


def _candidates(claim: Claim, snapshot: Snapshot) -> list[str]:
    return [reading.path for reading in places.readings(snapshot, address_of(claim))]


def _line_names(claim: Claim, path: str, now: Snapshot) -> bool:
    document = now.claimants[claim.path]
    line = document.line_at(claim.start)
    for other in now.project.references.between(document, document.offset(line), document.offset(line + 1)):
        if path in _candidates(claim_of(other), now):
            return True
    return False


def _if_meant(fault: Fault, reference: Reference, old: str, is_whole: bool, now: Snapshot) -> Fault | None:
    """Whether the text meant the very file that went, and not any file of that name, or one that will be made again."""
    kind = now.project.kind(reference.source.path)
    is_bare = "/" not in reference.path.strip("./") and reference.kind not in ("tree", "script")
    # A skill names the files of whatever project it runs in, and an agent's own file is named as a kind.
    if is_bare and not is_source(old) and (kind.is_reusable or classify(reference.path).is_entry_point):
        return None
    if not fault.successor and _is_data(old, now):
        if kind.is_reusable or reference.partial or (is_bare and not is_whole) or _is_in_source(reference.path, now):
            return None
        if now.repo.history.removed_under(old):  # git forgets a folder with its last file
            if strays.is_unclaimed(reference):
                return None
            return fault._replace(is_certain=False)
    if not fault.successor and re.fullmatch(r"(?a)[\w.-]*\w/[\w./-]+", old) and present_code(now).has(_Outputs(), old):
        return None
    # A fence with no language holds sample output as often as commands.
    is_output = reference.kind == "argument" and reference.is_example and reference.block and not reference.block.info
    if not is_whole or (kind.is_reusable and (is_output or not kind.is_entry_point)):
        return fault._replace(is_certain=False)
    return fault


def _is_data(path: str, now: Snapshot) -> bool:
    """People write source files and documents. All else may be made again at run time."""
    if paths.is_markdown(path) or is_source(path):
        return False
    return not any(is_source(file) for file in now.repo.history.removed_under(path))


def _is_in_source(written: str, now: Snapshot) -> bool:
    needle = written.removeprefix("./").strip("/")
    if paths.extension(needle):
        needle = paths.name(needle)  # a program joins a file's path from its parts
    is_plain_word = "/" not in needle and not paths.extension(needle)
    return needle.isascii() and not is_plain_word and present_code(now).has(_NamesInSource(), needle)


class _NamesInSource(Search):
    name = "paths in source files"

    def covers(self, path: str) -> bool:
        return is_source(path) and super().covers(path)


class _Outputs(Search):
    name = "paths that a command writes"

    def is_use(self, subject: str, place: Place) -> bool:
        return re.search(_OUTPUT, place.before) is not None and not place.after.startswith(("/", "."))


PATHS = Paths()
