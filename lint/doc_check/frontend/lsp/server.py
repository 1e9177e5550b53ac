"""The messages that the server answers, and how it keeps the open documents' diagnostics current."""

import asyncio
import os
import threading
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidRequest
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol
from pygls.uris import to_fs_path

from doc_check import __version__
from doc_check.core.errors import DocCheckError
from doc_check.core.text import printable
from doc_check.files.changes import changes_in
from doc_check.files.location import locate
from doc_check.frontend.lsp.answers import FIX_ALL, QUICK_FIX, Answers
from doc_check.frontend.lsp.references import rename_edits
from doc_check.frontend.lsp.workspace import Buffer, Workspace, is_text
from doc_check.loading.visible import visible_tokens

_TYPING_PAUSE = 0.1  # seconds


class Protocol(LanguageServerProtocol):
    """Answers a request that is malformed or comes after `shutdown`, where pygls would leave the editor waiting."""

    @property
    def was_shut_down(self) -> bool:
        return self._shutdown

    def structure_message(self, data: dict[str, Any]) -> Any:
        is_request = data.keys() >= {"jsonrpc", "id", "method"}
        try:
            if is_request and self.was_shut_down:
                raise JsonRpcInvalidRequest("the server is shut down")
            return super().structure_message(data)
        except JsonRpcException as error:
            if is_request:
                self._send_response(data["id"], error=error.to_response_error())
            raise


