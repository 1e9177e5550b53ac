"""Moved to `doc_check.core.terminal`."""

from doc_check.core.terminal import complain, guarded

__all__ = ["complain", "guarded"]
