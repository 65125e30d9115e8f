//! Language features for pattern files, and for patterns inside other files.
//!
//! A document is searched for [`places`] that hold a pattern. Each has a text of its own, without
//! fences or comment marks, that the ordinary readers parse. Every feature is a function of a
//! snapshot of the document, and may block.

mod actions;
mod comments;
mod completion;
mod diagnostics;
mod fences;
mod hover;
mod memo;
mod outline;
mod places;

use std::ops::Range;
use std::sync::Arc;

use tower_lsp::lsp_types::{
    self as lsp, ClientCapabilities, Position, ServerCapabilities, TextEdit,
};

pub(super) use actions::action_uri;
pub(super) use memo::Memo;

use super::document::Document;
use crate::engine::{Control, Settings};
use crate::pattern::{self, Format, Pattern};
use actions::Rewrite;
use memo::Site;

/// What the editor can show and do.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Abilities {
    markdown: bool,
    versioned_edits: bool,
    resolves_edits: bool,
    nested_symbols: bool,
    /// Whether a completion may ask to be inserted with its indentation left alone.
    verbatim_completion: bool,
}

impl Abilities {
    pub(super) fn of(client: &ClientCapabilities) -> Self {
        let client = serde_json::to_value(client).unwrap_or_default();
        let has = |path: &str| client.pointer(path).is_some_and(|value| value == true);
        let lists = |path: &str, item: serde_json::Value| {
            client
                .pointer(path)
                .and_then(|list| list.as_array())
                .is_some_and(|it| it.contains(&item))
        };
        Abilities {
            markdown: lists("/textDocument/hover/contentFormat", "markdown".into()),
            versioned_edits: has("/workspace/workspaceEdit/documentChanges"),
            resolves_edits: lists(
                "/textDocument/codeAction/resolveSupport/properties",
                "edit".into(),
            ),
            nested_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            verbatim_completion: lists(
                "/textDocument/completion/completionItem/insertTextModeSupport/valueSet",
                1.into(),
            ),
        }
    }
}

pub(super) fn announce(server: &mut ServerCapabilities) {
    server.hover_provider = Some(true.into());
    server.completion_provider = Some(lsp::CompletionOptions::default());
    server.document_formatting_provider = Some(lsp::OneOf::Left(true));
    server.document_symbol_provider = Some(lsp::OneOf::Left(true));
    server.inlay_hint_provider = Some(lsp::OneOf::Left(true));
    let actions = lsp::CodeActionOptions { resolve_provider: Some(true), ..Default::default() };
    server.code_action_provider = Some(actions.into());
}

/// A snapshot of a document, with what is needed to answer questions about it.
pub(super) struct Query {
    pub document: Document,
    pub memo: Arc<Memo>,
    pub abilities: Abilities,
    pub settings: Settings,
    /// The editor runs a client of ours, which has a canvas and can ask for a number.
    pub is_managed: bool,
}

impl Query {
    fn sites(&self) -> Arc<[Site]> {
        self.memo.sites(&self.document, self.settings)
    }

    fn span(&self, range: lsp::Range) -> Range<usize> {
        let offset = |at| self.document.offset(at).unwrap_or(self.document.text.len_bytes());
        offset(range.start.min(range.end))..offset(range.end.max(range.start))
    }

    /// Rewraps each RLE that has no errors, and corrects its header.
    pub(super) fn format(&self) -> Vec<TextEdit> {
        let tidy = |site: &Site| {
            site.pattern().filter(|_| site.format() == Format::Rle)?;
            let text = pattern::tidy(site.text(), site.parsed()).ok()?;
            site.replacement(&self.document, &text)
        };
        self.sites().iter().filter_map(tidy).collect()
    }
}

/// A pattern in a document.
pub(super) struct Found {
    /// Its bytes, without any fences.
    pub span: Range<usize>,
    pub pattern: Pattern,
}

/// The pattern that a range of bytes stands for, or its first error. In a pattern file every range
/// stands for one. Elsewhere the range may hold nothing but white space outside the pattern.
pub(super) fn pattern_at(document: &Document, span: Range<usize>) -> Option<Result<Found, String>> {
    let sites = Memo::default().sites(document, Settings::default());
    let site = site_at(&sites, document, span)?;
    let span = site.place.span(0..site.text().len());
    Some(site.sound(document).map(|pattern| Found { span, pattern: pattern.clone() }))
}

/// The edits that rewrite the pattern at a position as a later generation.
pub(super) fn advance(
    document: &Document,
    position: Position,
    generations: u64,
    settings: Settings,
    control: &Control,
) -> Result<Vec<TextEdit>, String> {
    let sites = Memo::default().sites(document, settings);
    let site = document.offset(position).and_then(|at| site_at(&sites, document, at..at));
    let site = site.ok_or("there is no pattern at this position")?;
    Rewrite::Advance(generations).edits(site, document, control)
}

fn site_at<'a>(sites: &'a [Site], document: &Document, span: Range<usize>) -> Option<&'a Site> {
    let is_blank = |from: usize, to: usize| {
        from >= to || document.text.byte_slice(from..to).chars().all(char::is_whitespace)
    };
    let mut filled = sites.iter().filter(|site| !site.is_blank());
    filled.rfind(|Site { place, .. }| match place.home {
        places::Home::File => place.outer.start <= span.start,
        _ => {
            (span.start <= place.outer.end && place.outer.start <= span.end)
                && is_blank(span.start, place.outer.start)
                && is_blank(place.outer.end, span.end)
        }
    })
}
