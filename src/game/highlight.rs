//! The styles of source code, for a front end that has none of its own.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use two_face::re_exports::syntect::easy::ScopeRangeIterator;
use two_face::re_exports::syntect::parsing::{
    ParseState, Scope, ScopeStack, SyntaxReference, SyntaxSet,
};
use unicode_segmentation::UnicodeSegmentation;

use super::style::{Style, Styles};
use super::text;
use crate::engine::Control;

/// The grammars are regular expressions, whose time on a line can grow much faster than its length.
/// So only this many bytes of a line are read, and what is not reached in time has no style.
const LONGEST_LINE: usize = 400;
const PATIENCE: Duration = Duration::from_secs(10);
/// How many lines are read before the first one that is wanted, and in all.
const CONTEXT: usize = 400;
const MOST_LINES: usize = 3000;

static GRAMMARS: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);

/// The first of these that a scope starts with gives its style. The innermost such scope counts.
const CLASSES: &[(&str, Style)] = &[
    ("comment", Style::COMMENT),
    ("markup.quote", Style::COMMENT),
    ("string", Style::STRING),
    ("markup.raw", Style::STRING),
    ("markup.inserted", Style::STRING),
    ("constant", Style::NUMBER),
    ("support.constant", Style::NUMBER),
    ("markup.bold", Style::NUMBER),
    ("keyword.operator", Style::TEXT),
    ("keyword.control", Style::CONTROL),
    ("markup.deleted", Style::CONTROL),
    ("keyword", Style::KEYWORD),
    ("storage", Style::KEYWORD),
    ("variable.language", Style::KEYWORD),
    ("entity.name.tag", Style::KEYWORD),
    ("entity.name.section", Style::KEYWORD),
    ("markup.heading", Style::KEYWORD),
    ("entity.name.function", Style::FUNCTION),
    ("variable.function", Style::FUNCTION),
    ("support.function", Style::FUNCTION),
    ("support.macro", Style::FUNCTION),
    ("markup.underline.link", Style::FUNCTION),
    ("entity.other.attribute-name", Style::VARIABLE),
    ("entity", Style::TYPE),
    ("support", Style::TYPE),
    ("markup.italic", Style::TYPE),
    ("variable", Style::VARIABLE),
];

/// The LSP names of languages that their grammars do not know, each with one that they do.
const ALIASES: &[(&str, &str)] = &[
    ("csharp", "cs"),
    ("fsharp", "fs"),
    ("javascriptreact", "tsx"),
    ("jsonc", "json"),
    ("objective-cpp", "mm"),
    ("shellscript", "sh"),
    ("typescriptreact", "tsx"),
];

/// What may tell a text's language. Failing both, its first line may.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hints<'a> {
    /// As LSP names it.
    pub(crate) language: Option<&'a str>,
    pub(crate) path: Option<&'a Path>,
}

/// The styles of `source` from the byte `wanted` on. A language that is not known has none.
pub(crate) fn classify(source: &str, wanted: usize, hints: Hints, control: &Control) -> Styles {
    let Some(grammar) = grammar(source, hints) else { return Styles::default() };
    let classes: Vec<_> =
        CLASSES.iter().filter_map(|&(name, style)| Some((Scope::new(name).ok()?, style))).collect();
    let class = |scope: &Scope| classes.iter().find(|(class, _)| class.is_prefix_of(*scope));
    let (mut parser, mut scopes, mut spans) = (ParseState::new(grammar), ScopeStack::new(), vec![]);
    let is_code = grammar.scope.build_string().starts_with("source.");
    let line_ends = memchr::memrchr_iter(b'\n', &source.as_bytes()[..wanted]);
    let mut start = line_ends.map(|end| end + 1).nth(CONTEXT).unwrap_or(0);
    let deadline = Instant::now() + PATIENCE;
    for (whole, ending) in text::lines(&source[start..]).take(MOST_LINES) {
        if control.is_cancelled() || Instant::now() > deadline {
            break;
        }
        let fitting = whole.char_indices().find(|&(offset, _)| offset >= LONGEST_LINE);
        let line = format!("{}\n", &whole[..fitting.map_or(whole.len(), |(offset, _)| offset)]);
        // A line that is cut may leave a string open, so the next goes on as if it were not there.
        let before = fitting.map(|_| (parser.clone(), scopes.clone()));
        let Ok(changes) = parser.parse_line(&line, &GRAMMARS) else { break };
        for (span, change) in ScopeRangeIterator::new(&changes, &line) {
            let found =
                scopes.apply(change).ok().and(scopes.as_slice().iter().rev().find_map(class));
            let span = start + span.start..start + span.end.min(whole.len());
            match found {
                Some(&(_, style)) => spans.push((span, style)),
                None if is_code => spans.extend(names(source, span)),
                None => {}
            }
        }
        (parser, scopes) = before.unwrap_or((parser, scopes));
        start += whole.len() + ending.len();
    }
    spans.into_iter().collect()
}

