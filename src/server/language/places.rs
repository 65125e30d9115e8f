//! Where a document has patterns.

use std::path::Path;

use super::excerpt::{Excerpt, Row};
use super::{comments, fences};
use crate::engine::Control;
use crate::game::text;
use crate::pattern::{self, Format, rle};
use crate::server::document::Document;

/// The patterns of a document, in order. The list means nothing once `control` is cancelled.
pub(super) fn find(document: &Document, control: &Control) -> Vec<Excerpt> {
    let source = String::from(&document.text);
    if let Some(format) = declared_format(document, &source, control) {
        return whole_file(&source, format, control);
    }
    let mut start = 0;
    let rows = text::lines(&source).map(|(text, ending)| {
        start += text.len() + ending.len();
        Row { start: start - text.len() - ending.len(), text }
    });
    let rows: Vec<_> = rows.take_while(|_| !control.is_cancelled()).collect();
    let (mut found, mut done) = (Vec::new(), 0);
    for (lines, block) in fences::find(&rows, control) {
        found.extend(comments::find(&rows[done..lines.start], control));
        found.push(block);
        done = lines.end;
    }
    found.extend(comments::find(&rows[done..], control));
    // `detect` also accepts a text that only holds a pattern, under a title or in a fence. Such a
    // text is not a pattern file, or an edit would rewrite the prose too.
    let is_all_of_it = |only: &Excerpt| only.text.trim().len() == source.trim().len();
    match pattern::detect(&source) {
        Some(format) if found.iter().all(is_all_of_it) && !source.contains("```") => {
            whole_file(&source, format, control)
        }
        _ => found,
    }
}

/// The format of a document whose name or language says that it is a pattern file.
fn declared_format(document: &Document, source: &str, control: &Control) -> Option<Format> {
    let path = Path::new(document.uri.path());
    let (language, named) = (document.language.to_lowercase(), Format::from_path(path));
    let spoken = fences::format_of(&language);
    // lex, Lisp, m4 and Monkey C use the same extensions.
    let is_shared = matches!(named, Some(Format::Bell | Format::Macrocell));
    let is_ours = || pattern::detect(source).is_some() || pattern::starts_with_keys(source);
    if spoken.is_none() && (named.is_none() || is_shared && !is_ours()) {
        return None;
    }
    pattern::recognize(source, path, control).or(spoken)
}

fn whole_file(source: &str, format: Format, control: &Control) -> Vec<Excerpt> {
    let (mut found, mut start) = (Vec::new(), 0);
    while format == Format::Rle
        && !control.is_cancelled()
        && let Some(length) = rle::next_pattern(&source[start..])
    {
        found.push(Excerpt::of_file(source, start..start + length, format));
        start += length;
    }
    found.push(Excerpt::of_file(source, start..source.len(), format));
    found
}
