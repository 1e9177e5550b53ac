"""Every reference in a file, with the section that it cites, as in `plan.md` "Backups" or `plan.md` § 7."""

import re
from collections.abc import Iterator

from doc_check.core import paths, words
from doc_check.core.text import Source
from doc_check.markdown.blocks import Block, as_written
from doc_check.markdown.document import Document
from doc_check.markdown.ranges import is_within, leaked_samples
from doc_check.markdown.references import links
from doc_check.markdown.references.model import Citation, Kind, Piece, Reference
from doc_check.markdown.references.shapes import FOLDER_VARIABLE, has_file_name, is_pathlike, mention
from doc_check.markdown.references.shell import shell_references
from doc_check.markdown.references.trees import tree_references

_MAY_REFER = r"[`\[</]|\.\w"  # most other blocks never need their inlines parsed
# ASCII only: CJK text touches a path with no space between.
_PROSE_PATH = (
    rf"(?a)(?<![\w./\\:~$%*<>{{}}=&+#@\xc0-\u036f-])(?<!\[\[)@?(?:{FOLDER_VARIABLE})?(?=[\w@+-]*+[./][\w./])"
    r"[\w.@+/*{}-]++(?:#[\w-]+|:\d[\d-]*)?"
)
_FILE_HEADER = r"[ \t]*(?:#|//|--|/\*|<!--) *(?:(?:File|In|From):? )?(\S+/\S+?):?(?: *\*/| *-->)?[ \t]*"
_TITLE_REACH = 200  # a quoted title of the greatest length, and the words between it and the path
_LONGEST_COMMENT = 2000  # longer lines are minified code
_JOINER = r"['’]s|→|->|›|>|,(?=\s*(?:§|section|under))|의|の|中?的"
_QUOTED = r"[*_]*[\"“「『](?P<quoted>[^\"“”「」『』\n]{1,120}(?:\n[^\"“”「」『』\n]{1,120})?)[\"”」』]"
_NUMBER = r"(?P<number>\d{1,3}(?:\.\d{1,3})*)(?![\w-]*[A-Za-z])"
_UNQUOTED = r"(?P<sign>[^\s\d,;()\[\]|\"“§](?:(?!\.(?:\s|$)| [—–-] |\*/|-->)[^,;()\[\]|\n§。、，）]){0,119})"
_SECTION = r"(?i:section|heading|chapter|under)"
_CITED_AFTER = (
    rf"(?!\")[`*_]*(?:[ \t]*(?:{_JOINER}))?\s*+(?:[(（]\s*)?"
    rf"(?:(?:§+\s*|{_SECTION}:?\s+)?{_QUOTED}|(?:§+\s*|(?i:section)\s+){_NUMBER}|§\s*{_UNQUOTED})"
)
_CITED_BEFORE = rf"(?:{_QUOTED}[*_]*\s+{_SECTION}|§\s*{_NUMBER})\s+(?:in|of)\s+[`*_\[@]*\Z"
_COMMENT_OPENER = r"(?:^|\s)(?:#|//|/\*|--|<!--|;|\"\"\")|^\s*\*\s"


def references_in(document: Document) -> list[Reference]:
    """In reading order. Those of the frontmatter depend on the configuration, and are left to `links.relations`."""
    found = list(links.definitions(document))
    in_commands = shell_references(document)
    for block in document.blocks:
        if block.kind == "code":
            references = tree_references(document, block)
            if not references:
                references = [*_in_listing(document, block), *in_commands[block]]
            for reference in references:
                reference.is_example = True
                found.append(reference)
        elif not block.children and re.search(_MAY_REFER, block.text):
            found += [*_in_running_text(document, block), *in_commands[block]]
    if leaks := leaked_samples(document):
        for reference in found:
            reference.is_example |= is_within(leaks, reference.start)
    return sorted(found, key=lambda reference: reference.start)


