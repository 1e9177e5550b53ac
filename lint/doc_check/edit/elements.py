"""HTML elements that hold several Markdown blocks, such as `<details>`."""

import re
from collections import defaultdict
from typing import NamedTuple

from doc_check.markdown.document import Document

_TAG = r"<(/?)([A-Za-z][\w:-]*)(?:\s[^<>]*)?(?<!/)>"
_WRAPPED_SHARE = 0.75  # of a file's lines; a title or a footer may stand outside its wrapper
_NO_WRAPPERS = ("details", "table", "pre", "script", "style", "textarea")  # these change how their text is shown


class Element(NamedTuple):
    first: int  # line
    last: int
    name: str
    is_wrapper: bool  # of the file as a whole, as `<docs>` may be


def lines_inside_elements(document: Document) -> set[int]:
    """The lines after an opening tag's, up to its closing tag's. No cut may fall just before one of them."""
    inside: set[int] = set()
    for element in elements(document):
        if not element.is_wrapper and element.last not in inside:
            inside.update(range(element.first + 1, element.last + 1))
    return inside


def elements(document: Document) -> list[Element]:
    opened: dict[str, list[int]] = defaultdict(list)
    found = []
    for block in document.blocks:
        if block.kind not in ("html", "paragraph", "row") or "<" not in block.text:
            continue
        hidden = []
        for inline in block.inlines:
            if inline.kind == "code" or inline.value.startswith("<!--"):
                hidden.append(inline)
        for tag in re.finditer(_TAG, block.text):
            at, name = block.start + tag.start(), tag[2].lower()
            if any(each.start <= at < each.end for each in hidden) or (block.kind == "row" and tag.start()):
                continue
            if not tag[1]:
                opened[name].append(document.line_at(at))
            elif opened[name]:
                first, last = opened[name].pop(), document.line_at(at)
                is_wide = last - first >= len(document.lines) * _WRAPPED_SHARE
                found.append(Element(first, last, name, is_wide and name not in _NO_WRAPPERS))
    return sorted(found)
