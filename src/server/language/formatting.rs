//! Formatting a document's patterns.

use tower_lsp::lsp_types::TextEdit;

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
            site.subject.syntax == Format::Rle.into()
                && site.is_checked()
                && site.place.home != Home::Lines
                && site.place.stands_free()
        };
        survey.sites.iter().filter(is_ours).filter_map(tidy).collect()
    }
}
