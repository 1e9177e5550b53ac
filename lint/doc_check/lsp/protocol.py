"""The messages that the server answers."""

from typing import BinaryIO

from lsprotocol import types

from doc_check.lsp.server import Server


def serve(reader: BinaryIO, writer: BinaryIO) -> bool:
    """Serve until the editor leaves. True when it asked us to shut down first."""
    server = Server()
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_did_open)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_did_change)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(_did_save)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_did_close)
    server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(_did_change_files)
    server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)(_did_change_configuration)
    server.feature(types.TEXT_DOCUMENT_DEFINITION)(_definition)
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))(_fixes)
    server.feature(types.SHUTDOWN)(_shutdown)
    try:
        server.start_io(reader, writer)
    finally:
        server.stop_watching()
    return server.was_shut_down


# pygls passes the server to a handler whose first parameter is named `ls`.
def _did_open(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    ls.opened(document.uri, document.text, document.version)


def _did_change(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    if params.content_changes:
        ls.changed(params.text_document.uri, params.content_changes[-1].text, params.text_document.version)


def _did_save(ls: Server, params: types.DidSaveTextDocumentParams) -> None:
    ls.saved(params.text_document.uri)


def _did_close(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    ls.closed(params.text_document.uri)


def _did_change_files(ls: Server, params: types.DidChangeWatchedFilesParams) -> None:
    ls.touched(change.uri for change in params.changes)


def _did_change_configuration(ls: Server, params: types.DidChangeConfigurationParams) -> None:
    """Editors send this unasked. Our settings are in the project, where the command line finds them too."""


def _definition(ls: Server, params: types.DefinitionParams) -> list[types.Location]:
    answers = ls.answers(params.text_document.uri)
    return list(answers.definitions(params.position)) if answers else []


def _fixes(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    wanted = not params.context.only or types.CodeActionKind.QuickFix in params.context.only
    answers = ls.answers(params.text_document.uri) if wanted else None
    return list(answers.quick_fixes(params.range)) if answers else []


def _shutdown(ls: Server, params: None) -> None:
    ls.was_shut_down = True
