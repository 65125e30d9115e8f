//! What a hover says about a pattern, and about the object under the cursor.

use std::time::Duration;

use tower_lsp::lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind, Position};

use super::Query;
use crate::analysis::{self, Report};
use crate::engine::{Bounds, Universe};
use crate::game::Game;
use crate::game::canvas::{Image, View};
use crate::pattern::Pattern;

/// How long a hover waits for a pattern's fate.
const PATIENCE: Duration = Duration::from_millis(50);
/// A pattern up to this size is drawn in half blocks, and a larger one in twice as many Braille dots.
const SMALL: (u64, u64) = (48, 24);
const MAX_COMMENTS: usize = 4;
const MAX_COMMENT_LENGTH: usize = 300;

/// Paragraphs, in Markdown or in plain text.
pub(super) struct Page {
    is_markdown: bool,
    paragraphs: Vec<String>,
}

impl Page {
    pub(super) fn new(query: &Query) -> Self {
        Page { is_markdown: query.abilities.markdown, paragraphs: Vec::new() }
    }

    fn heading(&mut self, text: String) {
        self.paragraphs.push(if self.is_markdown { format!("**{text}**") } else { text });
    }

    /// Words of our own.
    pub(super) fn say(&mut self, text: impl IntoIterator<Item = String>) {
        self.paragraphs.extend(text);
    }

    /// Text that must not be read as Markdown. The fence is longer than any that it holds.
    pub(super) fn verbatim(&mut self, text: String) {
        let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        if !text.is_empty() {
            self.say([if self.is_markdown {
                format!("{fence}text\n{text}\n{fence}")
            } else {
                text
            }]);
        }
    }

    pub(super) fn content(self) -> MarkupContent {
        let kind = if self.is_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
        MarkupContent { kind, value: self.paragraphs.join("\n\n") }
    }

    fn hover(self) -> Hover {
        Hover { contents: HoverContents::Markup(self.content()), range: None }
    }
}

impl Query {
    pub(in crate::server) fn hover(&self, position: Position) -> Option<Hover> {
        let (sites, offset) = (self.sites(), self.document.offset(position)?);
        let site = sites.iter().rfind(|site| site.place.touches(&(offset..offset)))?;
        let (pattern, study) = (site.pattern()?, site.study()?);
        let universe = &pattern.universe;
        let cell = site.place.offset(site.text(), offset).and_then(|at| site.parsed().cell_at(at));
        let object = cell.and_then(|cell| analysis::object_at(universe, cell));
        let picture = picture(universe);
        let finished = study.wait(PATIENCE);
        let note = finished.is_none().then(|| "Still running: hover again for more.".into());
        let report = finished.unwrap_or_else(|| Report::so_far(universe, study.generation()));

        let mut page = Page::new(self);
        page.heading(report.headline());
        page.say(note.or(report.detail()));
        page.say(object.map(|object| format!("Under the cursor: {object}")));
        page.verbatim(picture);
        let code = report.apgcode().filter(|code| code.len() <= MAX_COMMENT_LENGTH);
        let code = code.map_or(String::new(), |code| format!(", apgcode {code}"));
        page.say([analysis::figures(universe) + &code]);
        page.verbatim(remarks(pattern));
        Some(page.hover())
    }

    /// Names the object at a cell of a game.
    pub(in crate::server) fn hover_cell(
        &self,
        universe: &Universe,
        cell: (i64, i64),
    ) -> Option<Hover> {
        let mut page = Page::new(self);
        page.heading(analysis::object_at(universe, cell)?.to_string());
        Some(page.hover())
    }
}

/// The name, the author and the first comments.
fn remarks(pattern: &Pattern) -> String {
    let comments = pattern.comments.iter().filter(|it| !it.is_empty()).take(MAX_COMMENTS);
    let lines = pattern.name.iter().chain(&pattern.author).chain(comments);
    lines.map(|line| shortened(line)).collect::<Vec<_>>().join("\n")
}

/// A line of the user's, cut to a length that can be shown, and without control characters.
pub(super) fn shortened(line: &str) -> String {
    let shown = line.chars().take(MAX_COMMENT_LENGTH).map(|c| if c.is_control() { ' ' } else { c });
    shown.chain(line.chars().nth(MAX_COMMENT_LENGTH).map(|_| '…')).collect()
}

pub(super) fn picture(universe: &Universe) -> String {
    match universe.bounds() {
        None => String::new(),
        Some(bounds) if bounds.width <= SMALL.0 && bounds.height <= SMALL.1 => {
            half_blocks(universe, bounds)
        }
        Some(bounds) => {
            let mut open = universe.clone();
            // Taking the edges away cannot leave a cell outside.
            _ = open.set_rule(universe.rule().with_grid(None));
            let view = View::fit(Some(bounds), 2 * SMALL.0 as usize, 2 * SMALL.1 as usize);
            let dots = Image::paint(&Game::new(open), &view).braille();
            let lines: Vec<_> = dots.lines().map(|it| it.trim_end_matches('\u{2800}')).collect();
            lines.join("\n").trim_matches('\n').into()
        }
    }
}

fn half_blocks(universe: &Universe, bounds: Bounds) -> String {
    let cells = universe.bitmap(bounds);
    let line = |y| {
        let halves = |x| usize::from(cells.get(x, y)) + 2 * usize::from(cells.get(x, y + 1));
        let line: String = (0..cells.width()).map(|x| [' ', '▀', '▄', '█'][halves(x)]).collect();
        line.trim_end().to_owned()
    };
    (0..cells.height()).step_by(2).map(line).collect::<Vec<_>>().join("\n")
}
