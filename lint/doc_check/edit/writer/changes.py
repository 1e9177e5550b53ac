"""Former names."""

from doc_check.edit.writer.files import FileUpdate as FileUpdate
