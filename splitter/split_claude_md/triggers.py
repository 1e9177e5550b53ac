"""What brings a line before the agent."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from doc_check.core import paths
from doc_check.loading.scope import rule_owner


class Trigger(NamedTuple):
    event: Literal["launch", "read", "pointer"]
    globs: tuple[str, ...] = ()  # the files whose reading loads it, from the project's root

    def __str__(self) -> str:
        if self.event == "read":
            return f"on reading {', '.join(self.globs)}"
        return "at launch" if self.event == "launch" else "by a pointer"


AT_LAUNCH = Trigger("launch")
BY_POINTER = Trigger("pointer")


def folder_trigger(folder: str) -> Trigger:
    """That of the instructions for a folder."""
    return Trigger("read", (f"{folder}/**",)) if folder else AT_LAUNCH


def rule_trigger(path: str, globs: Iterable[str]) -> Trigger:
    """That of a file under `.claude/rules/` with these `paths:`."""
    owner = rule_owner(path) or ""
    rooted = tuple(paths.child(owner, glob) for glob in globs)
    return Trigger("read", rooted) if rooted else folder_trigger(owner)
