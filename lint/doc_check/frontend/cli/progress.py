"""Moved to `doc_check.frontend.cli.printing`."""

from doc_check.frontend.cli.printing import progress

__all__ = ["progress"]
