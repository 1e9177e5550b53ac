"""A name that the text places in a file, as in "`Store` in `base.py`"."""

import re
from collections.abc import Iterator

from doc_check.claims.mentions import is_coined, is_for_any_project, mentions
from doc_check.claims.model import Claim, Fault, Kind, when
from doc_check.claims.names import NAMES
from doc_check.claims.snapshot import Snapshot
from doc_check.markdown.document import Document
from doc_check.markdown.references.shapes import is_source

_MEMBER = r"(?:\w++(?:\.|::|#))*+(?P<name>[A-Za-z_]\w{2,}+)(?P<call>\([^`\n]{0,80}\))?"
_FILE = r"(?:\.\.?/)*(?P<file>[\w@./-]+\.\w{1,6})"
_PLACED = (
    rf"`{_MEMBER}`\**(?:(?: \w+){{0,3}}? \(?(?:in|from) | \((?=[^ )]*\)))\[?`{_FILE}(?::[\d-]+)?`",
    rf"`{_FILE}(?:::|` ?(?:['’]s|의|の|中的|的) ?`){_MEMBER}`",
)
_RECENT_VERSIONS = 50
# A file that passes on all of another's names has more than it spells.
_PASSES_ON = r"export (?:type )?\*|import \*|pub(?:\(\w+\))? use [\w:]+\*|include!|module\.exports = require"


class PlacedNames(Kind):
    """The context is the file, and `import` if the name is to be taken from it."""

    name = "placed symbol"

    def extract(self, document: Document, *settings: str) -> Iterator[Claim]:
        for shape in _PLACED:
            for match in mentions(document, shape):
                context: tuple[str, ...] = (match["file"],)
                if "` from " in match[0] or f"{match['file']}::" in match[0]:
                    context = match["file"], "import"
                if is_source(match["file"]) and (match["call"] or is_coined(match["name"])):
                    yield Claim(document.path, *match.span("name"), match["name"], context)

    def holds(self, claim: Claim, snapshot: Snapshot) -> bool:
        """Any spelling of the name will do, in a comment or in the file's own name too."""
        files = self.cites(claim, snapshot)
        for path in files:
            text = snapshot.text(path) or ""
            if claim.subject in text or _letters(claim.subject) in _letters(path + text) or re.search(_PASSES_ON, text):
                return True
        return not files

    def held(self, claim: Claim, then: Snapshot) -> bool:
        return any(claim.subject in (then.text(path) or "") for path in self.cites(claim, then))

    def cites(self, claim: Claim, snapshot: Snapshot) -> list[str]:
        return sorted(path for path in snapshot.ending_with(claim.context[0]) if snapshot.is_file(path))

    def loss(self, claim: Claim, then: Snapshot, now: Snapshot) -> Fault | None:
        files = self.cites(claim, now)
        commit = self.broken_in(claim, then, now, files)
        return Fault(f"`{claim.subject}` left `{files[0]}` {when(commit)}{_home(claim, now)}", commit)

    def fault(self, claim: Claim, now: Snapshot) -> Fault | None:
        """The project's own instructions name the one file that should have it."""
        is_instruction = now.project.kind(claim.path).is_entry_point and not is_for_any_project(claim.path)
        if not is_instruction or claim.context != (*self.cites(claim, now), "import"):
            return None
        history = now.repo.history
        versions = history.past.timeline.versions(claim.context[0])[-_RECENT_VERSIONS:]
        blobs = [version.blob for version in versions if version.blob]
        for data in history.contents(blobs).values():
            if claim.subject.encode() in (data or b""):
                return None  # it was gone already when the line was written, so its author meant it
        return Fault(f"`{claim.context[0]}` has no `{claim.subject}`{_home(claim, now)}", is_certain=False)


def _home(claim: Claim, now: Snapshot) -> str:
    homes = NAMES.cites(claim, now)
    if len(homes) == 1:
        return f"; it is defined in `{homes[0]}`"
    return ""


def _letters(text: str) -> str:
    return text.replace("_", "").replace("-", "").lower()


PLACED_NAMES = PlacedNames()
