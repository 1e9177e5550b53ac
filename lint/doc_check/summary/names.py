"""File names from titles."""

import re
import unicodedata

_FILLERS = frozenset(["a", "an", "and", "the", "of", "for", "to", "in", "on", "with", "vs"])
_MOST_WORDS, _MOST_CHARACTERS = 4, 40


def slug(title: str) -> str:
    """Its first words, in any script, with no numbering or aside. Empty when it has none."""
    text = unicodedata.normalize("NFKC", title).lower()
    text = re.sub(r"\([^()]*\)|^[\W_]*\d+[.)]\s|['’]", "", text)
    kept = [word for word in re.findall(r"[^\W_]+", text) if word not in _FILLERS][:_MOST_WORDS]
    return "-".join(kept)[:_MOST_CHARACTERS].rstrip("-")
