"""To be deleted."""

from doc_check.edit.layout import runs as runs
