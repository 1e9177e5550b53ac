"""Names that the project's code once defined, and no longer has."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from doc_check.code.bare_flags import stems
from doc_check.code.code import LARGEST_HANDWRITTEN, Code, has, words
from doc_check.code.declarations import Kind, defines
from doc_check.code.hunks import Hunk, Side, hunks_between
from doc_check.code.past import old_versions
from doc_check.code.replacement import replacement
from doc_check.code.roles import is_ours
from doc_check.code.spelling import is_vendors
from doc_check.git.command import Git
from doc_check.history.timeline import Version, is_blob, read_blobs, timeline
from doc_check.repo.tree import Repo

_MOST_MOVES = 5


class Dropped(NamedTuple):
    name: str
    kind: Kind
    path: str  # the last file to have it
    when: str  # "in 3f2a9c1", or the like
    replacement: str | None

    def __str__(self) -> str:
        successor = f"; the same hunk adds `{self.replacement}`" if self.replacement else ""
        return f"`{self.name}` was dropped from `{self.path}` {self.when}{successor}"

    @property
    def cure(self) -> str:
        return f"Write `{self.replacement}`, if it does the same job." if self.replacement else "Say what holds now."


Verdicts = dict[str, Dropped | None]


def dropped_in(code: Code, name: str, kind: Kind, hunks: list[Hunk], when: str) -> Dropped | None:
    """The verdict on a name that these hunks of one file took away, and that the code has nowhere else."""
    needle = name.lstrip("-").replace("-", "_").encode()
    holding = (h for h in hunks if any(needle in h.old.lines[line].replace(b"-", b"_") for line in h.removed))
    successor = next(filter(None, (replacement(hunk, name) for hunk in holding)), None)
    if not successor and (is_vendors(name) or code.may_derive(name, kind)):
        return None
    return Dropped(
        name, kind, hunks[0].old.path, when, successor if successor and not code.is_absent(successor) else None
    )


class Search:
    """Each step is one pass or a few git calls for all names together, and hands fewer names to the next."""

    def __init__(self, repo: Repo, git: Git) -> None:
        self._repo = repo
        self._git = git
        self._code = Code(repo)
        self.known: Verdicts = {}

    @staticmethod
    def of(repo: Repo) -> "Search | None":
        """None with no history. An editor's next snapshot keeps the search, as long as only Markdown changes."""
        if not repo.git or not repo.git.head:
            return None
        search: Search = repo.about_code.setdefault("names", Search(repo, repo.git))
        return search

    def prepare(self) -> None:
        """Do now the work that does not depend on the names."""
        self._lost_definitions(set())

    def dropped(self, names: set[str]) -> Verdicts:
        """The verdict on these names, and on all that were asked about before."""
        if new := names - self.known.keys():
            found = self._lost_definitions(new)
            ends = self._last_holders({name: found[name][0] for name in sorted(self._code.absent(set(found)))})
            verdicts = self._verdicts(ends, {name: kind for name, (_, kind) in found.items()})
            self.known |= dict.fromkeys(new) | {each.name: each for each in verdicts}
        return self.known

    def _lost_definitions(self, names: set[str]) -> dict[str, tuple[Version, Kind]]:
        """The names that some file defined and no longer has, each with the newest version that defines it."""
        by_stem = defaultdict(list)
        for name in names:
            for stem in stems(name):
                by_stem[stem].append(name)
        found, wanted, settled = {}, set(by_stem), set[str]()
        for version, code, lost_words in self._lost_lines:
            for name in {name for stem in wanted & lost_words for name in by_stem[stem]} - settled:
                if has(version.path, self._code.own_files.get(version.path, b""), name):
                    settled.add(name)
                elif declaration := defines(version.path, code, name):
                    settled.add(name)
                    found[name] = version, declaration.kind
        return found

    @cached_property
    def _lost_lines(self) -> list[tuple[Version, bytes, set[bytes]]]:
        """Old versions, newest first, each with its content and the words of the lines that no later one has."""
        today = self._code.own_files
        found, seen = [], dict[str, set[bytes]]()
        for version, code in sorted((old_versions(self._git) | self._uncommitted()).items(), reverse=True):
            if version.path not in seen:
                seen[version.path] = set(today.get(version.path, b"").split(b"\n"))
            # Versions of a file share most lines, and splitting lines is quicker than splitting words.
            fresh = set(code.split(b"\n")) - seen[version.path]
            seen[version.path] |= fresh
            found.append((version, code, set(words(b"\n".join(fresh)))))
        return found

    def _uncommitted(self) -> dict[Version, bytes]:
        """HEAD's version of each file that the work tree has changed."""
        files, sparse = self._code.own_files, self._repo.listing.sparse
        last = (versions[-1] for path, versions in timeline(self._git).versions.items() if is_ours(path))
        changed = [v for v in last if v.blob and v.path not in sparse and not is_blob(files.get(v.path, b""), v.blob)]
        content = read_blobs(self._git, (version.blob for version in changed))
        return {
            each: content[each.blob] for each in changed if 0 < len(content.get(each.blob, b"")) <= LARGEST_HANDWRITTEN
        }

    def _last_holders(self, holders: dict[str, Version]) -> dict[str, Version]:
        """The last version of any file to have each name, following the name when a commit moves it."""
        line, ends = timeline(self._git), dict[str, Version]()
        for _ in range(_MOST_MOVES):
            ends |= (last := self._bisect(holders))
            afters = {name: after for name, version in last.items() if (after := self._next(version))}
            beside = {n: [v for v in line.changes[after.step] if is_ours(v.path)][:300] for n, after in afters.items()}
            content = read_blobs(self._git, (version.blob for versions in beside.values() for version in versions))
            holders = {
                name: version
                for name, versions in beside.items()
                for version in versions
                if defines(version.path, content.get(version.blob, b""), name)
            }
        return ends

    def _bisect(self, holders: dict[str, Version]) -> dict[str, Version]:
        """The last version of the same file to have each name. All names take each step together."""
        versions = timeline(self._git).versions
        spans = {name: versions[first.path][versions[first.path].index(first) :] for name, first in holders.items()}
        while middles := {name: span[len(span) // 2] for name, span in spans.items() if len(span) > 1}:
            content = read_blobs(self._git, (version.blob for version in middles.values()))
            for name, middle in middles.items():
                span, holds = spans[name], has(middle.path, content.get(middle.blob, b""), name)
                spans[name] = span[len(span) // 2 :] if holds else span[: len(span) // 2]
        return {name: span[0] for name, span in spans.items()}

    def _next(self, version: Version) -> Version | None:
        versions = timeline(self._git).versions[version.path]
        index = bisect_right(versions, version)
        return versions[index] if index < len(versions) else None

    def _verdicts(self, ends: dict[str, Version], kinds: dict[str, Kind]) -> Iterator[Dropped]:
        afters = {version: self._next(version) for version in ends.values()}
        content = read_blobs(self._git, (each.blob for each in [*afters, *afters.values()] if each))
        for version, after in afters.items():
            path = version.path
            new = content.get(after.blob, b"") if after else self._code.own_files.get(path, b"")
            when = f"in {timeline(self._git).commits[after.step][:7]}" if after else "in the uncommitted change"
            hunks = hunks_between(Side(path, content.get(version.blob, b"")), Side(path, new))
            for name in (name for name, end in ends.items() if end == version and hunks):
                if dropped := dropped_in(self._code, name, kinds[name], hunks, when):
                    yield dropped
