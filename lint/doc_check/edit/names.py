"""File names and plain words from titles."""

import re
import unicodedata

_FILLERS = frozenset(["a", "an", "the", "and"])
_JOINERS = frozenset(["of", "for", "to", "in", "on", "with", "vs", "from"])
_MOST_WORDS, _MOST_CHARACTERS = 4, 40  # enough to tell topics apart, and short enough to read in a list of files


def slug(title: str) -> str:
    """Its first words, in any script, with no numbering or aside. Empty when it has none."""
    text = unicodedata.normalize("NFKC", title).lower()
    text = re.sub(r"\([^()]*\)|^[\W_]*\d+[.)]\s|['’]", "", text)
    words = dict.fromkeys(re.findall(r"[^\W_]+", text))
    kept = [word for word in words if word not in _FILLERS]
    del kept[_MOST_WORDS:]
    while kept and kept[-1] in _JOINERS:
        kept.pop()
    return "-".join(kept)[:_MOST_CHARACTERS].rstrip("-")


def plain_words(title: str) -> str:
    """A heading as words alone: its markup and paths would be read anew in another file."""
    bare = re.sub(r"\([^()]*\)|（[^（）]*）|^[\W_]*\d+[.)]\s", "", title)
    return " ".join(re.findall(r"(?:[^\W_]|(?<=\w)['’+#-]|(?<=[^\W_])[_.](?=[^\W_]))+|&(?= )", bare))
