"""Former names."""

from doc_check.frontend.hook.staging import as_committed as as_committed
