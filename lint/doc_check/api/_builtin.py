"""Internals that the built-in rules use. Not public: any of this may change."""

from doc_check.config.table import unknown
from doc_check.core import paths, words
from doc_check.core.globs import Globs, expand_braces
from doc_check.core.text import Source, plural
from doc_check.loading.import_faults import import_faults, import_spelling
from doc_check.loading.loader import AGENTS_FILES
from doc_check.loading.scope import Scope, rule_owner, scope_of
from doc_check.loading.visible import estimated_tokens, stripped_comments, visible_lines, visible_text
from doc_check.markdown.blocks import Block
from doc_check.markdown.frontmatter import Value
from doc_check.project.moved_sections import moved_sections
from doc_check.refs.extract.imports import TOLERATED_PUNCTUATION, at_words
from doc_check.refs.judge import conventions
from doc_check.refs.judge.excuses import Surroundings
from doc_check.refs.model import Reference
from doc_check.refs.resolve.sections import cited_blocks, has_numbered_headings, title_key
from doc_check.refs.resolve.spelling import respelled
from doc_check.refs.tasks.invocation import invocation
from doc_check.refs.tasks.lookup import Tasks

__all__ = [
    "AGENTS_FILES",
    "TOLERATED_PUNCTUATION",
    "Block",
    "Globs",
    "Reference",
    "Scope",
    "Source",
    "Surroundings",
    "Tasks",
    "Value",
    "at_words",
    "cited_blocks",
    "conventions",
    "estimated_tokens",
    "expand_braces",
    "has_numbered_headings",
    "import_faults",
    "import_spelling",
    "invocation",
    "moved_sections",
    "paths",
    "plural",
    "respelled",
    "rule_owner",
    "scope_of",
    "stripped_comments",
    "title_key",
    "unknown",
    "visible_lines",
    "visible_text",
    "words",
]
