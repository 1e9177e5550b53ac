"""Findings, edits and places, in the protocol's terms."""

import sys
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from lsprotocol import types
from pygls.workspace import PositionCodec

from doc_check.core.findings import Edit, Finding, Span
from doc_check.core.text import NEWLINE, printable
from doc_check.frontend.lsp.references import destinations
from doc_check.frontend.lsp.workspace import Buffer, Workspace

QUICK_FIX = types.CodeActionKind.QuickFix
FIX_ALL = "source.fixAll.docCheck"  # editors run the actions of this kind on save, when told to
_FIX_ALL_TITLE = "Apply all of doc-check's fixes in this file"
_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


class Answers:
    """The editor counts from 0, in the code units agreed on (UTF-16 by default), and counts a BOM that it sent."""

    def __init__(self, workspace: Workspace, codec: PositionCodec, *asking: Buffer) -> None:
        """An open file keeps the name that the editor knows it by. Of two names for one file, `asking` wins."""
        self._workspace, self._codec = workspace, codec
        self._buffers = {buffer.path: buffer for buffer in [*workspace.buffers.values(), *asking]}
        self._lines = cache(lambda path: NEWLINE.split(self._text(path)))  # `splitlines` also breaks at a form feed

    def diagnostic(self, finding: Finding) -> types.Diagnostic:
        related = []
        for path, span, message in finding.related:
            related.append(types.DiagnosticRelatedInformation(self._location(path, span), printable(message)))
        return types.Diagnostic(
            range=self._location(finding.path, finding.span).range,
            message=f"{printable(finding.message)}\n{printable(finding.cure)}".removesuffix("\n"),
            severity=_SEVERITIES[finding.severity],
            code=finding.rule,
            source="doc-check",
            related_information=related or None,
        )

    def actions(self, path: str, selection: types.Range, kinds: Iterable[str]) -> Iterator[types.CodeAction]:
        """The fixes of the findings on the selected lines, each alone, and then all of the file's at once."""
        fixable, selected = [], []
        for finding in self._workspace.findings.get(path, []):
            # A fix stays in its buffer, where the user sees it. `doc-check --fix` does the rest.
            if {edit.path for edit in finding.edits} == {path}:
                fixable.append(finding)
                if finding.span.line <= selection.end.line + 1 and finding.span.end_line > selection.start.line:
                    selected.append(finding)
        if QUICK_FIX in kinds:
            for finding in selected:
                yield self._action(f"Fix: {printable(finding.message)}", QUICK_FIX, [finding], is_preferred=True)
            if selected and len(fixable) > 1:
                yield self._action(_FIX_ALL_TITLE, QUICK_FIX, fixable)
        if fixable and {"source", "source.fixAll", FIX_ALL}.intersection(kinds):  # a kind stands for those below it
            yield self._action(_FIX_ALL_TITLE, FIX_ALL, fixable)

    def _action(self, title: str, kind: str, findings: list[Finding], is_preferred: bool = False) -> types.CodeAction:
        edits: list[Edit] = []
        diagnostics = []
        for finding in findings:
            edits += finding.edits
            diagnostics.append(self.diagnostic(finding))
        return types.CodeAction(title, kind, diagnostics, is_preferred, edit=self.edit(edits))

    def definitions(self, path: str, position: types.Position) -> Iterator[types.Location]:
        project = self._workspace.project
        if project and path in self._workspace.findings and (document := project.library.get(path)):
            found = self._codec.position_from_client_units(self._lines(path), position)
            column = max(1, found.character + 1 - self._bom_length(path, found.line + 1))
            for target, line in destinations(project, document, document.offset(found.line + 1, column)):
                # The whole line, as VS Code's own Markdown support gives a heading, so that the two count as one.
                yield self._location(target, Span(line, 1, line, sys.maxsize))

    def edit(self, edits: Iterable[Edit]) -> types.WorkspaceEdit:
        """The protocol forbids edits that overlap. As with `--fix`, the first wins."""
        whole_file = Span(1, 1, sys.maxsize, 1)
        changes: dict[str, list[types.TextEdit]] = {}
        placed = {(path, span or whole_file, text) for path, span, text in edits}
        for path, span, text in sorted(placed):
            location = self._location(path, span)
            earlier = changes.setdefault(location.uri, [])
            if not earlier or earlier[-1].range.end <= location.range.start:
                if ending := NEWLINE.search(self._text(path)):
                    text = text.replace("\n", ending[0])
                earlier.append(types.TextEdit(location.range, text))
        return types.WorkspaceEdit(changes=dict(changes))

    def uri(self, path: str) -> str:
        if path in self._buffers:
            return self._buffers[path].uri
        return Path(self._workspace.location.root, path).as_uri()

    def _location(self, path: str, span: Span) -> types.Location:
        start = self._position(path, span.line, span.column)
        end = self._position(path, span.end_line, span.end_column)
        return types.Location(self.uri(path), types.Range(start, end))

    def _position(self, path: str, line: int, column: int) -> types.Position:
        lines = self._lines(path)
        if line > len(lines):
            line, column = len(lines), sys.maxsize
        before = lines[line - 1][: column - 1 + self._bom_length(path, line)]
        return types.Position(line - 1, self._codec.client_num_units(before))

    def _bom_length(self, path: str, line: int) -> int:
        return int(line == 1 and self._lines(path)[0].startswith("\ufeff"))

    def _text(self, path: str) -> str:
        if path in self._buffers:
            return self._buffers[path].text
        if not self._workspace.project:
            return ""
        return self._workspace.project.repo.text(path) or ""
