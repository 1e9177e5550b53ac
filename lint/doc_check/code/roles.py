"""What a file's content can prove about a name, judged by its path."""

import re
from functools import cache
from typing import Literal

from doc_check.core import paths

Role = Literal[
    "source",  # the project's own code: it can define any name
    "settings",  # the project's own configuration: it can define keys
    "aside",  # tests, examples and other tools' files: a name there is in use, but need not be ours
    "none",  # prose, records, data and binaries
]

_SETTINGS = "json jsonc json5 yaml yml toml ini cfg conf env properties example sample template"
_DATA_FORMATS = ("json", "yaml", "yml", "xml", "html")
_NOTHING = """
    md mdc mdx markdown rst txt adoc org tex pdf log jsonl patch diff lock sum map snap cast csv tsv svg png jpg jpeg
    gif webp ico icns bmp mp3 mp4 mov webm wav ttf otf woff woff2 eot zip gz tgz tar jar whl db sqlite bin wasm exe dll
    so pyc backup bak orig old ndjson sarif har
"""
_BY_EXTENSION: dict[str, Role] = {
    **dict.fromkeys(_SETTINGS.split(), "settings"),
    **dict.fromkeys(_NOTHING.split(), "none"),
}
_NOT_CODE = r"(?i)(?:changelog|changes|history|news|readme|license|notice|\.cursorrules|.*-lock\.\w+)\Z"
_SIDE_FOLDER = (
    r"(?i)(?:^|/)(?:[\w.-]*[_.-])?(?:tests?|specs?|e2e|testdata|fixtures?|mocks?|examples?|samples?|demos?|docs?"
    r"|bench(?:es|marks?)?|vendor(?:ed)?|third[_-]party|node_modules|site-packages|dist|generated|archived?"
    r"|locales?|i18n|\.?venv)_*(?:/|\Z)"
)
_SIDE_FILE = r"test[_-]|conftest\.|.*(?:[._-](?:test|spec|stories|min|generated)|[a-z]Tests?)\.\w+\Z"
# Settings and data are written alike, so only the names can tell them apart.
_DATA = (
    r"(?i)(?:^|[/._-])(?:data|datasets?|logs?|reports?|results?|outputs?|snapshots?|baselines?|coverage|metrics|history"
    r"|cassettes|recordings|transcripts?|dumps?)(?:/|[._-]\d|\.\w+\Z)"
)
_OTHER_TOOL = (
    r"(?:package|composer|[jt]sconfig.*|biome|deno|turbo|renovate|pyproject|setup|tox|mypy|pytest|ruff|Cargo|pixi|mise"
    r"|(?:docker-)?compose.*|mkdocs|codecov|netlify|vercel|wrangler|pnpm-workspace|lefthook|Taskfile|gradle)"
    r"\.(?:jsonc?|toml|ya?ml|cfg|ini|properties)\Z|\.(?!env)|(?:vite|vitest|jest|next|eslint|webpack|rollup|tailwind"
    r"|babel|postcss|playwright|tsup)\.config\.|Makefile|Dockerfile|[Jj]ustfile"
)


@cache
def role(path: str) -> Role:
    name, extension = paths.name(path), paths.extension(path)
    # An extension that is not listed may be any language.
    found = "settings" if name.startswith(".env") else _BY_EXTENSION.get(extension, "source")
    if name.startswith(("CMakeLists.", "requirements")):
        return "aside"
    if found == "none" or re.match(_NOT_CODE, name) or (extension in _DATA_FORMATS and re.search(_DATA, path)):
        return "none"
    in_tool_folder = found == "settings" and path.startswith(".") and "/" in path
    is_markup = extension in ("html", "htm", "css", "scss", "less", "xml", "plist", "ipynb")
    aside = _is_side_folder(paths.parent(path)) or re.match(_SIDE_FILE, name) or re.match(_OTHER_TOOL, name)
    return "aside" if aside or in_tool_folder or is_markup else found


def is_ours(path: str) -> bool:
    return role(path) in ("source", "settings")


@cache
def _is_side_folder(folder: str) -> bool:
    return re.search(_SIDE_FOLDER, folder) is not None
