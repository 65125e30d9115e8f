//! The methods of standard LSP. Each changes its state before its first `await`.

use std::sync::Arc;

use ropey::Rope;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;
use tower_lsp::{ClientSocket, LanguageServer, LspService};

use super::document::Document;
use super::editor::Editor;
use super::fault::Fault;
use super::tab::Tabs;
use super::{actions, commands, language, queries, recovery};

pub(super) struct Backend {
    pub(super) editor: Arc<Editor>,
    pub(super) tabs: Arc<Tabs>,
}

pub(super) fn service() -> (LspService<Backend>, ClientSocket) {
    LspService::build(|client| Backend {
        editor: Arc::new(Editor::new(client)),
        tabs: Arc::default(),
    })
    .custom_method("life/original", Backend::original)
    .custom_method("life/recoveries", Backend::recoveries)
    .custom_method("life/recovery", Backend::recovery)
    .custom_method("life/create", Backend::create)
    .custom_method("life/canvas", Backend::canvas)
    .custom_method("life/export", Backend::export)
    .custom_method("life/save", Backend::save)
    .custom_method("life/patterns", Backend::patterns)
    .custom_method("window/workDoneProgress/cancel", Backend::cancel_progress)
    .finish()
}

impl Backend {
    pub(super) fn document(
        &self,
        uri: Url,
        language: String,
        version: i32,
        text: &str,
    ) -> Document {
        Document {
            uri,
            language,
            version,
            text: Rope::from(text),
            encoding: self.editor.features().encoding,
        }
    }

    /// The transport had to mend this document's text.
    pub(super) fn distrust(&self, uri: &Url) {
        if let Ok(tab) = self.tabs.get(uri) {
            tab.state().is_mended = true;
            let message = format!(
                "{uri} holds a lone surrogate or bytes that are not UTF-8; no game starts on those lines"
            );
            self.editor.notify::<notification::LogMessage>(LogMessageParams {
                typ: MessageType::ERROR,
                message,
            });
        }
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let features = self.editor.meet(&params.capabilities);
        self.editor.configure(&params.initialization_options.unwrap_or_default());
        let is_unmanaged = !self.editor.settings().managed;
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            will_save: None,
            will_save_wait_until: Some(is_unmanaged),
            save: Some(TextDocumentSyncSaveOptions::Supported(true)),
        };
        let mut capabilities = ServerCapabilities {
            position_encoding: Some(features.encoding.kind()),
            text_document_sync: Some(sync.into()),
            execute_command_provider: Some(ExecuteCommandOptions {
                commands: commands::NAMES.map(Into::into).into(),
                work_done_progress_options: WorkDoneProgressOptions {
                    work_done_progress: Some(true),
                },
            }),
            code_lens_provider: is_unmanaged.then_some(CodeLensOptions { resolve_provider: None }),
            ..Default::default()
        };
        language::announce(&mut capabilities);
        let server_info = Some(ServerInfo {
            name: "life-ls".into(),
            version: Some(env!("CARGO_PKG_VERSION").into()),
        });
        Ok(InitializeResult { capabilities, server_info })
    }

    async fn shutdown(&self) -> Result<()> {
        for tab in self.tabs.all() {
            let uri = tab.state().document.uri.clone();
            self.tabs.close(&uri);
        }
        Ok(())
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        self.editor.configure(&params.settings["life-ls"]);
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, language_id, version, text } = params.text_document;
        let tab =
            self.tabs.open(&self.editor, self.document(uri.clone(), language_id, version, &text));
        drop(text);
        queries::review(&tab);
        if self.editor.settings().managed {
            return;
        }
        let started = if commands::is_copy(&uri) {
            let arguments = vec![json!({ "uri": uri, "journal": false })];
            let play = ExecuteCommandParams {
                command: "life.play".into(),
                arguments,
                ..Default::default()
            };
            commands::execute(&self.tabs, play).await.map(drop)
        } else {
            recovery::offer(tab).await
        };
        if let Err(fault) = started {
            self.editor.show(MessageType::ERROR, format!("Life: {fault}"));
        }
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        if let Ok(tab) = self.tabs.get(&params.text_document.uri) {
            tab.state().change(params.text_document.version, params.content_changes);
            tab.changed.notify_waiters();
            queries::review(&tab);
        }
    }

    async fn will_save_wait_until(
        &self,
        params: WillSaveTextDocumentParams,
    ) -> Result<Option<Vec<TextEdit>>> {
        let Ok(tab) = self.tabs.get(&params.text_document.uri) else { return Ok(None) };
        Ok(commands::before_save(&tab).await)
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        if let Ok(tab) = self.tabs.get(&params.text_document.uri) {
            tab.state().saved();
        }
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.tabs.close(&params.text_document.uri);
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        Ok(Some(commands::execute(&self.tabs, params).await?))
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let Ok(tab) = self.tabs.get(&params.text_document.uri) else { return Ok(None) };
        let of_game = match self.editor.settings().managed {
            true => Vec::new(),
            false => actions::code_actions(&tab.state(), &params),
        };
        let uri = params.text_document.uri.clone();
        let of_patterns =
            queries::ask(&self.tabs, &uri, move |query, _| query.code_actions(&params));
        Ok(Some(of_patterns.await?.into_iter().flatten().chain(of_game).collect()))
    }

    async fn code_action_resolve(&self, action: CodeAction) -> Result<CodeAction> {
        let Some(uri) = language::action_uri(&action) else { return Ok(action) };
        let resolved = queries::ask(&self.tabs, &uri, |query, _| query.resolve(action)).await?;
        Ok(resolved.ok_or(Fault::Changed)?.map_err(Fault::Failed)?)
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let place = params.text_document_position_params;
        Ok(queries::hover(&self.tabs, &place.text_document.uri, place.position).await?)
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position;
        let items = queries::ask(&self.tabs, &text_document.uri, move |query, _| {
            query.completion(position)
        });
        Ok(items.await?.map(Into::into))
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        Ok(queries::ask(&self.tabs, &params.text_document.uri, |query, _| query.format()).await?)
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        let InlayHintParams { text_document, range, .. } = params;
        let hints = queries::ask(&self.tabs, &text_document.uri, move |query, control| {
            query.inlay_hints(range, control)
        });
        Ok(hints.await?)
    }

    async fn document_symbol(
        &self,
        params: DocumentSymbolParams,
    ) -> Result<Option<DocumentSymbolResponse>> {
        Ok(queries::ask(&self.tabs, &params.text_document.uri, |query, _| query.symbols()).await?)
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        Ok(self
            .tabs
            .get(&params.text_document.uri)
            .ok()
            .map(|tab| actions::code_lenses(&tab.state())))
    }
}
