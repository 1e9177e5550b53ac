"""The `paths:` of a rule file."""

import re
from typing import NamedTuple

from doc_check.core.globs import Globs, expand_braces
from doc_check.markdown.document import Document
from doc_check.markdown.frontmatter import Value

RULES_FOLDER = ".claude/rules"
_LISTED_GLOB = re.compile(r"(?:\{[^{}]*\}|[^,\s])(?:\{[^{}]*\}|[^,\n])*")


class Scope(NamedTuple):
    globs: list[Value]

    @property
    def is_limited(self) -> bool:
        """Whether the rule waits for a matching file. If not, it loads always."""
        return any(_patterns(glob.text) != ["**"] for glob in self.globs)

    def matcher(self) -> Globs:
        """Takes paths in lower case, relative to the folder that holds `.claude`."""
        return Globs(pattern for glob in self.globs for pattern in _patterns(glob.text))


def rule_owner(path: str) -> str | None:
    """For a file under `.claude/rules/`, the folder that holds that `.claude`."""
    owner, found, _ = f"/{path}".partition(f"/{RULES_FOLDER}/")
    return owner[1:] if found else None


def scope_of(document: Document) -> Scope:
    field = document.frontmatter and document.frontmatter.field("paths")
    return Scope(
        [
            Value(match[0].strip(), value.start + match.start(), min(value.end, value.start + match.end()))
            for value in (field.values if field else [])
            for match in _LISTED_GLOB.finditer(value.text)
        ]
    )


def _patterns(glob: str) -> list[str]:
    # Claude Code drops a final `/**`, so `api/**` matches a folder of that name at any depth.
    patterns = (pattern.lower().removesuffix("/**") for pattern in expand_braces(glob) or [])
    return [pattern for pattern in patterns if pattern and not pattern.lstrip("!").startswith("./")]
