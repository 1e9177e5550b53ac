"""What the kinds of claim that are read from references share: their target, what became of it, and the fix."""

import re

from doc_check.claims.model import Claim, Fault, Kind
from doc_check.claims.snapshot import MissingHistoryError, Snapshot
from doc_check.core import paths
from doc_check.files.resolve import places
from doc_check.files.resolve.spelling import respelled, rewritten, shortened
from doc_check.markdown.references.model import LINKS, Address, Piece, Reference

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


def is_out_of_sight(snapshot: Snapshot, path: str) -> bool:
    """What git ignores may exist on one machine and not on another, and a submodule's files are another project's."""
    repo = snapshot.repo
    is_one_machines = ".local." in path or paths.name(path) in (".env", ".env.local")
    return is_one_machines or repo.is_foreign(path) or repo.ignored(path) or repo.ignored(f"{path}/")


def loss_of(reference: Reference, then: Snapshot, now: Snapshot) -> Fault | None:
    """None unless git saw the file go to which the reference led `then`."""
    matches = places.matches(then, reference.address)
    if not matches:
        return None
    old, *namesakes = matches
    fate = now.repo.history.fate(old)
    if not fate:
        return None
    reading = places.exact(then, reference.address)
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
    alike = [path for path in changed if paths.extension(path) == paths.extension(new)]
    for path in alike[:_MOST_HEIRS]:
        if not then.is_file(path) and len(lost & _telling_lines(now.text(path))) > len(lines) * _SPLIT_SHARE:
            return path
    return None


def _telling_lines(text: str | None) -> set[str]:
    lines = set()
    for line in (text or "").split("\n"):
        if len(line.strip()) >= _SHORTEST_TELLING_LINE:
            lines.add(line.strip())
    return lines
