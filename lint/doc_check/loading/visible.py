"""The text of a file that Claude Code passes on to the model."""

import re

from doc_check.markdown.document import Comment, Document


def stripped_comments(document: Document) -> list[Comment]:
    return [comment for comment in document.comments if comment.is_block and comment.block.parent is None]


def visible_lines(document: Document) -> list[tuple[int, str]]:
    """The lines left once frontmatter and top-level comments are gone, each with its number in the file."""
    lines: dict[int, str] = dict(enumerate(document.lines, 1))

    def drop(first: int, last: int) -> None:
        while last < len(document.lines) and not document.line_text(last + 1).strip():
            last += 1
        for line in range(first, last + 1):
            lines.pop(line, None)

    if document.frontmatter:
        drop(1, document.frontmatter.end_line)
    for block in dict.fromkeys(comment.block for comment in stripped_comments(document)):
        rest = re.sub(r"<!--.*?-->", "", block.text, flags=re.S)
        if not rest.strip():
            drop(block.line, block.end_line)
            continue
        for line in range(block.line, block.end_line):
            del lines[line]
        lines[block.end_line] = rest
    return list(lines.items())


def visible_text(document: Document) -> str:
    return "\n".join(text for _, text in visible_lines(document)).strip()


def estimated_tokens(text: str) -> int:
    """About four ASCII characters make a token, and any other character about one."""
    ascii_count = len(text.encode("ascii", "ignore"))
    return round(ascii_count / 4) + len(text) - ascii_count
