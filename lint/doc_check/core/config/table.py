"""Typed access to a TOML table, with errors that name the file and the key."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any, NoReturn, TypeVar

from doc_check.core import paths
from doc_check.core.errors import DocCheckError
from doc_check.core.globs import Globs, glob_fault

_Value = TypeVar("_Value")
LEVEL = "level"
OPTION_TYPES = {bool: "true or false", int: "a whole number", float: "a number", str: "text", list: "a list"}


def unknown(kind: str, name: str, known: Collection[str]) -> str:
    from difflib import get_close_matches

    if nearest := get_close_matches(name, known, n=1, cutoff=0):
        return f"unknown {kind} `{name}`; the nearest is `{nearest[0]}`"
    return f"unknown {kind} `{name}`"


class Table:
    def __init__(self, file: str, name: str, values: object, keys: Collection[str] | None) -> None:
        """`keys` are the ones allowed, or None where the user chooses them."""
        self._file = file
        self._prefix = name and f"{name}."
        if not isinstance(values, dict):
            raise DocCheckError(f"{file}: `{name}` must be a table")
        self.values: dict[str, Any] = values
        for key in values:
            if keys is not None and key not in keys:
                raise DocCheckError(f"{file}: {unknown('key', key, keys)}" + (name and f" (in [{name}])"))

    def fail(self, key: str, complaint: str) -> NoReturn:
        raise DocCheckError(f"{self._file}: `{self._prefix}{key}` {complaint}")

    def optional(self, key: str, read: Callable[[str], _Value]) -> _Value | None:
        if key not in self.values:
            return None
        return read(key)

    def table(self, key: str, keys: Collection[str] | None = None) -> "Table":
        return Table(self._file, self._prefix + key, self.values.get(key, {}), keys)

    def tables(self, key: str, keys: Collection[str]) -> list["Table"]:
        values = self.values.get(key, [])
        if not isinstance(values, list):
            self.fail(key, f"must be written [[{key}]]")
        return [Table(self._file, self._prefix + key, value, keys) for value in values]

    def count(self, key: str, default: int | None = None) -> int:
        value = self.values.get(key, default)
        if type(value) is not int or value < 1:
            self.fail(key, "must be a whole number above 0")
        return value

    def string(self, key: str, default: str | None = None) -> str:
        value = self.values.get(key, default)
        if value is None:
            self.fail(key, "is missing")
        if not isinstance(value, str) or not value:
            self.fail(key, "must be text")
        return value

    def strings(self, key: str, default: tuple[str, ...] = ()) -> tuple[str, ...]:
        values = self.values.get(key, list(default))
        if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
            self.fail(key, 'must be a list of strings, such as ["a", "b"]')
        return tuple(values)

    def path(self, key: str, default: str | None = None) -> str:
        return self.as_path(key, self.string(key, default))

    def as_path(self, key: str, value: str) -> str:
        """`value`, which is all or part of what `key` holds, as a project path."""
        if "\\" in value:
            self.fail(key, "has a backslash; separate folders with `/`")
        path = paths.join("", value)
        if value.startswith(("/", "~")) or not path or "\0" in path or paths.is_in_git_directory(path):
            self.fail(key, "must name a file inside the project")
        return path

    def one_or_more_globs(self, key: str) -> Globs:
        if not isinstance(self.values.get(key), list):
            self.values[key] = [self.string(key)]
        return self.globs(key)

    def globs(self, key: str, default: tuple[str, ...] = ()) -> Globs:
        patterns = self.strings(key, default)
        for pattern in patterns:
            if fault := glob_fault(pattern):
                self.fail(key, f"cannot use `{pattern}`: {fault}")
            if ".." in pattern.split("/"):
                self.fail(key, f"cannot use `{pattern}`: it points outside the project")
        return Globs(re.sub(r"\A\./", "/", pattern) for pattern in patterns)


def check_options(file: str, rule: str, given: dict[str, Any], defaults: Mapping[str, Any]) -> None:
    """Raise DocCheckError unless the rule declares each option, with a default of the same type."""
    table = Table(file, f"rules.{rule}", given, [LEVEL, *defaults])
    for key, value in given.items():
        wanted = type(defaults[key])
        if type(value) is not wanted and (type(value), wanted) != (int, float):
            table.fail(key, f"must be {OPTION_TYPES[wanted]}")
