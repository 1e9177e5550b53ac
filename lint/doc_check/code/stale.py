"""The mentions of dropped names that still speak as if the name existed."""

from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from doc_check.code.dropped import Dropped, Search
from doc_check.code.mentions import Mention, mentions
from doc_check.code.voice import is_foreign, speaks_of_today
from doc_check.markdown.document import Document
from doc_check.project.project import Project


class Claim(NamedTuple):
    document: Document
    mention: Mention
    dropped: Dropped | None  # None when nothing speaks against it


# Two rules ask the same question of one snapshot.
_answers: WeakKeyDictionary[Project, dict[tuple[Document, ...], list[Claim]]] = WeakKeyDictionary()


def name_claims(project: Project, documents: Sequence[Document]) -> list[Claim]:
    """Every mention in the documents, with its verdict."""
    answers, key = _answers.setdefault(project, {}), tuple(documents)
    if key not in answers:
        answers[key] = _judge(project, documents)
    return answers[key]


def _judge(project: Project, documents: Sequence[Document]) -> list[Claim]:
    if not (search := Search.of(project.repo)):
        return []
    found = [(document, mention) for document in documents for mention in mentions(document)]
    dropped = search.dropped({mention.name for _, mention in found})
    claims = []
    for document, mention in found:
        verdict = dropped.get(mention.name)
        is_ours = verdict and not is_foreign(project, document, mention, verdict.path)
        is_false = is_ours and speaks_of_today(document, mention)
        claims.append(Claim(document, mention, verdict if is_false else None))
    return claims
