from doc_check.edit.summary.generate import CLOSE, OPEN, marked

__all__ = ["CLOSE", "OPEN", "marked"]
