"""Add the hook to Claude Code's settings, as a splice that keeps the rest of the file as it is."""

import json
import re
from textwrap import indent
from typing import Any

from doc_check.core.errors import DocCheckError
from doc_check.hook.events import EDIT_TOOLS

FILE = ".claude/settings.json"
_MATCHERS = {"PostToolUse": "|".join(EDIT_TOOLS), "PreToolUse": "Bash"}
_OUR_COMMAND = re.compile(r"""\bdoc-check(?:\.exe)?[\\"']*\s+hook\b""")
_GAP = re.compile(r"[\s:,]*")


def with_hook(text: str) -> str:
    text = text if text.strip() else "{}\n"
    for event, matcher in _MATCHERS.items():
        settings = _parse(text)
        group = {"matcher": matcher, "hooks": [{"type": "command", "command": "doc-check hook"}]}
        if "hooks" not in settings:
            text = _appended(text, [], "hooks", {event: [group]})
        elif event not in settings["hooks"]:
            text = _appended(text, ["hooks"], event, [group])
        elif not _OUR_COMMAND.search(json.dumps(settings["hooks"][event])):
            text = _appended(text, ["hooks", event], None, group)
    return text


def _parse(text: str) -> dict[str, Any]:
    try:
        settings = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise DocCheckError(f"{FILE}: not valid JSON: {error}") from None
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    if not isinstance(hooks, dict) or not all(isinstance(hooks.get(event, []), list) for event in _MATCHERS):
        raise DocCheckError(f"{FILE}: expected an object, in which `hooks` holds a list for each event")
    return dict(settings)


def _appended(text: str, keys: list[str], key: str | None, value: object) -> str:
    """Add a last member to the object, or with no key the list, that `keys` lead to."""
    start = _past_gap(text, 0)
    for name in keys:
        start = _value_starts(text, start)[name]
    closing = _read(text, start)[1] - 1
    last = len(text[:closing].rstrip())
    step = found[1] if (found := re.search(r'\n([ \t]+)"', text)) else "  "
    member = (f'"{key}": ' if key else "") + json.dumps(value, indent=step)
    added = ("" if last == start + 1 else ",") + "\n" + indent(member, step * (len(keys) + 1))
    if "\n" not in text[last:closing]:
        added += "\n" + step * len(keys)
    return text[:last] + added.replace("\n", "\r\n" if "\r\n" in text else "\n") + text[last:]


def _value_starts(text: str, start: int) -> dict[str, int]:
    """For the object at `start`. Of two equal keys the last counts, as in JavaScript."""
    starts, position = {}, _past_gap(text, start + 1)
    while text[position] != "}":
        key, position = _read(text, position)
        starts[key] = _past_gap(text, position)
        position = _past_gap(text, _read(text, starts[key])[1])
    return starts


def _read(text: str, position: int) -> tuple[Any, int]:
    return json.JSONDecoder().raw_decode(text, position)


def _past_gap(text: str, position: int) -> int:
    return gap.end() if (gap := _GAP.match(text, position)) else position
