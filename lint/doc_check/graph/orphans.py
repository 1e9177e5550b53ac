"""Why a document may have no link in or out."""

from collections.abc import Iterable

from doc_check.graph.links import Links
from doc_check.kinds import classify
from doc_check.project.project import Project
from doc_check.repo.tree import Repo

FOUND_BY_AGENT = "the agent finds it by itself"
LINKED_OUTSIDE = "linked with Markdown outside the graph"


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
                unlinked -= {path, link.target}
    return reasons | dict.fromkeys(doubtful - unlinked, LINKED_OUTSIDE)


def _entry_points(repo: Repo) -> set[str]:
    """By real path, since a command, or its whole folder, is often a symlink to where it is kept."""
    found = set()
    for path in repo.files:
        is_hidden = path.startswith(".") or "/." in path  # as every agent's folder is
        if classify(path).is_entry_point or (is_hidden and repo.real(path) != path):
            found |= {repo.real(each) or each for each in repo.walk(path) if classify(each).is_entry_point}
    return found


def _standing_reason(project: Project, found: set[str], path: str) -> str:
    standalone = project.config.graph.standalone if project.config.graph else {}
    for reason, globs in standalone.items():
        if globs.match(path):
            return reason
    return FOUND_BY_AGENT if path in found or project.kind(path).is_entry_point else ""
