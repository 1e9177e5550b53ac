"""The kinds of claim about files and documents, for `run.claims`."""

from doc_check.claims.glob import GLOBS, SCOPES
from doc_check.claims.line import LINES
from doc_check.claims.link import LINK_TARGETS
from doc_check.claims.path import PATHS, TREE_ROWS
from doc_check.claims.quote import QUOTES
from doc_check.claims.section import SECTIONS, SECTIONS_IN_COMMENTS

__all__ = [
    "GLOBS",
    "LINES",
    "LINK_TARGETS",
    "PATHS",
    "QUOTES",
    "SCOPES",
    "SECTIONS",
    "SECTIONS_IN_COMMENTS",
    "TREE_ROWS",
]
