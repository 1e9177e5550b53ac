"""What the summary rules use. Not public: any of this may change."""

from doc_check.core.errors import DocCheckError
from doc_check.core.text import Source
from doc_check.summary.generate import is_hand_kept, logs, summary_text
from doc_check.summary.markers import CLOSE, OPEN, marked

__all__ = ["CLOSE", "OPEN", "DocCheckError", "Source", "is_hand_kept", "logs", "marked", "summary_text"]
