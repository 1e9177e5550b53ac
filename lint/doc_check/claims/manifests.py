"""The dependencies, versions and programs that a project's manifests declare."""

import json
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from doc_check.claims.code.files import Place, is_own
from doc_check.claims.snapshot import Snapshot
from doc_check.core import paths
from doc_check.core.findings import Related
from doc_check.core.text import Source

_TABLE_FILES = r"(?:package|composer)\.json|(?:pyproject|Cargo|mise|rust-toolchain)\.toml|Pipfile"
_RUNTIME_KEYS = {"requires-python": "python", "python_version": "python", "rust-version": "rust", "channel": "rust"}
_DEPENDENCY_TABLES = r"(?i).*dependencies|dependency-groups|(?:dev-)?packages|engines|volta|tools|require(?:-dev)?"
_REQUIREMENT = r"(?m)^ *+([A-Za-z][\w.-]*+) *+(?:\[[^\]]*\])? *\(?([<>=~!][^;#()\\\n]*|$)"
# For the formats that no parser of the standard library reads: the files, and a pattern for a name and its version.
_TEXT_FILES = {
    r"requirements.*\.txt": _REQUIREMENT,
    r"setup\.(?:py|cfg)": r"""(python)_requires\s*=\s*["']?([<>=~][^"'\n]*)""",
    r"go\.mod": r"(?m)(^go|(?<=/)[\w.-]++)(?:/v\d+)?[ \t]++(v?\d[\d.]*)",
    r"Gemfile": r"""(?m)^ *(?:gem ["']|(?=ruby ))([\w-]+)(?:["']?,? *["']([~>=\d][^"']*))?""",
    r"pom\.xml": r"<(java|maven)\.(?:version|compiler\.release|compiler\.source)>(\d\d)\b",
    r"build\.gradle(?:\.kts)?": r"(Java|jvm)(?:LanguageVersion\.of\(|Toolchain\(|Version\.VERSION_)(\d\d)\b",
    r"\.tool-versions|pnpm-workspace\.yaml": r"""(?m)^ *["']?([\w@/.-]+)["']?:? +["']?([\^~]?\d[\d.]*)""",
}
_VERSION_FILE = r"\.(nvm)rc|\.(node|python|go|ruby|java)-version"
_MANIFEST = "|".join([_TABLE_FILES, _VERSION_FILE, *_TEXT_FILES])
_ALIASES = {"nodejs": "node", "nvm": "node", "golang": "go", "jvm": "java", "maven": "java", "tailwind": "tailwindcss"}
# Where a manifest names its programs, and how each is written there.
_PROGRAM_TABLES = {
    "package.json": (r'"bin"\s*:\s*\{[^}]*', r'"([\w.-]+)"\s*:\s*"'),
    "pyproject.toml": (r"scripts\][^\[]*", r'(?m)^"?([\w.-]+)"? *='),
    "Cargo.toml": (r"\[(?:\[bin\]|package)\][^\[]*", r'(?m)^name *= *"([\w-]+)"'),
    "go.mod": (r"(?m)^module .*", r"([\w-]+)(?:/v\d+)?\s*\Z"),
}
RUNTIMES = ("node", "python", "go", "rust", "ruby", "java", "php", "pnpm", "yarn", "npm", "bun")


class Declared(NamedTuple):
    manifest: str
    name: str
    range: str  # as written

    @property
    def is_minimum(self) -> bool:
        """Whether it says what the project needs at least, and not merely what it uses."""
        is_floor = paths.name(self.manifest) in ("go.mod", "Cargo.toml", "pom.xml")
        is_open = self.range.startswith((">", "^", "~")) or (is_floor and "v" not in self.range)
        return is_open and self.name in RUNTIMES


@cache
def is_own_manifest(path: str) -> bool:
    is_manifest = re.fullmatch(_MANIFEST, paths.name(path)) is not None
    return is_manifest and is_own(path.removesuffix(".xml"))  # pom.xml is no data


