"""Results by key, in memory and perhaps on disk."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from hashlib import blake2b
from typing import Any, Generic, TypeAlias, TypeVar

from doc_check.core.store.database import Database

Key: TypeAlias = str | bytes | int | tuple["Key", ...] | None
_Key = TypeVar("_Key", bound=Key)
_Value = TypeVar("_Value")

# An editor alternates between a few kinds of run, each of which should find what it left.
SAVES_IN_MEMORY = 8


def digest(content: str | bytes) -> bytes:
    """What stands for a content in a key."""
    if isinstance(content, str):
        content = content.encode(errors="surrogatepass")
    return blake2b(content, digest_size=16).digest()


class StoreTable(Generic[_Key, _Value]):
    """One kind of result. A key must name everything that its value depends on.

    The disk holds JSON. `flatten` makes that of a value, and `revive` makes the value of it again. Without `revive`,
    a value that JSON would change, such as a tuple, stays in memory. `revision` is for a value that grows after it is
    put: it is written again when the number changes.
    """

    def __init__(
        self,
        name: str,
        is_kept_on_disk: bool = True,
        revision: Callable[[_Value], int] = lambda value: 0,
        *,
        flatten: Callable[[_Value], object] = lambda value: value,
        revive: Callable[[Any], _Value] | None = None,
    ) -> None:
        self.name = name
        self.is_kept_on_disk = is_kept_on_disk
        self.revision = revision
        self._flatten = flatten
        self._revive = revive

    def encode(self, value: _Value) -> str | None:
        try:
            text = json.dumps(self._flatten(value), separators=(",", ":"))
        except (TypeError, ValueError, RecursionError):
            return None
        if self._revive or json.loads(text) == value:
            return text
        return None

    def decode(self, text: bytes) -> _Value:
        value: _Value = json.loads(text)
        if self._revive and value is not None:
            return self._revive(value)
        return value


class _Held:
    __slots__ = ("last_used", "saved_revision", "value")

    def __init__(self, value: Any, saved_revision: int | None, last_used: int) -> None:
        self.value = value
        self.saved_revision = saved_revision  # None until the value is on disk
        self.last_used = last_used  # as a count of saves


class Store:
    """Give one store to each snapshot of a project, and call `save` after each run that had no fault."""

    def __init__(self, folder: str | None = None) -> None:
        """With no folder, results last as long as this object."""
        self._held: dict[tuple[StoreTable[Any, Any], Key], _Held] = {}
        self._saves = 0
        self._database = None
        if folder:
            self._database = Database(folder)
        self.is_lasting = bool(folder)

    def get(self, table: StoreTable[_Key, _Value], key: _Key) -> _Value | None:
        value: _Value | None = None
        if entry := self._look_up(table, key):
            value = entry.value
        return value

    def put(self, table: StoreTable[_Key, _Value], key: _Key, value: _Value) -> None:
        self._held[table, key] = _Held(value, None, self._saves)

    def one(self, table: StoreTable[_Key, _Value], key: _Key, work_out: Callable[[], _Value]) -> _Value:
        """The value for the key, worked out only if it is not known."""
        value: _Value
        if entry := self._look_up(table, key):
            value = entry.value
        else:
            value = work_out()
            self.put(table, key, value)
        return value

    def many(
        self,
        table: StoreTable[_Key, _Value],
        keys: Iterable[_Key],
        work_out: Callable[[list[_Key]], Mapping[_Key, _Value]],
    ) -> dict[_Key, _Value]:
        """The value for each key. `work_out` gets all the unknown ones at once, and must answer for each."""
        asked = list(dict.fromkeys(keys))
        if unknown := [key for key in asked if not self._look_up(table, key)]:
            answers = work_out(unknown)
            for key in unknown:
                self.put(table, key, answers[key])
        return {key: self._held[table, key].value for key in asked}

    def save(self) -> None:
        """Write what is new, and let go of what recent runs did not use. A failure to write costs only time."""
        if self._database:
            self._database.write(self._unsaved())
        self._saves += 1
        if self._saves > SAVES_IN_MEMORY:
            oldest = self._saves - SAVES_IN_MEMORY
            self._held = {place: held for place, held in self._held.items() if held.last_used >= oldest}

    def _unsaved(self) -> Iterator[tuple[Key, bytes]]:
        for (table, key), held in self._held.items():
            revision = table.revision(held.value)
            if table.is_kept_on_disk and revision != held.saved_revision:
                held.saved_revision = revision
                if text := table.encode(held.value):
                    yield (table.name, key), text.encode()

    def _look_up(self, table: StoreTable[_Key, _Value], key: _Key) -> _Held | None:
        if held := self._held.get((table, key)):
            held.last_used = self._saves
        elif self._database and table.is_kept_on_disk and (text := self._database.read((table.name, key))):
            value = table.decode(text)
            held = self._held[table, key] = _Held(value, table.revision(value), self._saves)
        return held
