"""Former names."""

from doc_check.edit.writer import has_journal as has_journal
