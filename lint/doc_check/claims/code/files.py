"""Which files are code, and where a name stands in one."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from doc_check.core import paths
from doc_check.core.haystack import Haystack
from doc_check.core.text import Source, decode

LARGEST_HANDWRITTEN = 512 * 1024  # bytes; a larger source file is generated or bundled
_LONGEST_LINE = 400  # characters kept on each side of a name
_IN_NAMES = set("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
_IN_DASHED_NAMES = {*_IN_NAMES, "-"}
_REMARK = ("# ", "##", "//", "/*", "* ", "-- ")

_NOT_CODE = (
    r"(?i)\.(?:md[cx]?|markdown|rst|adoc|org|tex|log|jsonl|ndjson|patch|diff|lock|sum|map|snap|cast|[ct]sv|svg|png|jpe?g"
    r"|gif|webp|ico|mp[34]|pdf|zip|gz|woff2?|ttf|backup|bak|orig|old|sarif|har)\Z"
    r"|(?<!cmakelists)(?<!requirements)\.txt\Z|-lock\.\w+\Z"
    r"|(?:^|/)(?:changelog|changes|history|news|readme|license|\.cursorrules|\.doc-check[\w.-]*)\Z"
    # Settings and data are written alike, so only the names can tell them apart.
    r"|(?:^|[/._-])(?:logs?|reports?|results?|outputs?|snapshots?|baselines?|coverage|cassettes|transcripts?)"
    r"(?:[/._-].*)?\.(?:json|xml|html)\Z"
)
_NOT_OWN = (
    r"(?i)(?:^|/)(?:[\w.-]*[_.-])?(?:tests?|specs?|e2e|testdata|fixtures?|mocks?|examples?|samples?|demos?|docs?"
    r"|bench(?:es|marks?)?|vendor(?:ed)?|third[_-]party|node_modules|site-packages|dist|generated|archived?"
    r"|locales?|i18n|\.?venv)_*/"
    r"|(?:^|/)(?:test[_-]|conftest\.)[^/]*\Z|[._-](?:test|spec|stories|min|generated)\.\w+\Z|(?-i:[a-z]Tests?)\.\w+\Z"
    r"|(?-i:Tests?(?:[A-Z][^/]*)?)/"
    r"|\.(?:html?|s?css|less|xml|plist|ipynb|rbi)\Z"
)
# A baseline or a report of ours quotes the very names that are gone.
_OUR_OWN_OUTPUT = rb'\A\W*"version": \d+,[^[]*"(?:entries|findings|passages)": \['
_SETTINGS = ("json", "jsonc", "json5", "yaml", "yml", "toml", "ini", "cfg", "conf", "env", "properties")


@cache
def is_code(path: str) -> bool:
    """Whether a name in the file is in use. Prose, logs and lock files keep names long after the code lost them."""
    return not paths.is_markdown(path) and re.search(_NOT_CODE, path) is None


@cache
def is_own(path: str) -> bool:
    """Whether what the file defines is the project's own. Tests and examples make up names, as documents do."""
    return is_code(path) and re.search(_NOT_OWN, path) is None


@cache
def is_settings(path: str) -> bool:
    return paths.extension(path) in _SETTINGS or paths.name(path).startswith(".env")


def is_remark(line: str) -> bool:
    return line.lstrip().startswith(_REMARK)


class Place(NamedTuple):
    file: "CodeFile"
    start: int  # in the file's text
    before: str  # on that line
    name: str
    after: str

    @property
    def line(self) -> int:
        """From 0."""
        return self.file.line_at(self.start) - 1

    @property
    def lead(self) -> str:
        """`before`, with the two lines above that may hold the start of a call."""
        reach = self.file.text[max(0, self.start - _LONGEST_LINE) : self.start]
        return "\n".join(reach.split("\n")[-3:])


class CodeFile(Source):
    """One version of a file. It is empty if it is no code."""

    def __init__(self, path: str, data: bytes | None) -> None:
        self.data = code_in(path, data)
        super().__init__(path, decode(self.data))
        self._haystack = Haystack(self.text)

    def places(self, name: str) -> Iterator[Place]:
        """Where the whole name is used. A comment that recalls it is no use, but in settings it offers the key."""
        joiners = _IN_NAMES
        if "-" in name:  # a dash continues a flag or a dashed key, but ends any other name
            joiners = _IN_DASHED_NAMES
        text = self.text
        for start in self._haystack.find(name):
            end = start + len(name)
            if text[start - 1 : start] in joiners or text[end : end + 1] in joiners:
                continue
            line_start, line_end = self._haystack.line_around(start, _LONGEST_LINE)
            if not is_remark(text[line_start:end]) or is_settings(self.path):
                yield Place(self, start, text[line_start:start], name, text[end:line_end])


def code_in(path: str, data: bytes | None) -> bytes:
    if not data or b"\0" in data[:8000]:  # git's own test for a binary file
        return b""
    if path.endswith(".json") and re.search(_OUR_OWN_OUTPUT, data[:_LONGEST_LINE]):
        return b""
    return data
