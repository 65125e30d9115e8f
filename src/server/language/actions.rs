//! Code actions: playing a pattern, and rewriting it in its own format.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tower_lsp::lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, Command, DocumentChanges,
    OneOf, OptionalVersionedTextDocumentIdentifier, Position, TextDocumentEdit, TextEdit, Url,
    WorkspaceEdit,
};

use super::memo::Site;
use super::places::Home;
use super::{Query, site_at};
use crate::engine::{Control, Universe};
use crate::pattern::shape::{self, Orientation};
use crate::pattern::{self, Format, Pattern};
use crate::server::document::Document;

/// Editors ask for actions at every move of the cursor. A pattern with more cells or more area than
/// this is only rewritten once an action is chosen.
const EAGER_POPULATION: u128 = 5_000;
const EAGER_AREA: u128 = 100_000;
/// Turning goes through every cell, which a macrocell file may have too many of.
const MAX_TURNED: u128 = 50_000_000;

const REWRITES: [(&str, Rewrite); 8] = [
    ("advance 1 generation", Rewrite::Advance(1)),
    ("rotate clockwise", Rewrite::Clockwise),
    ("rotate anticlockwise", Rewrite::Anticlockwise),
    ("flip left to right", Rewrite::LeftRight),
    ("flip top to bottom", Rewrite::TopBottom),
    ("trim", Rewrite::Trim),
    ("convert to RLE", Rewrite::ToRle),
    ("convert to a picture", Rewrite::ToPicture),
];
/// These go through `life.advance`, which can take long and be cancelled.
const LEAPS: [u64; 3] = [10, 100, 1000];

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Rewrite {
    Advance(u64),
    Clockwise,
    Anticlockwise,
    LeftRight,
    TopBottom,
    Trim,
    ToRle,
    ToPicture,
}

/// The `data` of an action whose edit is still to be made.
#[derive(Serialize, Deserialize)]
struct Deferred {
    uri: Url,
    version: i32,
    position: Position,
    rewrite: Rewrite,
}

impl Deferred {
    fn of(action: &CodeAction) -> Option<Self> {
        Self::deserialize(action.data.as_ref()?).ok()
    }
}

/// The document that an action to be resolved belongs to.
pub(in crate::server) fn action_uri(action: &CodeAction) -> Option<Url> {
    Deferred::of(action).map(|deferred| deferred.uri)
}

impl Rewrite {
    fn applies_to(self, site: &Site) -> bool {
        match (self, site.format()) {
            (_, Format::Bell) if !pattern::bell::is_picture(site.text()) => false,
            (Rewrite::ToRle, format) => format != Format::Rle,
            (Rewrite::ToPicture, format) => format != Format::Cells,
            (_, format) => format != Format::Apgcode,
        }
    }

    pub(super) fn edits(
        self,
        site: &Site,
        document: &Document,
        control: &Control,
    ) -> Result<Vec<TextEdit>, String> {
        let pattern = site.sound(document)?;
        let old = &pattern.universe;
        let universe = match self {
            Rewrite::Advance(generations) => {
                let mut later = old.clone();
                later.advance(generations, control).map_err(|error| error.to_string())?;
                later
            }
            Rewrite::Clockwise => turn(old, Orientation::CLOCKWISE)?,
            Rewrite::Anticlockwise => turn(old, Orientation::ANTICLOCKWISE)?,
            Rewrite::LeftRight => turn(old, Orientation::LEFT_RIGHT)?,
            Rewrite::TopBottom => turn(old, Orientation::TOP_BOTTOM)?,
            Rewrite::Trim => old.clone(),
            Rewrite::ToRle => return convert(site, document, pattern, Format::Rle),
            Rewrite::ToPicture => return convert(site, document, pattern, Format::Cells),
        };
        let text = pattern::rewrite(site.text(), site.format(), universe);
        Ok(site.replacement(document, &text.map_err(|it| it.to_string())?).into_iter().collect())
    }
}

/// Turns a pattern about its middle.
fn turn(universe: &Universe, orientation: Orientation) -> Result<Universe, String> {
    if universe.population() > MAX_TURNED {
        return Err("a pattern of over 50 million cells is too large to turn".into());
    }
    let bounds = universe.bounds().unwrap_or_default();
    let (width, height) = orientation.size((bounds.width, bounds.height));
    let start = |old: i64, length: u64, new: u64| old + (length / 2) as i64 - (new / 2) as i64;
    let corner = (start(bounds.x, bounds.width, width), start(bounds.y, bounds.height, height));
    shape::turned(universe, orientation, corner).map_err(|error| error.to_string())
}

fn convert(
    site: &Site,
    document: &Document,
    pattern: &Pattern,
    format: Format,
) -> Result<Vec<TextEdit>, String> {
    let mut pattern = pattern.clone();
    if !pattern.placed {
        pattern.universe = shape::moved(&pattern.universe, (0, 0)).map_err(|it| it.to_string())?;
    }
    if site.place.home == Home::Comment && format == Format::Cells {
        // That line is what marks a picture in a comment.
        pattern.name.get_or_insert_with(|| "pattern".into());
    }
    let text = pattern::written(&pattern, format).map_err(|error| error.to_string())?;
    let text = format!("{}{}", text.trim_end(), &site.text()[site.text().trim_end().len()..]);
    let mut edits = Vec::new();
    if let Home::Block { language, .. } = &site.place.home
        && document.slice(language.clone()) != "life"
    {
        edits.push(document.edit(language.clone(), format.name()));
    }
    edits.extend(site.replacement(document, &text));
    Ok(edits)
}

