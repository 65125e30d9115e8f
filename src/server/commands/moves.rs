//! The commands that change a game and draw its next frame.
//!
//! A move takes a snapshot, works on it off the main thread, and is then checked against what the
//! document has become meanwhile. Until that last step nothing has changed, so a move may fail or
//! be cancelled anywhere.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tower_lsp::lsp_types::{ProgressToken, TextEdit};

use super::arguments::Arguments;
use super::keys::Keys;
use super::start;
use crate::engine::{Bitmap, Bounds, Control, Rule, Universe};
use crate::game::{Game, Status, text};
use crate::server::document::Document;
use crate::server::editor::Settings;
use crate::server::fault::{Fault, cancellable};
use crate::server::progress::LongStep;
use crate::server::queries::Findings;
use crate::server::session::Session;
use crate::server::stage::Stage;
use crate::server::tab::{State, Tab};
use crate::workbench::Workbench;

pub(super) enum Move {
    Step(i128),
    Erase,
    SetCell { column: i64, row: i64, alive: bool },
    Paint(Vec<(i64, i64, bool)>),
    Stamp(Box<Universe>, (i64, i64)),
    SetRule(Rule),
    Keys(Box<Keys>),
}

/// What a command answers, and the edits that go with it.
pub(super) struct Outcome {
    pub(super) result: Value,
    pub(super) edits: Vec<TextEdit>,
    pub(super) version: i32,
}

impl Outcome {
    pub(super) fn new(
        state: &State,
        edits: Vec<TextEdit>,
        arguments: &Arguments,
    ) -> Result<Self, Fault> {
        let session = state.session.as_ref().ok_or(Fault::NoGame)?;
        let mut result = json!({ "status": session.status() });
        if let Some(stage) = session.stage.as_ref().filter(|_| arguments.return_edits == Some(true))
        {
            result["window"] = json!(state.document.range(stage.window.hull()));
        }
        Ok(Self { result, edits, version: state.document.version })
    }
}

/// The part of a session that a move works on.
pub(super) struct Table {
    pub(super) game: Game,
    /// The window's size in cells; `None` for a game with no document.
    pub(super) size: Option<(usize, usize)>,
    pub(super) workbench: Option<Arc<Mutex<Workbench>>>,
}

enum Snapshot {
    Game(Table),
    /// No game is on yet. The flag tells that the document holds text that is not Unicode.
    Text(Document, bool),
}

/// A frame, not yet laid into the window.
struct Drawing {
    status: Status,
    picture: Vec<String>,
    born: Option<Bitmap>,
    /// What `life.keys` adds to the result.
    screen: Option<Value>,
}

impl Move {
    fn starts_game(&self) -> bool {
        matches!(self, Self::Step(_) | Self::Keys(_))
    }

    /// The caller holds the document's turn.
    pub(super) async fn make(
        self,
        tab: &Tab,
        arguments: &Arc<Arguments>,
        token: Option<ProgressToken>,
    ) -> Result<Outcome, Fault> {
        let (snapshot, upsets, version) = {
            let mut state = tab.state();
            let snapshot = self.snapshot(&mut state)?;
            (snapshot, state.session.as_ref().map(|session| session.upsets), state.document.version)
        };
        let control = Control::default();
        let from = match &snapshot {
            Snapshot::Game(table) => table.game.universe().generation(),
            Snapshot::Text(..) => 0,
        };
        let long_step = match self {
            Self::Step(count) if count.abs() > 1 => Some((i128::from(from) + count).max(0) as u64),
            Self::Keys(_) => Some(from),
            _ => None,
        };
        let long_step = long_step.map(|target| LongStep::new(control.clone(), token, target));
        tab.state().long_step.clone_from(&long_step);
        let progress = async {
            match &long_step {
                Some(step) => step.report(&tab.editor, from).await,
                None => std::future::pending().await,
            }
        };
        let (given, settings) = (Arc::clone(arguments), tab.editor.settings());
        let work =
            cancellable(control, move |control| self.work(snapshot, &given, settings, control));
        let (table, drawing, fresh) = tokio::select! {
            worked = work => worked?,
            () = progress => unreachable!("reporting never finishes"),
        };

        let mut state = tab.state();
        if let Some(fresh) = fresh {
            if state.document.version != version || !state.is_open {
                fresh.close().inspect(|entry| entry.discard());
                return Err(Fault::Changed);
            }
            state.session = Some(fresh);
            state.findings = Findings::default();
            tab.editor.refresh_lenses();
        }
        let session = state.session.as_mut().ok_or(Fault::NoGame)?;
        session.absorb()?;
        if upsets.is_some_and(|upsets| upsets != session.upsets) {
            return Err(Fault::Changed);
        }
        show(&mut state, table, drawing, arguments)
    }

