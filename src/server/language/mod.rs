//! Language features for patterns.

use std::ops::Range;

use tower_lsp::lsp_types::{Position, TextEdit};

use super::document::Document;
use crate::engine::{Control, Settings};
use crate::pattern::{self, Pattern};

pub(super) struct Found {
    pub(super) span: Range<usize>,
    pub(super) pattern: Pattern,
}

pub(super) fn pattern_at(document: &Document, _: Range<usize>) -> Option<Result<Found, String>> {
    [".rle", ".cells", ".lif", ".mc"]
        .iter()
        .find(|extension| document.uri.path().ends_with(**extension))?;
    let (text, span) = (document.text.to_string(), 0..document.text.len_bytes());
    Some(
        pattern::read(text.as_bytes())
            .map(|pattern| Found { span, pattern })
            .map_err(|error| error.to_string()),
    )
}

pub(super) fn advance(
    _: &Document,
    _: Position,
    _: u64,
    _: Settings,
    _: &Control,
) -> Result<Vec<TextEdit>, String> {
    Err("there is no pattern at this position".into())
}
