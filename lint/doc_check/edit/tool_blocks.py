"""Text that belongs to another tool, which looks for it in this very file and writes it again if it has moved."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from doc_check.edit.elements import elements
from doc_check.markdown.document import Document

_BEGIN, _END = {"begin", "start"}, {"end", "stop", "finish"}
_HAND_WRITTEN = {"manual", "custom", "user"}  # a tool that rewrites the whole file spares the text between these
_OPENING_LINES = 10  # a notice about the whole file stands within these
_LONGEST_MARKER = 200  # characters that are read; a longer comment is a remark
# Comments in forms other than HTML's: a link definition that nothing uses, MDX's, and a shell's.
_OTHER_COMMENT = r"""\[(?://|comment)\]:\s*(?:#|<>)\s*[("'](.*)[)"']|\{/\*(.*)\*/\}|#+[ =>-]*((?:BEGIN|END)\b.*)"""
_FORMATTER = r"(?i)\W*(?:prettier|markdownlint|vale|cspell|textlint|summary|lint|spell|doc-check)\b(?!.*generated)"
# Tools join the words of a tag with `-`. People who tag a prompt use one word or `_`, except for examples and the like.
_TOOL_TAG = r"(?!.*(?:example|snippet|reminder)).*-.*|skills_system|available_skills"
_GENERATED = r"(?i)generated|\bmanaged by\b|\bsynced (?:from|by)\b"
_HANDS_OFF = r"(?i)(?:do not|don't|never) (?:\w+ )?(?:edit|modify)|overwritten|@generated|\bby ruler\b"
_THIS_FILE = r"(?i)\bthis (?:file|document) (?:is|was|has been) (?:auto\w*[- ]?)?generated"
_NOT_THE_FILE = r"(?i)\b(?:section|table|block|list|below|following|between)\b"
_NAMED_TOOL = r"\s*[a-z0-9]+(?:[-:][a-z0-9]+)+(?::? [\w .:/-]*)?\s*"
_DIRECTIVE = r"(?i)\s*(?:[@#]?(?:include|embedme|import)\b:?\s*\S+\.\w+|renovate:)"
_SPEC_KIT_TITLES = {"Active Technologies", "Recent Changes"}


class ToolBlock(NamedTuple):
    lines: range  # with its markers
    is_hand_written: bool = False  # the tool writes the rest of the file, so only the markers are its own
    is_generated: bool = True  # neither holds for a formatter's markers, which may move with their text


class _Marker(NamedTuple):
    first: int  # line
    last: int
    text: str


def tool_blocks(document: Document) -> list[ToolBlock]:
    markers = _markers(document)
    found = [*_between_comments(markers), *_between_tags(document), *_spec_kit_sections(document)]
    claimed: set[int] = set()
    for block in found:
        claimed.update([block.lines[0], block.lines[-1]])
        if block.is_generated:
            claimed.update(block.lines)
    lone = []
    for marker in markers:
        if marker.first not in claimed and not re.match(_FORMATTER, marker.text):
            lone.append(marker)
    if _is_wholly_generated(document, lone, claimed) and not any(block.is_hand_written for block in found):
        return [ToolBlock(range(1, len(document.lines) + 1))]
    return [*found, *_after_lone_comments(document, lone)]


def _markers(document: Document) -> list[_Marker]:
    markers = []
    for comment in document.comments:
        first, last = document.line_at(comment.start), document.line_at(comment.end - 1)
        markers.append(_Marker(first, last, comment.text[:_LONGEST_MARKER]))
    for line, text in enumerate(document.lines, 1):
        match = re.fullmatch(_OTHER_COMMENT, text.strip())
        block = match and document.block_at(document.offset(line))
        if match and not (block and block.kind == "code"):
            markers.append(_Marker(line, line, "".join(match.groups(""))[:_LONGEST_MARKER]))
    return sorted(markers)


def _between_comments(markers: list[_Marker]) -> Iterator[ToolBlock]:
    """An end comment closes the last open one of its name, or else the last one that says BEGIN or START."""
    by_name: dict[str, list[_Marker]] = defaultdict(list)
    begun: list[list[_Marker]] = []
    for marker in markers:
        words = re.findall(r"[^\W_]+", marker.text.lower().replace("tocstop", "toc stop"))
        marks = [word for word in words if word in _BEGIN | _END]
        names = [word for word in words if word not in marks]
        namesakes = by_name[names[0] if names else ""]
        is_end = (marks and marks[0] in _END) or marker.text.lstrip(" #").startswith("/")
        if not is_end:
            namesakes.append(marker)
            if marks:
                begun.append(namesakes)
            continue
        while begun and not namesakes:
            namesakes = begun.pop()
        if namesakes:
            opener = namesakes.pop()
            said = set(re.findall(r"[a-z]+", opener.text.lower()))
            is_hand_written = bool(said & _HAND_WRITTEN) and "generated" not in said
            is_generated = not is_hand_written and not re.match(_FORMATTER, opener.text)
            yield ToolBlock(range(opener.first, marker.last + 1), is_hand_written, is_generated)


def _between_tags(document: Document) -> Iterator[ToolBlock]:
    for first, last, name, _ in elements(document):
        opening = " ".join(text for text in document.lines[first : first + 2] if text.startswith("<!--"))
        is_alone = document.line_text(first).strip().lower() == f"<{name}>"
        if is_alone and (re.fullmatch(_TOOL_TAG, name) or re.search(_GENERATED, opening)):
            yield ToolBlock(range(first, last + 1))


def _spec_kit_sections(document: Document) -> list[ToolBlock]:
    """Spec Kit knows its two sections by their titles."""
    blocks, titles = [], set()
    for section in document.sections:
        if section.level == 2 and section.title in _SPEC_KIT_TITLES:
            blocks.append(ToolBlock(section.own_lines))
            titles.add(section.title)
    if titles != _SPEC_KIT_TITLES:
        return []
    return blocks


def _is_wholly_generated(document: Document, lone: list[_Marker], claimed: set[int]) -> bool:
    last = _OPENING_LINES
    if document.frontmatter:
        last += document.frontmatter.end_line
    notices = []
    for marker in lone:
        if marker.first <= last and not re.search(_NOT_THE_FILE, marker.text):
            notices.append(marker.text)
    for block in document.top_blocks[:_OPENING_LINES]:
        text = document.text[block.start : block.end]
        if block.line <= last and block.line not in claimed and block.kind != "code" and re.search(_THIS_FILE, text):
            notices.append(text)
    return _is_notice(" ".join(notices))


def _is_notice(text: str) -> bool:
    return bool(re.search(_GENERATED, text) and re.search(_HANDS_OFF, text))


def _after_lone_comments(document: Document, lone: list[_Marker]) -> Iterator[ToolBlock]:
    """A tool's comment with no partner claims the block after it, or the section that this opens."""
    ends = {block.line: block.end_line for block in document.top_blocks}
    for section in document.sections:
        if section.level > 1:
            ends[section.lines.start] = section.lines[-1]
    for first, last, text in lone:
        if _is_notice(text) or re.fullmatch(_NAMED_TOOL, text) or re.match(_DIRECTIVE, text):
            is_within_text = document.line_text(first)[0] not in "<[{"
            following = ends.get(last + 1) or ends.get(last + 2)
            if following and not is_within_text:
                last = following
            yield ToolBlock(range(first, last + 1))
