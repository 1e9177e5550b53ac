"""Whether the project defines the task that a command asks for."""

from fnmatch import fnmatchcase
from typing import NamedTuple

from doc_check.core import paths
from doc_check.refs.tasks.definitions import just_recipes, make_targets, package
from doc_check.refs.tasks.invocation import Invocation
from doc_check.repo.tree import Repo

_FILE_NAMES = {"make": ("Makefile", "makefile", "GNUmakefile"), "just": ("justfile", "Justfile", ".justfile")}


class Lookup(NamedTuple):
    file: str  # the likeliest one to define it
    defined: bool


class Tasks:
    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._names: dict[str, set[str] | None] = {}

    def look_up(self, call: Invocation, document: str) -> Lookup | None:
        """None when the definitions cannot be known."""
        files = self._files(call, paths.lineage(paths.parent(document)))
        defined = [self._defined_in(file, call.tool) for file in files]
        if not files or None in defined:
            return None
        name = call.name.text.partition("::")[0]
        found = any(name in names or _by_pattern(name, names) for names in defined if names)
        is_file_target = call.tool == "make" and self._repo.is_file(paths.child(paths.parent(files[0]), name))
        return Lookup(files[0], found or is_file_target)

    def _files(self, call: Invocation, bases: list[str]) -> list[str]:
        names = _FILE_NAMES.get(call.tool, ("package.json",))
        everywhere = [path for name in names for path in self._repo.ending_with(name) if path in self._repo.files]
        if call.package:
            return [path for path in everywhere if call.package in self._package_names(path)]
        folders = bases
        if call.folder:
            entered = [path for base in bases if (path := paths.join(base, call.folder)) in self._repo.folders]
            folders = paths.lineage(entered[0] or "")[: 1 if call.tool == "make" else None] if entered else []
        nearest = [path for folder in folders for path in everywhere if paths.parent(path) == folder]
        # With no folder stated, the reader may be meant to stand in any package.
        return nearest if call.folder or not nearest else list(dict.fromkeys(nearest + everywhere))

    def _package_names(self, path: str) -> tuple[str, ...]:
        folder, name = paths.parent(path), (package(self._repo, path) or ("",))[0]
        return name, name.rpartition("/")[2], folder, f"./{folder}"

    def _defined_in(self, file: str, tool: str) -> set[str] | None:
        if file not in self._names:
            if tool in _FILE_NAMES:
                self._names[file] = (make_targets if tool == "make" else just_recipes)(self._repo, file)
            else:
                self._names[file] = found[1] if (found := package(self._repo, file)) else None
        return self._names[file]


def _by_pattern(name: str, names: set[str]) -> bool:
    return any("*" in pattern and fnmatchcase(name, pattern) for pattern in names)
