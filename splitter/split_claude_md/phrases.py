"""The document's language, and what a split writes in it."""

import re
import tomllib
from functools import cache
from pathlib import Path

from doc_check.core import words
from doc_check.markdown.document import Document

_SCRIPTS = {"ko": "[\uac00-\ud7a3]", "ja": "[\u3041-\u30fa]", "zh": "[\u4e00-\u9fff]"}
# Code and names are in Latin letters in any language, so a modest share of another script decides.
SCRIPT_SHARE = 0.05
# Even terse English notes have twice this share of common words, and other languages have next to none.
ENGLISH_SHARE = 0.03
FEWEST_WORDS = 100  # fewer tell nothing of their language


def language_of(document: Document) -> str:
    for language, script in _SCRIPTS.items():
        if len(re.findall(script, document.text)) > len(document.text) * SCRIPT_SHARE:
            return language
    return "en"


def is_understood(document: Document) -> bool:
    """Whether it is in a language whose orders we can tell from its descriptions."""
    prose = " ".join(block.prose for block in document.blocks if block.kind == "paragraph")
    vocabulary = re.findall(r"[^\W\d_]+", prose.lower())
    if len(set(vocabulary)) < FEWEST_WORDS or language_of(document) != "en":
        return True
    return len(words.pattern("roles.english").findall(prose)) >= len(vocabulary) * ENGLISH_SHARE


@cache
def all_phrases() -> dict[str, dict[str, str]]:
    """By language, and then by key."""
    return tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))


def in_any_language(key: str) -> tuple[str, ...]:
    return tuple(table[key] for table in all_phrases().values())
