"""`run.code`: the names in the code that documents cite."""

from collections.abc import Sequence

from doc_check.code.stale import Claim, name_claims
from doc_check.markdown.document import Document
from doc_check.project.project import Project


class CodeView:
    def __init__(self, project: Project) -> None:
        self._project = project

    def names(self, documents: Sequence[Document]) -> list[Claim]:
        """Each flag and symbol that the documents mention, with git's word on whether the code dropped it."""
        return name_claims(self._project, documents)
