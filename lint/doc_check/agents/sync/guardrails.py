"""The limits on documentation edits. They hold whichever rules are on."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from doc_check.agents.sync.edits import DocumentEdit
from doc_check.agents.sync.names import invented_names
from doc_check.core.errors import UnreadableError
from doc_check.core.text import plural
from doc_check.markdown.document import Document
from doc_check.project.project import Project

_END = b"\n\nThe end of the file."  # a line for an open fence or comment to swallow


class Breach(NamedTuple):
    path: str  # empty when it is about the edits as a whole
    line: int  # in the edited text
    guardrail: str
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}" if self.path else self.message


def breaches(edits: list[DocumentEdit], edited: Project) -> list[Breach]:
    """`edited` is the project with the edits made."""
    found: set[Breach] = set()
    for edit in edits:
        found.update(_breaches_in(edit, edited))
    changed = sum(1 for edit in edits if edit.rewrites)
    most = edited.config.sync.max_files
    if changed > most:
        found.add(Breach("", 0, "max-files", f"{plural(changed, 'document')} changed, and `max-files` is {most}"))
    return sorted(found)


def _breaches_in(edit: DocumentEdit, edited: Project) -> Iterator[Breach]:
    path, most = edit.path, edited.config.sync.max_lines
    if edit.change.old is None or edit.change.new is None:
        yield Breach(path, 1, "outside-passages", "the document was added or deleted")
        return
    if not edit.rewrites:
        return
    if edit.changed_lines > most:
        message = f"{plural(edit.changed_lines, 'line')} changed, and `max-lines` is {most}"
        yield Breach(path, edit.rewrites[0].line, "max-lines", message)
    for rewrite in edit.outside:
        yield Breach(path, rewrite.line, "outside-passages", "an edit outside the affected passages")
    for line, message in invented_names(edit, edited):
        yield Breach(path, line, "unknown-name", message)
    try:
        old, new = Document(path, edit.change.old + _END), Document(path, edit.change.new + _END)
        yield from _heading_changes(edit, old, new)
        damage = _damage(old, new)
    except UnreadableError as error:
        damage = error.cause
    if damage:
        yield Breach(path, edit.rewrites[0].line, "structure", damage)


def _heading_changes(edit: DocumentEdit, old: Document, new: Document) -> Iterator[Breach]:
    """A heading that names a renamed flag is itself a claim, and may be reworded where it stands."""
    for was, now in zip_longest(old.headings, new.headings):
        is_in_place = was and now and was.block.level == now.block.level
        if not is_in_place or (was.title != now.title and was.block.line not in edit.affected_lines):
            yield Breach(edit.path, (now or was).block.line, "headings", "a heading was added, removed or moved here")
            return


def _damage(old: Document, new: Document) -> str:
    if new.text.count("\ufffd") > old.text.count("\ufffd") or new.text.count("\0") > old.text.count("\0"):
        return "the edit is not UTF-8"
    if _open_comments(new) > _open_comments(old):
        return "the edit leaves a comment open"
    old_lines, old_roles = set(old.lines), set(_roles(old))
    for text, role in _roles(new):
        if text.strip() and text in old_lines and (text, role) not in old_roles:
            return f"the edit turns other lines into {role}, as when a fence or a comment is left open"
    return ""


def _open_comments(document: Document) -> int:
    count = 0
    for block in document.blocks:
        if not block.fence and block.text.rfind("<!--") > block.text.rfind("-->"):
            count += 1
    return count


def _roles(document: Document) -> list[tuple[str, str]]:
    """Each line, and what it is read as."""
    roles = {}
    if document.frontmatter:
        roles = dict.fromkeys(range(1, document.frontmatter.end_line + 1), "frontmatter")
    for block in document.blocks:
        if block.kind in ("code", "html"):
            roles |= dict.fromkeys(range(block.line, block.end_line + 1), block.kind)
    return [(text, roles.get(line, "text")) for line, text in enumerate(document.lines, 1)]
