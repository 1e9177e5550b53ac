"""A path in a code span, running text, a command, a diagram or a drawn tree leads to a file or folder."""

import re
from collections.abc import Iterator, Sequence

from doc_check.claims import strays
from doc_check.claims.code.files import Place
from doc_check.claims.code.present import present_code
from doc_check.claims.code.search import Search
from doc_check.claims.model import Claim, Fault, Kind
from doc_check.claims.snapshot import MissingHistoryError, Snapshot
from doc_check.core import paths
from doc_check.core.kinds import classify
from doc_check.files.reference_index import references_of
from doc_check.files.resolve import places
from doc_check.files.resolve.spelling import respelled, rewritten, shortened
from doc_check.history.past import UNCOMMITTED
from doc_check.markdown.document import Document
from doc_check.markdown.references.model import LINKS, Address, Piece, Reference
from doc_check.markdown.references.shapes import is_pathlike, is_placeholder, is_source

_OUTPUT = r"(?: >>? ?| -o | --out(?:put|file|-?dir)?[= ])[\"']?(?:\./)?\Z"
_SPLIT_SHARE = 0.2  # of a file's lines; with this much now in another file, a sentence may be about either
_SHORTEST_TELLING_LINE = 12  # characters; `}` and `return None` are in any file
_MOST_HEIRS = 200  # files read to tell whether one was split


class AboutAFile(Kind):
    """A kind whose claims are read from references. Their context is the form of a cited section, and an address."""

    def cites(self, claim: Claim, snapshot: Snapshot) -> list[str]:
        return places.matches(snapshot, address_of(claim))


def claim_of(reference: Reference, about: Piece | None = None, form: str = "") -> Claim:
    """About the path itself, or about the given text."""
    subject, start, end = about or (reference.path, reference.start, reference.end)
    return Claim(reference.source.path, start, end, subject, (form, *reference.address[1:]))


def address_of(claim: Claim) -> Address:
    return Address(claim.path, *claim.context[1:])


def reference_of(claim: Claim, now: Snapshot) -> Reference:
    return now.project.references.between(now.claimants[claim.path], claim.start, claim.start + 1)[0]


class Paths(AboutAFile):
    name = "path"

    def extract(self, document: Document, *settings: str) -> Iterator[Claim]:
        for reference in references_of(document):
            if reference.kind not in LINKS and reference.kind != "tree":
                yield claim_of(reference)

    def prepare(self, claims: Sequence[Claim], snapshot: Snapshot) -> None:
        if snapshot.commit:  # what `loss` needs: the renames, and the content that shows whether a file was split
            now = snapshot.at(UNCOMMITTED)
            fates = now.repo.history.fates(self._former_path(claim, now) or "" for claim in claims)
            snapshot.fetch(path for path, fate in fates.items() if fate.successor)

    def holds(self, claim: Claim, snapshot: Snapshot) -> bool:
        address = address_of(claim)
        if places.exact(snapshot, address):
            return True
        if address.kind == "at" and any(agent.follows_imports for agent in snapshot.project.agents.reading(claim.path)):
            return True  # it is an import, which the loader judges
        candidates = _candidates(claim, snapshot)
        if places.matches(snapshot, address):
            # A short name is fine, but a whole path that only some longer path ends with has moved.
            return "/" not in claim.subject.strip("./") or not any(map(snapshot.repo.history.held, candidates))
        return not candidates or any(is_out_of_sight(snapshot, path) for path in candidates)

    def may_have_held(self, claim: Claim, now: Snapshot) -> bool:
        return self._former_path(claim, now) is not None

    def last_seen(self, claim: Claim, now: Snapshot) -> str | None:
        former = self._former_path(claim, now)
        return former and now.repo.history.last_with(former)

    def held(self, claim: Claim, then: Snapshot) -> bool:
        if is_pathlike(claim.subject) or paths.extension(claim.subject):
            return bool(self.cites(claim, then))
        # With no ending of a file or a folder, it is as often a route, a key or a module.
        return not claim.subject.startswith("/") and places.exact(then, address_of(claim)) is not None

    def is_binding(self, claim: Claim, now: Snapshot) -> bool:
        registered = now.project.config.registered
        if not registered or is_placeholder(claim.subject) or reference_of(claim, now).partial:
            return False
        return any(map(registered.match, _candidates(claim, now)))

    def loss(self, claim: Claim, then: Snapshot, now: Snapshot) -> Fault | None:
        reference, old = reference_of(claim, now), self.cites(claim, then)[0]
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
        reference, is_binding = reference_of(claim, now), self.is_binding(claim, now)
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
        return next(iter(history.ending_with(claim.subject.removeprefix("./").strip("/"))), None)


