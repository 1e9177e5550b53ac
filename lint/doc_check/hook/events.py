"""Which Claude Code hook events concern us. This runs on every tool call, so it imports next to nothing."""

import json
import os
from typing import NamedTuple

from doc_check.core import paths
from doc_check.core.errors import DocCheckError
from doc_check.project.defaults import AGENT_FILE

EDIT_TOOLS = ("Edit", "MultiEdit", "Write")


class Event(NamedTuple):
    cwd: str
    edited: str | None  # the absolute path of what may be a checked document
    committing: list[str]  # the folders in which the command is about to run `git commit`


def read_event(data: bytes) -> Event | None:
    """None for an event that is not our business."""
    try:
        event = json.loads(data)
        name, tool = event["hook_event_name"], event.get("tool_name")
        cwd = os.path.abspath(event.get("cwd") or ".")
        if name == "PostToolUse" and tool in EDIT_TOOLS:
            file = os.path.realpath(os.path.join(cwd, written := event["tool_input"]["file_path"]))
            return Event(cwd, file, []) if any(map(_may_be_document, (file, written))) else None
        if name == "PreToolUse" and tool == "Bash" and "commit" in (command := event["tool_input"]["command"]):
            from doc_check.hook.commits import commit_folders

            folders = list(dict.fromkeys(commit_folders(command, cwd)))
            return Event(cwd, None, folders) if folders else None
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise DocCheckError(f"standard input is not a hook event ({type(error).__name__}: {error})") from None
    return None


def _may_be_document(file: str) -> bool:
    return paths.is_markdown(file) or bool(AGENT_FILE.search(file.replace(os.sep, "/")))
