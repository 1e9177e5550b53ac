"""Each glob in a rule's `paths:` matches some file."""

import re
from collections.abc import Iterator

from doc_check.claims.glob import likely_files
from doc_check.claims.model import Claim, Fault, Kind, when
from doc_check.claims.snapshot import Snapshot
from doc_check.claims.targets import is_out_of_sight
from doc_check.core import paths
from doc_check.core.globs import Globs, glob_fault
from doc_check.loading.scope import patterns_of, rule_owner, scope_of
from doc_check.markdown.document import Document
from doc_check.markdown.references.model import Piece

_FITS_ANY_FOLDER = r"[^/\\]*|\*\*/[^/\\]*(?:/\*\*)?"
_TOO_MANY = ""  # stands for the globs of a rule whose braces expand to more patterns than are checked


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
        if claim.subject == _TOO_MANY:
            return False
        path = paths.child(rule_owner(claim.path) or "", _fixed_names(claim.subject))
        return self.held(claim, snapshot) or is_out_of_sight(snapshot, path) or is_out_of_sight(snapshot, f"{path}/x")

    def held(self, claim: Claim, then: Snapshot) -> bool:
        return bool(self.cites(claim, then))

    def is_binding(self, claim: Claim, now: Snapshot) -> bool:
        return True

    def cites(self, claim: Claim, snapshot: Snapshot) -> list[str]:
        """The first file that it matches."""
        for pattern in patterns_of(claim.subject):
            glob = Globs([pattern])
            for path, tail in likely_files(snapshot, rule_owner(claim.path) or "", pattern):
                if glob.match(tail):
                    return [path]
        return []

    def loss(self, claim: Claim, then: Snapshot, now: Snapshot) -> Fault | None:
        owner = rule_owner(claim.path) or ""
        fixed = _fixed_names(claim.subject)
        old = _part_ending_with(self.cites(claim, then)[0], fixed)
        fate = None
        if now.find(old) is None:
            fate = now.repo.history.fate(old)
        never_loads = not self._has_a_live_glob(claim.path, now)
        if not fate:
            commit = self.broken_in(claim, then, now)
            message = f"`{claim.subject}` matches no file: the last one went {when(commit)}"
            return Fault(message, commit, is_certain=never_loads)
        fault = Fault(f"`{claim.subject}` matches no file: `{old}` {fate}", fate.commit, fate.moved_to or "")
        if not fate.successor or not paths.is_within(fate.successor, owner):
            return fault._replace(is_certain=never_loads)
        above = old.removesuffix(fixed)  # the folders that the glob leaves open
        if not fate.successor.startswith(above):
            above = f"{owner}/"
        name = fate.successor.removeprefix(above)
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
        if re.fullmatch(_FITS_ANY_FOLDER, glob) and self._has_a_live_glob(claim.path, now):
            return None
        globs = self._globs(claim.path, now)
        if len(globs) > 1 and all(re.fullmatch(_FITS_ANY_FOLDER, each.subject) for each in globs):
            if claim != globs[0]:
                return None
            return Fault(f"none of these {len(globs)} globs matches a file, so this rule never loads", is_certain=False)
        if reason := glob_fault(glob):
            return Fault(f"`{glob}` cannot be checked, because {reason}", is_certain=False)
        if glob.startswith("./"):
            return Fault(f"`{glob}` never matches, because it starts with `./`", is_certain=False)
        if re.search(r"/\[\w{2,}\]", glob):
            return Fault(f"`{glob}` matches no file, since `[…]` stands for one character", is_certain=False)
        return Fault(f"`{glob}` matches no file", is_certain=False)

    def _globs(self, rule: str, now: Snapshot) -> list[Claim]:
        return now.once(("globs", rule), lambda: list(self.extract(now.claimants[rule])))

    def _has_a_live_glob(self, rule: str, now: Snapshot) -> bool:
        globs = self._globs(rule, now)
        return now.once(("has a live glob", rule), lambda: any(self.holds(glob, now) for glob in globs))


def _part_ending_with(file: str, names: str) -> str:
    """The file, or the nearest folder above it, whose path ends with these names."""
    for path in paths.lineage(file):
        if f"/{path}".endswith(f"/{names}"):
            return path
    return ""


def _fixed_names(glob: str) -> str:
    """The whole names before the first wildcard, other than a leading `**/`."""
    fixed = re.match(r"(?:\*\*/|/)?((?:[^][*?{\\/]+(?:/|\Z))*)", glob)
    assert fixed
    return fixed[1].rstrip("/")


SCOPES = Scopes()
