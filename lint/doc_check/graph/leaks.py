"""Find hidden names in text that is about to be published, however they are spelled."""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import accumulate
from urllib.parse import unquote

_SHORT = 4  # a Latin name with fewer letters is part of too many words to be looked for inside them
_LONG = 8  # a name with this many letters does not run across two words by chance


def folded(text: str) -> str:
    """The letters and digits alone, free of case, accents and escapes."""
    return "".join(_words(text))


def mentions(names: Collection[str], texts: Mapping[str, str]) -> Iterator[str]:
    """Says which of the texts, which go by their place, hold which of the names."""
    by_key, symbols = {}, set()
    lengths = defaultdict(set)  # by the first two characters
    for name in sorted(names):
        key = folded(name)
        # One Latin letter or one digit tells nothing, and a name such as `a.md` is also looked for whole.
        if len(key) > 1 or not key.isascii():
            by_key[key] = name
            lengths[key[:2]].add(len(key))
        elif not key and not name.isascii():
            symbols.add(name)
    for place, text in texts.items():
        for name in symbols:
            if name in text:
                yield f"{place} holds `{name}`"
        words = _words(text)
        letters, gaps = "".join(words), set(accumulate(map(len, words), initial=0))
        for start, letter in enumerate(letters):
            for length in lengths[letter] | lengths[letters[start : start + 2]]:
                key = letters[start : start + length]
                if len(key) == length and key in by_key and _is_mention(key, start, start + length, gaps):
                    yield f"{place} holds `{by_key[key]}`"


def _is_mention(key: str, start: int, end: int, gaps: set[int]) -> bool:
    if not key.isascii() or len(key) >= _LONG:
        return True
    if len(key) < _SHORT:
        return start in gaps and end in gaps
    # `heart` is in `sweetheart`, but only by chance in `the art`.
    return start in gaps or gaps.isdisjoint(range(start, end))


def _words(text: str) -> list[str]:
    decomposed = unicodedata.normalize("NFKD", html.unescape(unquote(text)))
    bare = "".join(char for char in decomposed if unicodedata.category(char) not in ("Mn", "Cf"))
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", bare)
    # Composing again turns Korean letters back into syllables.
    return re.findall(r"\d+|[^\W\d_]+", unicodedata.normalize("NFC", spaced.casefold()))
