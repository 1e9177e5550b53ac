"""The anchors that renderers give to headings."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

# GitHub keeps what Unicode calls word characters. Of numbers, those are digits and numerals, but not ① or ².
_WORD_CATEGORIES = ("L", "M", "Nd", "Nl", "Pc")
_ENCLOSED_LETTER = "[\u24b6-\u24e9\U0001f130-\U0001f149\U0001f150-\U0001f169\U0001f170-\U0001f189]"


def github_slug(title: str) -> str:
    return "".join(filter(_is_kept_by_github, title.strip().lower())).replace(" ", "-")


def _is_kept_by_github(character: str) -> bool:
    if character.isascii():
        return character.isalnum() or character in " -_"
    return unicodedata.category(character).startswith(_WORD_CATEGORIES) or bool(re.match(_ENCLOSED_LETTER, character))


def mkdocs_slug(title: str) -> str:
    ascii_title = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode()
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", ascii_title).strip().lower())


def numbered(slugs: Iterable[str], separator: str) -> Iterator[str]:
    """Make repeats unique: `same`, `same-1`, `same-2`."""
    repeats: dict[str, int] = {}
    for slug in slugs:
        unique = slug
        while unique in repeats:
            repeats[slug] += 1
            unique = f"{slug}{separator}{repeats[slug]}"
        repeats[unique] = 0
        yield unique


def anchor_key(anchor: str) -> str:
    """A form in which anchors that reach the same heading are equal. Tools disagree on emoji selectors."""
    return re.sub("[\ufe0e\ufe0f\u200d]", "", unicodedata.normalize("NFC", anchor).lower())
