"""Text that belongs to another tool, which looks for it in this very file and writes it again if it has moved."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from doc_check.markdown.document import Document

_BEGIN, _END = {"begin", "start"}, {"end", "stop", "finish"}
# A tool that rewrites the whole file spares what stands between such markers.
_HAND_WRITTEN = {"manual", "custom", "user"}
_FORMATTERS = {"prettier", "markdownlint", "vale", "cspell", "textlint", "summary", "lint", "spell"}
_LONGEST_MARKER = 200  # characters that are read; a longer comment is a remark
OPENING_LINES = 10  # a notice about the whole file stands within these

# Comments in forms other than HTML's: a link definition that nothing uses, and MDX's.
_OTHER_COMMENT = re.compile(r"\[(?://|comment)\]:\s*(?:#|<>)\s*[(\"'](.*)[)\"']|\{/\*(.*)\*/\}")
_SHELL_MARKER = re.compile(r"#+[ =>-]*(BEGIN|END)\b[ :]*(\w.*?)[ =<-]*")
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)>")
# Tools join the words of a tag with `-`. People who tag a prompt use one word or `_`, except for these.
_PROMPT_TAG = re.compile(r"example|snippet|reminder", re.I)
_OTHER_TOOL_TAGS = {"skills_system", "available_skills"}
_GENERATED = re.compile(r"generated|\bmanaged by\b|\bsynced (?:from|by)\b", re.I)
_HANDS_OFF = re.compile(r"(?:do not|don't|never) (?:\w+ )?(?:edit|modify)|overwritten|@generated|\bby ruler\b", re.I)
_THIS_FILE = re.compile(r"\bthis (?:file|document) (?:is|was|has been) (?:auto\w*[- ]?)?generated", re.I)
_NOT_THE_FILE = re.compile(r"\b(?:section|table|block|list|below|following|between)\b", re.I)
_NAMED_TOOL = re.compile(r"\s*[a-z0-9]+(?:[-:][a-z0-9]+)+(?: [\w .]*)?\s*")
_TOOL_SETTING = re.compile(r"\s*[a-z0-9]+(?:-[a-z0-9]+)+: \S+\s*")
_DIRECTIVE = re.compile(r"\s*(?:[@#]?(?:include|embedme|import)\b:?\s*\S+\.\w+|x-release-please|renovate:)", re.I)
_SPEC_KIT_TITLES = {"Active Technologies", "Recent Changes"}


class ToolBlock(NamedTuple):
    lines: range  # with its markers
    is_hand_written: bool = False  # the tool writes the rest of the file, so only the markers are its own
    is_generated: bool = True  # neither holds for a formatter's markers, which may move with their text


class _Marker(NamedTuple):
    text: str
    lines: range

    @property
    def words(self) -> list[str]:
        return re.findall(r"[^\W_]+", self.text[:_LONGEST_MARKER].lower().replace("tocstop", "toc stop"))

    @property
    def is_end(self) -> bool:
        marks = [word for word in self.words if word in _BEGIN | _END]
        return self.text.lstrip(" #").startswith("/") or (bool(marks) and marks[0] in _END)


def tool_blocks(document: Document) -> list[ToolBlock]:
    in_code: set[int] = set()
    for block in document.blocks:
        if block.kind == "code":
            in_code.update(range(block.line, block.end_line + 1))
    lines = {number: text.strip() for number, text in enumerate(document.lines, 1) if number not in in_code}
    markers = _markers(document, lines)
    found = [*_between_comments(markers), *_between_lines(document, lines), *_spec_kit_sections(document)]
    claimed: set[int] = set()
    for pair in found:
        claimed.update(pair.lines if pair.is_generated else [pair.lines[0], pair.lines[-1]])
    lone = [marker for marker in markers if marker.lines.start not in claimed]
    if _is_wholly_generated(document, lone, claimed) and not any(block.is_hand_written for block in found):
        return [ToolBlock(range(1, len(document.lines) + 1))]
    return [*found, *_after_lone_comments(document, lone)]


def _markers(document: Document, lines: dict[int, str]) -> list[_Marker]:
    markers = []
    for comment in document.comments:
        numbers = range(document.line_at(comment.start), document.line_at(comment.end - 1) + 1)
        markers.append(_Marker(comment.text, numbers))
    for number, text in lines.items():
        if match := _OTHER_COMMENT.fullmatch(text):
            markers.append(_Marker(match[1] or match[2] or "", range(number, number + 1)))
    return sorted(markers, key=lambda marker: marker.lines.start)


def _between_comments(markers: list[_Marker]) -> Iterator[ToolBlock]:
    """An end comment closes the last comment of its name, or else the last one that says BEGIN or START."""
    by_name: dict[str, list[int]] = defaultdict(list)
    begun: list[int] = []
    closed: set[int] = set()
    for index, marker in enumerate(markers):
        name = next((word for word in marker.words if word not in _BEGIN | _END), "")
        if not marker.is_end:
            by_name[name].append(index)
            if _BEGIN.intersection(marker.words):
                begun.append(index)
            continue
        for candidates in by_name[name], begun:
            while candidates and candidates[-1] in closed:
                candidates.pop()
            if candidates:
                closed.add(candidates[-1])
                yield _pair(markers[candidates.pop()], marker)
                break


def _pair(opener: _Marker, closer: _Marker) -> ToolBlock:
    words = set(opener.words)
    is_hand_written = bool(words & _HAND_WRITTEN) and "generated" not in words
    is_generated = not is_hand_written and not _is_formatters(opener)
    return ToolBlock(range(opener.lines.start, closer.lines.stop), is_hand_written, is_generated)


def _is_formatters(marker: _Marker) -> bool:
    words = marker.words
    return bool(words) and (words[0] in _FORMATTERS or words[:2] == ["doc", "check"]) and "generated" not in words


def _between_lines(document: Document, lines: dict[int, str]) -> Iterator[ToolBlock]:
    """`<some-tool>` to `</some-tool>`, and `# BEGIN X` to `# END X`."""
    opened: dict[str, int] = {}
    for number, text in lines.items():
        if tag := _TAG.fullmatch(text):
            name, is_end = f"<{tag[2]}>", bool(tag[1])
        elif marker := _SHELL_MARKER.fullmatch(text[:_LONGEST_MARKER]):
            name, is_end = marker[2], marker[1] == "END"
        else:
            continue
        if not is_end:
            opened.setdefault(name, number)
        elif (start := opened.pop(name, None)) and (not tag or _is_tool_tag(tag[2], document.lines[start : start + 2])):
            yield ToolBlock(range(start, number + 1))


def _is_tool_tag(name: str, first_lines: list[str]) -> bool:
    if name in _OTHER_TOOL_TAGS or any(line.startswith("<!--") and _GENERATED.search(line) for line in first_lines):
        return True
    return "-" in name and not _PROMPT_TAG.search(name)


def _spec_kit_sections(document: Document) -> list[ToolBlock]:
    """Spec Kit knows its two sections by their titles."""
    sections = [section for section in document.sections if section.level == 2 and section.title in _SPEC_KIT_TITLES]
    if {section.title for section in sections} != _SPEC_KIT_TITLES:
        return []
    blocks = []
    for section in sections:
        lists = [top for top in document.top_blocks if top.kind == "list" and top.line in section.own_lines]
        blocks.append(
            ToolBlock(range(section.lines.start, lists[0].end_line + 1 if lists else section.lines.start + 1))
        )
    return blocks


def _is_wholly_generated(document: Document, lone: list[_Marker], claimed: set[int]) -> bool:
    first = document.frontmatter.end_line if document.frontmatter else 0
    opening = range(first + 1, first + OPENING_LINES + 1)
    notices = [marker.text for marker in lone if marker.lines.start in opening]
    for block in document.top_blocks:
        text = document.text[block.start : block.end] if block.line in opening and block.line not in claimed else ""
        if block.kind in ("paragraph", "quote") and _THIS_FILE.search(text):
            notices.append(text)
    said = " ".join(notice for notice in notices if _THIS_FILE.search(notice) or not _NOT_THE_FILE.search(notice))
    return bool(_GENERATED.search(said) and _HANDS_OFF.search(said))


def _after_lone_comments(document: Document, lone: list[_Marker]) -> Iterator[ToolBlock]:
    """A comment with no partner may claim its own line, the block after it, or the section after it."""
    blocks = {block.line: block for block in document.top_blocks if block.kind != "heading"}
    sections = {section.lines.start: section for section in document.sections if section.level > 1}
    for marker in lone:
        if _is_formatters(marker):
            continue
        text, following = marker.text[:_LONGEST_MARKER], _next_written_line(document, marker)
        is_notice = _GENERATED.search(text) and _HANDS_OFF.search(text)
        if following in sections and (is_notice or _NAMED_TOOL.fullmatch(text)):
            last = max(line for line in sections[following].lines if document.line_text(line).strip())
        elif following in blocks and (is_notice or _DIRECTIVE.match(text)):
            last = blocks[following].end_line
        elif is_notice or _DIRECTIVE.match(text) or _TOOL_SETTING.fullmatch(text):
            last = marker.lines[-1]
        else:
            continue
        yield ToolBlock(range(marker.lines.start, last + 1))


def _next_written_line(document: Document, marker: _Marker) -> int:
    """0 after a comment that stands within other text, since it is about that text."""
    if not document.line_text(marker.lines.start).startswith(("<!--", "[//]", "[comment]", "{/*")):
        return 0
    later = range(marker.lines.stop, len(document.lines) + 1)
    return next((line for line in later if document.line_text(line).strip()), 0)
