"""Reading running text in English, Korean, Japanese and Chinese."""

from doc_check.prose.dates import Date, date_in
from doc_check.prose.sentences import sentence_after, sentence_before, sentences
from doc_check.prose.time_bound import time_bound_claims

__all__ = ["Date", "date_in", "sentence_after", "sentence_before", "sentences", "time_bound_claims"]
