"""HTML elements that hold several Markdown blocks, such as `<details>`."""

import re
from collections import defaultdict

from doc_check.markdown.document import Document

_TAG = re.compile(r"<(/?)([A-Za-z][\w:-]*)(?:\s[^<>]*)?(?<!/)>")


def lines_inside_elements(document: Document) -> set[int]:
    """The lines after an opening tag's, up to its closing tag's. No cut may fall just before one of them."""
    opened: dict[str, list[int]] = defaultdict(list)
    ends: dict[int, int] = {}
    for block in document.blocks if "</" in document.text else ():
        if block.kind in ("html", "paragraph") and "<" in block.text:
            hidden = [each for each in block.inlines if each.kind == "code" or each.value.startswith("<!--")]
            for tag in _TAG.finditer(block.text):
                at, name = block.start + tag.start(), tag[2].lower()
                if any(each.start <= at < each.end for each in hidden):
                    continue
                if not tag[1]:
                    opened[name].append(document.line_at(at))
                elif opened[name]:
                    ends[opened[name].pop()] = document.line_at(at)
    inside: set[int] = set()
    reach = 0
    for start, end in sorted(ends.items()):
        inside.update(range(max(start, reach) + 1, end + 1))
        reach = max(reach, end)
    return inside
