"""Results by key, in memory and perhaps on disk."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar

if TYPE_CHECKING:
    from doc_check.store.database import Database

Key: TypeAlias = str | bytes | int | tuple["Key", ...] | None
_Key = TypeVar("_Key", bound=Key)
_Value = TypeVar("_Value")

# An editor alternates between a few kinds of run, each of which should find what it left.
SAVES_IN_MEMORY = 8


class StoreTable(Generic[_Key, _Value]):
    """One kind of result. A key must name everything that its value depends on.

    A value reaches the disk only if it is made of built-in types and of this package's named tuples, dataclasses
    and enums.
    """

    def __init__(
        self, name: str, is_kept_on_disk: bool = True, revision: Callable[[_Value], int] = lambda value: 0
    ) -> None:
        """`revision` is for a value that grows after it is put: it is written again when the number changes."""
        self.name = name
        self.is_kept_on_disk = is_kept_on_disk
        self.revision = revision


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
        self._entries: dict[tuple[StoreTable[Any, Any], Key], _Held] = {}
        self._saves = 0
        self._database: Database | None = None
        if folder:
            from doc_check.store import database

            self._database = database.Database(folder)

    def get(self, table: StoreTable[_Key, _Value], key: _Key) -> _Value | None:
        entry = self._entry(table, key)
        return entry.value if entry else None

    def put(self, table: StoreTable[_Key, _Value], key: _Key, value: _Value) -> None:
        self._entries[table, key] = _Held(value, None, self._saves)

    def one(self, table: StoreTable[_Key, _Value], key: _Key, work_out: Callable[[], _Value]) -> _Value:
        """The value for the key, worked out only if it is not known."""
        return self.many(table, [key], lambda _: {key: work_out()})[key]

    def many(
        self,
        table: StoreTable[_Key, _Value],
        keys: Iterable[_Key],
        work_out: Callable[[list[_Key]], Mapping[_Key, _Value]],
    ) -> dict[_Key, _Value]:
        """The value for each key. `work_out` gets all the unknown ones at once, and must answer for each."""
        entries = {key: self._entry(table, key) for key in dict.fromkeys(keys)}
        unknown = [key for key, entry in entries.items() if entry is None]
        answers = work_out(unknown) if unknown else {}
        for key in unknown:
            self.put(table, key, answers[key])
        return {key: entry.value if entry else answers[key] for key, entry in entries.items()}

    def save(self) -> None:
        """Write what is new, and let go of what recent runs did not use. A failure to write costs only time."""
        if self._database:
            self._database.write(self._unsaved())
        self._saves += 1
        oldest = self._saves - SAVES_IN_MEMORY
        self._entries = {place: entry for place, entry in self._entries.items() if entry.last_used >= oldest}

    def _unsaved(self) -> list[tuple[str, Key, object]]:
        unsaved = []
        for (table, key), entry in self._entries.items():
            revision = table.revision(entry.value)
            if table.is_kept_on_disk and revision != entry.saved_revision:
                entry.saved_revision = revision
                unsaved.append((table.name, key, entry.value))
        return unsaved

    def _entry(self, table: StoreTable[_Key, _Value], key: _Key) -> _Held | None:
        if entry := self._entries.get((table, key)):
            entry.last_used = self._saves
        elif self._database and table.is_kept_on_disk and (found := self._database.read(table.name, key)):
            entry = self._entries[table, key] = _Held(found[0], table.revision(found[0]), self._saves)
        return entry