def _in_listing(document: Document, block: Block) -> Iterator[Reference]:
    """The labels of a diagram, or a first-line comment that says which file the listing comes from."""
    if block.info == "mermaid":
        labels = re.sub(r"<br/?>|\\n|--+>", lambda gap: " " * len(gap[0]), block.text)
        yield from _in_prose(document, "diagram", labels, block.start)
    for offset, line in block.code_lines()[:1]:
        header = re.fullmatch(_FILE_HEADER, line)
        if not header:
            return
        reference = mention(document, "listing", header[1], offset + header.start(1))
        if reference and has_file_name(reference.path):
            yield reference


def _in_running_text(document: Document, block: Block) -> Iterator[Reference]:
    in_labels: set[int] = set()
    for inline in block.inlines:
        if inline.within:
            in_labels.update(range(inline.start, inline.end))
        elif inline.kind == "code":
            written = as_written(block, inline)
            content = written.strip("`").strip()
            if reference := mention(document, "code", content, inline.start + written.index(content)):
                yield _with_citation(reference, block.text, block.start, inline.start, inline.end)
    for reference, start, end in links.links(document, block):
        yield _with_citation(reference, block.text, block.start, start, end)
    for reference in _in_prose(document, "prose", block.prose, block.start):
        if reference.kind == "at" or reference.start not in in_labels:
            yield _with_citation(reference, block.text, block.start, reference.start, reference.end)


def _in_prose(document: Document, kind: Kind, prose: str, offset: int) -> Iterator[Reference]:
    for match in re.finditer(_PROSE_PATH, prose):
        text, start = match[0].rstrip(".-"), offset + match.start()
        if text.startswith("@"):
            reference = mention(document, "at", text[1:], start + 1)
        else:
            reference = mention(document, kind, text, start)
        if not reference or not is_pathlike(reference.path):
            continue
        # Markup can cut a path into pieces, as in `pkg/__init__.py` or `docs/<name>/a.md`.
        end = start + len(text)
        head, tail = document.text[max(0, start - 3) : start + 1], document.text[end - 1 : end + 1]
        if not re.search(r"(?a)(?:[\w/][_*]{1,2}|[/>\])])[./]\Z", head) and not re.match(r"/[\w<\[(`*]", tail):
            yield reference


def _with_citation(reference: Reference, text: str, offset: int, start: int, end: int) -> Reference:
    """With the section cited beside its markup, from `start` to `end`. `text` starts at `offset` in the file."""
    start, end = start - offset, end - offset
    lead = max(0, start - _TITLE_REACH)
    if reference.fragment or not paths.is_markdown(reference.path):
        return reference
    if not re.search(r"[\"“「『§]|[Ss]ection\s+\d", text[lead : end + _TITLE_REACH]):
        return reference
    match = re.compile(_CITED_AFTER).match(text, end) or re.compile(_CITED_BEFORE).search(text, lead, start)
    if match and not words.pattern("references.is-written").match(text, match.end()):  # then it is a quotation
        form = str(match.lastgroup)
        title, at = match[form].rstrip(), offset + match.start(form)
        reference.citation = Citation(form, Piece(" ".join(title.split()), at, at + len(title)))
    return reference


def citations_in_code(source: Source) -> Iterator[Reference]:
    """The sections of Markdown files that comments in a source file or workflow cite."""
    for line, offset in zip(source.lines, source.line_starts, strict=False):
        if ".md" not in line or len(line) >= _LONGEST_COMMENT:
            continue
        for match in re.finditer(r"(?<![\w./:$}-])[\w./-]{1,200}\.md\b(?:#[\w-]+)?", line):
            at = offset + match.start()
            reference = mention(source, "prose", match[0], at)
            is_in_a_comment = re.search(_COMMENT_OPENER, line[: match.start()])
            if reference and is_in_a_comment and _with_citation(reference, line, offset, at, reference.end).section:
                yield reference
