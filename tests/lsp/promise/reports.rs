//! The ways in which editors report one and the same change.

use std::ops::Range;

use crate::client::Editor;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Report {
    /// As it was made.
    Exact,
    /// From its first changed character to its last.
    Least,
    /// From its first changed line to its last.
    Lines,
    /// As a whole new text.
    Whole,
    /// As a deletion and then an insertion, each in its own notification.
    Split,
    /// Each changed line in its own notification, from the bottom up.
    Rows,
}

pub type Change = (Range<usize>, String);

/// Whether an offset lies between the halves of a `\r\n`, which no position can name.
pub fn splits_ending(text: &str, at: usize) -> bool {
    text[..at].ends_with('\r') && text[at..].starts_with('\n')
}

impl Report {
    /// Makes `changes`, which are in an order in which they can be made, and reports them this way.
    pub fn make(self, editor: &mut Editor, uri: &str, changes: Vec<Change>) {
        let old = editor.text(uri).to_owned();
        let mut new = old.clone();
        changes.iter().for_each(|(span, text)| new.replace_range(span.clone(), text));
        let is_line_start = |text: &str, at: usize| at == 0 || text[..at].ends_with('\n');
        let lines = || narrowed(&old, &new, |text, at| at == text.len() || is_line_start(text, at));
        let (old_rows, new_rows) = (rows(&old), rows(&new));
        match self {
            _ if old == new => {}
            Self::Exact => editor.change(uri, changes),
            Self::Whole => editor.replace_all(uri, &new),
            Self::Least => {
                let may_cut =
                    |text: &str, at| text.is_char_boundary(at) && !splits_ending(text, at);
                editor.change(uri, vec![narrowed(&old, &new, may_cut)]);
            }
            Self::Split => editor.together(|editor| {
                let (span, text) = lines();
                editor.edit(uri, span.clone(), "");
                editor.edit(uri, span.start..span.start, &text);
            }),
            Self::Rows if old_rows.len() == new_rows.len() => editor.together(|editor| {
                for (from, to) in old_rows.into_iter().zip(new_rows).rev() {
                    if old[from.clone()] != new[to.clone()] {
                        editor.edit(uri, from, &new[to]);
                    }
                }
            }),
            Self::Lines | Self::Rows => editor.change(uri, vec![lines()]),
        }
        assert_eq!(editor.text(uri), new);
    }
}

fn rows(text: &str) -> Vec<Range<usize>> {
    let mut start = 0;
    let row = |row: &str| {
        start += row.len();
        start - row.len()..start
    };
    text.split_inclusive('\n').map(row).collect()
}

/// The change from `old` to `new` without what they share at either end.
fn narrowed(old: &str, new: &str, may_cut: impl Fn(&str, usize) -> bool) -> Change {
    let may_cut = |text: &str, at| text.is_char_boundary(at) && may_cut(text, at);
    let same = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
    let head = (0..=same).rfind(|&at| may_cut(old, at) && may_cut(new, at)).unwrap();
    let pairs = old[head..].bytes().rev().zip(new[head..].bytes().rev());
    let same = pairs.take_while(|(a, b)| a == b).count();
    let is_cut = |tail: &usize| may_cut(old, old.len() - tail) && may_cut(new, new.len() - tail);
    let tail = (0..=same).rfind(is_cut).unwrap();
    (head..old.len() - tail, new[head..new.len() - tail].into())
}
