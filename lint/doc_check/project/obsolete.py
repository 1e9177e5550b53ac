"""Documents that describe a project which no longer exists."""

from typing import NamedTuple

from doc_check.markdown.document import Document
from doc_check.project.project import Project

# Any guide loses a few files over time. A path that git did not see go is weaker proof, so it takes more of those.
FEWEST_DELETED = 4
FEWEST_DEAD = 6


class Decay(NamedTuple):
    dead: int  # paths, each counted once
    named: int
    is_one_fault: bool  # nobody mends such a note line by line, as they do a file that loads or is listed


def decay(project: Project, document: Document) -> Decay | None:
    """None unless most of the paths that the document names are dead. One that a fix can follow counts as alive."""
    findings = project.judge.dead([document])
    lost = [each for each in findings if not each.replacement]
    dead = {each.reference.path for each in lost}
    deleted = {each.reference.path for each in lost if each.ground in ("history", "former name")}
    if len(deleted) < FEWEST_DELETED and len(dead) < FEWEST_DEAD:
        return None
    named = {each.reference.path for each in findings}
    named |= {each.path for each in project.references.of(document) if each.path and project.resolver.targets(each)}
    if len(dead) * 2 <= len(named):
        return None
    return Decay(len(dead), len(named), is_one_fault=not project.kind(document.path).is_entry_point)
