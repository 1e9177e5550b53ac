"""Find, parse and validate the configuration."""

from collections.abc import Callable, Iterable
from typing import Any

from doc_check.core.config.files import OWN_FILE, PYPROJECT, is_like_own_file, is_our_name, mentions_us
from doc_check.core.config.model import (
    Config,
    FactSettings,
    GraphSettings,
    IndexSettings,
    Override,
    SummarySettings,
    SyncSettings,
)
from doc_check.core.config.table import Table, read_rules
from doc_check.core.errors import DocCheckError
from doc_check.core.text import Source, decode

_KEYS = (
    "include",
    "exclude",
    "registered",
    "history",
    "baseline",
    "limits",
    "rules",
    "override",
    "index",
    "fact",
    "summary",
    "sync",
    "graph",
)


def find_config(read: Callable[[str], bytes | None], names: Iterable[str] = ()) -> Config:
    """The settings of a folder whose files `read` returns; the defaults when it has none. `names` lists the folder."""
    if (data := read(OWN_FILE)) is not None:
        return parse_config(OWN_FILE, data)
    # A pyproject.toml that never mentions us is not ours to judge.
    data = read(PYPROJECT)
    if data is not None and mentions_us(decode(data)):
        config = parse_config(PYPROJECT, data)
        if config.source:
            return config
    for name in names:
        if is_like_own_file(name) and read(name) is not None:
            raise DocCheckError(f"{name} is not read; settings go in {OWN_FILE}, as TOML. Rename it, or pass --config")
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
        values = _our_table(path, values)
        if values is None:
            return Config()
    return _config(Source(path, text), Table(path, "", values, _KEYS))


def _our_table(path: str, pyproject: dict[str, Any]) -> object:
    """Settings under a name that is nearly ours would otherwise be passed over in silence."""
    tools = Table(path, "tool", pyproject.get("tool", {}), None).values
    misplaced = list(filter(is_our_name, pyproject))
    misplaced += [f"tool.{name}" for name in tools if is_our_name(name) and name != "doc-check"]
    if isinstance(plural := pyproject.get("tools"), dict):
        misplaced += [f"tools.{name}" for name in plural if is_our_name(name)]
    if misplaced:
        raise DocCheckError(f"{path}: the settings under [{misplaced[0]}] are not read; write [tool.doc-check]")
    return tools.get("doc-check")


def _config(source: Source, top: Table) -> Config:
    limits = top.table("limits", ["lines", "launch-lines", "characters"])
    levels, options = read_rules(top.table("rules"))
    return Config(
        source=source,
        include=top.globs("include"),
        exclude=top.globs("exclude"),
        registered=top.globs("registered"),
        history=top.globs("history"),
        baseline=top.path("baseline") if "baseline" in top.values else None,
        lines=limits.count("lines", Config().lines),
        launch_lines=limits.count("launch-lines") if "launch-lines" in limits.values else None,
        characters=limits.count("characters") if "characters" in limits.values else None,
        rules=levels,
        rule_options=options,
        overrides=tuple(map(_override, top.tables("override", ["paths", "rules", "limits"]))),
        indexes=tuple(map(_index, top.tables("index", ["file", "covers", "containing"]))),
        facts=tuple(map(_fact, top.tables("fact", ["says", "count", "value"]))),
        summary=_summary(top.table("summary", ["sources", "output", "index"])) if "summary" in top.values else None,
        sync=_sync(top.table("sync", ["max-files", "max-lines", "log"])),
        graph=_graph(top.table("graph", ["relations", "standalone", "hub-percent", "public", "types"]))
        if "graph" in top.values
        else None,
    )


def _override(table: Table) -> Override:
    globs = table.one_or_more_globs("paths") or table.fail("paths", "is empty")
    limits = table.table("limits", ["lines", "characters"])
    levels, options = read_rules(table.table("rules"))
    for rule, given in options.items():
        if given:
            table.fail(f"rules.{rule}", "can only set a level; a rule's options hold for the whole project")
    return Override(globs, levels, {key: limits.count(key) for key in limits.values})


def _index(table: Table) -> IndexSettings:
    covers = table.globs("covers") or table.fail("covers", "is missing")
    return IndexSettings(
        table.path("file"), covers, table.string("containing") if "containing" in table.values else None
    )


def _fact(table: Table) -> FactSettings:
    says = table.string("says")
    if says.count("{}") != 1 or not says.replace("{}", "").strip():
        table.fail("says", 'must hold one `{}` and the words around it, such as "{} tools"')
    if ("count" in table.values) == ("value" in table.values):
        table.fail("says", "needs either `count` or `value` beside it")
    if "count" in table.values:
        return FactSettings(says, table.one_or_more_globs("count"), None)
    file, _, key = table.string("value").partition("#")
    if not file or not key:
        table.fail("value", 'must name a file and a key in it, such as "conf/app.toml#server.port"')
    return FactSettings(says, None, (table.as_path("value", file), key))


def _summary(table: Table) -> SummarySettings:
    default = SummarySettings()
    sources = table.globs("sources") if "sources" in table.values else default.sources
    index = table.values.get("index", default.is_index)
    if not isinstance(index, bool):
        table.fail("index", "must be true or false")
    return SummarySettings(sources, table.path("output", default.output), index)


def _sync(table: Table) -> SyncSettings:
    default = SyncSettings()
    return SyncSettings(
        table.count("max-files", default.max_files),
        table.count("max-lines", default.max_lines),
        table.path("log", default.log),
    )


def _graph(table: Table) -> GraphSettings:
    standalone, public = table.table("standalone"), table.table("public", ["show", "aliases", "allow", "must-alias"])
    aliases = public.table("aliases")
    return GraphSettings(
        relations=table.strings("relations"),
        standalone={reason: standalone.globs(reason) for reason in standalone.values},
        hub_percent=table.count("hub-percent", GraphSettings().hub_percent),
        types=table.strings("types"),
        must_alias=public.globs("must-alias"),
        allow=public.strings("allow"),
        show=public.globs("show"),
        aliases={path: aliases.string(path) for path in aliases.values},
    )
