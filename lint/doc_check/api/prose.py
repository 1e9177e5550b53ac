"""Reading running text in English, Korean, Japanese and Chinese."""

import re

from doc_check.core import words
from doc_check.prose.dates import Date, date_in
from doc_check.prose.sentences import sentence_after, sentence_before, sentences

__all__ = ["Date", "date_in", "sentence_after", "sentence_before", "sentences", "word_list"]


def word_list(name: str) -> re.Pattern[str]:
    """One of the lists in `doc_check/core/words`, such as "claims.time-bound". Its entries change between releases."""
    return words.pattern(name)
