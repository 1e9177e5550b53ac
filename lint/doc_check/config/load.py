"""Find, parse and validate the configuration."""

from collections.abc import Callable
from typing import Any

from doc_check.config.model import Config, Graph, Index, Summary, Sync
from doc_check.config.table import Table
from doc_check.core.errors import DocCheckError
from doc_check.core.text import Source

OWN_FILE = ".doc-check.toml"
PYPROJECT = "pyproject.toml"
_KEYS = (
    "include",
    "exclude",
    "registered",
    "history",
    "baseline",
    "limits",
    "rules",
    "index",
    "summary",
    "sync",
    "graph",
)


def find_config(read: Callable[[str], bytes | None]) -> Config:
    """The settings of a folder whose files `read` returns; the defaults when it has none."""
    if (data := read(OWN_FILE)) is not None:
        return parse_config(OWN_FILE, data)
    # A pyproject.toml that never mentions us is not ours to judge.
    if (data := read(PYPROJECT)) is not None and b"doc-check" in data:
        return parse_config(PYPROJECT, data)
    return Config()


def parse_config(path: str, data: bytes) -> Config:
    import tomllib

    try:
        text = data.decode("utf-8-sig").replace("\r\n", "\n")
        values: Any = tomllib.loads(text)
    except UnicodeDecodeError:
        raise DocCheckError(f"{path}: not UTF-8; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise DocCheckError(f"{path}: not valid TOML: {error}") from None
    if path.endswith(PYPROJECT):
        values = Table(path, "tool", values.get("tool", {}), None).values.get("doc-check")
        if values is None:
            return Config()
    return _config(Source(path, text), Table(path, "", values, _KEYS))


def _config(source: Source, top: Table) -> Config:
    limits = top.table("limits", ["lines", "launch-lines"])
    return Config(
        source=source,
        include=top.globs("include"),
        exclude=top.globs("exclude"),
        registered=top.globs("registered"),
        history=top.globs("history"),
        baseline=top.path("baseline") if "baseline" in top.values else None,
        lines=limits.count("lines", Config().lines),
        launch_lines=limits.count("launch-lines") if "launch-lines" in limits.values else None,
        rules=_levels(top.table("rules")),
        indexes=tuple(map(_index, top.tables("index", ["file", "covers", "containing"]))),
        summary=_summary(top.table("summary", ["sources", "output"])) if "summary" in top.values else None,
        sync=_sync(top.table("sync", ["max-files", "max-lines", "log"])),
        graph=_graph(top.table("graph", ["relations", "standalone", "hub-percent", "public"]))
        if "graph" in top.values
        else None,
    )


def _levels(table: Table) -> dict[str, str]:
    for rule, level in table.values.items():
        if level not in ("off", "warning", "error"):
            table.fail(rule, 'must be "off", "warning" or "error"')
    return table.values


def _index(table: Table) -> Index:
    covers = table.globs("covers") or table.fail("covers", "is missing")
    return Index(table.path("file"), covers, table.string("containing") if "containing" in table.values else None)


def _summary(table: Table) -> Summary:
    default = Summary()
    sources = table.globs("sources") if "sources" in table.values else default.sources
    return Summary(sources, table.path("output", default.output))


def _sync(table: Table) -> Sync:
    default = Sync()
    return Sync(
        table.count("max-files", default.max_files),
        table.count("max-lines", default.max_lines),
        table.path("log", default.log),
    )


def _graph(table: Table) -> Graph:
    standalone, public = table.table("standalone"), table.table("public", ["show", "aliases", "allow"])
    aliases = public.table("aliases")
    return Graph(
        relations=table.strings("relations"),
        standalone={reason: standalone.globs(reason) for reason in standalone.values},
        hub_percent=table.count("hub-percent", Graph().hub_percent),
        allow=public.strings("allow"),
        show=public.globs("show"),
        aliases={path: aliases.string(path) for path in aliases.values},
    )
