"""Which words have the shape of a path. Shape only admits a candidate; evidence decides."""

import re

from doc_check.core import paths
from doc_check.core.text import Source
from doc_check.markdown.references.model import Kind, Piece, Reference

_SOURCE = """
    js mjs cjs jsx ts mts cts tsx vue svelte astro py pyi rb rake go rs java kt kts scala groovy c h cc cpp hpp cs fs
    swift m mm sh bash zsh fish ps1 bat php pl lua luau r dart ex exs erl clj hs ml elm zig nim mojo jl sol
    cxx cu vb gd cljs psm1
"""
_OTHER = """
    md mdc mdx markdown rst txt adoc org tex pdf json jsonc jsonl json5 yaml yml toml xml csv tsv ini cfg conf env
    properties lock plist html htm css scss sass less svg png jpg jpeg gif webp ico ipynb erb mod gradle csproj sln sql
    graphql gql proto prisma nix tf hcl bzl mk cmake j2 hbs tpl tmpl ejs wasm log db example template
"""
_SOURCE_EXTENSIONS = frozenset(_SOURCE.split())
_EXTENSIONS = frozenset(_OTHER.split()) | _SOURCE_EXTENSIONS
_PLAIN_NAMES = "Makefile", "Dockerfile", "Justfile", "justfile", "Gemfile", "Rakefile", "Procfile"
FOLDER_VARIABLE = (
    r"(?:\$\{?(?:CLAUDE_SKILL_DIR|CLAUDE_PLUGIN_ROOT|CLAUDE_PROJECT_DIR|workspaceFolder)\}?\"?|\{baseDir\})/"
)
_ORIGINS = {"CLAUDE_SKILL_DIR": "skill", "baseDir": "skill", "CLAUDE_PLUGIN_ROOT": "plugin"}
_MENTION = (
    rf"(?P<variable>\"?{FOLDER_VARIABLE})?+"
    r"(?![~-]|//|localhost/|[\w.-]+\.(?:com|org|net|io|dev|ai|app|co|gov|edu|me|sh|rs|land|in)/)"
    r"(?P<path>[^\s:#|,;=\"'`?!^&%]{1,400})"  # a longer word is data, such as base64
    r"(?::(?P<lines>\d{1,9}(?:[-–]\d{1,9})?)(?:[:,][\d,:-]+|\+)?|#(?P<anchor_lines>L\d{1,9}(?:-L?\d{1,9})?)"
    r"|#(?P<fragment>[\w%-]+)|::?[A-Za-z_][\w:.]*(?:\(\))?)?"
)
_WILDCARD = r"[*<>{}$…]|\.\.\.|\[(?![\w.]+\](?:/|\.\w+$))"  # web frameworks name real files and folders like `[id]`
_ANY_NAME = (
    r"[][*<>{}$…]|\.\.\.|YYYY|X\.Y|(?:^|[/_-])(?:N+|X+|ID|NAME|DATE)[/._-]|(?:^|/)(?:path/|(?:file|name|slug)\.)"
    r"|(?i:xxx|(?<![a-z])(?:foo|baz|xyz|my|your|some|example)(?![a-z])|[a-z][_-]?name(?![a-z]))|(?:^|/)(?:My|Your)[A-Z]"
)


def has_file_name(path: str) -> bool:
    name = paths.name(path)
    if name.startswith(".") and re.fullmatch(r"\.[a-z][\w.-]+", name):
        return True
    return paths.extension(name) in _EXTENSIONS or name in _PLAIN_NAMES


def is_pathlike(name: str) -> bool:
    """Whether its spelling alone marks it as a file or a folder."""
    return name.endswith("/") or has_file_name(name)


def is_placeholder(path: str) -> bool:
    """Whether it has a part to fill in, or a name that stands for any name."""
    return re.search(_ANY_NAME, path) is not None


def is_source(path: str) -> bool:
    """Source files are written by people, so unlike data they are not made at run time."""
    return paths.extension(path) in _SOURCE_EXTENSIONS


def unwrapped(text: str) -> str:
    """Join a path that is wrapped over two lines at a slash or a hyphen."""
    if "\n" not in text:
        return text
    return re.sub(r"(?<=[/-])\n[ \t]*|\n[ \t]*(?=/)", "", text)


def mention(source: Source, kind: Kind, written: str, start: int) -> Reference | None:
    """The reference that a word makes, if it reads as a path with an optional `:line` or `#anchor`."""
    if "/" not in written and "." not in written and not written.startswith(_PLAIN_NAMES):
        return None
    match = re.fullmatch(_MENTION, unwrapped(written))
    if not match:
        return None
    path = match["path"]
    if "\\" in path and has_file_name(path) and re.search(r"\w\\[\w.]", path):
        path = path.replace("\\", "/")
    if ("/" not in path and not has_file_name(path)) or "\\" in path or not re.search(r"\w", path):
        return None
    shift = start + len(written) - match.end()  # measured from the end, which stays right when the path is wrapped
    reference = Reference(source, kind, path, start + match.start("path"), shift + match.end("path"))
    if match["variable"]:
        reference.origin = _ORIGINS.get(match["variable"].strip('"${}/'), "project")
    if wildcard := re.search(_WILDCARD, path):
        fixed = path.rfind("/", 0, wildcard.start()) + 1
        if not path[:fixed].strip("./"):
            return None
        reference.path, reference.partial, reference.end = path[:fixed], path[fixed:], reference.start + fixed
    elif match.lastgroup and match.lastgroup != "path":
        tail = Piece(match[match.lastgroup], shift + match.start(match.lastgroup), shift + match.end(match.lastgroup))
        if match["fragment"]:
            reference.fragment = tail
        else:
            reference.lines = tail
    return reference
