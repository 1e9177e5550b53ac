"""Internals that the built-in rules about code use. Not public: any of this may change."""

from doc_check.code.lines import citations, moves
from doc_check.code.stale import name_claims
from doc_check.code.voice import is_record

__all__ = ["citations", "is_record", "moves", "name_claims"]
