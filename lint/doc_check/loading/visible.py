"""How Claude Code reads a file: its frontmatter, and the text that it passes on to the model."""

import re
from typing import Any

from doc_check.core import words
from doc_check.core.kinds import FileRole, classify
from doc_check.core.store import by_content, stored
from doc_check.core.text import Source
from doc_check.markdown.blocks import TooComplexError
from doc_check.markdown.document import Comment, Document
from doc_check.markdown.frontmatter import Field, Frontmatter, Value, read_fields

_OPENING = r"---[ \t]*(?=\n)"
# Only blank lines, comments and headings precede it, and it starts with a key.
_LATE = r"(?ms)(?:\s|<!--.*?-->|#[^\n]*\n)++^---[ \t]*(\n[\w-]+:.*?\n)---[ \t]*$"
_LATE_REACH = 8000  # characters, enough for a long description after a licence comment
# What tools leave is no sentence: `split: keep`, `id="style"`. An editor comments out lines right before their markup.
_MARKER = r"\s*[!-~]++(?:(?<=[:,]) +[!-~]++)*\s*\Z|\s*(?:\S+ )?[\w-]+=| ?(?:#+|[-*+>|]|\d+\.) "


@by_content
def claude_frontmatter(source: Source) -> Frontmatter | None:
    """It ends at the next `---`, even within a line. Where it is not read at all, `error` ends "because ..."."""
    row = _frontmatter_row(source)
    if not row:
        return None
    text, start, end_line, field_rows, error = row
    fields = []
    for keys, key_start, key_end, values, shape in field_rows:
        scalars = [Value(*value) for value in values]
        fields.append(Field(tuple(keys), key_start, key_end, scalars, shape))
    return Frontmatter(text, start, end_line, fields, error)


def scalar(source: Source, key: str, literals: bool = True) -> str:
    """Empty unless the value is text or, with `literals`, a number or a boolean."""
    front = claude_frontmatter(source)
    field = front and front.field(key)
    if field and field.values and (field.shape == "string" or (literals and field.shape == "literal")):
        return field.values[0].text.strip()
    return ""


@stored()
def _frontmatter_row(source: Source) -> Any:
    opening = re.match(_OPENING, source.text)
    if not opening:
        late = re.match(_LATE, source.text[:_LATE_REACH])
        return late and Frontmatter(late[1], late.start(1), 0, [], "frontmatter counts only on line 1")
    start = opening.end()
    end = source.text.find("---", start)
    if end < 0:
        return Frontmatter(source.text[start:], start, 0, [], "the frontmatter is never closed")
    text = source.text[start:end]
    try:
        fields, error = read_fields(text, start)
    except TooComplexError as cause:
        fields, error = [], str(cause)
    return Frontmatter(text, start, source.line_at(end), fields, error and f"the YAML is invalid ({error})")


def stripped_comments(document: Document) -> list[Comment]:
    comments = []
    for comment in document.comments:
        if comment.is_block and comment.block.parent is None:
            comments.append(comment)
    return comments


def instructs_agent(comment: Comment) -> bool:
    """Whether it is an order for the agent, and not a marker for a tool or a note for a person."""
    if re.match(_MARKER, comment.text) or words.pattern("instructions.not-for-the-agent").search(comment.text):
        return False
    from doc_check.markdown.prose.orders import strongest_order  # few files get this far
    from doc_check.markdown.prose.sentences import sentences

    # A note that explains the file to its keepers may end in advice. An instruction opens with one, or is mostly so.
    are_orders = [strongest_order(sentence) is not None for sentence in sentences(comment.text)]
    return any(are_orders[:1]) or sum(are_orders) * 2 > len(are_orders)


def visible_lines(document: Document) -> list[tuple[int, str]]:
    """The lines left once frontmatter and top-level comments are gone, each with its number in the file."""
    lines = dict(enumerate(document.lines, 1))
    stripped = []  # the first line, the last, and what is left of them
    if document.frontmatter:
        stripped.append((1, document.frontmatter.end_line, ""))
    for block in dict.fromkeys(comment.block for comment in stripped_comments(document)):
        stripped.append((block.line, block.end_line, re.sub(r"(?s)<!--.*?-->", "", block.text)))
    for first, last, rest in stripped:
        lines[last] = rest
        while last in lines and not lines[last].strip():  # blank lines go with it
            last += 1
        for line in range(first, last):
            del lines[line]
    return list(lines.items())


def visible_text(document: Document) -> str:
    lines = visible_lines(document)
    if classify(document.path).role is FileRole.MEMORY_INDEX and (cut := memory_cut(document)):
        lines = [(line, text) for line, text in lines if line < cut[0]]
    return "\n".join(text for _, text in lines).strip()


@stored()
def visible_tokens(document: Document) -> int:
    """An estimate of what the file costs once it loads."""
    return estimated_tokens(visible_text(document))


def memory_cut(index: Document) -> tuple[int, str] | None:
    """The first line of a MEMORY.md that the model does not get, and the limit that it is past."""
    count, characters = 0, -1
    for line, text in visible_lines(index):
        if count or text.strip():
            count += 1
            characters += counted_length(text) + 1
        if text.strip() and count > 200:
            return line, "200 lines"
        if text.strip() and characters > 25_000:
            return line, "25,000 characters"
    return None


def counted_length(text: str) -> int:
    """The length as Claude Code counts it, in UTF-16 units: an emoji is two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def estimated_tokens(text: str) -> int:
    """About four ASCII characters make a token, and any other character about one."""
    ascii_count = len(text.encode("ascii", "ignore"))
    return round(ascii_count / 4) + len(text) - ascii_count
