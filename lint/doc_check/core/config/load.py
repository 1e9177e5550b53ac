"""Find, parse and validate the configuration."""

from collections.abc import Callable, Iterable
from typing import Any

from doc_check.core.config import model
from doc_check.core.config.files import OWN_FILE, PYPROJECT, is_like_own_file, loosely
from doc_check.core.config.model import Config
from doc_check.core.config.table import LEVEL, Table
from doc_check.core.errors import DocCheckError
from doc_check.core.text import Source, decode

_TABLES = ("limits", "rules", "override", "index", "fact", "summary", "sync", "graph")
_KEYS = ("include", "exclude", "registered", "history", "baseline", *_TABLES)


def find_config(read: Callable[[str], bytes | None], names: Iterable[str] = ()) -> Config:
    """The settings of a folder whose files `read` returns; the defaults when it has none. `names` lists the folder."""
    if (data := read(OWN_FILE)) is not None:
        return parse_config(OWN_FILE, data)
    # A pyproject.toml that never mentions us is not ours to judge.
    data = read(PYPROJECT) or b""
    if "doccheck" in loosely(decode(data)) and (config := parse_config(PYPROJECT, data)).source:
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
    top = Table(path, "", values, _KEYS)
    limits = top.table("limits", ["lines", "launch-lines", "characters"])
    levels, options = _rules(top.table("rules"))
    return Config(
        source=Source(path, text),
        include=top.globs("include"),
        exclude=top.globs("exclude"),
        registered=top.globs("registered"),
        history=top.globs("history"),
        baseline=top.optional("baseline", top.path),
        lines=limits.count("lines", Config().lines),
        launch_lines=limits.optional("launch-lines", limits.count),
        characters=limits.optional("characters", limits.count),
        rules=levels,
        rule_options=options,
        overrides=tuple(map(_override, top.tables("override", ["paths", "rules", "limits"]))),
        indexes=tuple(map(_index, top.tables("index", ["file", "covers", "containing"]))),
        facts=tuple(map(_fact, top.tables("fact", ["says", "count", "value"]))),
        summary=_summary(top),
        sync=_sync(top.table("sync", ["max-files", "max-lines", "log"])),
        graph=_graph(top),
    )


def _our_table(path: str, pyproject: dict[str, Any]) -> object:
    """Settings under a name that is nearly ours would otherwise be passed over in silence."""
    tools = Table(path, "tool", pyproject.get("tool", {}), None).values
    for prefix, table in ("", pyproject), ("tool.", tools), ("tools.", pyproject.get("tools")):
        if not isinstance(table, dict):
            continue
        for name in table:
            if loosely(name) == "doccheck" and prefix + name != "tool.doc-check":
                raise DocCheckError(f"{path}: the settings under [{prefix}{name}] are not read; write [tool.doc-check]")
    return tools.get("doc-check")


def _rules(table: Table) -> tuple[dict[str, str], dict[str, dict[str, Any]]]:
    """The levels and the options, by rule. A rule has a level, or a table of its level and its own options."""
    levels, options = {}, {}
    for rule, level in table.values.items():
        if isinstance(level, dict):
            options[rule] = dict(level)
            level = options[rule].pop(LEVEL, None)
        if level in ("off", "warning", "error"):
            levels[rule] = level
        elif level is not None:
            table.fail(rule, 'must have the level "off", "warning" or "error"')
    return levels, options


def _override(table: Table) -> model.Override:
    globs = table.one_or_more_globs("paths")
    if not globs:
        table.fail("paths", "is empty")
    limits = table.table("limits", ["lines", "characters"])
    levels, options = _rules(table.table("rules"))
    for rule, given in options.items():
        if given:
            table.fail(f"rules.{rule}", "can only set a level; a rule's options hold for the whole project")
    return model.Override(globs, levels, {key: limits.count(key) for key in limits.values})


def _index(table: Table) -> model.IndexSettings:
    covers = table.globs("covers")
    if not covers:
        table.fail("covers", "is missing")
    return model.IndexSettings(table.path("file"), covers, table.optional("containing", table.string))


def _fact(table: Table) -> model.FactSettings:
    says = table.string("says")
    if says.count("{}") != 1 or not says.replace("{}", "").strip():
        table.fail("says", 'must hold one `{}` and the words around it, such as "{} tools"')
    if ("count" in table.values) == ("value" in table.values):
        table.fail("says", "needs either `count` or `value` beside it")
    if "count" in table.values:
        return model.FactSettings(says, table.one_or_more_globs("count"), None)
    file, _, key = table.string("value").partition("#")
    if not file or not key:
        table.fail("value", 'must name a file and a key in it, such as "conf/app.toml#server.port"')
    return model.FactSettings(says, None, (table.as_path("value", file), key))


def _summary(top: Table) -> model.SummarySettings | None:
    if "summary" not in top.values:
        return None
    table, default = top.table("summary", ["sources", "output", "index"]), model.SummarySettings()
    sources = table.globs("sources", default.sources.patterns)
    index = table.values.get("index", default.is_index)
    if not isinstance(index, bool):
        table.fail("index", "must be true or false")
    return model.SummarySettings(sources, table.path("output", default.output), index)


def _sync(table: Table) -> model.SyncSettings:
    default = model.SyncSettings()
    max_files, max_lines = table.count("max-files", default.max_files), table.count("max-lines", default.max_lines)
    return model.SyncSettings(max_files, max_lines, table.path("log", default.log))


def _graph(top: Table) -> model.GraphSettings | None:
    if "graph" not in top.values:
        return None
    table = top.table("graph", ["relations", "standalone", "hub-percent", "public", "types"])
    standalone, public = table.table("standalone"), table.table("public", ["show", "aliases", "allow", "must-alias"])
    aliases = public.table("aliases")
    return model.GraphSettings(
        relations=table.strings("relations"),
        standalone={reason: standalone.globs(reason) for reason in standalone.values},
        hub_percent=table.count("hub-percent", model.GraphSettings().hub_percent),
        types=table.strings("types"),
        must_alias=public.globs("must-alias"),
        allow=public.strings("allow"),
        show=public.globs("show"),
        aliases={path: aliases.string(path) for path in aliases.values},
    )
