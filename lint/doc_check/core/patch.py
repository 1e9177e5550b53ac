"""Moved to `doc_check.core.terminal`."""

from doc_check.core.terminal import show_patch

__all__ = ["show_patch"]
