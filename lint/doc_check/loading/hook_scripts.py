"""The project's scripts that the hooks in `.claude/settings.json` run."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from doc_check.core import paths
from doc_check.core.text import Source
from doc_check.files.tree import Repo
from doc_check.history.fates import Fate
from doc_check.loading.settings import PROJECT_SETTINGS, parse_settings
from doc_check.markdown.references.shell import simple_commands

_PROJECT_ROOT = r"\$CLAUDE_PROJECT_DIR\b|\$\{CLAUDE_PROJECT_DIR(?::-[^}]*)?\}|\$\(git rev-parse --show-toplevel\)"
# An interpreter, or a switch that leaves the script as the next word. After any other, such as `-c`, nothing is known.
_RUNNER = r"""(?x)(?:.*/)?(?:python[\d.]*|node|tsx|ts-node|bun|deno|bash|sh|zsh|ruby|perl|pwsh|uv|npx|run|env|exec)
    | -[uBqx] | --(?:script|quiet|frozen|(?:no|allow)-[\w-]+) | -NoProfile | -File"""
_PATH = r"(?=\.|.*/[^/]+\.\w+\Z)[\w.][\w. -]*(?:/[\w.@ -]+)+"  # it starts with a dot, or has an extension
_BUILT = frozenset({"node_modules", ".venv", "dist", "build", "target"})  # filled by an install or a build


class HookScript(NamedTuple):
    settings: Source
    start: int  # of the path; the span is empty where JSON's escapes hide it
    end: int
    path: str
    fate: Fate | None


def missing_hook_scripts(repo: Repo) -> list[HookScript]:
    missing = []
    for file in sorted(repo.files.intersection(PROJECT_SETTINGS)):
        settings = Source(file, repo.text(file) or "")
        position = 0
        for string, program in _programs(settings.text):
            path = re.fullmatch(_PATH, program) and paths.join("", program)
            if not path or not _BUILT.isdisjoint(path.split("/")):
                continue
            if repo.find(path) is not None or repo.ignored(path) or repo.is_foreign(path):
                continue
            # Other settings may name the path too, so its place is looked for within the hook's own string.
            written = json.dumps(string, ensure_ascii=False)
            place = settings.text.find(written, position)
            start = end = 0
            if place >= 0 and path in written:
                start, position = place + written.index(path), place + 1
                end = start + len(path)
            missing.append(HookScript(settings, start, end, path, repo.history.fate(path)))
    return missing


def _programs(settings: str) -> Iterator[tuple[str, str]]:
    """What the hooks run, each after the string that names it."""
    hooks = []
    with suppress(KeyError, TypeError, AttributeError):  # they are malformed
        for matchers in parse_settings(settings)["hooks"].values():
            for matcher in matchers:
                for hook in matcher["hooks"]:
                    hooks.append((str(hook.get("command")), hook.get("args")))
    for command, arguments in hooks:
        if isinstance(arguments, list):  # there is no shell, and each string is one word
            program = _program([command, *map(str, arguments)])
            yield program, re.sub(_PROJECT_ROOT, ".", program)
            continue
        for pieces in simple_commands(re.sub(_PROJECT_ROOT, ".", command)):
            words = []
            for piece in pieces:
                if not re.match(r"\w+=", piece.text):
                    words.append(re.sub(r"[\"']", "", piece.text))
            # A hook that first tests for something, or goes elsewhere, is taken to know what it does.
            if _program(words) in ("[", "[[", "test", "if", "cd") and words != ["cd", "."]:
                break
            yield command, _program(words)


def _program(words: list[str]) -> str:
    for word in words:
        if not re.fullmatch(_RUNNER, word):
            return word
    return ""
