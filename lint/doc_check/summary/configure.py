"""The old name of `edit.configuration`."""

from doc_check.edit.configuration import config_path, configured

__all__ = ["config_path", "configured"]
