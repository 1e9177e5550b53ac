"""What the code has now.

The store keeps one file that bears out each subject, or that none does, and an index of the code's words as it was when
it was last read whole. So after an edit, only the changed files are read.
"""

from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from typing import Any
from zlib import crc32

from doc_check.claims.code.files import CodeFile, code_in, is_code, is_own
from doc_check.claims.code.search import Search, WordIndex
from doc_check.claims.snapshot import Snapshot
from doc_check.core.store import StoreTable
from doc_check.files.subjects import ANY_EDIT, LOST_WORD, WORD, WORDS_OF

MOST_DEFINERS = 3  # files; a name that more of them define, such as `__init__`, means no one of them
MOST_CHANGED = 100  # files that are read beside a stored index, before it is made anew
_MOST_SUBJECTS = 100_000  # that are remembered; documents come and go, and their subjects would pile up
_FILES_HELD = 2000
_PARTS = 128  # of the stored index, so that one word costs little to look up
_NO_FILE = ""

# For each search: the `state` of the files, and the `users`: a file for each subject.
_USERS = StoreTable[str, dict[str, Any]]("users of words", revision=lambda row: len(row["users"]), revive=dict)
_DEFINERS = StoreTable[tuple[str, str], dict[str, list[str]]]("definers", revision=len)  # by search and state
# Under None, a `state` and its `files`. Each part has that state too, and for its `words` the numbers of their files.
_INDEX = StoreTable[int | None, dict[str, Any]]("index of the code", revive=dict)


def present_code(now: Snapshot) -> "PresentCode":
    return now.once("present code", lambda: PresentCode(now))


class PresentCode:
    def __init__(self, now: Snapshot) -> None:
        self._now = now
        self._store = now.repo.store
        self._subjects = now.repo.subjects
        self._users: dict[str, dict[str, str]] = {}
        self._whole_index: WordIndex | None = None  # once all files have been read
        self._file = lru_cache(_FILES_HELD)(lambda path: CodeFile(path, now.read(path)))

    def file(self, path: str) -> CodeFile:
        self._subjects.note(self._now.repo.real(path) or path)
        return self._file(path)

    def has(self, search: Search, subject: str) -> bool:
        with self._subjects.unnoted():
            if search.name not in self._users:
                self._users[search.name] = self._known_users(search)
            users = self._users[search.name]
            if subject not in users:
                users[subject] = self._first_user(search, subject, self._files_with)
        # The document is judged again once an edit adds, or takes away, a line with a word of the subject.
        change = WORD
        if users[subject]:
            change = LOST_WORD
            self._subjects.note(WORDS_OF + users[subject])
        for words in search.clues(subject):
            self._subjects.note(change + max(words, key=len).decode())
        return users[subject] != _NO_FILE

    def definers(self, search: Search, subject: str) -> list[str]:
        """The few own files that define the subject."""
        self._subjects.note(ANY_EDIT)
        known = self._store.one(_DEFINERS, (search.name, self._now.repo.code_state.state), dict)
        if subject not in known:
            with self._subjects.unnoted():
                known[subject] = self._definers(search, subject)
        return known[subject]

    def _definers(self, search: Search, subject: str) -> list[str]:
        found = []
        for path in filter(is_own, search.suspects(subject, self._files_with)):
            if search.definition(subject, self._file(path)):
                found.append(path)
            if len(found) > MOST_DEFINERS:
                return []
        return sorted(found)

    def _first_user(self, search: Search, subject: str, files_with: Callable[[bytes], list[str]]) -> str:
        for path in search.suspects(subject, files_with):
            if search.covers(path) and any(search.uses(subject, self._file(path))):
                return path
        return _NO_FILE

    def _known_users(self, search: Search) -> dict[str, str]:
        """Those of an earlier run, as far as they still stand."""
        code = self._now.repo.code_state
        row = self._store.get(_USERS, search.name) or {"state": "", "users": {}}
        earlier: dict[str, str] = row["users"]
        if row["state"] == code.state:
            return earlier
        users = {}
        changed = code.changed_since(row["state"])
        if changed is not None and len(earlier) < _MOST_SUBJECTS:
            index = self._index(changed)
            for subject, user in earlier.items():
                if user and user not in changed:
                    users[subject] = user
                    continue
                new_user = self._first_user(search, subject, index.files_with)
                if new_user or not user:  # but another file may still have what a changed one lost
                    users[subject] = new_user
        self._store.put(_USERS, search.name, {"state": code.state, "users": users})
        return users

    def _files_with(self, word: bytes) -> list[str]:
        if not self._whole_index and self._stored_index:
            state, files, changed, changed_index = self._stored_index
            part = self._store.get(_INDEX, crc32(word) % _PARTS)
            if part and part["state"] == state:
                found = list(changed_index.files_with(word))
                for number in part["words"].get(word.decode(), []):
                    if files[number] not in changed:
                        found.append(files[number])
                return found
        if not self._whole_index:
            self._whole_index = self._index(self._now.repo.code_state.files)
            self._keep(self._whole_index)
        return self._whole_index.files_with(word)

    @cached_property
    def _stored_index(self) -> tuple[str, list[str], set[str], WordIndex] | None:
        """Its state and its files, and then those that have changed since, with an index of their own."""
        row = self._store.get(_INDEX, None) or {"state": ""}
        changed = self._now.repo.code_state.changed_since(row["state"])
        if changed is None or len(changed) > MOST_CHANGED:
            return None
        return row["state"], row["files"], changed, self._index(changed)

    def _index(self, files: Iterable[str]) -> WordIndex:
        """The project's own files come first, since most names are found there."""
        index = WordIndex()
        for path in sorted(filter(is_code, files), key=is_own, reverse=True):
            index.add(path, code_in(path, self._now.read(path)))
        return index

    def _keep(self, index: WordIndex) -> None:
        if not self._store.is_lasting:
            return
        code = self._now.repo.code_state
        numbers = {path: number for number, path in enumerate(code.files)}
        parts: list[dict[str, list[int]]] = [{} for _ in range(_PARTS)]
        for word, files in index.by_word.items():
            parts[crc32(word) % _PARTS][word.decode()] = [numbers[path] for path in files]
        for number, words in enumerate(parts):
            self._store.put(_INDEX, number, {"state": code.state, "words": words})
        self._store.put(_INDEX, None, {"state": code.state, "files": code.files})
