"""The runs of text and markup within a block."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate
from typing import Any, Literal, NamedTuple

_DESTINATION = r"\s*(?:<((?:\\.|[^>\\])*)>|(\S*))"
_ESCAPE = r"\\([!-/:-@\[-`{-~])"
_MARKUP = re.compile(r"[`*_\[<]")
_ESCAPES_OR_BREAK = re.compile(rf"(?:{_ESCAPE})+|(?:\\|(?<! ) *)\n\s*")
_STARTS_A_CHARACTER = bytes([1] * 128 + [0] * 64 + [1] * 64)  # by the value of a byte of UTF-8
_OPENING = "x "  # after this, nothing on the line can start a block


class Inline(NamedTuple):
    """A run of text or markup. Emphasis leaves no entry of its own: it only ends the runs around it."""

    kind: Literal["text", "escape", "break", "code", "html", "link", "image"]
    start: int
    end: int
    value: str  # text as written; a code span's content; an inline link's destination
    within: str = ""  # "link" or "image", for the text of one
    destination: tuple[int, int] | None = None  # where an inline link's destination is written
    label: str = ""  # the normalised label of a link that uses a definition


def _events(text: str, labels: Collection[str]) -> Iterator[tuple[str, Any, int, int]]:
    """The name and content of each of the parser's events, with its range in characters. The parser counts bytes."""
    import pyromark

    def defined(link: Any) -> tuple[str, str] | None:
        if label_key(link["reference"]) in labels:
            return "", ""
        return None

    offsets: Sequence[int] = range(len(text) + 1)
    if not text.isascii():
        offsets = list(accumulate(text.encode().translate(_STARTS_A_CHARACTER), initial=0))
    for event, place in pyromark.events_with_range(text, merge_text=True, broken_link_callback=defined):
        if isinstance(event, str):
            name, content = event, None
        else:
            name, content = event.popitem()  # type: ignore[union-attr]
        yield name, content, offsets[place["start"]], offsets[place["end"]]


def parse_inlines(text: str, offset: int, labels: Collection[str]) -> list[Inline]:
    """The inlines of `text`, which starts at `offset` in a document that defines `labels`, in reading order."""
    if not _MARKUP.search(text):
        return _runs(text, offset, "")
    text, offset = _OPENING + text, offset - len(_OPENING)
    found: list[Inline] = []
    open_links: list[int] = []  # their places in `found`
    within, position = "", 0
    for name, content, start, end in _events(text.replace("\n", " "), labels):
        if name == "Text":
            escaped = text[start - 1] == "\\"  # the parser leaves out that backslash
            start = max(start - escaped, len(_OPENING))
            found += _runs(text[start:end], offset + start, within)
        elif name == "Code":
            if "\n" in text[start:end]:  # the next line's indent is no part of it
                content = " ".join(content.split())
            found.append(Inline("code", offset + start, offset + end, content, within))
        elif name == "InlineHtml":
            found.append(Inline("html", offset + start, offset + end, text[start:end], within))
        elif name == "Start" and isinstance(content, dict):
            open_links.append(len(found))
            found.append(_link(content, offset + start, offset + end, within))
            if within != "image":
                within = found[-1].kind
        elif name == "End" and content in ("Link", "Image"):
            index = open_links.pop()
            within = found[index].within
            if text[end - 1] == ")":
                first, last = destination_range(text, text.index("](", position) + 2, end - 1)
                found[index] = found[index]._replace(destination=(offset + first, offset + last))
        position = start if name == "Start" else end
    return found


def _runs(text: str, offset: int, within: str) -> list[Inline]:
    """Running text, cut at its escapes and line breaks."""
    runs, position = [], 0
    if "\n" in text or "\\" in text:
        for match in _ESCAPES_OR_BREAK.finditer(text):
            start, end = match.span()
            if start > position:
                runs.append(Inline("text", offset + position, offset + start, text[position:start], within))
            if match[1]:
                runs.append(Inline("escape", offset + start, offset + end, match[0][1::2], within))
            else:
                runs.append(Inline("break", offset + start, offset + end, " ", within))
            position = end
    if position < len(text):
        runs.append(Inline("text", offset + position, offset + len(text), text[position:], within))
    return runs


def _link(tag: dict[str, Any], start: int, end: int, within: str) -> Inline:
    name, link = tag.popitem()
    if link["link_type"] == "CollapsedUnknown":  # its range leaves out the `[]`
        end += 2
    return Inline(name.lower(), start, end, link["dest_url"], within, label=label_key(link["id"]))  # type: ignore[arg-type]


def label_key(label: str) -> str:
    return " ".join(label.split()).lower().upper()


def destination_range(text: str, start: int, end: int) -> tuple[int, int]:
    """Where the link destination that follows `start` is written, with no angle brackets."""
    match = re.compile(_DESTINATION).match(text, start, end)
    assert match and match.lastindex
    return match.span(match.lastindex)


def unescape(text: str) -> str:
    text = re.sub(_ESCAPE, r"\1", text)
    if "&" not in text:
        return text
    import html  # it loads a large table

    return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)
