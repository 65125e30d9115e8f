//! A document's patterns at a glance: the outline, and a hint with each one's fate.

use std::ops::Range;

use tower_lsp::lsp_types::{
    self as lsp, DocumentSymbol, DocumentSymbolResponse, InlayHint, InlayHintTooltip, Location,
    SymbolInformation, SymbolKind,
};

use super::budget::{MAX_HINTS, MAX_SYMBOLS};
use super::query::Query;
use super::site::Site;
use crate::engine::Control;
use crate::pattern::lines::filled_lines;

impl Query {
    #[expect(deprecated, reason = "the types cannot be built without their deprecated field")]
    pub(in crate::server) fn outline(&self, control: &Control) -> DocumentSymbolResponse {
        let survey = self.survey(control);
        let sites = survey.sites.iter().take_while(|_| !control.is_cancelled());
        let symbols =
            sites.filter(|site| site.is_sure() && !site.is_blank()).take(MAX_SYMBOLS).map(|site| {
                let summary = survey.summary(site, control);
                let name = summary.and_then(|summary| summary.name.clone());
                DocumentSymbol {
                    name: name.unwrap_or_else(|| format!("{} pattern", site.format())),
                    detail: summary.and_then(|summary| summary.figures.clone()),
                    kind: if self.abilities.object_symbols {
                        SymbolKind::OBJECT
                    } else {
                        SymbolKind::CONSTANT
                    },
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

    /// The fate of each pattern in `range`, as far as the budget goes.
    pub(in crate::server) fn inlay_hints(
        &self,
        range: lsp::Range,
        control: &Control,
    ) -> Vec<InlayHint> {
        let (survey, span) = (self.survey(control), self.span(range));
        let hint = |site: &Site| {
            let end = self.document.line(self.document.text.byte_to_line(first_line(site).end)).end;
            let fate = (span.start..=span.end)
                .contains(&end)
                .then(|| survey.fate_in_budget(site, control))??;
            // VS Code cuts a hint off at 43 characters.
            let label = fate.headline.split(", heading").next()?.to_owned();
            let advice =
                (!fate.is_final()).then(|| "Hover over the pattern for a longer search.".into());
            Some(InlayHint {
                position: self.document.position(end),
                label: label.into(),
                kind: None,
                text_edits: None,
                tooltip: advice.or(fate.detail).map(InlayHintTooltip::String),
                padding_left: Some(true),
                padding_right: None,
                data: None,
            })
        };
        let sites = survey.sites.iter().take_while(|_| !control.is_cancelled());
        sites.filter(|site| site.is_sure()).filter_map(hint).take(MAX_HINTS).collect()
    }
}

/// The document's bytes for the first line that is no comment.
fn first_line(site: &Site) -> Range<usize> {
    let first = filled_lines(site.text()).find(|line| !line.text.starts_with(['#', '!']));
    site.place.span(first.map_or(0..0, |line| line.span()))
}
