"""What kind of file a path names. The hook asks on every edit, so this imports nothing but `core`."""

from doc_check.kinds.model import FileKind, FileRole, RecordKind
from doc_check.kinds.table import classify, is_claude_memory, skill_folder

__all__ = ["FileKind", "FileRole", "RecordKind", "classify", "is_claude_memory", "skill_folder"]
