"""The old name of `summary.placement`."""

from doc_check.summary.placement import log_layout, named_sources

__all__ = ["log_layout", "named_sources"]
