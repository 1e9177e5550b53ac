"""`run.graph`: how documents link to each other, and which replace which."""

from doc_check.graph.links import GraphView, Link, Replacement

__all__ = ["GraphView", "Link", "Replacement"]
