import pytest

from doc_check.api.prose import time_bound_claims
from doc_check.markdown.document import Document


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("If so, stop. The importer is still broken.", ["still broken"]),
        ("Run the suite to see what's still broken.", []),
        ("Find out which parts are not yet implemented.", []),
        ('Write "coming soon" there.', []),
    ],
)
def test_questions_and_quotations_claim_nothing(text, claims):
    assert [text[start:end] for _, start, end in time_bound_claims(Document("a.md", text.encode()))] == claims
