//! Formatting a document's patterns.

use tower_lsp::lsp_types::TextEdit;

use super::places;
use super::query::Query;
use super::site::Site;
use crate::engine::Control;
use crate::pattern::{self, Format, Home};

impl Query {
    /// Rewraps each RLE that has no errors, and corrects its header. Editors format on saving, so
    /// what stands in a comment or a literal is left alone.
    pub(in crate::server) fn formatting(&self, control: &Control) -> Vec<TextEdit> {
        let survey = self.survey(control);
        let tidy = |site: &Site| {
            let parsed = survey.read(site, control).filter(|it| it.first_error().is_none())?;
            let text = pattern::tidy_rle(site.text(), &parsed, control).ok()?;
            site.replacement(&self.document, &text)
        };
        let is_ours = |site: &&Site| {
            let is_free = match site.place.home {
                Home::File => true,
                Home::Block { .. } => places::is_prose(&self.document),
                Home::Lines | Home::Inline => false,
            };
            is_free && site.is_checked() && site.subject.syntax == Format::Rle.into()
        };
        survey.sites.iter().filter(is_ours).filter_map(tidy).collect()
    }
}
