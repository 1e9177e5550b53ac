"""The anchors that renderers give to headings."""

import re
import unicodedata
from collections.abc import Iterable, Iterator


def github_slug(title: str) -> str:
    kept = (char for char in title.strip().lower() if char in " -_" or unicodedata.category(char)[0] in "LMN")
    return "".join(kept).replace(" ", "-")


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
