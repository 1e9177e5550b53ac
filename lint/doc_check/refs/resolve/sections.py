"""Which heading an anchor or a citation means."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache

from doc_check.markdown.blocks import Block
from doc_check.markdown.document import Document
from doc_check.markdown.slugs import anchor_key, mkdocs_slug, numbered
from doc_check.refs.model import Citation, Reference

_LEADING_NUMBER = re.compile(r"\W*(?:(?i:section|part|step|rule|chapter|第|제)\s*)?(\d+(?:\.\d+)*)")
_BOLD_LABEL = re.compile(r"(?:\d[\d.]* )?(\*\*|__)(.+?)\1")

_Named = dict[str, list[Block]]


class _Sections:
    """A document's sections under each kind of name, so that a citation is a look-up."""

    def __init__(self, document: Document) -> None:
        self._document = document

    @cached_property
    def titles(self) -> _Named:
        return _by_title((heading.title, heading.block) for heading in self._document.headings)

    @cached_property
    def bold_labels(self) -> _Named:
        blocks = (block for block in self._document.blocks if block.kind in ("paragraph", "cell"))
        return _by_title((label[2], block) for block in blocks if (label := _BOLD_LABEL.match(block.text)))

    @cached_property
    def numbers(self) -> _Named:
        headings = self._document.headings
        return _grouped((match[1], each.block) for each in headings if (match := _LEADING_NUMBER.match(each.title)))

    @cached_property
    def mkdocs_slugs(self) -> _Named:
        headings = self._document.headings
        slugs = numbered((mkdocs_slug(heading.title) for heading in headings), "_")
        return _grouped(zip(slugs, (heading.block for heading in headings), strict=True))


_sections = lru_cache(maxsize=64)(_Sections)


def cited_blocks(document: Document, reference: Reference, mkdocs: bool = False) -> list[Block]:
    """The blocks of `document` that the reference's anchor or citation can mean. Only the best kind of match counts."""
    if reference.citation:
        return _by_citation(_sections(document), reference.citation)
    if not reference.fragment:
        return []
    anchor = anchor_key(reference.fragment.text).removeprefix("user-content-")
    if anchor in document.anchors:
        return [document.anchors[anchor]]
    if reference.kind in ("link", "image"):
        return _sections(document).mkdocs_slugs.get(anchor, []) if mkdocs else []
    # No renderer follows a path in text, so any spelling of the title will do.
    return _sections(document).titles.get(title_key(anchor), [])


def title_key(title: str) -> str:
    """A title's words alone, in lower case."""
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", title).lower()))


def has_numbered_headings(document: Document) -> bool:
    return bool(_sections(document).numbers)


def _by_citation(sections: _Sections, citation: Citation) -> list[Block]:
    if citation.form == "number":
        return _by_number(sections.numbers, citation.title.text)
    cited, open_ended = title_key(citation.title.text), citation.form == "sign"
    return _titled(sections.titles, cited, open_ended) or _titled(sections.bold_labels, cited, open_ended)


def _titled(titles: _Named, cited: str, open_ended: bool) -> list[Block]:
    """People shorten titles. After `§` nothing marks the end, so the sentence may also run on."""
    if cited in titles or not cited:
        return titles.get(cited, [])
    gap = " " if cited.isascii() else ""
    opening = " ".join(cited.split()[:2])
    alike = [title for title in titles if opening in title]
    near = [title for title in alike if f"{gap}{cited}{gap}" in f" {title} "]
    if open_ended:
        near += [title for title in alike if title.split()[:2] == opening.split()]
        near += [cited[:end] for end in range(1, len(cited)) if cited.startswith(gap, end)]
    return sorted({block for title in near for block in titles.get(title, ())}, key=lambda block: block.start)


def _by_number(numbers: _Named, number: str) -> list[Block]:
    if number in numbers:
        return numbers[number]
    # §3.2 may be the second rule under section 3.
    outer = number.partition(".")[0]
    if not any(label.startswith(f"{outer}.") for label in numbers):
        return numbers.get(outer, [])
    return next((blocks[:1] for label, blocks in numbers.items() if label.startswith(f"{number}.")), [])


def _by_title(titles: Iterable[tuple[str, Block]]) -> _Named:
    """Each title is there with its leading number and without."""
    keys = ((title_key(title), block) for title, block in titles)
    return _grouped((name, block) for key, block in keys for name in dict.fromkeys([key, key.lstrip("0123456789 ")]))


def _grouped(pairs: Iterable[tuple[str, Block]]) -> _Named:
    named: _Named = defaultdict(list)
    for name, block in pairs:
        named[name].append(block)
    return dict(named)
