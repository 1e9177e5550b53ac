"""Internals that the built-in rules use. Not public: any of this may change."""

from doc_check.agents.loader import AGENTS_FILES, MAX_HOPS, SKIPPED_EXTENSIONS, Loaded
from doc_check.agents.scope import Scope, rule_owner, scope_of
from doc_check.agents.visible import estimated_tokens, stripped_comments, visible_lines, visible_text
from doc_check.config.table import unknown
from doc_check.core import paths, words
from doc_check.core.globs import Globs, expand_braces, glob_fault
from doc_check.core.text import Source, plural
from doc_check.markdown.blocks import Block
from doc_check.refs.imports import TOLERATED_PUNCTUATION, AtWord, at_words, spellings
from doc_check.refs.model import Reference

__all__ = [
    "AGENTS_FILES",
    "MAX_HOPS",
    "SKIPPED_EXTENSIONS",
    "TOLERATED_PUNCTUATION",
    "AtWord",
    "Block",
    "Globs",
    "Loaded",
    "Reference",
    "Scope",
    "Source",
    "at_words",
    "estimated_tokens",
    "expand_braces",
    "glob_fault",
    "paths",
    "plural",
    "rule_owner",
    "scope_of",
    "spellings",
    "stripped_comments",
    "unknown",
    "visible_lines",
    "visible_text",
    "words",
]
