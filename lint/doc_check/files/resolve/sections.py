"""Which heading an anchor or a citation means."""

import re
from collections import defaultdict

from doc_check.core.store import by_content
from doc_check.markdown.blocks import Block
from doc_check.markdown.document import Document
from doc_check.markdown.prose.quotations import words_of
from doc_check.markdown.references.model import Reference
from doc_check.markdown.slugs import anchor_key, mkdocs_slug, numbered

_LEADING_NUMBER = r"\W*(?:(?i:section|part|step|rule|chapter|第|제)\s*)?(\d+(?:\.\d+)*)"
_BOLD_LABEL = r"(?:\d[\d.]* )?(\*\*|__)(.+?)\1"


def cited_blocks(document: Document, reference: Reference, mkdocs: bool = False, obsidian: bool = False) -> list[Block]:
    if not reference.section:
        return []
    return blocks_for(document, reference.section.form, reference.section.title.text, mkdocs, obsidian)


def blocks_for(document: Document, form: str, title: str, mkdocs: bool, obsidian: bool) -> list[Block]:
    """The blocks of `document` that a section in this form can mean. Only the best kind of match counts."""
    if form == "number":
        # §3.2 may be the second paragraph or list item of section 3.
        return by_number(document).get(title) or by_number(document).get(title.rpartition(".")[0], [])
    if form in ("anchor", "fragment"):
        anchor = anchor_key(title).removeprefix("user-content-")
        if anchor in document.anchors:
            return [document.anchors[anchor]]
        if mkdocs and anchor in _by_mkdocs_slug(document):
            return [_by_mkdocs_slug(document)[anchor]]
        if form == "anchor" and not obsidian:
            return []
        # No renderer follows a path in text, and Obsidian goes by titles, so any spelling of the title will do.
        title = title.rpartition("#")[2]
    words = words_of(title)
    blocks = _by_title(document, words)
    # After `§` nothing marks the end, so the sentence may run on. Its first word alone must be a whole title.
    while form != "quoted" and not blocks and len(words) > 1:
        words.pop()
        blocks = _by_title(document, words, must_be_whole=len(words) == 1)
    return blocks


def title_key(title: str) -> str:
    return " ".join(words_of(title))


@by_content
def by_number(document: Document) -> dict[str, list[Block]]:
    """With no heading of its own, `3` stands for the first that is numbered like `3.1`."""
    numbers: dict[str, list[Block]] = {}
    for heading in document.headings:
        if match := re.match(_LEADING_NUMBER, heading.title):
            numbers.setdefault(match[1], []).append(heading.block)
    for number, blocks in list(numbers.items()):
        while number := number.rpartition(".")[0]:
            numbers.setdefault(number, blocks[:1])
    return numbers


def _by_title(document: Document, words: list[str], must_be_whole: bool = False) -> list[Block]:
    """People shorten titles. A whole title comes before a part of one, and a heading before a bold label."""
    if not words:
        return []
    key = " ".join(words)
    index = _titles_by_word(document)
    choices = [index.get(word, []) for word in words]
    rarest = min(choices, key=len)
    for kinds in ("heading",), ("paragraph", "cell"):
        whole, in_part = [], []
        for title, block in rarest:
            if block.kind in kinds and key in (title, title.lstrip("0123456789 ")):
                whole.append(block)
            elif block.kind in kinds and f" {key} " in f" {title} " and not must_be_whole:
                in_part.append(block)
        if whole or in_part:
            return whole or in_part
    return []


@by_content
def _titles_by_word(document: Document) -> dict[str, list[tuple[str, Block]]]:
    titled = [(heading.title, heading.block) for heading in document.headings]
    for block in document.blocks:
        if block.kind in ("paragraph", "cell") and (label := re.match(_BOLD_LABEL, block.text)):
            titled.append((label[2], block))
    index = defaultdict(list)
    for title, block in titled:
        key = title_key(title)
        for word in set(key.split()):
            index[word].append((key, block))
    return index


@by_content
def _by_mkdocs_slug(document: Document) -> dict[str, Block]:
    slugs = [mkdocs_slug(heading.title) for heading in document.headings]
    blocks = {}
    for slug, heading in zip(numbered(slugs, "_"), document.headings, strict=True):
        blocks[slug] = heading.block
    return blocks
