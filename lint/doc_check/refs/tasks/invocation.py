"""Which task a shell command asks for."""

import re
from typing import NamedTuple

from doc_check.refs.extract.shell import Command
from doc_check.refs.model import Piece

_FOLDER_OPTIONS = {"-C", "--directory", "--dir", "--prefix", "--cwd"}
_PACKAGE_OPTIONS = {"--filter", "-F", "--workspace", "workspace"}
_HARMLESS_OPTIONS = re.compile(r"-s|--silent|--quiet|-r|--recursive|--parallel|--stream|-ws|--workspaces|-[jkB]\d*")
# Without `run`, a word may be a built-in command or any installed program. These are neither.
_SCRIPT_LIKE = re.compile(r"\w[\w-]*:[\w:-]+|dev|lint|format|typecheck|type-check|check-types|preview|storybook|e2e")
_NAME = re.compile(r"[A-Za-z][\w-]*(?::[\w-]+)*")


class Invocation(NamedTuple):
    tool: str  # "make", "just", or a package manager
    name: Piece
    folder: str  # from `cd` and options; empty when not stated
    package: str  # the workspace package that an option picks


def invocation(command: Command) -> Invocation | None:
    tool, words, folder, package = command.words[0].text, list(command.words[1:]), command.folder, ""
    if tool not in ("npm", "pnpm", "yarn", "bun", "make", "just") or folder is None:
        return None
    names: list[Piece] = []
    while words and words[0].text != "--":
        word = words.pop(0)
        option, equals, value = word.text.partition("=")
        picks_package = option in _PACKAGE_OPTIONS or (tool, option) == ("npm", "-w")
        if option in _FOLDER_OPTIONS or picks_package:
            value = value if equals or not words else words.pop(0).text
            folder, package = (folder, value) if picks_package else (f"{folder}/{value}".removeprefix("/"), package)
        elif option in ("--if-present", "-f", "--file", "--justfile", "-g", "--global"):
            return None
        elif not option.startswith("-"):
            names += [] if equals else [word]
        elif not names and option != "-w" and not _HARMLESS_OPTIONS.fullmatch(option):
            return None
    name = _task_name(tool, names)
    return Invocation(tool, name, folder, package) if name and _NAME.fullmatch(name.text) else None


def _task_name(tool: str, names: list[Piece]) -> Piece | None:
    if not names or tool in ("make", "just"):
        return names[0] if names else None
    explicit = names[0].text in ("run", "run-script")
    name = names[explicit] if len(names) > explicit else None
    if not name or (tool in ("npm", "pnpm") and explicit):
        return name
    if name.text in ("build", "test", "start"):
        return name if tool in ("pnpm", "yarn") or explicit or (tool, name.text) == ("npm", "test") else None
    return name if tool != "npm" and _SCRIPT_LIKE.fullmatch(name.text) else None