class Server(LanguageServer):
    """All state belongs to the event loop. The threads that watch the disk only post to it."""

    protocol: Protocol

    def __init__(self) -> None:
        # Whole texts, because pygls applies a partial change to lines that it splits at more than line ends.
        super().__init__("doc-check", __version__, types.TextDocumentSyncKind.Full, protocol_cls=Protocol)
        self._workspaces: dict[str, Workspace] = {}  # by root
        self._holders: dict[str, Workspace] = {}  # by the URI of each open file
        self._timer: asyncio.TimerHandle | None = None
        self._stop = threading.Event()

    def serve(self, reader: BinaryIO, writer: BinaryIO) -> None:
        every_file = [types.FileOperationFilter(types.FileOperationPattern("**"), scheme="file")]
        for method, handler, options in (
            (types.TEXT_DOCUMENT_DID_OPEN, self._opened, None),
            (types.TEXT_DOCUMENT_DID_CHANGE, self._changed, None),
            (types.TEXT_DOCUMENT_DID_SAVE, self._saved, None),
            (types.TEXT_DOCUMENT_DID_CLOSE, self._closed, None),
            (types.TEXT_DOCUMENT_DEFINITION, self._definitions, None),
            (types.TEXT_DOCUMENT_CODE_ACTION, self._fixes, types.CodeActionOptions([QUICK_FIX, FIX_ALL])),
            (types.WORKSPACE_WILL_RENAME_FILES, self._will_rename, types.FileOperationRegistrationOptions(every_file)),
            ("docCheck/launchSize", self._launch_size, None),
        ):
            self.feature(method, options)(partial(handler))  # pygls sets attributes, which a method cannot take
        try:
            self.start_io(reader, writer)
        finally:
            self._stop.set()
            for workspace in self._workspaces.values():
                if workspace.watcher:
                    workspace.watcher.join()

    def _opened(self, params: types.DidOpenTextDocumentParams) -> None:
        uri, text, version = params.text_document.uri, params.text_document.text, params.text_document.version
        if file := _file_of(uri):
            workspace = self._holders[uri] = self._workspace_of(file)
            workspace.buffers[uri] = Buffer(uri, workspace.location.relative(file), text, version, os.path.exists(file))
            workspace.is_stale = True
            self._schedule()

    def _changed(self, params: types.DidChangeTextDocumentParams) -> None:
        uri = params.text_document.uri
        if uri in self._holders and params.content_changes:
            # Last in, so that it wins over a buffer that reaches the same file through a symlink.
            buffers = self._holders[uri].buffers
            buffer = buffers[uri] = buffers.pop(uri)
            buffer.text, buffer.version = params.content_changes[-1].text, params.text_document.version
            buffer.saved = False
            self._schedule(_TYPING_PAUSE)

    def _saved(self, params: types.DidSaveTextDocumentParams) -> None:
        if workspace := self._holders.get(params.text_document.uri):
            buffer = workspace.buffers[params.text_document.uri]
            buffer.saved = True
            self._disk_changed(workspace, {buffer.path})

    def _closed(self, params: types.DidCloseTextDocumentParams) -> None:
        if workspace := self._holders.pop(params.text_document.uri, None):
            self._publish(workspace.buffers.pop(params.text_document.uri), [])
            workspace.is_stale = True
            self._schedule()

    def _definitions(self, params: types.DefinitionParams) -> list[types.Location]:
        if workspace := self._holders.get(params.text_document.uri):
            buffer = workspace.buffers[params.text_document.uri]
            return list(self._answers(workspace, buffer).definitions(buffer.path, params.position))
        return []

    def _fixes(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        if workspace := self._holders.get(params.text_document.uri):
            buffer = workspace.buffers[params.text_document.uri]
            kinds = params.context.only or [QUICK_FIX]
            return list(self._answers(workspace, buffer).actions(buffer.path, params.range, kinds))
        return []

    def _will_rename(self, params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
        first = params.files and to_fs_path(params.files[0].old_uri)
        if not first:
            return None
        workspace = self._workspace_of(os.path.realpath(os.path.dirname(first)))
        answers = self._answers(workspace)
        project, relative = workspace.project, workspace.location.relative
        if not project:
            return None
        renames = {}
        for file in params.files:
            old, new = to_fs_path(file.old_uri), to_fs_path(file.new_uri)
            with suppress(DocCheckError):  # a file that leaves the project has no new path to cite
                if old and new:
                    renames[relative(old)] = relative(new)
        # The editor would open any other file as UTF-8, and save it garbled.
        edits = [edit for edit in rename_edits(project, renames) if is_text(project.repo, edit.path)]
        if not edits:
            return None
        return answers.edit(edits)

    def _launch_size(self, params: Any) -> dict[str, Any] | None:
        """What loads when the agent starts at the root of the project around `params.uri`, unsaved text included."""
        file = _file_of(params.uri)
        if not file:
            return None
        workspace, files = self._workspace_of(file), []
        answers = self._answers(workspace)
        if not workspace.project:
            return None
        for loaded in workspace.project.loader.at_root.files:
            size = {"lines": len(loaded.document.lines), "tokens": visible_tokens(loaded.document)}
            files.append({"path": loaded.path, "uri": answers.uri(loaded.document.path), **size})
        return {"files": files}

    def _answers(self, workspace: Workspace, *asking: Buffer) -> Answers:
        """Once the workspace is up to date."""
        earlier_fault = workspace.fault
        workspace.refresh()
        if workspace.fault not in ("", earlier_fault):
            self._show(types.MessageType.Error, workspace.fault)
        return Answers(workspace, self.workspace.position_codec, *asking)

    def _workspace_of(self, file: str) -> Workspace:
        """Each file finds its own project, so one editor can hold several, and nested work trees too."""
        uris = [folder.uri for folder in self.workspace.folders.values()]
        roots = []
        for uri in *uris, self.workspace.root_uri or "":
            root = _file_of(uri)
            if root and Path(file).is_relative_to(root):
                roots.append(root)
        folder = Path(file)
        while not folder.is_dir() and folder.name:
            folder = folder.parent
        location = locate(str(folder), fallback=max(roots, key=len, default=None))
        workspace = self._workspaces.setdefault(location.root, Workspace(location))
        workspace.notice(set())
        return workspace

    def _disk_changed(self, workspace: Workspace, changed: set[str]) -> None:
        workspace.notice(changed)
        self._schedule()

    def _schedule(self, delay: float = 0) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(delay, self._refresh)

    def _refresh(self) -> None:
        for workspace in set(self._holders.values()):
            self._answers(workspace)
            for buffer in workspace.buffers.values():
                answers = Answers(workspace, self.workspace.position_codec, buffer)
                if buffer.path in workspace.findings or buffer.published:  # of other files we say nothing
                    findings = workspace.findings.get(buffer.path, [])
                    self._publish(buffer, [answers.diagnostic(finding) for finding in findings])
            if not workspace.watcher and (workspace.findings or workspace.fault or workspace.location.git):
                arguments = workspace, asyncio.get_running_loop()
                workspace.watcher = threading.Thread(target=self._watch, args=arguments, daemon=True)
                workspace.watcher.start()

    def _publish(self, buffer: Buffer, diagnostics: list[types.Diagnostic]) -> None:
        params = types.PublishDiagnosticsParams(buffer.uri, diagnostics, buffer.version)
        if params != buffer.published and not self.protocol.was_shut_down:
            buffer.published = params
            self.text_document_publish_diagnostics(params)

    def _watch(self, workspace: Workspace, loop: asyncio.AbstractEventLoop) -> None:
        """Many editors report no change to a file that is not open, so look for ourselves."""
        with suppress(RuntimeError):  # the loop has closed
            try:
                for changed in changes_in(workspace.location, self._stop):
                    # The first set is empty: the root stands for whatever happened before the watch began.
                    loop.call_soon_threadsafe(self._disk_changed, workspace, changed or {""})
            except DocCheckError as error:
                message = f"{error}; changes to other files will show when you save"
                loop.call_soon_threadsafe(self._show, types.MessageType.Warning, message)

    def _show(self, level: types.MessageType, message: str) -> None:
        self.window_show_message(types.ShowMessageParams(level, f"doc-check: {printable(message)}"))


def _file_of(uri: str) -> str | None:
    """The real path, or None for a buffer with no file here, such as `untitled:` or a diff view."""
    path = to_fs_path(uri)
    return path and os.path.realpath(path)
