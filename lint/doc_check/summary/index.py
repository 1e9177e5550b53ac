"""What an index says of one log."""

import re

from doc_check.core.text import printable
from doc_check.markdown.document import Document
from doc_check.markdown.inline import unescape

# Characters. They are part of the format: a change would make every stored index stale.
LONGEST_TITLE = 100
LONGEST_GIST = 120

# An underscore within a word is no emphasis, and is left bare so that a search finds the name.
_MARKUP = re.compile(r"[\\`*\[\]<>&@]|(?<![^\W_])_|_(?![^\W_])")


def title_and_gist(log: Document, passages: list[tuple[int, int]]) -> tuple[str, str]:
    """As Markdown: the first heading, and the first words after it. Both come from the marked text if there is any."""
    title, words = "", ""
    for text in [log.text[start:end] for start, end in passages] or [log.text]:
        for block in Document(log.path, text.strip().encode()).blocks:
            if len(words) > LONGEST_GIST:
                break
            if block.kind == "heading" and not title and not words:
                title = block.plain
            elif block.kind in ("heading", "paragraph") and (plain := block.plain.strip()):
                words += f"{plain} " if plain[-1] in ".:!?。" else f"{plain}; "
    if not title and log.headings and not any(start <= log.headings[0].block.start < end for start, end in passages):
        title = log.headings[0].block.plain
    return _shortened(title, LONGEST_TITLE), _shortened(words.removesuffix("; "), LONGEST_GIST)


def _shortened(plain: str, longest: int) -> str:
    text = " ".join(unescape(plain).split())
    if len(text) > longest:
        whole_words = text[: longest + 1].rpartition(" ")[0]
        text = (whole_words if len(whole_words) > longest // 2 else text[:longest]) + "…"
    return _MARKUP.sub(r"\\\g<0>", printable(text))
