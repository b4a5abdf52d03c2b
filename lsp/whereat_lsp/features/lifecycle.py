"""Notifications about the session: its start, its settings, its folders and its documents."""

from pathlib import Path

from lsprotocol import types

from whereat_lsp.phases import exit_with
from whereat_lsp.session import Session


def initialize(session: Session, params: types.InitializeParams) -> None:
    exit_with(params.process_id)
    session.configure(params.initialization_options)
    uris = [folder.uri for folder in params.workspace_folders or ()]
    for uri in uris or [session.workspace.root_uri or Path.cwd().as_uri()]:
        session.folders.add(uri)


def initialized(session: Session, params: types.InitializedParams) -> None:
    session.follow_folders()


def configuration_changed(session: Session, params: types.DidChangeConfigurationParams) -> None:
    if isinstance(params.settings, dict) and "whereat" in params.settings:
        session.configure(params.settings["whereat"])


def folders_changed(session: Session, params: types.DidChangeWorkspaceFoldersParams) -> None:
    for folder in params.event.removed:
        session.folders.remove(folder.uri)
    for folder in params.event.added:
        session.folders.add(folder.uri)
    session.follow_folders()


def opened(session: Session, params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    session.documents.open(document.uri, document.language_id, document.text)


def changed(session: Session, params: types.DidChangeTextDocumentParams) -> None:
    if params.content_changes:
        session.documents.change(params.text_document.uri, params.content_changes[-1].text)


def saved(session: Session, params: types.DidSaveTextDocumentParams) -> None:
    session.documents.save(params.text_document.uri)


def closed(session: Session, params: types.DidCloseTextDocumentParams) -> None:
    session.documents.close(params.text_document.uri)


HANDLERS = {
    types.INITIALIZE: initialize,
    types.INITIALIZED: initialized,
    types.WORKSPACE_DID_CHANGE_CONFIGURATION: configuration_changed,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: folders_changed,
    types.TEXT_DOCUMENT_DID_OPEN: opened,
    types.TEXT_DOCUMENT_DID_CHANGE: changed,
    types.TEXT_DOCUMENT_DID_SAVE: saved,
    types.TEXT_DOCUMENT_DID_CLOSE: closed,
}
