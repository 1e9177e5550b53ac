"""A dependency that the text calls by its proper name, as a list of the project's stack does."""

import re
from collections.abc import Iterator

from doc_check.claims.code.files import Place
from doc_check.claims.code.kind import CodeKind
from doc_check.claims.manifests import (
    is_dependency,
    is_own_manifest,
)
from doc_check.claims.mentions import is_for_any_project, mentions
from doc_check.claims.model import Claim
from doc_check.claims.snapshot import Snapshot
from doc_check.core.kinds import classify
from doc_check.markdown.document import Document

_PROPER_NAME = r"(?a)[A-Z](?<![\w/.@`-].)[A-Za-z]{2,}+(?![\w/-])"


class Dependencies(CodeKind):
    name = "dependency"
    may_define = staticmethod(is_own_manifest)

    def extract(self, document: Document, *settings: str) -> Iterator[Claim]:
        if not classify(document.path).is_entry_point or is_for_any_project(document.path):
            return  # other documents also name the libraries of other projects
        seen = set(re.findall(r"\b[a-z]+\b", document.text))  # what is also written small is a plain word
        for match in mentions(document, _PROPER_NAME):
            if match[0].lower() not in seen:
                seen.add(match[0].lower())
                yield Claim(document.path, *match.span(), match[0])

    def spellings(self, subject: str) -> list[str]:
        return [subject, subject.lower()]

    def is_definition(self, subject: str, place: Place) -> bool:
        return is_dependency(place)

    def cites(self, claim: Claim, snapshot: Snapshot) -> list[str]:
        return []


DEPENDENCIES = Dependencies()