    fn snapshot(&self, state: &mut State) -> Result<Snapshot, Fault> {
        let session = match &mut state.session {
            Some(session) if self.starts_game() || !session.is_ending() => session,
            None if self.starts_game() && state.is_open => {
                return Ok(Snapshot::Text(state.document.clone(), state.is_mended));
            }
            _ => return Err(Fault::NoGame),
        };
        session.absorb()?;
        let size = session.stage.as_ref().map(Stage::size);
        Ok(Snapshot::Game(Table {
            game: session.game().clone(),
            size,
            workbench: session.workbench.clone(),
        }))
    }

    /// The slow part. A new game comes back as a session, with its text in the journal.
    fn work(
        self,
        snapshot: Snapshot,
        arguments: &Arguments,
        settings: Settings,
        control: &Control,
    ) -> Result<(Table, Drawing, Option<Session>), Fault> {
        let (document, is_mended) = match snapshot {
            Snapshot::Game(mut table) => {
                let drawing = self.apply(&mut table, arguments, control)?;
                return Ok((table, drawing, None));
            }
            Snapshot::Text(document, is_mended) => (document, is_mended),
        };
        let (window, game) = start::set_up(&document, arguments, settings.engine)?;
        if game.universe().population() == 0 && !matches!(self, Self::Keys(_)) {
            return Err(Fault::failed(
                "the region is blank, so nothing would be alive; choose some text",
            ));
        }
        if is_mended
            && window.original().iter().any(|slot| slot.contains(char::REPLACEMENT_CHARACTER))
        {
            return Err(Fault::failed(
                "the region holds a lone surrogate or bytes that are not UTF-8, which could not be put back; choose other text",
            ));
        }
        let mut table = Table {
            game: game.clone(),
            size: Some(window.size(window.original())),
            workbench: None,
        };
        let drawing = self.apply(&mut table, arguments, control)?;
        control.check()?;
        let has_journal =
            settings.journal && arguments.journal != Some(false) && document.text.len_bytes() > 0;
        let claim = has_journal.then(|| start::write_journal(&document, &window)).transpose()?;
        Ok((
            table,
            drawing,
            Some(Session::new(game.clone(), Some(Stage::new(window, game)), claim)),
        ))
    }

    fn apply(
        self,
        table: &mut Table,
        arguments: &Arguments,
        control: &Control,
    ) -> Result<Drawing, Fault> {
        let game = &mut table.game;
        match self {
            Self::Step(generations) => game.step(generations, control)?,
            Self::Erase => game.edit(|universe| {
                universe.clear();
                Ok(())
            })?,
            Self::SetCell { column, row, alive } => {
                let (x, y) = game.cell_at(column, row);
                game.edit(|universe| universe.set(x, y, alive))?;
            }
            Self::Paint(cells) => game.paint(cells)?,
            Self::Stamp(pattern, at) => game.stamp(&pattern, at)?,
            Self::SetRule(rule) => game.set_rule(&rule)?,
            Self::Keys(keys) => {
                let (picture, view, screen) = keys.feed(table, arguments, control)?;
                return Ok(Drawing {
                    status: table.game.status(view),
                    picture,
                    born: None,
                    screen: Some(screen),
                });
            }
        }
        let Some((width, height)) = table.size else {
            return Ok(Drawing {
                status: game.status(Bounds::ALL),
                picture: Vec::new(),
                born: None,
                screen: None,
            });
        };
        let window = game.window(width, height);
        Ok(Drawing {
            status: game.status(window),
            picture: text::picture(&game.universe().bitmap(window)),
            born: (arguments.born == Some(true)).then(|| game.born(window)).flatten(),
            screen: None,
        })
    }
}

fn show(
    state: &mut State,
    table: Table,
    drawing: Drawing,
    arguments: &Arguments,
) -> Result<Outcome, Fault> {
    let session = state.session.as_mut().ok_or(Fault::NoGame)?;
    let (mut edits, mut born) = (Vec::new(), Vec::new());
    if let Some(stage) = &mut session.stage {
        stage.window.grow((table.size.map_or(0, |(width, _)| width), 0));
        edits = stage.draw(
            &state.document,
            table.game.clone(),
            &drawing.picture,
            drawing.screen.is_some(),
        );
        for (row, cells) in drawing.born.iter().flat_map(text::runs) {
            let (line, characters) = stage.window.place(&state.document, row, cells);
            born.extend([line, characters.start, characters.end]);
        }
    }
    session.workbench = table.workbench;
    session.set_game_and_status(table.game, drawing.status);
    state.publish();
    let mut outcome = Outcome::new(state, edits, arguments)?;
    if arguments.born == Some(true) {
        outcome.result["born"] = born.into();
    }
    if let Some(screen) = drawing.screen {
        outcome.result["workbench"] = screen;
    }
    Ok(outcome)
}
