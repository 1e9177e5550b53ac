"""What kind of file a path names. The hook asks on every edit, so this imports nothing but `core`."""

from doc_check.kinds.model import FileKind, FileRole, RecordKind
from doc_check.kinds.table import MEMORY_MOUNT, classify, is_claude_memory, is_mounted, skill_folder

__all__ = [
    "MEMORY_MOUNT",
    "FileKind",
    "FileRole",
    "RecordKind",
    "classify",
    "is_claude_memory",
    "is_mounted",
    "skill_folder",
]
