"""Moved to `doc_check.core.config.table`."""

from doc_check.core.config.table import LEVEL, OPTION_TYPES, check_options

__all__ = ["LEVEL", "OPTION_TYPES", "check_options"]
