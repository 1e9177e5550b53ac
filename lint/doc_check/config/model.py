"""The settings, after validation."""

from collections.abc import Mapping
from typing import NamedTuple

from doc_check.core.globs import Globs
from doc_check.core.text import Source


class Index(NamedTuple):
    file: str
    covers: Globs
    containing: str | None


class Summary(NamedTuple):
    sources: Globs = Globs([".claude/session/*.md"])
    output: str = ".claude/session-summary.md"


class Sync(NamedTuple):
    max_files: int = 5
    max_lines: int = 10
    log: str = ".claude/doc-sync.jsonl"


class Graph(NamedTuple):
    relations: tuple[str, ...] = ()
    standalone: Mapping[str, Globs] = {}
    hub_percent: int = 10
    show: Globs = Globs()
    aliases: Mapping[str, str] = {}
    allow: tuple[str, ...] = ()


class Config(NamedTuple):
    source: Source | None = None  # the file that the settings came from
    include: Globs = Globs()
    exclude: Globs = Globs()
    registered: Globs = Globs()
    history: Globs = Globs()
    baseline: str | None = None
    lines: int = 200
    launch_lines: int | None = None
    rules: Mapping[str, str] = {}
    indexes: tuple[Index, ...] = ()
    summary: Summary | None = None
    sync: Sync = Sync()
    graph: Graph | None = None
