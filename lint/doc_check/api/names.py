"""The kinds of claim about the names in the code, and about commands."""

from doc_check.claims.entries import ENTRIES
from doc_check.claims.names import MODULES, NAMES, PLACED_NAMES
from doc_check.claims.programs import FLAGS, SUBCOMMANDS
from doc_check.claims.tasks import TASKS

__all__ = ["ENTRIES", "FLAGS", "MODULES", "NAMES", "PLACED_NAMES", "SUBCOMMANDS", "TASKS"]
