"""Which heading an anchor or a citation means."""

import re
import unicodedata

from doc_check.markdown.blocks import Block
from doc_check.markdown.document import Document
from doc_check.markdown.slugs import anchor_key, mkdocs_slug, numbered
from doc_check.refs.model import Citation, Reference

_LEADING_NUMBER = re.compile(r"\W*(?:(?i:section|part|step|rule|chapter|第|제)\s*)?(\d+(?:\.\d+)*)")
_BOLD_LABEL = re.compile(r"(?:\d[\d.]* )?(\*\*|__)(.+?)\1")


def cited_blocks(document: Document, reference: Reference, mkdocs: bool = False) -> list[Block]:
    """The blocks of `document` that the reference's anchor or citation can mean. Only the best kind of match counts."""
    if reference.citation:
        return _by_citation(document, reference.citation)
    if not reference.fragment:
        return []
    anchor = anchor_key(reference.fragment.text).removeprefix("user-content-")
    if anchor in document.anchors:
        return [document.anchors[anchor]]
    if reference.kind in ("link", "image"):
        slugs = numbered((mkdocs_slug(heading.title) for heading in document.headings if mkdocs), "_")
        return [heading.block for heading, slug in zip(document.headings, slugs, strict=False) if slug == anchor]
    # No renderer follows a path in text, so any spelling of the title will do.
    return [heading.block for heading in document.headings if title_key(heading.title) == title_key(anchor)]


def title_key(title: str) -> str:
    """A title's words alone, in lower case."""
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", title).lower()))


def _by_citation(document: Document, citation: Citation) -> list[Block]:
    cited = title_key(citation.title.text)
    if citation.form == "number":
        return _by_number(document, citation.title.text)
    titles = [(title_key(heading.title), heading.block) for heading in document.headings]
    labels = [
        (title_key(label[2]), block)
        for block in document.blocks
        if block.kind in ("paragraph", "cell") and (label := _BOLD_LABEL.match(block.text))
    ]
    for candidates in titles, labels:
        exact = [block for title, block in candidates if cited in (title, title.lstrip("0123456789 "))]
        if found := exact or [block for title, block in candidates if _overlaps(cited, title, citation.form == "sign")]:
            return found
    return []


def _overlaps(cited: str, title: str, open_ended: bool) -> bool:
    """People shorten titles. After `§` nothing marks the end, so the sentence may also run on."""
    title = title.lstrip("0123456789 ")
    if not cited or not title:
        return False
    gap = " " if cited.isascii() else ""
    if f"{gap}{cited}{gap}" in f" {title} ":
        return True
    return open_ended and (cited.startswith(title + gap) or cited.split()[:2] == title.split()[:2])


def _by_number(document: Document, number: str) -> list[Block]:
    own = [
        (match[1], heading.block) for heading in document.headings if (match := _LEADING_NUMBER.match(heading.title))
    ]
    if found := [block for label, block in own if label == number]:
        return found
    # §3.2 may be the second rule under section 3.
    outer = number.partition(".")[0]
    if not any(label.startswith(f"{outer}.") for label, _ in own):
        return [block for label, block in own if label == outer]
    return [block for label, block in own if label.startswith(f"{number}.")][:1]


def has_numbered_headings(document: Document) -> bool:
    return any(_LEADING_NUMBER.match(heading.title) for heading in document.headings)
