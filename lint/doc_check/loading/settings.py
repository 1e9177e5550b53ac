"""The agents' settings files. What is malformed is passed over, since the agent cannot use it either."""

import json
import os
from contextlib import suppress
from typing import Any

from doc_check.core import paths
from doc_check.files.tree import Repo

LOCAL_SETTINGS = ".claude/settings.local.json"
PROJECT_SETTINGS = (".claude/settings.json", LOCAL_SETTINGS)


class Settings:
    """Several files, of which the later count for more."""

    def __init__(self, files: list[dict[str, Any]]) -> None:
        self._files = files

    def values(self, *keys: str) -> list[Any]:
        """From each file that sets the nested key, the weightiest first."""
        values = []
        for file in reversed(self._files):
            with suppress(KeyError, TypeError):  # it does not set the key
                value: Any = file
                for key in keys:
                    value = value[key]
                values.append(value)
        return values

    def number(self, default: float, *keys: str) -> float:
        for value in map(str, self.values(*keys)):  # a variable holds its number as text
            if value.replace(".", "", 1).isdecimal() and float(value) < 1e12:
                return float(value)
        return default

    def strings(self, *keys: str) -> list[str]:
        """Those of all the files, each of which may give one or a list."""
        found = []
        for value in self.values(*keys):
            if isinstance(value, list):
                found += value
            else:
                found.append(value)
        return [each for each in found if isinstance(each, str)]


def claude_home() -> str:
    """The folder of the user's own settings and memory."""
    return os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser(os.path.join("~", ".claude"))


def claude_settings(repo: Repo, folder: str = "") -> Settings:
    """The root's, and over them those of the launch folder."""
    files = []
    for home in dict.fromkeys(["", folder]):
        for name in PROJECT_SETTINGS:
            files.append(parse_settings(repo.text(paths.child(home, name)) or "{}"))
    return Settings(files)


def parse_settings(content: str | bytes) -> dict[str, Any]:
    try:
        settings = json.loads(content)
    except (ValueError, RecursionError):
        return {}
    if not isinstance(settings, dict):
        return {}
    return settings
