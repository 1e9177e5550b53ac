"""The versions that the manifests of Node, Python, Go and Rust projects declare. Each reader takes a file's text."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from doc_check.core import paths

RUST_EDITION = "rust-edition"
_REQUIREMENT = re.compile(r"\s*([A-Za-z][\w.-]*)\s*(?:\[[^\]]*\])?\s*\(?([^;#()\\]*)")
# A pin for another language says little, since the manifest with its range is not read here.
_TOOLS = {name: name for name in ("node", "python", "go", "rust", "pnpm", "yarn", "npm", "bun", "deno", "uv")}
_TOOLS |= {"nodejs": "node", "golang": "go"}


class Declared(NamedTuple):
    name: str
    range: str  # as written
    is_minimum: bool = False  # it says what the project needs at least, and not merely what it uses
    bare: str = "="  # the operator of a version that is written with none


_Reader = Callable[[str], Iterator[Declared]]


def plain_name(name: str) -> str:
    return name.lower().replace("_", "-")


def is_manifest(path: str) -> bool:
    return _reader(path) is not None


def declared_in(path: str, text: str) -> list[Declared]:
    """A manifest that its own tool could not read either declares nothing."""
    reader = _reader(path)
    try:
        return [each._replace(name=plain_name(each.name)) for each in reader(text)] if reader else []
    except (ValueError, RecursionError):
        return []


def _reader(path: str) -> _Reader | None:
    name = paths.name(path)
    if name.endswith(".txt") and (name.startswith("requirements") or paths.parent(path).endswith("requirements")):
        return _requirements_file
    return _READERS.get(name)


def _table(data: Any, *keys: str) -> dict[str, Any]:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def _ranges(table: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """A dependency may be a range or a table with a `version`. One that is inherited is declared elsewhere."""
    for name, value in table.items():
        if not _table(value).get("workspace"):
            version = value.get("version") if isinstance(value, dict) else value
            yield name, version if isinstance(version, str) else ""


def _package_json(text: str) -> Iterator[Declared]:
    data = _table(json.loads(text))
    for name, version in _ranges(_table(data, "engines")):
        yield Declared(name, version, is_minimum=True)
    for key in "dependencies", "devDependencies", "optionalDependencies", "peerDependencies", "volta":
        for name, version in _ranges(_table(data, key)):
            if not version.startswith("catalog:"):
                for each in _spoken_names(name):
                    yield Declared(each, version, is_minimum=key == "peerDependencies")
    if isinstance(manager := data.get("packageManager"), str):
        name, _, version = manager.partition("@")
        yield Declared(name, version.partition("+")[0])


def _spoken_names(package: str) -> list[str]:
    """People call `@auth0/auth0-vue` "Auth0 Vue", which must not be taken for Vue."""
    scope, _, name = package.removeprefix("@").partition("/")
    return [package, name if name.startswith(f"{scope}-") else f"{scope}-{name}"] if name else [package]


def _pnpm_workspace(text: str) -> Iterator[Declared]:
    if "catalog" not in text:
        return
    import yaml

    try:
        data = yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError:
        return
    for catalog in _table(data, "catalog"), *_table(data, "catalogs").values():
        for name, version in _ranges(_table(catalog)):
            yield Declared(name, version)


def _pyproject(text: str) -> Iterator[Declared]:
    data = tomllib.loads(text)
    project, poetry = _table(data, "project"), _table(data, "tool", "poetry")
    if isinstance(python := project.get("requires-python"), str):
        yield Declared("python", python, is_minimum=True)
    groups = [*_table(project, "optional-dependencies").values(), *_table(data, "dependency-groups").values()]
    for group in project.get("dependencies"), *groups:
        if isinstance(group, list):
            yield from _requirements_file("\n".join(each for each in group if isinstance(each, str)))
    tables = [_table(poetry, "dependencies"), _table(poetry, "dev-dependencies")]
    tables += [_table(group, "dependencies") for group in _table(poetry, "group").values()]
    for table in tables:
        for name, version in _ranges(table):
            yield Declared(name, version, is_minimum=name == "python")


def _requirements_file(text: str) -> Iterator[Declared]:
    for line in text.split("\n"):
        if match := _REQUIREMENT.match(line):
            yield Declared(match[1], match[2].strip(), is_minimum=">=" in match[2])


def _setup(text: str) -> Iterator[Declared]:
    if match := re.search(r"""python_requires\s*=\s*["']?([<>=~][^"'\n]*)""", text):
        yield Declared("python", match[1].strip(), is_minimum=True)


def _pipfile(text: str) -> Iterator[Declared]:
    data = tomllib.loads(text)
    for key in "packages", "dev-packages", "requires":
        for name, version in _ranges(_table(data, key)):
            yield Declared("python" if key == "requires" else name, version)


def _go_mod(text: str) -> Iterator[Declared]:
    if match := re.search(r"(?m)^go[ \t]+(\d[\d.]*)", text):
        yield Declared("go", match[1], is_minimum=True, bare=">=")
    for module, version in re.findall(r"(?m)^(?:require)?[ \t]+(\S+/\S+)[ \t]+(v[\d.]+)[ \t]*$", text):
        if version == "v0.0.0":  # it only holds the place of a module that `replace` supplies
            continue
        yield Declared(module, version)
        yield Declared(paths.name(re.sub(r"/v\d+$", "", module)), version)


def _cargo(text: str) -> Iterator[Declared]:
    data = tomllib.loads(text)
    for level in data, _table(data, "workspace"):
        package = _table(level, "package")
        if isinstance(rust := package.get("rust-version"), str):
            yield Declared("rust", rust, is_minimum=True, bare=">=")
        if isinstance(edition := package.get("edition"), str):
            yield Declared(RUST_EDITION, edition)
        for key in "dependencies", "dev-dependencies", "build-dependencies":
            for name, version in _ranges(_table(level, key)):
                yield Declared(name, version, bare="^")


def _rust_toolchain(text: str) -> Iterator[Declared]:
    channel = _table(tomllib.loads(text), "toolchain").get("channel") if "[toolchain]" in text else text.strip()
    # `stable` says nothing of the oldest release that the project needs.
    if isinstance(channel, str) and channel[:1].isdigit():
        yield Declared("rust", channel)


def _tool_versions(text: str) -> Iterator[Declared]:
    for line in text.split("\n"):
        name, *versions = line.partition("#")[0].split() or [""]
        if name in _TOOLS:
            yield from (Declared(_TOOLS[name], version) for version in versions)


def _mise(text: str) -> Iterator[Declared]:
    for name, version in _ranges(_table(tomllib.loads(text), "tools")):
        if name in _TOOLS:
            yield Declared(_TOOLS[name], version)


def _version_file(name: str) -> _Reader:
    def read(text: str) -> Iterator[Declared]:
        for version in re.sub(r"#.*", "", text).split():
            yield Declared(name, version)

    return read


_READERS: dict[str, _Reader] = {
    "package.json": _package_json,
    "pnpm-workspace.yaml": _pnpm_workspace,
    ".nvmrc": _version_file("node"),
    ".node-version": _version_file("node"),
    "pyproject.toml": _pyproject,
    "setup.py": _setup,
    "setup.cfg": _setup,
    "Pipfile": _pipfile,
    ".python-version": _version_file("python"),
    "go.mod": _go_mod,
    ".go-version": _version_file("go"),
    "Cargo.toml": _cargo,
    "rust-toolchain": _rust_toolchain,
    "rust-toolchain.toml": _rust_toolchain,
    ".tool-versions": _tool_versions,
    "mise.toml": _mise,
    ".mise.toml": _mise,
}
