"""What kind of file a path names. The hook asks on every edit, so this imports nothing but `core`."""

from doc_check.kinds.model import FileKind, Record, Role
from doc_check.kinds.table import classify

__all__ = ["FileKind", "Record", "Role", "classify"]
