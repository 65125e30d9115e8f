//! A document's patterns at a glance: the outline, and a hint with each one's fate.

use std::ops::Range;

use tower_lsp::lsp_types::{
    self as lsp, DocumentSymbol, DocumentSymbolResponse, InlayHint, InlayHintTooltip, Location,
    SymbolInformation, SymbolKind,
};

use super::Query;
use super::hover::shortened;
use super::memo::Site;
use crate::analysis;
use crate::engine::Control;
use crate::pattern::lines::filled_lines;

impl Query {
    #[expect(deprecated, reason = "the types cannot be built without their deprecated field")]
    pub(in crate::server) fn symbols(&self) -> DocumentSymbolResponse {
        let sites = self.sites();
        let symbols = sites.iter().filter(|site| !site.is_blank()).map(|site| {
            let universe = site.pattern().map(|pattern| &pattern.universe);
            let own = site.parsed().pattern.name.as_deref().map(shortened);
            let known = || Some(analysis::name_of(universe?)?.name.to_owned());
            let name = own.filter(|name| !name.trim().is_empty()).or_else(known);
            DocumentSymbol {
                name: name.unwrap_or_else(|| format!("{} pattern", site.format())),
                detail: universe.map(analysis::figures),
                kind: SymbolKind::OBJECT,
                tags: None,
                deprecated: None,
                range: self.document.range(site.place.outer.clone()),
                selection_range: self.document.range(first_line(site)),
                children: None,
            }
        });
        if self.abilities.nested_symbols {
            return DocumentSymbolResponse::Nested(symbols.collect());
        }
        let flat = |symbol: DocumentSymbol| SymbolInformation {
            name: symbol.name,
            kind: symbol.kind,
            tags: None,
            deprecated: None,
            location: Location::new(self.document.uri.clone(), symbol.range),
            container_name: None,
        };
        DocumentSymbolResponse::Flat(symbols.map(flat).collect())
    }

    /// Waits for the fate of each pattern in `range`, until `control` is cancelled.
    pub(in crate::server) fn inlay_hints(
        &self,
        range: lsp::Range,
        control: &Control,
    ) -> Vec<InlayHint> {
        let (sites, span) = (self.sites(), self.span(range));
        let hint = |site: &Site| {
            let end = self.document.line(self.document.text.byte_to_line(first_line(site).end)).end;
            let is_wanted = (span.start..=span.end).contains(&end) && !control.is_cancelled();
            let report = is_wanted.then(|| site.study())??.finish(control)?;
            // VS Code cuts a hint off at 43 characters.
            let label = report.headline().split(", heading").next()?.to_owned();
            Some(InlayHint {
                position: self.document.position(end),
                label: label.into(),
                kind: None,
                text_edits: None,
                tooltip: report.detail().map(InlayHintTooltip::String),
                padding_left: Some(true),
                padding_right: None,
                data: None,
            })
        };
        sites.iter().filter_map(hint).collect()
    }
}

/// The document's bytes for the first line that is no comment.
fn first_line(site: &Site) -> Range<usize> {
    let first = filled_lines(site.text()).find(|line| !line.text.starts_with(['#', '!']));
    site.place.span(first.map_or(0..0, |line| line.span()))
}