/// The names in a span that the grammar has left plain. Editors colour those too.
fn names(source: &str, span: Range<usize>) -> impl Iterator<Item = (Range<usize>, Style)> {
    let words = source.get(span.clone()).unwrap_or("").split_word_bound_indices();
    words.filter_map(move |(offset, word)| {
        let first = word.chars().next().filter(|&it| it.is_alphabetic() || it == '_')?;
        let style = if first.is_uppercase() { Style::TYPE } else { Style::VARIABLE };
        Some((span.start + offset..span.start + offset + word.len(), style))
    })
}

fn grammar(source: &str, Hints { language, path }: Hints) -> Option<&'static SyntaxReference> {
    let alias = ALIASES.iter().find(|&&(name, _)| Some(name) == language);
    let language = alias.map(|&(_, known)| known).or(language);
    let names = path.into_iter().flat_map(|path| [path.file_name(), path.extension()]);
    let mut names = names.filter_map(|name| name?.to_str());
    let first_line = text::lines(source).next().filter(|(line, _)| line.len() <= LONGEST_LINE);
    (language.and_then(|name| GRAMMARS.find_syntax_by_token(name)))
        .or_else(|| names.find_map(|name| GRAMMARS.find_syntax_by_extension(name)))
        .or_else(|| GRAMMARS.find_syntax_by_first_line(first_line?.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The style of the first byte of each of `words`.
    fn styles<const N: usize>(source: &str, hints: Hints, words: [&str; N]) -> [Style; N] {
        let styles = classify(source, 0, hints, &Control::default());
        words.map(|word| styles.at(source.find(word).unwrap()))
    }

    fn file(name: &str) -> Hints<'_> {
        Hints { path: Some(Path::new(name)), language: None }
    }

    #[test]
    fn code_falls_into_classes() {
        let source = "/* a\r\n long é */ fn main() { if x { \"text\" } else { 42 } }";
        assert_eq!(
            styles(source, file("src/a.rs"), ["long", "fn", "main", "if", "x ", "text", "42"]),
            [
                Style::COMMENT,
                Style::KEYWORD,
                Style::FUNCTION,
                Style::CONTROL,
                Style::VARIABLE,
                Style::STRING,
                Style::NUMBER
            ]
        );
    }

    #[test]
    fn a_name_that_the_grammar_leaves_plain_goes_by_its_first_letter() {
        let found = styles("a = Mode + b;", file("a.rs"), ["a", "Mode", "+", ";"]);
        assert_eq!(found, [Style::VARIABLE, Style::TYPE, Style::TEXT, Style::TEXT]);
        assert_eq!(styles("Some prose", file("a.md"), ["Some", "prose"]), [Style::TEXT; 2]);
    }

    #[test]
    fn a_language_is_known_by_its_name_its_file_or_its_first_line() {
        let names = "typescript javascript python go java c cpp rust ruby php lua kotlin swift \
                     json yaml toml html css markdown makefile dockerfile sql";
        for language in names.split(' ').chain(ALIASES.iter().map(|&(name, _)| name)) {
            let hints = Hints { language: Some(language), path: None };
            assert!(grammar("", hints).is_some(), "{language}");
        }
        assert_eq!(styles("all: # it", file("Makefile"), ["it"]), [Style::COMMENT]);
        assert_eq!(styles("#!/bin/sh\n# it", file("run"), ["it"]), [Style::COMMENT]);
        assert_eq!(styles("# it \"is\" 4", file("notes"), ["it", "is", "4"]), [Style::TEXT; 3]);
    }

    #[test]
    fn a_huge_line_is_cut_and_does_not_spoil_the_next() {
        let source = format!("f(\"{}end\");\n// note\n", "é".repeat(1 << 20));
        let found = styles(&source, file("a.rs"), ["é", "end", "note"]);
        assert_eq!(found, [Style::STRING, Style::TEXT, Style::COMMENT]);
    }
}
