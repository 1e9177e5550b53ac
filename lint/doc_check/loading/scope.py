"""The `paths:` of a rule file."""

import re
from typing import NamedTuple

from doc_check.core import paths
from doc_check.core.globs import Globs, expand_braces
from doc_check.core.store import by_content
from doc_check.core.text import Source
from doc_check.loading.visible import claude_frontmatter
from doc_check.markdown.frontmatter import Value

RULES_FOLDER = ".claude/rules"
_LISTED_GLOB = r"(?:\{[^{}]*\}|[^,\s])(?:\{[^{}]*\}|[^,\n])*"
_MOST_PATTERNS = 1000  # that all the globs of one rule may expand to


class Scope(NamedTuple):
    globs: list[Value]
    patterns: list[str]  # what they expand to
    overflow: Value | None  # the glob with which those become too many to check, if there is one

    @property
    def is_limited(self) -> bool:
        """Whether the rule waits for a matching file. If not, it loads always."""
        return self.patterns != ["**"] * len(self.globs)

    @property
    def texts(self) -> list[str]:
        return [glob.text for glob in self.globs]

    @property
    def shown(self) -> str:
        return ", ".join(self.texts)

    def matches(self, path: str) -> bool:
        """`path` is relative to the folder that holds `.claude`."""
        return Globs(self.patterns).match(path.lower())


def claude_owner(path: str) -> str | None:
    """For a `.claude` or anything in it, the folder that holds it."""
    match = re.match(r"(?s)(|.+?/)\.claude(?:/|\Z)", path)
    return match and match[1][:-1]


def rule_owner(path: str) -> str | None:
    """For a file under `.claude/rules/`, the folder that holds that `.claude`."""
    match = re.match(r"(?s)(|.+?/)\.claude/rules/", path)
    return match and match[1][:-1]


def instructions_owner(path: str) -> str:
    """The folder whose files make a CLAUDE.md or AGENTS.md load."""
    return f"/{paths.parent(path)}".removesuffix("/.claude")[1:]


@by_content
def scope_of(source: Source) -> Scope:
    front = claude_frontmatter(source)
    field = front and front.field("paths")
    if not field:
        return Scope([], [], None)
    globs = []
    for value in field.values:
        for match in re.finditer(_LISTED_GLOB, value.text):
            end = min(value.end, value.start + match.end())
            globs.append(Value(match[0].strip(), value.start + match.start(), end))
    patterns = []
    for glob in globs:
        patterns += patterns_of(glob.text)
        if len(patterns) > _MOST_PATTERNS:
            return Scope(globs, patterns, glob)
    return Scope(globs, patterns, None)


def patterns_of(glob: str) -> list[str]:
    """None of them for a glob that Claude Code never matches, or that expands too far."""
    patterns = []
    for expanded in expand_braces(glob) or []:
        # Claude Code drops a final `/**`, so `api/**` matches a folder of that name at any depth.
        pattern = expanded.lower().removesuffix("/**")
        if pattern and not pattern.lstrip("!").startswith("./"):
            patterns.append(pattern)
    return patterns
