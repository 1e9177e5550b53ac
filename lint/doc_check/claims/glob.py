"""A glob in the text, such as `src/**/*.vue`, matches some file."""

import re
from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase

from doc_check.claims.model import Claim, Fault, Kind, when
from doc_check.claims.snapshot import Snapshot
from doc_check.claims.targets import address_of, claim_of
from doc_check.core import paths
from doc_check.core.globs import expand_braces
from doc_check.files.reference_index import references_of
from doc_check.files.resolve import places
from doc_check.markdown.document import Document


class TextGlobs(Kind):
    """The folders before its wildcards are a claim of `Paths`."""

    name = "glob"

    def extract(self, document: Document, *settings: str) -> Iterator[Claim]:
        for reference in references_of(document):
            if "*" in reference.partial and not re.search(r"[<>$…[]|\.\.\.|\{[^,]*\}", reference.partial):
                yield claim_of(reference)._replace(subject=reference.path + reference.partial)

    def holds(self, claim: Claim, snapshot: Snapshot) -> bool:
        return not places.matches(snapshot, address_of(claim)) or self.held(claim, snapshot)

    def held(self, claim: Claim, then: Snapshot) -> bool:
        return bool(self.cites(claim, then))

    def cites(self, claim: Claim, snapshot: Snapshot) -> list[str]:
        """The first file that it matches. Text has no one dialect of globs, so any `*` may cross folders."""
        address = address_of(claim)
        wildcards = claim.subject.removeprefix(address.path).lower()
        for folder in places.matches(snapshot, address):
            for pattern in expand_braces(wildcards) or []:
                for path, tail in likely_files(snapshot, folder, pattern):
                    if fnmatchcase(tail, pattern.replace("**/", "*") + "*"):
                        return [path]
        return []

    def loss(self, claim: Claim, then: Snapshot, now: Snapshot) -> Fault | None:
        if now.repo.ignored(self.cites(claim, then)[0]):
            return None
        commit = self.broken_in(claim, then, now)
        message = f"`{claim.subject}` matches no file: the last one went {when(commit)}"
        return Fault(message, commit, is_certain=False)  # it may say where the next such file belongs


def likely_files(snapshot: Snapshot, folder: str, pattern: str) -> Iterator[tuple[str, str]]:
    """Those under the folder that have the pattern's rarest name, each with its lower-case path from there."""
    index = snapshot.once("files by their parts", lambda: _by_part(snapshot))
    choices = []
    for name in f"{folder.lower()}/{pattern}".split("/"):
        if not re.search(r"[][*?\\]", name):
            choices.append(index.get(name, []))
    if ending := re.search(r"\*[^][*?/\\]*(\.\w+)\Z", pattern):
        choices.append(index.get(f"*{ending[1]}", []))
    for path in min(choices, key=len, default=index.get("", [])):
        if paths.is_within(path, folder):
            yield path, path[len(folder) :].lstrip("/").lower()


def _by_part(snapshot: Snapshot) -> dict[str, list[str]]:
    """The files with each name in their path, and with each extension. All are under the empty name."""
    index = defaultdict(list)
    for path in sorted(snapshot.files):
        for name in "", *path.lower().split("/"):
            index[name].append(path)
            if "." in name:
                index[f"*.{name.rpartition('.')[2]}"].append(path)
    return index


GLOBS = TextGlobs()
