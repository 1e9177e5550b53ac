"""The one table of file names, and `classify`, which reads it."""

import re
from functools import cache
from typing import NamedTuple

from doc_check.kinds import names
from doc_check.kinds.model import FileKind, Record, Role


class _Row(NamedTuple):
    pattern: str  # how the path ends. The group `own`, if any, is the part that the author named freely.
    role: Role
    agent: str = ""
    is_checked: bool = True


_SKILL_FOLDER = r"\.(?:agents|codex|cursor|github)/skills/"

# The first row that matches decides.
_TABLE = (
    _Row(r"\.claude/rules/.*\.(?:md|mdc|markdown|mdx|txt)", Role.RULE, "claude"),
    _Row(r"\.claude/commands/.*\.md", Role.COMMAND, "claude"),
    _Row(r"\.claude/agents/.*\.md", Role.SUBAGENT, "claude"),
    _Row(r"\.claude/output-styles/.*\.md", Role.OUTPUT_STYLE, "claude"),
    _Row(r"\.claude/skills/[^/]+/SKILL\.md", Role.SKILL, "claude"),
    _Row(r"\.claude/skills/[^/]+/(?P<own>.*\.md)", Role.SKILL_PAGE, "claude"),
    _Row(_SKILL_FOLDER + r"(?:[^/]+/)+SKILL\.md", Role.SKILL),
    _Row(_SKILL_FOLDER + r"[^/]+/(?P<own>.*\.md)", Role.SKILL_PAGE),
    _Row(r"CLAUDE(?:\.local)?\.md|^(?i:claude\.md)", Role.INSTRUCTIONS, "claude"),
    _Row(r"AGENTS\.md", Role.INSTRUCTIONS),
    _Row(r"AGENTS\.override\.md", Role.INSTRUCTIONS, "codex"),
    _Row(r"GEMINI\.md", Role.INSTRUCTIONS, "gemini"),
    _Row(r"\.cursorrules", Role.INSTRUCTIONS, "cursor"),
    _Row(r"\.cursor/rules/.*\.mdc?", Role.RULE, "cursor"),
    _Row(r"\.cursor/commands/.*\.md", Role.COMMAND, "cursor"),
    _Row(r"\.github/copilot-instructions\.md", Role.INSTRUCTIONS, "copilot"),
    _Row(r"\.github/instructions/.*\.instructions\.md", Role.RULE, "copilot"),
    _Row(r"\.github/prompts/.*\.md", Role.COMMAND, "copilot"),
    _Row(r"\.github/agents/.*\.md", Role.SUBAGENT, "copilot"),
    _Row(r"\.windsurfrules|\.clinerules", Role.INSTRUCTIONS, is_checked=False),
    _Row(r"(?:\.claude/agent-memory(?:-local)?/[^/]+/)?MEMORY\.md", Role.MEMORY_INDEX, "claude"),
    _Row(r"\.claude/agent-memory(?:-local)?/[^/]+/(?P<own>.*\.md)", Role.NOTE, "claude"),
    _Row(r"\.claude/(?P<own>.*\.md)", Role.NOTE, "claude"),
    _Row(r"memory-bank/(?P<own>.*\.md)", Role.NOTE),
    # Only a plug-in's manifest shows that an agent reads these, and a path does not tell of that.
    _Row(r"(?:skills/)?[^/]+/SKILL\.md|^SKILL\.md", Role.SKILL, is_checked=False),
)
_ANY_OTHER = _Row("", Role.OTHER, is_checked=False)
_FOR_ANY_PROJECT = (Role.SKILL, Role.SKILL_PAGE, Role.COMMAND, Role.SUBAGENT)


@cache
def classify(path: str) -> FileKind:
    """What the path alone tells. `Project.kind` adds the configuration, the file's text and what leads to it."""
    row, above, own = _look_up(path)
    kind = FileKind(row.role, row.agent, row.is_checked, is_reusable=row.role in _FOR_ANY_PROJECT)
    if row.role is Role.OTHER:
        return kind._replace(
            record=names.record(path), is_template=names.is_template(path), is_reusable=names.is_reusable(path)
        )
    # The folders above an agent's file are those of the code, where `session` or `templates` is one more module.
    shelved = Record.SHELVED if names.is_stored_copy(above) else None
    if row.role is Role.INSTRUCTIONS:
        return kind._replace(record=shelved, is_template=names.is_test_data(above))
    return kind._replace(
        record=names.record(own) or shelved,
        is_template=names.is_template(above) or names.is_template(own) or _is_skill_example(row, own),
        is_reusable=kind.is_reusable or names.is_reusable(own),
    )


def _look_up(path: str) -> tuple[_Row, str, str]:
    """The row, the folders above the part that it matched, and the freely named part."""
    if _any_row().search(path):
        for row in _TABLE:
            if match := re.search(_anchored(row.pattern), path):
                return row, path[: match.start()], match.groupdict().get("own", "")
    return _ANY_OTHER, "", path


def _is_skill_example(row: _Row, own: str) -> bool:
    return row.role is Role.SKILL_PAGE and not {"example", "examples"}.isdisjoint(own.split("/")[:-1])


def _anchored(pattern: str) -> str:
    return rf"(?s)(?<![^/])(?:{pattern})\Z"


@cache
def _any_row() -> re.Pattern[str]:
    """Most paths match no row, and one search shows that."""
    return re.compile(_anchored("|".join(row.pattern.replace("?P<own>", "?:") for row in _TABLE)))
