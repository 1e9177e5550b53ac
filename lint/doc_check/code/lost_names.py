"""Find the names that an old version of a file defined, and that the file no longer has."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from doc_check.code.bare_flags import stems
from doc_check.code.code import FEW_NAMES, LARGEST_HANDWRITTEN, Code, has, is_text, words
from doc_check.code.declarations import Kind, defines
from doc_check.code.old_versions import old_versions
from doc_check.git.command import Git
from doc_check.history.past import Past
from doc_check.history.timeline import Version
from doc_check.store import Key, StoreTable


class LostName(NamedTuple):
    version: Version  # the newest that is known to define it
    kind: Kind


_NameInBlob = tuple[str, str, str]  # a name, a path and a blob
_FileKey = tuple[str, str, tuple[str, ...]]  # a path, its blob at HEAD, and its old blobs, newest first


class _LostWords(NamedTuple):
    head: str | None
    by_file: dict[_FileKey, list[bytes]]  # what the next commit can use again
    by_version: list[tuple[Version, bytes]]


_AT_COMMIT = StoreTable[Key, dict[str, LostName | None]]("names lost by a commit", revision=len)
_LOST_WORDS = StoreTable[Key, _LostWords]("words that the code lost")
_USED = StoreTable[_NameInBlob, bool]("a name at HEAD")
_DEFINED_AS = StoreTable[tuple[Key, _NameInBlob], Kind | None]("a name in an old version")


class LostNames:
    def __init__(self, past: Past, git: Git, code: Code) -> None:
        self._past = past
        self._git = git
        self._code = code
        self._blobs: dict[str, bytes] = {"": b""}

    def among(self, names: set[str]) -> dict[str, LostName]:
        known = self._past.store.one(_AT_COMMIT, (self._past.extent, self._git.head), dict)
        if new := names - known.keys():
            known |= dict.fromkeys(new) | self._committed(new)
        found = {name: lost for name in names if (lost := known[name])}
        return found | self._uncommitted(names)

    def blobs(self, wanted: Iterable[str]) -> dict[str, bytes]:
        """The content of these, and of all read before. A binary, or one that this clone lacks, is empty."""
        return self._read(wanted, are_small=False)

    def _read(self, wanted: Iterable[str], are_small: bool) -> dict[str, bytes]:
        if unread := [blob for blob in wanted if blob not in self._blobs]:
            content = self._git.blobs(unread) if are_small else self._git.small_blobs(unread)
            for blob in unread:
                data = content.get(blob, b"")
                self._blobs[blob] = _with_line_feeds(data) if is_text(data) else b""
        return self._blobs

    def _uncommitted(self, names: set[str]) -> dict[str, LostName]:
        found, by_stem = {}, _by_stem(names) if self._edited else {}
        content = self.blobs(self._tree[path] for path in self._edited)
        for path in sorted(self._edited):
            old, new = content[self._tree[path]], _with_line_feeds(self._code.content(path))
            lost_words = words(_lines_not_in(old, set(new.split(b"\n")))) if len(old) <= LARGEST_HANDWRITTEN else []
            for name in _named(by_stem, lost_words):
                if not has(path, new, name) and (declaration := defines(path, old, name)):
                    version = self._past.timeline.version(path, self._past.timeline.steps(path)[-1])
                    found[name] = LostName(version, declaration.kind)
        return found

    def _committed(self, names: set[str]) -> dict[str, LostName]:
        by_stem, suspects = _by_stem(names), defaultdict(list)
        for version, lost_words in self.lost_words():
            if len(by_stem) > FEW_NAMES or any(stem in lost_words for stem in by_stem):
                for name in _named(by_stem, lost_words.split()):
                    suspects[name].append(version)
        # Most names only left a line, and one look at HEAD shows that.
        paths = {name: dict.fromkeys(version.path for version in versions) for name, versions in suspects.items()}
        self.blobs(self._tree[path] for path in self._edited.intersection(chain.from_iterable(paths.values())))
        gone = [name for name in suspects if not any(self._is_used_at_head(name, path) for path in paths[name])]
        asked = [(name, version.path, version.blob) for name in gone for version in suspects[name]]
        kinds = self._past.remember(_DEFINED_AS, asked, self._defined_as)
        found = {}
        for name in gone:
            for version in suspects[name]:
                if kind := kinds[name, version.path, version.blob]:
                    found[name] = LostName(version, kind)
                    break
        return found

    def _is_used_at_head(self, name: str, path: str) -> bool:
        if not (blob := self._tree.get(path)):
            return False
        return self._past.store.one(_USED, (name, path, blob), lambda: has(path, self._at_head(path), name))

    def _defined_as(self, asked: list[_NameInBlob]) -> dict[_NameInBlob, Kind | None]:
        content = self._read((blob for _, _, blob in asked), are_small=True)
        declarations = {(name, path, blob): defines(path, content[blob], name) for name, path, blob in asked}
        return {question: found.kind if found else None for question, found in declarations.items()}

    def lost_words(self) -> list[tuple[Version, bytes]]:
        """Old versions, newest first, each with the words of the lines that no later one has."""
        known = self._past.store.get(_LOST_WORDS, self._past.extent)
        if known is None or known.head != self._git.head:
            known = self._lost_words_now(known.by_file if known else {})
            self._past.store.put(_LOST_WORDS, self._past.extent, known)
        return known.by_version

    def _lost_words_now(self, known: dict[_FileKey, list[bytes]]) -> _LostWords:
        by_path = defaultdict(list)
        for version in old_versions(self._past, self._git):
            by_path[version.path].append(version)
        keys: list[_FileKey] = []
        for path, versions in by_path.items():
            keys.append((path, self._tree.get(path, ""), tuple(version.blob for version in versions)))
        by_file = {key: known[key] for key in keys if key in known}
        by_file |= self._read_lost_words([key for key in keys if key not in known])
        by_version: list[tuple[Version, bytes]] = []
        for (path, _, _), lost_words in by_file.items():
            by_version += zip(by_path[path], lost_words, strict=True)
        return _LostWords(self._git.head, by_file, sorted(by_version, reverse=True))

    def _read_lost_words(self, files: list[_FileKey]) -> dict[_FileKey, list[bytes]]:
        content = self._read((blob for _, _, blobs in files for blob in blobs), are_small=True)
        self.blobs(at_head for path, at_head, _ in files if path in self._edited)
        found: dict[_FileKey, list[bytes]] = {}
        for file in files:
            path, _, blobs = file
            seen = set(self._at_head(path).split(b"\n"))
            found[file] = [b" ".join(set(words(_lines_not_in(content[blob], seen)))) for blob in blobs]
        return found

    def _at_head(self, path: str) -> bytes:
        blob = self._tree.get(path, "")
        if blob and path not in self._edited:
            return _with_line_feeds(self._code.content(path))
        return self.blobs([blob])[blob]

    @property
    def _tree(self) -> dict[str, str]:
        return self._past.timeline.log.tree

    @cached_property
    def _edited(self) -> set[str]:
        return self._code.edited(self._tree)


def _lines_not_in(code: bytes, seen: set[bytes]) -> bytes:
    """They are added to `seen`. Versions of a file share most lines, and lines are quicker to split than words."""
    fresh = set(code.split(b"\n")) - seen
    seen |= fresh
    return b"\n".join(fresh)


def _with_line_feeds(code: bytes) -> bytes:
    """So that a file reads the same from git and from a work tree with other line endings."""
    return code.replace(b"\r\n", b"\n") if b"\r" in code else code


def _by_stem(names: set[str]) -> dict[bytes, list[str]]:
    by_stem = defaultdict(list)
    for name in names:
        for stem in stems(name):
            by_stem[stem].append(name)
    return by_stem


def _named(by_stem: dict[bytes, list[str]], found_words: list[bytes]) -> set[str]:
    return {name for stem in by_stem.keys() & found_words for name in by_stem[stem]}
