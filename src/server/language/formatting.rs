//! Formatting a document's patterns.

use tower_lsp::lsp_types::TextEdit;

use super::query::Query;
use super::site::Site;
use crate::engine::Control;
use crate::pattern::{self, Format};

impl Query {
    /// Rewraps each RLE that has no errors, and corrects its header.
    pub(in crate::server) fn formatting(&self, control: &Control) -> Vec<TextEdit> {
        let survey = self.survey(control);
        let tidy = |site: &Site| {
            let parsed = survey.read(site, control).filter(|it| it.first_error().is_none())?;
            let text = pattern::tidy_rle(site.text(), &parsed, control).ok()?;
            site.replacement(&self.document, &text)
        };
        survey.sites.iter().filter(|site| site.format() == Format::Rle).filter_map(tidy).collect()
    }
}
