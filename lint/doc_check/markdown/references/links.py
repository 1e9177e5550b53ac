"""References that are declared as such: links, images, wiki links and frontmatter relations."""

import re
from collections.abc import Collection, Iterator
from urllib.parse import unquote

from doc_check.core import paths
from doc_check.markdown.blocks import Block
from doc_check.markdown.document import Document
from doc_check.markdown.inline import Inline, destination_range, unescape
from doc_check.markdown.prose.sentences import REACH
from doc_check.markdown.ranges import formula_ranges, is_within
from doc_check.markdown.references.model import Kind, Piece, Reference
from doc_check.markdown.references.shapes import has_file_name

_EXTERNAL = r"(?!mdc:|file:///)[A-Za-z][A-Za-z0-9+-]*:(?!\d+$)|//|www\.|\Z"
_DESTINATION = (
    r"(?s)(?P<cursor>mdc:)?(?P<path>[^?#]*?)(?::(?P<lines>\d{1,9}(?:-\d{1,9})?))?(?:\?[^#]*)?"
    r"(?:#(?:(?P<anchor_lines>L\d{1,9}(?:C\d+)?(?:-L?\d{1,9}(?:C\d+)?)?)|\^.*|(?P<fragment>.*)))?"  # `^` is Obsidian's
)
_HTML_TARGET = r"""(?i)\s(?:(href)|src)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))"""
_WIKI = (
    r"\[\[(?P<path>[^\s\[\]|#^][^\[\]|#^\n]*?)(?<!\s)\s*+"
    r"(?:#?\^[\w-]+|#(?P<section>[^\[\]|\n]*?))?(?:\\?\|[^\[\]\n]*)?\]\]"
)


def links(document: Document, block: Block) -> Iterator[tuple[Reference, int, int]]:
    """Each reference, with the offsets of the markup that makes it."""
    formulas = formula_ranges(block)
    for inline in block.inlines:
        if inline.destination and not is_within(formulas, inline.start):
            for link in _markdown_link(document, block, inline):
                yield link, inline.start, inline.end
        elif inline.kind == "html" and not inline.value.startswith("<!"):
            for link in _html_targets(document, block, inline):
                yield link, link.start, link.end
    for match in re.finditer(_WIKI, block.text):
        if block.prose[match.start()] == "[" and not is_within(formulas, block.start + match.start()):
            yield _wiki(document, "wiki", match, block.start), block.start + match.start(), block.start + match.end()


def definitions(document: Document) -> Iterator[Reference]:
    """A link that uses a definition is reported where the path is written: at the definition."""
    blocks = [block for block in document.blocks if block.kind == "definition"]
    if not blocks:
        return
    used: set[str] = set()
    for block in document.blocks:
        for inline in block.inlines:
            used.add(inline.label)
    for block in blocks:
        start, end = destination_range(block.text, block.text.index("]:") + 2, len(block.text))
        # An unused one may be a line such as `[Note]: later`.
        if block.info in used or has_file_name(block.text[start:end].partition("#")[0]):
            yield from _link(document, "link", block.start + start, block.start + end)


def relations(document: Document, vocabulary: Collection[str]) -> Iterator[Reference]:
    if not document.frontmatter:
        return
    for field in document.frontmatter.fields:
        *outer, key = field.keys
        if outer != ["relations"] and (outer or key not in vocabulary):
            continue
        for value in field.values:
            found = []
            if wiki := re.fullmatch(_WIKI, value.text):
                found.append(_wiki(document, "relation", wiki, value.start))
            elif value.text not in ("~", "null", "none"):
                found += _link(document, "relation", value.start, value.end)
            for reference in found:
                reference.relation = key
                yield reference


def _markdown_link(document: Document, block: Block, inline: Inline) -> Iterator[Reference]:
    assert inline.destination
    first = document.text.index("[", inline.start) + 1
    last = document.text.rindex("]", first, inline.destination[0])
    for link in _link(document, "link", *inline.destination):
        if inline.kind == "image":
            link.kind = "image"
        link.label = Piece(document.text[first:last], first, last)
        if block.kind == "html" or not paths.is_markdown(link.path):  # `a[0](b)` is code that lacks its backticks
            link.is_example = bool(re.fullmatch(r"[A-Za-z0-9_\])]\[[\w'\"]+", document.text[first - 2 : last]))
        yield link


def _html_targets(document: Document, block: Block, tag: Inline) -> Iterator[Reference]:
    for match in re.finditer(_HTML_TARGET, tag.value):
        start, end = match.span(match.lastindex or 0)
        for link in _link(document, "link", tag.start + start, tag.start + end):
            if not match[1]:
                link.kind = "image"
            before = document.text[max(block.start, link.start - REACH) : link.start]
            link.is_example = bool(re.search(r"<[A-Z][a-z]\w*[\s>]", before))  # in the tags of a component
            yield link


def _link(document: Document, kind: Kind, start: int, end: int) -> Iterator[Reference]:
    """The reference that a destination makes, unless it is a URL."""
    if re.match(_EXTERNAL, document.text[start:end]):
        return
    parts = re.compile(_DESTINATION).fullmatch(document.text, start, end)
    assert parts
    link = Reference(document, kind, unquote(unescape(parts["path"])).removeprefix("file://"), *parts.span("path"))
    if parts["cursor"]:
        link.origin = "project"
    for group in "lines", "anchor_lines":
        if parts[group]:
            link.lines = Piece(parts[group], *parts.span(group))
    if parts["fragment"]:
        link.fragment = Piece(unquote(unescape(parts["fragment"])), *parts.span("fragment"))
    yield link


def _wiki(document: Document, kind: Kind, match: re.Match[str], offset: int) -> Reference:
    link = Reference(document, kind, match["path"], offset + match.start("path"), offset + match.end("path"))
    if match["section"]:
        link.fragment = Piece(match["section"], offset + match.start("section"), offset + match.end("section"))
    return link
