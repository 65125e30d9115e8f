//! Entry points that cannot be cancelled, for callers that have no `Control` yet.

use std::path::Path;

use super::rewrite::{RewriteError, replace_cells, tidy_rle};
use super::write::{save_as, to_text};
use super::{Format, Parsed, Pattern, WriteError};
use crate::engine::{Control, Universe};

pub(crate) fn written(pattern: &Pattern, format: Format) -> Result<String, WriteError> {
    to_text(pattern, format, &Control::default())
}

pub(crate) fn save(pattern: &Pattern, path: &Path) -> Result<(), WriteError> {
    save_as(pattern, path, &Control::default())
}

pub(crate) fn rewrite(text: &str, format: Format, cells: Universe) -> Result<String, RewriteError> {
    replace_cells(text, format, &cells, &Control::default())
}

pub(crate) fn tidy(text: &str, parsed: &Parsed) -> Result<String, WriteError> {
    tidy_rle(text, parsed, &Control::default())
}
