//! Entry points that cannot be cancelled, for callers that have no `Control` yet.

use std::ops::Range;
use std::sync::Arc;

use tower_lsp::lsp_types::*;

use super::abilities::Abilities;
use super::commands::{Found, find_pattern};
use super::query::Query;
use crate::engine::{Control, Settings, Universe};
use crate::server::document::Document;

impl Abilities {
    pub(in crate::server) fn of(client: &ClientCapabilities) -> Self {
        Self::from_json(&serde_json::json!(client))
    }
}

impl Query {
    pub(in crate::server) fn hover(&self, position: Position) -> Option<Hover> {
        let hover = self.hover_at(position, &Control::default());
        let query =
            Query { document: self.document.clone(), memo: Arc::clone(&self.memo), ..*self };
        std::thread::spawn(move || query.finish_search(&Control::default()));
        hover
    }

    pub(in crate::server) fn hover_cell(
        &self,
        universe: &Universe,
        cell: (i64, i64),
    ) -> Option<Hover> {
        self.hover_in_game(universe, cell, &Control::default())
    }

    pub(in crate::server) fn code_actions(
        &self,
        params: &CodeActionParams,
    ) -> Vec<CodeActionOrCommand> {
        self.actions(params, &Control::default())
    }

    pub(in crate::server) fn resolve(&self, action: CodeAction) -> Result<CodeAction, String> {
        self.resolve_action(action, &Control::default())
    }

    pub(in crate::server) fn completion(&self, position: Position) -> Vec<CompletionItem> {
        self.completions(position, &Control::default())
    }

    pub(in crate::server) fn format(&self) -> Vec<TextEdit> {
        self.formatting(&Control::default())
    }

    pub(in crate::server) fn symbols(&self) -> DocumentSymbolResponse {
        self.outline(&Control::default())
    }
}

pub(in crate::server) fn pattern_at(
    document: &Document,
    span: Range<usize>,
) -> Option<Result<Found, String>> {
    find_pattern(document, span, Settings::default(), &Control::default())
}
