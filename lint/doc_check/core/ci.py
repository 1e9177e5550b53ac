"""Moved to `doc_check.core.terminal`."""

from doc_check.core.terminal import is_in_ci

__all__ = ["is_in_ci"]
