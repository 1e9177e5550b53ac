"""What `init` adds to a user's files. Each function keeps all of the text, and adds only what it lacks."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from textwrap import indent
from typing import Any

import yaml

from doc_check.core.errors import DocCheckError
from doc_check.frontend.hook.events import TOOLS
from doc_check.frontend.hook.settings import our_hook
from doc_check.frontend.init.origin import Origin
from doc_check.search import SEARCH_HINT

_PRE_COMMIT_HOOKS = {"doc-check": "doc-check", "doc-check-affected": "doc-check affected --check"}  # by id
_FROM_PATH = """\
name: {command}
entry: {command}
language: system
always_run: true
pass_filenames: false
stages: [pre-commit]
"""
# The key, and its list up to the last line that is indented or starts an item.
_REPOS = re.compile(r"^repos:( *\[\])?.*\n(?:(?:#.*\n|\n)*[ -].*\n)*", re.M)


def with_search_hint(text: str) -> str:
    while text and not text.endswith("\n\n"):
        text += "\n"
    return f"{text}{SEARCH_HINT}\n"


def with_hook(text: str) -> str:
    """A tool that the settings lack gets the hook that the event's other tools have, with the user's options."""
    for event, tools in TOOLS.items():
        hook, missing = {"type": "command", "command": "doc-check hook"}, []
        for tool in tools:
            if found := our_hook(_settings(text), event, tool):
                hook = found[0]
            else:
                missing.append(tool)
        if missing:
            text = _with_group(text, event, {"matcher": "|".join(missing), "hooks": [hook]})
    return text


def with_read_recorder(text: str) -> str:
    if "--record-reads" in text:
        return text
    hook = {"type": "command", "command": "doc-check hook --record-reads"}
    return _with_group(text, "PostToolUse", {"matcher": "Read", "hooks": [hook]})


def _settings(text: str) -> dict[str, Any]:
    try:
        return {**json.loads(text.strip() or "{}")}
    except (ValueError, TypeError, RecursionError) as error:
        raise DocCheckError(f"not a valid JSON object: {error}") from None


def _with_group(text: str, event: str, group: dict[str, Any]) -> str:
    """Each bracket that may be the right one is tried, until the text reads as the settings that are wanted."""
    if not text.strip():
        text = "{}\n"
    old, wanted = _settings(text), _settings(text)
    try:
        wanted.setdefault("hooks", {}).setdefault(event, []).append(group)
    except AttributeError:
        raise DocCheckError("`hooks` must hold a list for each event") from None
    step = _first_indent(r'\n([ \t]+)"', text)
    if "hooks" not in old:
        bracket, depth, member = r"\A\s*\{", 0, '"hooks": ' + json.dumps({event: [group]}, indent=step)
    elif event not in old["hooks"]:
        bracket, depth, member = r'"hooks"\s*:\s*\{', 1, f'"{event}": ' + json.dumps([group], indent=step)
    else:
        bracket, depth, member = rf'"{event}"\s*:\s*\[', 2, json.dumps(group, indent=step)
    for found in re.finditer(bracket, text):
        members, end = json.JSONDecoder().raw_decode(text, found.end() - 1)
        last = len(text[: end - 1].rstrip())
        added = "\n" + indent(member, step * (depth + 1))
        if members:
            added = "," + added
        if "\n" not in text[last:end]:
            added += "\n" + step * depth
        merged = text[:last] + added + text[last:]
        if json.loads(merged) == wanted:
            return merged
    raise DocCheckError(f"cannot add to this layout; put this under `{event}` by hand: {json.dumps(group)}")


def _first_indent(pattern: str, text: str) -> str:
    if found := re.search(pattern, text):
        return found[1]
    return "  "


def with_pre_commit(text: str, find_origin: Callable[[], Origin | None]) -> str:
    """An older entry is pinned to a revision that may lack a newer hook, so that hook gets an entry of its own."""
    missing = dict(_PRE_COMMIT_HOOKS)
    for repo in _repos(text):
        with suppress(LookupError, TypeError):
            for hook in repo["hooks"]:
                missing.pop(hook["id"], None)
    if not missing:
        return text
    lines, template = "- repo: local\n  hooks:\n", _FROM_PATH
    if origin := find_origin():
        lines, template = f'- repo: {origin.url}\n  rev: "{origin.revision}"\n  hooks:\n', ""
    for name, command in missing.items():
        lines += f"    - id: {name}\n" + indent(template.format(command=command), "      ")
    if text and not text.endswith("\n"):
        text += "\n"
    merged = f"{text}repos:\n{indent(lines, '  ')}"
    if found := _REPOS.search(text):
        repos = found[0].replace(found[1] or "", "", 1)  # less an empty pair of brackets
        repos += indent(lines, _first_indent(r"\n( *)-", repos))
        merged = text[: found.start()] + repos + text[found.end() :]
    with suppress(DocCheckError):
        if _repos(merged)[len(_repos(text)) :] == _repos(f"repos:\n{lines}"):
            return merged
    raise DocCheckError(f"cannot add to this layout; put this under `repos:` by hand:\n{lines.rstrip()}")


def _repos(text: str) -> list[Any]:
    try:
        match yaml.safe_load(text):
            case {"repos": list(repos)}:
                return repos
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise DocCheckError(f"not valid YAML: {' '.join(str(error).split())}") from None
    return []
