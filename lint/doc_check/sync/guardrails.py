"""The limits on documentation edits."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from doc_check.code.affected import affected
from doc_check.code.differences import differences
from doc_check.code.passages import Passage
from doc_check.config.model import SyncSettings
from doc_check.core import paths
from doc_check.core.errors import DocCheckError, UnreadableError
from doc_check.core.text import decode, plural
from doc_check.markdown.document import Document
from doc_check.repo.revision import FileChange
from doc_check.sync.headings import heading_changes
from doc_check.sync.survey import Survey


class Breach(NamedTuple):
    path: str  # empty when it is about the edits as a whole
    line: int  # in the edited text
    guardrail: str
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}" if self.path else self.message


class Rewrite(NamedTuple):
    """Some lines of a document, and what took their place."""

    line: int
    before: str
    after: str
    passages: list[Passage]  # the affected ones that it lies in


class DocumentEdit:
    """An edit to one document. `passages` are those of the text before it."""

    def __init__(self, path: str, change: FileChange, passages: list[Passage]) -> None:
        self.path = path
        self._change = change
        self._passages = [passage for passage in passages if passage.document.path == path]
        # Line endings count, so that converting a file is seen for what it is. A missing last one does not.
        self._old, self._new = ((data or b"").splitlines(keepends=True) for data in change)
        for lines in self._old, self._new:
            if lines and not lines[-1].endswith((b"\n", b"\r")):
                lines[-1] += b"\r\n" if lines[0].endswith(b"\r\n") else b"\n"

    @cached_property
    def _differences(self) -> list[tuple[range, range]]:
        return list(differences(self._old, self._new))

    def rewrites(self) -> Iterator[Rewrite]:
        for removed, added in self._differences:
            before, after = (
                b"".join(self._old[removed.start : removed.stop]),
                b"".join(self._new[added.start : added.stop]),
            )
            texts = (decode(each).removesuffix("\n") for each in (before, after))
            yield Rewrite(added.start + 1, next(texts), next(texts), self._passages_at(removed))

    def breaches(self, most_lines: int) -> Iterator[Breach]:
        old, new = self._change
        if old is None or new is None:
            yield Breach(self.path, 1, "outside-passages", f"the document was {'added' if old is None else 'deleted'}")
            return
        changed = sum(max(len(removed), len(added)) for removed, added in self._differences)
        if changed > most_lines:
            message = f"{plural(changed, 'line')} changed, and `max-lines` is {most_lines}"
            yield Breach(self.path, self._differences[0][1].start + 1, "max-lines", message)
        try:
            claims = {line for passage in self._passages for line in passage.lines}
            for line, message in heading_changes(Document(self.path, old), Document(self.path, new), claims):
                yield Breach(self.path, line, "headings", message)
        except UnreadableError as error:
            yield Breach(self.path, 1, "headings", f"its headings cannot be compared, as {error.cause}")
        for removed, added in self._differences:
            if not self._is_inside(removed, added):
                yield Breach(self.path, added.start + 1, "outside-passages", "an edit outside the affected passages")

    def _passages_at(self, removed: range) -> list[Passage]:
        """Those that hold a removed line; for an insertion, a line next to it."""
        first, last = (removed.start + 1, removed.stop) if removed else (removed.start, removed.start + 1)
        return [passage for passage in self._passages if passage.lines.start <= last and first < passage.lines.stop]

    def _is_inside(self, removed: range, added: range) -> bool:
        passages = self._passages_at(removed)
        blank = [line for line in removed if not self._old[line].strip()]
        if not passages or not all(any(n + 1 in p.lines for p in passages) for n in removed if n not in blank):
            return False
        # At a passage's edge, one more blank line starts a block of its own.
        is_interior = removed.start in passages[0].lines and removed.stop + 1 in passages[0].lines
        return is_interior or sum(not self._new[line].strip() for line in added) <= len(blank)


def breaches(edits: list[DocumentEdit], limits: SyncSettings) -> list[Breach]:
    found = [breach for edit in edits for breach in edit.breaches(limits.max_lines)]
    if len(edits) > limits.max_files:
        message = f"{plural(len(edits), 'document')} changed, and `max-files` is {limits.max_files}"
        found.append(Breach("", 0, "max-files", message))
    return sorted(found)


def document_edits(survey: Survey) -> list[DocumentEdit]:
    """The edits within a change. A mended passage no longer names the old code, so its old text is what counts."""
    project = survey.project
    known = {document.path for document in survey.documents}

    def is_covered(path: str) -> bool:
        return path in known or (
            paths.is_markdown(path) and not (project.is_history(path) or project.is_excluded(path))
        )

    if lacking := list(filter(is_covered, survey.unknown)):
        raise DocCheckError(f"{lacking[0]}: this clone lacks its old text, so its edits cannot be judged")
    edited = {path: change for path, change in survey.change.files.items() if is_covered(path)}
    # An ignored CLAUDE.local.md is in no commit, which does not make it new.
    for path in project.repo.git.ignored(list(edited.keys() & survey.change.added)) if project.repo.git else ():
        del edited[path]
    old_texts = {path: change.old for path, change in edited.items() if None not in change}
    before = project.with_changes(old_texts)
    passages = affected(before, before.documents(sorted(known)), survey.change) if old_texts else []
    return [DocumentEdit(path, change, passages) for path, change in edited.items()]