impl Query {
    pub(in crate::server) fn code_actions(
        &self,
        params: &CodeActionParams,
    ) -> Vec<CodeActionOrCommand> {
        let is_wanted = |kind: CodeActionKind| {
            let only = params.context.only.as_deref();
            only.is_none_or(|only| only.iter().any(|it| kind.as_str().starts_with(it.as_str())))
        };
        let (sites, span, mut actions) = (self.sites(), self.span(params.range), Vec::new());
        if is_wanted(CodeActionKind::QUICKFIX) {
            let touched = sites.iter().filter(|site| site.place.touches(&span));
            actions.extend(touched.flat_map(|site| self.quick_fixes(site, &span)));
        }
        if let Some(site) = site_at(&sites, &self.document, span)
            && let Some(pattern) = site.pattern().filter(|it| it.universe.bounds().is_some())
        {
            let position = self.document.position(site.place.span(0..0).start);
            if params.context.only.is_none() {
                actions.extend(self.plays(position));
            }
            if is_wanted(CodeActionKind::REFACTOR_REWRITE) {
                actions.extend(self.rewrites(site, &pattern.universe, position));
            }
        }
        actions.into_iter().map(Into::into).collect()
    }

    fn plays(&self, position: Position) -> impl Iterator<Item = CodeAction> {
        let ways = [("play this pattern", false), ("play this pattern on the canvas", true)];
        ways.into_iter().filter(|way| self.is_managed || !way.1).map(move |(title, canvas)| {
            self.command(title, "life.open", json!({ "position": position, "canvas": canvas }))
        })
    }

    fn rewrites(&self, site: &Site, universe: &Universe, position: Position) -> Vec<CodeAction> {
        let area = universe.bounds().map_or(0, |it| u128::from(it.width) * u128::from(it.height));
        let is_small = universe.population() <= EAGER_POPULATION;
        let leap = |title: &str, generations: Option<u64>| {
            let mut arguments = json!({ "position": position });
            if let Some(count) = generations {
                arguments["generations"] = count.into();
            }
            self.command(title, "life.advance", arguments)
        };
        let mut actions = Vec::new();
        for (title, rewrite) in REWRITES.into_iter().filter(|it| it.1.applies_to(site)) {
            let is_picture = rewrite == Rewrite::ToPicture || site.format() == Format::Cells;
            let action = CodeAction { title: format!("Life: {title}"), ..Default::default() };
            if is_small && (!is_picture || area <= EAGER_AREA) {
                let edits = rewrite.edits(site, &self.document, &Control::default());
                let edit = edits.ok().filter(|it| !it.is_empty()).map(|it| self.workspace_edit(it));
                actions.extend(edit.map(|edit| CodeAction { edit: Some(edit), ..action }));
            } else if rewrite == Rewrite::Advance(1) {
                actions.push(leap(title, Some(1)));
            } else if self.abilities.resolves_edits {
                let (uri, version) = (self.document.uri.clone(), self.document.version);
                let data = Some(json!(Deferred { uri, version, position, rewrite }));
                actions.push(CodeAction { data, ..action });
            }
            if rewrite == Rewrite::Advance(1) {
                actions.extend(self.is_managed.then(|| leap("advance N generations…", None)));
                actions.extend(
                    LEAPS.map(|count| leap(&format!("advance {count} generations"), Some(count))),
                );
            }
        }
        let kind = Some(CodeActionKind::REFACTOR_REWRITE);
        actions.into_iter().map(|action| CodeAction { kind: kind.clone(), ..action }).collect()
    }

    fn command(&self, title: &str, name: &str, mut arguments: Value) -> CodeAction {
        let title = format!("Life: {title}");
        arguments["uri"] = json!(self.document.uri);
        let command = Some(Command::new(title.clone(), name.into(), Some(vec![arguments])));
        CodeAction { title, command, ..Default::default() }
    }

    /// Fills in the edit of an action on a large pattern.
    pub(in crate::server) fn resolve(&self, action: CodeAction) -> Result<CodeAction, String> {
        let Some(deferred) = Deferred::of(&action) else { return Ok(action) };
        let sites = self.sites();
        let site = (self.document.offset(deferred.position))
            .filter(|_| deferred.version == self.document.version)
            .and_then(|at| site_at(&sites, &self.document, at..at))
            .ok_or("the document has changed since this action was offered: ask for it again")?;
        let edits = deferred.rewrite.edits(site, &self.document, &Control::default())?;
        Ok(CodeAction { edit: Some(self.workspace_edit(edits)), ..action })
    }

    pub(super) fn workspace_edit(&self, edits: Vec<TextEdit>) -> WorkspaceEdit {
        let (uri, version) = (self.document.uri.clone(), self.document.version);
        if !self.abilities.versioned_edits {
            return WorkspaceEdit::new([(uri, edits)].into());
        }
        let text_document = OptionalVersionedTextDocumentIdentifier::new(uri, version);
        let edits = edits.into_iter().map(OneOf::Left).collect();
        let changes = DocumentChanges::Edits(vec![TextDocumentEdit { text_document, edits }]);
        WorkspaceEdit { document_changes: Some(changes), ..Default::default() }
    }
}
