"""To be deleted."""

from doc_check.edit.layout import accompanied as accompanied
from doc_check.edit.layout import definitions as definitions
