"""All that documents state and the repository can confirm."""

from collections.abc import Iterator, Sequence

from doc_check.facts.declared import FactSource
from doc_check.facts.folder_counts import FolderCounts
from doc_check.facts.model import StatedFact
from doc_check.facts.package_managers import PackageManagers
from doc_check.facts.stance import speaks_of_the_project
from doc_check.facts.versions import Versions
from doc_check.markdown.document import Document
from doc_check.project.project import Project


def stated_facts(project: Project, documents: Sequence[Document]) -> Iterator[StatedFact]:
    """Where the configuration declares a fact, no guess is made about the same words."""
    declared = set()
    for settings in project.config.facts:
        fact = FactSource(project, settings)
        for document in documents:
            for mention in fact.mentions(document):
                if (document.path, mention.stated.start) not in declared:
                    declared.add((document.path, mention.stated.start))
                    yield mention
    for found in _inferred(project, [each for each in documents if speaks_of_the_project(project, each.path)]):
        stated = found.stated
        if not any((stated.source.path, offset) in declared for offset in range(stated.start, stated.end)):
            yield found


def _inferred(project: Project, documents: Sequence[Document]) -> Iterator[StatedFact]:
    versions, managers = Versions(project), PackageManagers(project)
    for document in documents:
        yield from versions.stated(document)
        yield from managers.stated(document)
    yield from FolderCounts(project).stated(documents)
