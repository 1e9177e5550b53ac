from doc_check.frontend.report.formats import headline

__all__ = ["headline"]