def dependencies(snapshot: Snapshot) -> dict[str, list[Declared]]:
    """By their plain names, those of the manifest nearest to the root first."""

    def read() -> dict[str, list[Declared]]:
        found: dict[str, list[Declared]] = {}
        files = [path for path in snapshot.files if is_own_manifest(path)]
        snapshot.fetch(files)
        for path in sorted(files, key=paths.by_depth):
            for declared in declared_in(path, snapshot.text(path) or ""):
                found.setdefault(declared.name, []).append(declared)
        return found

    return snapshot.once("dependencies", read)


def program_names(snapshot: Snapshot) -> set[str]:
    """The commands that the project installs."""

    def read() -> set[str]:
        names = {paths.name(paths.parent(path)) for path in snapshot.ending_with("main.go")}
        for name, (table, entry) in _PROGRAM_TABLES.items():
            manifests = [path for path in snapshot.ending_with(name) if is_own(path)]
            snapshot.fetch(manifests)
            for path in manifests:
                for text in re.findall(table, snapshot.text(path) or ""):
                    names.update(re.findall(entry, text))
        return names - {""}

    return snapshot.once("program names", read)


def declaration(now: Snapshot, path: str, key: str, value: str) -> Related:
    """The parsers give no positions, so this is the first place that has the value after its key."""
    source = Source(path, now.text(path) or "")
    key_start = max(0, source.text.find(key))
    start = max(0, source.text.find(value, key_start))
    return Related(path, source.span(start, start + len(value)), "declared here")


def plain_name(name: str) -> str:
    name = name.lower().replace("_", "-")
    return _ALIASES.get(name, name)


def is_dependency(place: Place) -> bool:
    declared = declared_in(place.file.path, place.file.text)
    return any(each.name == plain_name(place.name) for each in declared)


@lru_cache(maxsize=256)
def declared_in(path: str, text: str) -> list[Declared]:
    """A manifest that its own tool could not read either declares nothing."""
    found = []
    try:
        for name, versions in _pairs(paths.name(path), text):
            found.append(Declared(path, plain_name(name), versions.strip()))
    except (ValueError, RecursionError):
        return []
    return found


def _pairs(file: str, text: str) -> Iterator[tuple[str, str]]:
    if runtime := re.fullmatch(_VERSION_FILE, file):
        yield runtime[1] or runtime[2], text
    elif re.fullmatch(_TABLE_FILES, file):
        yield from _in_table(parsed(file, text), lists_dependencies=False)
    for files, pattern in _TEXT_FILES.items():
        if re.fullmatch(files, file):
            yield from re.findall(pattern, text)


def parsed(path: str, text: str) -> Any:
    """JSON, or else TOML. Numbers stay as they are written, so that 3.10 does not become 3.1."""
    if path.endswith(".json"):
        return json.loads(text, parse_float=str)
    import tomllib

    return tomllib.loads(text, parse_float=str)


def _in_table(table: Any, lists_dependencies: bool) -> Iterator[tuple[str, str]]:
    """At any depth, since Cargo's targets and Poetry's groups have dependencies of their own."""
    if isinstance(table, list) and lists_dependencies:
        for requirement in table:
            yield from re.findall(_REQUIREMENT, str(requirement))
    if not isinstance(table, dict):
        return
    for key, value in table.items():
        if isinstance(value, dict) and lists_dependencies:
            value = value.get("version")
        if not isinstance(value, str):
            yield from _in_table(value, lists_dependencies or re.fullmatch(_DEPENDENCY_TABLES, key) is not None)
        elif key == "packageManager" or value.startswith("npm:"):
            name, _, version = value.removeprefix("npm:").partition("+")[0].rpartition("@")
            yield name, version
        elif key in (*_RUNTIME_KEYS, "edition") or (lists_dependencies and re.match(r"[\^~<>=v *]*[\d*]", value)):
            yield _RUNTIME_KEYS.get(key) or key, value
