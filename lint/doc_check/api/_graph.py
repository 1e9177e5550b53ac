"""Internals that the graph rules use. Not public: any of this may change."""

from doc_check.graph.links import Links
from doc_check.graph.orphans import orphan_reasons
from doc_check.graph.succession import Succession

__all__ = ["Links", "Succession", "orphan_reasons"]
