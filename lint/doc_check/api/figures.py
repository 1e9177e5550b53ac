"""The kinds of claim about dependencies, versions, package managers, values and counts."""

from doc_check.claims.counts import COUNTS
from doc_check.claims.declared import FACTS
from doc_check.claims.dependencies import DEPENDENCIES, MANAGERS, VERSIONS
from doc_check.claims.values import VALUES

__all__ = ["COUNTS", "DEPENDENCIES", "FACTS", "MANAGERS", "VALUES", "VERSIONS"]
