"""A glob matches some file: in the text, such as `src/**/*.vue`, or in a rule's `paths:`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase

from doc_check.claims.model import Claim, Fault, Kind, when
from doc_check.claims.path import address_of, claim_of, is_out_of_sight
from doc_check.claims.snapshot import Snapshot
from doc_check.core import paths
from doc_check.core.globs import Globs, expand_braces, glob_fault
from doc_check.files.reference_index import references_of
from doc_check.files.resolve import places
from doc_check.loading.scope import patterns_of, rule_owner, scope_of
from doc_check.markdown.document import Document
from doc_check.markdown.references.model import Piece

_TOO_MANY = ""  # stands for the globs of a rule whose braces expand to more patterns than are checked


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
        for folder in places.matches(snapshot, address_of(claim)):
            for pattern in expand_braces(claim.subject.removeprefix(address_of(claim).path).lower()) or []:
                for path, tail in _likely_files(snapshot, folder, pattern):
                    if fnmatchcase(tail, pattern.replace("**/", "*") + "*"):
                        return [path]
        return []

    def loss(self, claim: Claim, then: Snapshot, now: Snapshot) -> Fault | None:
        if now.repo.ignored(self.cites(claim, then)[0]):
            return None
        commit = self.broken_in(claim, then, now)
        message = f"`{claim.subject}` matches no file: the last one went {when(commit)}"
        return Fault(message, commit, is_certain=False)  # it may say where the next such file belongs


class Scopes(Kind):
    name = "scope of a rule"

    def extract(self, document: Document, *settings: str) -> Iterator[Claim]:
        if rule_owner(document.path) is None:
            return
        scope = scope_of(document)
        if glob := scope.overflow:
            yield Claim(document.path, glob.start, glob.end, _TOO_MANY)
            return
        for glob in scope.globs:
            if not glob.text.startswith("!"):
                yield Claim(document.path, glob.start, glob.end, glob.text)

    def holds(self, claim: Claim, snapshot: Snapshot) -> bool:
        if self.cites(claim, snapshot):
            return True
        path = paths.child(rule_owner(claim.path) or "", _fixed_names(claim.subject))
        return claim.subject != _TOO_MANY and (
            is_out_of_sight(snapshot, path) or is_out_of_sight(snapshot, f"{path}/x")
        )

    def held(self, claim: Claim, then: Snapshot) -> bool:
        return bool(self.cites(claim, then))

    def is_binding(self, claim: Claim, now: Snapshot) -> bool:
        return True

    def cites(self, claim: Claim, snapshot: Snapshot) -> list[str]:
        """The first file that it matches."""
        for pattern in patterns_of(claim.subject):
            glob = Globs([pattern])
            for path, tail in _likely_files(snapshot, rule_owner(claim.path) or "", pattern):
                if glob.match(tail):
                    return [path]
        return []

    def loss(self, claim: Claim, then: Snapshot, now: Snapshot) -> Fault | None:
        owner, fixed, [file] = rule_owner(claim.path) or "", _fixed_names(claim.subject), self.cites(claim, then)
        old = next((path for path in paths.lineage(file) if fixed and f"/{path}".endswith(f"/{fixed}")), "")
        fate = now.find(old) is None and now.repo.history.fate(old)
        never_loads = not self._has_a_live_glob(claim.path, now)
        if not fate:
            commit = self.broken_in(claim, then, now)
            message = f"`{claim.subject}` matches no file: the last one went {when(commit)}"
            return Fault(message, commit, is_certain=never_loads)
        fault = Fault(f"`{claim.subject}` matches no file: `{old}` {fate}", fate.commit, fate.moved_to or "")
        if not fate.successor or not paths.is_within(fate.successor, owner):
            return fault._replace(is_certain=never_loads)
        above = old.removesuffix(fixed)  # the folders that the glob leaves open
        name = fate.successor.removeprefix(above if fate.successor.startswith(above) else f"{owner}/")
        text = claim.subject.replace(fixed, name, 1)
        is_as_written = now.claimants[claim.path].text[claim.start : claim.end] == claim.subject
        if is_as_written and re.fullmatch(r"[\w./-]+", name) and self.cites(claim._replace(subject=text), now):
            return fault._replace(edits=(Piece(text, claim.start, claim.end),))
        return fault

    def fault(self, claim: Claim, now: Snapshot) -> Fault | None:
        glob = claim.subject
        if glob == _TOO_MANY:
            return Fault("this rule's globs expand to too many patterns to check", is_certain=False)
        # Beside globs that match, one that fits any folder is foresight, as `**/*.pyi` and `**/auth/**` are.
        if re.fullmatch(r"[^/\\]*|\*\*/[^/\\]*(?:/\*\*)?", glob) and self._has_a_live_glob(claim.path, now):
            return None
        if reason := glob_fault(glob):
            return Fault(f"`{glob}` cannot be checked, because {reason}", is_certain=False)
        if glob.startswith("./"):
            return Fault(f"`{glob}` never matches, because it starts with `./`", is_certain=False)
        if re.search(r"/\[\w{2,}\]", glob):
            return Fault(f"`{glob}` matches no file, since `[…]` stands for one character", is_certain=False)
        return Fault(f"`{glob}` matches no file", is_certain=False)

    def _has_a_live_glob(self, rule: str, now: Snapshot) -> bool:
        globs = self.extract(now.claimants[rule])
        return now.once(("has a live glob", rule), lambda: any(self.holds(glob, now) for glob in globs))


def _likely_files(snapshot: Snapshot, folder: str, pattern: str) -> Iterator[tuple[str, str]]:
    """Those under the folder that have the pattern's rarest name, each with its lower-case path from there."""
    index = snapshot.once("files by their parts", lambda: _by_part(snapshot))
    parts = [name for name in f"{folder.lower()}/{pattern}".split("/") if not re.search(r"[][*?\\]", name)]
    if ending := re.search(r"\*[^][*?/\\]*(\.\w+)\Z", pattern):
        parts.append(f"*{ending[1]}")
    for path in min((index.get(part, []) for part in parts), key=len):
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


def _fixed_names(glob: str) -> str:
    """The whole names before the first wildcard, other than a leading `**/`."""
    fixed = re.match(r"(?:\*\*/|/)?((?:[^][*?{\\/]+(?:/|\Z))*)", glob)
    assert fixed
    return fixed[1].rstrip("/")


GLOBS = TextGlobs()
SCOPES = Scopes()
