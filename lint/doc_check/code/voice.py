"""Moved to `meaning`."""

from doc_check.code.meaning import is_foreign, speaks_of_today
from doc_check.kinds import classify

__all__ = ["is_foreign", "speaks_of_today"]


def is_record(path: str) -> bool:
    return classify(path).is_history
