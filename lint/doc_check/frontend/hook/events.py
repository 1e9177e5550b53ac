"""What the hook is given: its options and an event. This runs on every tool call, so it imports next to nothing."""

import argparse
import json
import os
from typing import NamedTuple, NoReturn

from doc_check.core import paths
from doc_check.core.errors import DocCheckError
from doc_check.core.kinds import classify

TOOLS = {"PostToolUse": ("Edit", "MultiEdit", "Write"), "PreToolUse": ("Bash", "PowerShell")}  # by event


class Event(NamedTuple):
    name: str
    tool: str
    cwd: str
    session: str  # the folder in which the agent was started
    response: object
    file: str = ""  # the real, absolute path of what may be a checked document
    command: str = ""  # one that may commit


class _HookParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise DocCheckError(f"hook: {message}")  # argparse would exit 2, and so block every tool call


def parse_options(arguments: list[str]) -> argparse.Namespace:
    parser = _HookParser(prog="doc-check hook", description="answer a Claude Code hook event", allow_abbrev=False)
    add = parser.add_argument
    add("--all", action="store_true", help="count all Markdown in the project as checked")
    add("--config", metavar="FILE", help="use this configuration, named from the project's root")
    add("--baseline", metavar="FILE", help="hide the findings in FILE, named from the project's root")
    add("--require-audit", action="store_true", help="block a commit until the documents have a clean audit")
    add("--record-reads", action="store_true", help="keep a local record of the notes that the agent reads, for search")
    return parser.parse_args(arguments)


def read_event(data: bytes) -> Event | None:
    """None for an event that is not our business."""
    try:
        fields = json.loads(data)
        name, tool = fields["hook_event_name"], fields.get("tool_name")
        if tool not in TOOLS.get(name, ()) and (name, tool) != ("PostToolUse", "Read"):
            return None
        cwd, given = os.path.abspath(fields.get("cwd") or "."), fields["tool_input"]
        event = Event(name, tool, cwd, os.environ.get("CLAUDE_PROJECT_DIR") or cwd, fields.get("tool_response"))
        if name == "PostToolUse":
            file = os.path.realpath(os.path.join(cwd, given["file_path"]))
            for path in file, given["file_path"]:
                if paths.is_markdown(path) or classify(path.replace(os.sep, "/")).is_checked:
                    return event._replace(file=file)
        elif "git" in given["command"].lower() or "commit" in given["command"]:
            return event._replace(command=given["command"])
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise DocCheckError(f"standard input is not a hook event ({type(error).__name__}: {error})") from None
    return None
