"""Why a document may have no link in or out."""

import re
from collections.abc import Iterable

from doc_check.graph.links import Links
from doc_check.project.project import Project
from doc_check.repo.tree import Repo

FOUND_BY_AGENT = "the agent finds it by itself"
LINKED_OUTSIDE = "linked with Markdown outside the graph"

_ENTRY_POINT = re.compile(
    r"""(?:^|/)(?:
        (?:CLAUDE|CLAUDE\.local|AGENTS|AGENTS\.override|GEMINI|MEMORY|SKILL)\.md
      | \.claude/(?:rules|commands|agents|output-styles)/.*
      | \.cursorrules | \.cursor/(?:rules|commands)/.*
      | \.github/copilot-instructions\.md | \.github/(?:instructions|prompts|agents)/.*
    )\Z""",
    re.X | re.S,
)


def orphan_reasons(project: Project, links: Links, files: Iterable[str]) -> dict[str, str]:
    """For each file, why it needs no link within the graph, or "" when nothing explains that.

    All the project's Markdown is consulted, so the answer does not depend on which files a run covers.
    """
    found = links.loaded | _entry_points(project.repo)
    reasons = {path: _standing_reason(project, found, path) for path in files}
    unlinked = {path for path, reason in reasons.items() if not reason}
    doubtful = set(unlinked)
    # Their own links settle most of them, which can save reading the rest.
    for path in [*sorted(doubtful), *(path for path in project.markdown if path not in doubtful)]:
        if not unlinked:
            break
        if document := project.library.get(path):
            for link in links.of(document):
                unlinked -= {path, link.edge.target}
    return reasons | dict.fromkeys(doubtful - unlinked, LINKED_OUTSIDE)


def _entry_points(repo: Repo) -> set[str]:
    """By real path, since a command, or its whole folder, is often a symlink to where it is kept."""
    named = (path for path in repo.files if _ENTRY_POINT.search(path) or _ENTRY_POINT.search(path + "/"))
    return {repo.real(path) or path for each in named for path in repo.walk(each)}


def _standing_reason(project: Project, found: set[str], path: str) -> str:
    standalone = project.config.graph.standalone if project.config.graph else {}
    for reason, globs in standalone.items():
        if globs.match(path):
            return reason
    return FOUND_BY_AGENT if path in found or _ENTRY_POINT.search(path) else ""
