//! The edits that put other text into a window.

use std::ops::Range;

use tower_lsp::lsp_types::TextEdit;

use super::change::Change;
use super::slots::{Contents, Window};
use crate::game::text;
use crate::server::document::Document;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::server) enum EditStyle {
    /// One edit for each slot that differs, from its first changed line to its last.
    #[default]
    Block,
    /// For an editor that rewrites the line ends in an edit: no edit takes in a `\r` that is to
    /// stay, nor the end of the last line.
    BetweenLineEnds,
}

impl Window {
    /// The edits that turn `from`, which the document holds, into `to`.
    pub(in crate::server) fn edits(
        &self,
        document: &Document,
        (from, to): (&Contents, &Contents),
        style: EditStyle,
    ) -> Vec<TextEdit> {
        let slots = self.spans.iter().zip(from.iter().zip(to)).filter(|(_, (from, to))| from != to);
        let changes = slots.flat_map(|(span, (from, to))| match style {
            EditStyle::Block => vec![Change::by_lines(span.start, from, to)],
            EditStyle::BetweenLineEnds => between_line_ends(span.start, from, to),
        });
        changes.map(|change| change.edit(document)).collect()
    }

    /// Edits that put the original in place of `contents`, which the editor has not reported.
    /// Each reaches to the end of its last line, so it is right for any text with the same lines.
    pub(in crate::server) fn sweeping_edits(
        &self,
        document: &Document,
        contents: &Contents,
        style: EditStyle,
    ) -> Vec<TextEdit> {
        let (document, spans) = self.filled(document, contents);
        let slots = spans.into_iter().zip(contents.iter().zip(self.original()));
        let changes = slots.flat_map(|(span, (from, to))| match style {
            EditStyle::BetweenLineEnds if to.contains('\r') => line_by_line(span.start, from, to),
            _ => vec![Change { span, text: to.clone() }],
        });
        let edit = |Change { span, text }: Change| {
            let mut edit = document.edit(span.clone(), &text);
            let next = (document.text.get_byte(span.end), style);
            // To such an editor, the end of the line may lie past a `\r`.
            let is_before_return = next == (Some(b'\r'), EditStyle::BetweenLineEnds);
            if document.is_line_end(span.end) && !text.ends_with(['\n', '\r']) && !is_before_return
            {
                edit.range.end.character = i32::MAX as u32;
            }
            edit
        };
        changes.map(edit).collect()
    }
}

fn between_line_ends(start: usize, old: &str, new: &str) -> Vec<Change> {
    let at = |span: &Range<usize>| &old[span.start - start..span.end - start];
    if old.contains('\r') || new.contains('\r') {
        let mut changes = line_by_line(start, old, new);
        changes.retain(|change| at(&change.span) != change.text);
        return changes;
    }
    let mut change = Change::by_lines(start, old, new);
    if at(&change.span).ends_with('\n') && change.text.ends_with('\n') {
        change.span.end -= 1;
        change.text.pop();
    }
    vec![change]
}

/// A change for each line of `new`, up to the next line end of its kind in `old`. Once there is no
/// such line end, one change has the rest.
fn line_by_line(start: usize, old: &str, new: &str) -> Vec<Change> {
    let (mut changes, mut old_done, mut new_done) = (Vec::new(), 0, 0);
    for (line, ending) in text::lines(new) {
        let mut length = 0;
        let is_found = text::lines(&old[old_done..]).any(|(old_line, old_ending)| {
            length += old_line.len() + old_ending.len();
            old_ending == ending
        });
        if !is_found {
            changes.push(Change::least(start + old_done, &old[old_done..], &new[new_done..]));
            break;
        }
        let span = start + old_done..start + old_done + length - ending.len();
        changes.push(Change { span, text: line.into() });
        (old_done, new_done) = (old_done + length, new_done + line.len() + ending.len());
    }
    changes.pop_if(|last| last.span.is_empty() && last.text.is_empty() && old.ends_with('\n'));
    changes
}
