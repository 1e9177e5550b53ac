"""The mentions of names that the code lacks, and that still speak as if it had them."""

from collections.abc import Sequence
from typing import NamedTuple

from doc_check.code.dropped import Dropped, dropped_names
from doc_check.code.meaning import is_foreign, speaks_of_today
from doc_check.code.mentions import Mention, mentions
from doc_check.markdown.document import Document
from doc_check.project.project import Project
from doc_check.store import by_content


class NameClaim(NamedTuple):
    document: Document
    mention: Mention
    dropped: Dropped | None  # None when nothing speaks against it


def name_claims(project: Project, documents: Sequence[Document]) -> list[NameClaim]:
    """Every mention in the documents, with its verdict."""
    names = {mention.name for document in documents for mention in mentions(document)}
    dropped = dropped_names(project.repo, names)
    claims = []
    for document in documents:
        for index, mention in enumerate(mentions(document)):
            verdict = dropped.get(mention.name)
            is_ours = verdict and not is_foreign(project, document, mention, verdict.path)
            is_false = is_ours and _speaks_of_today(document, index)
            claims.append(NameClaim(document, mention, verdict if is_false else None))
    return claims


@by_content
def _speaks_of_today(document: Document, index: int) -> bool:
    return speaks_of_today(document, mentions(document)[index])