class TreeRows(Paths):
    name = "row of a tree"

    def extract(self, document: Document, *settings: str) -> Iterator[Claim]:
        return (claim_of(reference) for reference in references_of(document) if reference.kind == "tree")

    def holds(self, claim: Claim, snapshot: Snapshot) -> bool:
        for _, path in places.readings(snapshot, address_of(claim)):
            return snapshot.find(path) is not None or is_out_of_sight(snapshot, path)
        return False

    def held(self, claim: Claim, then: Snapshot) -> bool:
        # In a sketch of some other layout, a row or two match by chance.
        place = places.tree_place(then, address_of(claim))
        return place is not None and len(place.dead_rows) * 2 <= place.row_count and bool(self.cites(claim, then))

    def loss(self, claim: Claim, then: Snapshot, now: Snapshot) -> Fault | None:
        fault, [old] = super().loss(claim, then, now), self.cites(claim, then)
        is_a_skills = now.project.kind(claim.path).is_reusable and not paths.is_within(old, paths.parent(claim.path))
        if not fault or (is_a_skills and not fault.successor and not is_source(old)):
            return None  # a skill draws the documents that it makes
        written = reference_of(claim, now).written.strip("/")
        above = old.removesuffix(written).rstrip("/")
        fate = now.find(above) is None and claim.subject.strip("/") != written and now.repo.history.fate(above)
        if fate and fate.moved_to and fault.successor == paths.child(fate.moved_to, written):
            return None  # it only went along with the row above it, which is the one to mend
        return fault

    def _former_path(self, claim: Claim, now: Snapshot) -> str | None:
        # With much of it gone, the tree may no longer show which folder it was drawn from.
        below_the_top = claim.subject.strip("/").partition("/")[2]
        return super()._former_path(claim, now) or next(iter(now.repo.history.ending_with(below_the_top)), None)


def is_out_of_sight(snapshot: Snapshot, path: str) -> bool:
    """What git ignores may exist on one machine and not on another, and a submodule's files are another project's."""
    repo = snapshot.repo
    is_one_machines = ".local." in path or paths.name(path) in (".env", ".env.local")
    return is_one_machines or repo.is_foreign(path) or repo.ignored(path) or repo.ignored(f"{path}/")


def _candidates(claim: Claim, snapshot: Snapshot) -> list[str]:
    return [reading.path for reading in places.readings(snapshot, address_of(claim))]


def _line_names(claim: Claim, path: str, now: Snapshot) -> bool:
    document = now.claimants[claim.path]
    line = document.line_at(claim.start)
    others = now.project.references.between(document, document.offset(line), document.offset(line + 1))
    return any(path in _candidates(claim_of(other), now) for other in others)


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
    return not paths.is_markdown(path) and not any(map(is_source, [path, *now.repo.history.removed_under(path)]))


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


def loss_of(reference: Reference, then: Snapshot, now: Snapshot) -> Fault | None:
    """None unless git saw the file go to which the reference led `then`."""
    old, *namesakes = places.matches(then, reference.address) or [""]
    reading, fate = places.exact(then, reference.address), now.repo.history.fate(old)
    if not fate:
        return None
    message = f"`{reference.path}` {fate}"
    if not reading:
        message = f"`{reference.path}` does not exist; `{old}` {fate}"
    fault = Fault(message, fate.commit, fate.moved_to or "", is_certain=not namesakes)
    if not fate.successor or namesakes:
        return fault
    if heir := _split_off(old, fate.successor, fate.commit, then, now):
        return fault._replace(message=f"{message}, and part of it has since moved to `{heir}`")
    text = None
    if reference.kind == "wiki":
        if len(now.ending_with(paths.name(fate.successor))) == 1:
            text = shortened(reference, old, fate.successor)
    elif reading:
        text = respelled(reference, reading.base, fate.successor)
    return fault._replace(edits=edits_for(reference, text, old, fate.successor, now))


def misspelled(reference: Reference, now: Snapshot) -> Fault | None:
    """Windows ignores letter case, takes `\\` for `/`, and drops dots and spaces from the end of a name."""
    spellings = [reference.path]
    if reference.kind in LINKS:
        spellings.append(reference.written)  # Markdown reads the `\.` of `..\..\a.md` as an escape
    for spelling in spellings:
        portable = re.sub(r"(?<=[^./])[. ]+(?=/|\Z)", "", spelling.replace("\\", "/"))
        for base, path in places.readings(now, reference.address._replace(path=portable)):
            if actual := now.repo.in_other_case(path):
                message = f"`{reference.written}` breaks on Linux, where the name is `{actual}`"
                edits = edits_for(reference, respelled(reference, base, actual), path, actual, now)
                return Fault(message, successor=actual, edits=edits)
    return None


def edits_for(reference: Reference, text: str | None, old: str, new: str, now: Snapshot) -> tuple[Piece, ...]:
    if not text:
        return ()
    if not now.project.is_history(reference.source.path):
        return tuple(rewritten(reference, text, old, new))
    # In a record a link is plumbing, but its label, like any other path there, is wording.
    if reference.kind in LINKS:
        return (Piece(text, reference.start, reference.end),)
    return ()


def _split_off(old: str, new: str, commit: str, then: Snapshot, now: Snapshot) -> str | None:
    """Another file that has taken over much of what the old one held."""
    try:
        lines = _telling_lines(then.text(old))
    except MissingHistoryError:  # then git paired the two only because nothing in them changed
        return None
    lost = lines - _telling_lines(now.text(new))
    if len(lost) <= len(lines) * _SPLIT_SHARE:
        return None
    changed = now.repo.history.changed_with(new, commit)
    for path in [path for path in changed if paths.extension(path) == paths.extension(new)][:_MOST_HEIRS]:
        if not then.is_file(path) and len(lost & _telling_lines(now.text(path))) > len(lines) * _SPLIT_SHARE:
            return path
    return None


def _telling_lines(text: str | None) -> set[str]:
    return {line for line in map(str.strip, (text or "").split("\n")) if len(line) >= _SHORTEST_TELLING_LINE}


PATHS = Paths()
TREE_ROWS = TreeRows()
