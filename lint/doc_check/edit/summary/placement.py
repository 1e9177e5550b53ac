from doc_check.edit.summary.digest import log_layout, named_sources

__all__ = ["log_layout", "named_sources"]
