"""Findings and references, in the protocol's terms."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from lsprotocol import types
from pygls.workspace import PositionCodec

from doc_check.core.findings import Edit, Finding, Span
from doc_check.core.text import printable
from doc_check.lsp.definition import destinations
from doc_check.lsp.positions import Positions
from doc_check.lsp.workspace import Buffer, Workspace

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}
_LONGEST_TITLE = 60


class Answers:
    """What the server says of one buffer, once its workspace is refreshed."""

    def __init__(self, workspace: Workspace, buffer: Buffer, codec: PositionCodec) -> None:
        self._workspace = workspace
        self._buffer = buffer
        self._positions = Positions(buffer.text, codec)
        self._findings = workspace.findings.get(buffer.path, [])

    def diagnostics(self) -> list[types.Diagnostic]:
        return list(map(self._diagnostic, self._findings))

    def quick_fixes(self, selection: types.Range) -> Iterator[types.CodeAction]:
        """The fixes of the findings on the selected lines, each alone, and then all of the file's at once."""
        fixable = [finding for finding in self._findings if finding.edits and self._can_apply(finding.edits)]
        first, last = selection.start.line + 1, selection.end.line + 1
        selected = [finding for finding in fixable if finding.span.line <= last and finding.span.end_line >= first]
        for finding in selected:
            yield self._action(_title(finding), [finding], preferred=True)
        if selected and len(fixable) > 1:
            yield self._action("Apply all of doc-check's fixes in this file", fixable, preferred=False)

    def definitions(self, position: types.Position) -> Iterator[types.Location]:
        project, path = self._workspace.project, self._buffer.path
        if project and path in self._workspace.findings and (document := project.library.get(path)):
            for target, line in destinations(project, document, document.offset(*self._positions.place(position))):
                start = types.Position(line - 1, 0)
                yield types.Location(self._uri(target), types.Range(start, start))

    def _diagnostic(self, finding: Finding) -> types.Diagnostic:
        return types.Diagnostic(
            range=self._positions.range(finding.span),
            message="\n".join(printable(line) for line in (finding.message, finding.cure) if line),
            severity=_SEVERITIES[finding.severity],
            code=finding.rule,
            source="doc-check",
        )

    def _can_apply(self, edits: Iterable[Edit]) -> bool:
        """A quick fix stays in its buffer, where the user sees it. `doc-check --fix` does the rest."""
        return all(edit.path == self._buffer.path for edit in edits)

    def _action(self, title: str, findings: list[Finding], preferred: bool) -> types.CodeAction:
        edits = [
            types.TextEdit(self._positions.range(edit.span), edit.text.replace("\n", self._positions.newline))
            for edit in _disjoint(edit for finding in findings for edit in finding.edits)
        ]
        return types.CodeAction(
            title=title,
            kind=types.CodeActionKind.QuickFix,
            diagnostics=list(map(self._diagnostic, findings)),
            is_preferred=preferred,
            edit=types.WorkspaceEdit(changes={self._buffer.uri: edits}),
        )

    def _uri(self, path: str) -> str:
        """An open file keeps the name that the editor knows it by, which may be a symlink's."""
        buffers = self._buffer, *self._workspace.buffers.values()
        uris = (buffer.uri for buffer in buffers if buffer.path == path)
        return next(uris, Path(self._workspace.location.root, path).as_uri())


def _disjoint(edits: Iterable[Edit]) -> Iterator[Edit]:
    """The protocol forbids edits that overlap. As with `--fix`, the first wins."""
    reached = (0, 0)
    for edit in sorted(dict.fromkeys(edits), key=lambda edit: edit.span or Span(0, 0, 0, 0)):
        if edit.span is None:
            yield edit
            return
        if edit.span[:2] >= reached:
            reached = edit.span[2:]
            yield edit


def _title(finding: Finding) -> str:
    text = finding.edits[0].text
    if len(finding.edits) == 1 and finding.edits[0].span == finding.span and 0 < len(text) <= _LONGEST_TITLE:
        return f"Change to `{printable(text)}` ({finding.rule})"
    return f"Fix: {printable(finding.message)}"
