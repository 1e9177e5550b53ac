"""The old home of `edit.lines.runs`."""

from doc_check.edit.lines import runs

__all__ = ["runs"]
