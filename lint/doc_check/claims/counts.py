"""A count of the files in a folder that the line names."""

import re
from collections import Counter
from collections.abc import Iterator

from doc_check.claims.model import Claim, Fault, Kind, when
from doc_check.claims.snapshot import Snapshot
from doc_check.core import paths
from doc_check.files.reference_index import references_of
from doc_check.markdown.document import Document
from doc_check.markdown.prose.sentences import sentence_around

_NUMBER_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
NO_BOUND = r"(?i)(?<!at most )(?<!at least )(?<!up to )(?<!than )(?<!over )(?<!about )"
# A number and what it counts. A bound, a range or an estimate is no count.
_COUNT = (
    rf"{NO_BOUND}(?<![A-Z0-9.,#/:_$~≈<>=–-])(?P<number>[1-9]\d{{1,3}}|[2-9]|\b(?:{'|'.join(_NUMBER_WORDS)}))"
    r"(?! (?:times|spaces|lines|seconds|minutes|hours|days)\b)"
    r"(?:[*`]* (?:[\w.`-]+ ){0,2}?[A-Z][A-Z-]*[A-RT-Z]s\b| ?[개個个件つ本份篇]|(?<=\d)(?=\)))"
)
_HOUSEKEEPING = r"(?i)(?:^|/)(?:[._]|(?:readme|index|mod|claude|agents|conftest|template)\.)|[._](?:test|spec)\."


class Counts(Kind):
    """The folder as it was shows what the author counted. The subject is the number, and the context the folder."""

    name = "count"

    def extract(self, document: Document, *settings: str) -> Iterator[Claim]:
        seen = set()
        for reference in references_of(document):
            block = reference.block
            folder = reference.path.strip("/")
            if not block or "/" not in reference.path or paths.extension(folder):
                continue
            before, after = sentence_around(block, reference.start, reference.end)
            # With a second path in the sentence, the count may be of either.
            if re.search(r"\w/[\w`]", f"{before} {after}"):
                continue
            start, end = reference.start - len(before), reference.end + len(after)
            for count in re.compile(_COUNT).finditer(document.text, start, end):
                number = count["number"].lower()
                if number in _NUMBER_WORDS:
                    number = str(_NUMBER_WORDS.index(number) + 2)
                if count.start() not in seen and not reference.start <= count.start() < reference.end:
                    seen.add(count.start())
                    yield Claim(document.path, *count.span(), number, (folder,))

    def holds(self, claim: Claim, snapshot: Snapshot) -> bool:
        return int(claim.subject) in _tally(claim, snapshot).values()

    def may_have_held(self, claim: Claim, now: Snapshot) -> bool:
        return bool(self.cites(claim, now))

    def cites(self, claim: Claim, snapshot: Snapshot) -> list[str]:
        """The folder, from the document's own or one above, or else the only one whose path ends so."""
        written = claim.context[0]
        for base in paths.lineage(paths.parent(claim.path)):
            folder = paths.join(base, written)
            if folder and snapshot.is_folder(folder):
                return [folder]
        # The top row of a tree is often the project's name.
        folders = snapshot.ending_with(written) or snapshot.ending_with(written.split("/", 1)[-1])
        if len(folders) == 1 and snapshot.is_folder(folders[0]):
            return [folders[0]]
        return []

    def loss(self, claim: Claim, then: Snapshot, now: Snapshot) -> Fault | None:
        today = _tally(claim, now)
        for way, number in _tally(claim, then).items():
            if number == int(claim.subject) and today[way]:
                commit = self.broken_in(claim, then, now)
                folder = self.cites(claim, now)[0]
                message = f"this count of {number} stopped being true {when(commit)}"
                return Fault(f"{message}: `{folder}/` has {today[way]:,} now", commit, str(today[way]))
        return None


def _tally(claim: Claim, snapshot: Snapshot) -> Counter[str]:
    folders = COUNTS.cites(claim, snapshot)
    if not folders:
        return Counter()
    return snapshot.once(("tally", folders[0]), lambda: _tally_of(folders[0], snapshot))


def _tally_of(folder: str, snapshot: Snapshot) -> Counter[str]:
    """People count files or subfolders, at the top or at any depth, of one type or all, with or without the README."""
    tally: Counter[str] = Counter()
    files = snapshot.once("sorted files", lambda: sorted(snapshot.files))
    inside = [path[len(folder) + 1 :] for path in paths.under(folder, files)]
    proper = [name for name in inside if not re.search(_HOUSEKEEPING, name)]
    for label, names in ("proper", proper), ("all", inside):
        top = [name for name in names if "/" not in name]
        tally[f"{label} files"] = len(top)
        tally[f"{label} entries"] = len({name.partition("/")[0] for name in names})
        tally[f"{label} folders"] = tally[f"{label} entries"] - len(top)
        tally[f"{label} at any depth"] = len(names)
        for name in top:
            tally[f"{label} .{paths.extension(name)}"] += 1
        for name in names:
            tally[f"{label} .{paths.extension(name)} at any depth"] += 1
    return tally


COUNTS = Counts()
