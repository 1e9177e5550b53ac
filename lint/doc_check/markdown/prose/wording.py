"""See `quotations`."""

from doc_check.markdown.prose.quotations import Wording as Wording
