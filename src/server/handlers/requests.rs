//! The `life/…` requests.

use std::sync::Arc;
use std::time::UNIX_EPOCH;

use base64::prelude::{BASE64_STANDARD, Engine};
use tower_lsp::lsp_types::{MessageType, TextDocumentItem};

use super::recovery;
use crate::engine::{Control, Rule, Universe};
use crate::game::canvas::{Colors, Image, View};
use crate::game::{Controller, Count, Game, text};
use crate::journal::{Entry, Journal, Name, State};
use crate::load::{self, Loader, Opened};
use crate::pattern::{self, Format, WriteError};
use crate::render::{self, Palette};
use crate::server::document::Document;
use crate::server::editor::Editor;
use crate::server::fault::Fault;
use crate::server::protocol::*;
use crate::server::state::{Documents, OpenDocument, Restoring, Session};
use crate::server::work;

const LARGEST_PICTURE: usize = 8192;
/// About how many times a result is in memory on its way out.
const COPIES_OF_A_RESULT: usize = 4;

pub(super) fn original(
    documents: &Documents,
    params: OriginalParams,
) -> Result<EditsResult, Fault> {
    let open = documents.get(&params.uri)?;
    let mut state = open.state();
    let edits = state.original(Restoring::ForNow)?;
    state.note_cover();
    Ok(EditsResult { edits, version: state.document.version })
}

pub(super) async fn recoveries(
    documents: &Documents,
    RecoveriesParams { uri }: RecoveriesParams,
) -> Result<Vec<JournalEntry>, Fault> {
    let open = uri.as_ref().and_then(|uri| documents.get(uri).ok());
    let is_of_one = uri.is_some();
    let list = move || {
        let journal = Journal::open().map_err(Fault::failed)?;
        journal.tidy();
        Ok(uri.map_or_else(|| journal.entries(), |uri| journal.entries_of(&Name::of(&uri), None)))
    };
    let mut entries = match open {
        Some(open) => recovery::left_in(&open).await?,
        None => work::blocking(list).await?,
    };
    entries.retain(|entry| entry.state() != State::Playing);
    if is_of_one {
        entries.sort_by_cached_key(|entry| !recovery::is_missed(entry));
    }
    let describe = |entry: &Entry| JournalEntry {
        id: entry.id(),
        uri: entry.uri().clone(),
        time: entry.time().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs(),
        kept: !recovery::is_missed(entry),
    };
    Ok(entries.iter().map(describe).collect())
}

pub(super) async fn recovery(params: RecoveryParams) -> Result<TextResult, Fault> {
    work::blocking(move || {
        let entry = recovery::find(&params.id)?;
        let text = entry.text().map_err(Fault::failed)?;
        if params.discard == Some(true) || params.decline == Some(true) {
            Journal::open().map_err(Fault::failed)?.mark(&entry.key(), State::Kept);
        }
        Ok(TextResult { text })
    })
    .await
}

pub(super) async fn journal(editor: &Editor, params: JournalParams) -> Result<Journalled, Fault> {
    if !editor.may_journal(&params.uri) {
        return Ok(Journalled { id: None });
    }
    let counting = editor.capabilities().counting;
    work::blocking(move || {
        let item = TextDocumentItem::new(params.uri, String::new(), 0, params.text);
        let document = Document::new(item, counting);
        let end = document.text.len_bytes();
        let offset = |position| document.offset(position).unwrap_or(end);
        let window =
            params.range.map_or(0..end, |it| offset(it.start)..offset(it.end.max(it.start)));
        let claim = Journal::open().and_then(|it| it.claim(&document.uri, &document.text, window));
        let failure =
            |error| Fault::Failed(format!("the text cannot be kept in the journal: {error}"));
        let id = claim.map_err(failure)?.entry().id();
        // Only now that the entry is kept does it count against the cap.
        Journal::open().iter().for_each(Journal::tidy);
        Ok(Journalled { id: Some(id) })
    })
    .await
}

pub(super) async fn create(
    editor: &Arc<Editor>,
    documents: &Documents,
    CreateParams { uri, pattern, path, rule }: CreateParams,
) -> Result<GameResult, Fault> {
    let settings = editor.settings().engine;
    let (session, warnings) = work::run(Control::default(), move |control| {
        let loader = Loader::new(settings, control);
        let Opened { mut pattern, warnings } = match (pattern, path) {
            (Some(_), Some(_)) => return Err(Fault::argument("give pattern or path, not both")),
            (Some(pattern), None) => loader.given(&pattern)?,
            (None, Some(path)) => loader.file(&path)?,
            (None, None) => {
                Opened { pattern: Universe::new(Rule::default()).into(), warnings: Vec::new() }
            }
        };
        pattern.universe.configure(settings);
        let mut game = Game::from_pattern(pattern);
        rule.iter().try_for_each(|rule| game.change_rule(&rule.0, control))?;
        Ok((Session::new(game, None), warnings))
    })
    .await?;
    let has_text = |open: Arc<OpenDocument>| {
        open.state().session.as_ref().is_none_or(|session| session.frames.is_some())
    };
    if documents.get(&uri).is_ok_and(has_text) {
        return Err(Fault::Argument(format!("{uri} is an open document; choose another uri")));
    }
    warn(editor, warnings);
    let status = session.status().clone();
    let nothing = TextDocumentItem::new(uri, String::new(), 0, String::new());
    documents.open(editor, nothing).state().session = Some(session);
    Ok(status.into())
}

pub(super) async fn canvas(
    documents: &Documents,
    params: CanvasParams,
) -> Result<CanvasPicture, Fault> {
    let (game, view) = {
        let open = documents.get(&params.uri)?;
        let mut state = open.state();
        let controller = &mut state.playing()?.controller;
        let view = steer(&params, controller.viewport.canvas, &controller.game)?;
        // A pixel takes a byte, and as much again while it is encoded.
        if 2 * view.width * view.height > open.editor.settings().engine.max_memory {
            return Err(Fault::failed(
                "the picture would take more memory than maxMemory allows; ask for a smaller one",
            ));
        }
        (controller.game.clone(), *controller.viewport.canvas.insert(view))
    };
    work::run(Control::default(), move |control| {
        let image = Image::render(&game, &view, control)?;
        let image = match params.format.unwrap_or_default() {
            CanvasFormat::Png => BASE64_STANDARD
                .encode(image.png(&params.colors.unwrap_or_default()).map_err(Fault::failed)?),
            CanvasFormat::Braille => image.braille(),
        };
        Ok(CanvasPicture {
            image,
            status: game.status(view.bounds()),
            cell_size: view.cell_size(),
            scale: view.label(),
            populations: game.populations().map(Count).collect(),
        })
    })
    .await
}

/// The view after the moves that a request asks for.
fn steer(params: &CanvasParams, view: Option<View>, game: &Game) -> Result<View, Fault> {
    if ![params.width, params.height].iter().all(|length| (1..=LARGEST_PICTURE).contains(length)) {
        return Err(Fault::Argument(format!(
            "bad argument: width and height must be from 1 to {LARGEST_PICTURE}"
        )));
    }
    let fitted = || View::fit(game.universe().bounds(), params.width, params.height);
    let mut view = view.filter(|_| params.fit != Some(true)).unwrap_or_else(fitted);
    (view.width, view.height) = (params.width, params.height);
    let zoom = match params.cell_size {
        None => view.zoom(),
        Some(size @ (1 | 2 | 4 | 8 | 16)) => size.ilog2() as i32,
        Some(_) => {
            return Err(Fault::argument("bad argument: cellSize must be 1, 2, 4, 8 or 16"));
        }
    };
    view.zoom_to(zoom.saturating_add(params.zoom.unwrap_or(0)), params.at.unwrap_or(view.middle()));
    view.pan(params.pan.unwrap_or_default());
    Ok(view)
}

pub(super) async fn export(
    documents: &Documents,
    params: ExportParams,
) -> Result<TextResult, Fault> {
    let open = documents.get(&params.uri)?;
    let game = open.state().game()?;
    let limit = open.editor.settings().engine.max_memory / COPIES_OF_A_RESULT;
    let warnings =
        pattern::losses(game.metadata().with(game.universe()), params.format.parse().ok());
    let write = move |control: &Control| {
        let too_long = || {
            Fault::failed(
                "the text would take more memory than maxMemory allows; save it to a file",
            )
        };
        if params.format == "text" {
            let bounds = game.universe().bounds().unwrap_or_default();
            let (width, height) = (bounds.width as usize, bounds.height as usize);
            text::check_size(width, height)?;
            return if width * height > limit {
                Err(too_long())
            } else {
                Ok(text::whole_picture(game.universe())?)
            };
        }
        let format = params.format.parse().map_err(Fault::argument)?;
        let (pattern, mut out) = (game.metadata().with(game.universe()), Vec::new());
        let is_own_limit = limit < pattern::MAX_FILE_SIZE || format == Format::Macrocell;
        match pattern::write_up_to(limit, pattern, format, &mut out, control) {
            Ok(()) => String::from_utf8(out).map_err(Fault::failed),
            Err(WriteError::TooLarge(_)) if is_own_limit => Err(too_long()),
            Err(error) => Err(Fault::failed(error)),
        }
    };
    let text = work::run(Control::default(), write).await?;
    warn(&open.editor, warnings);
    Ok(TextResult { text })
}

/// Tells the user what reading or writing a pattern has left out.
fn warn(editor: &Editor, warnings: Vec<String>) {
    if !warnings.is_empty() {
        editor.show(MessageType::WARNING, format!("Life: {}", warnings.join("; ")));
    }
}

pub(super) async fn save(documents: &Documents, params: SaveParams) -> Result<(), Fault> {
    let open = documents.get(&params.uri)?;
    let game = open.state().game()?;
    let save = move |control: &Control| {
        let pattern = game.metadata().with(game.universe());
        pattern::save_as(pattern, &params.path, control).map_err(Fault::failed)
    };
    warn(&open.editor, work::run(Control::default(), save).await?);
    Ok(())
}

pub(super) async fn save_gif(documents: &Documents, params: GifParams) -> Result<(), Fault> {
    let snapshot = documents.get(&params.uri)?.state().playing()?.snapshot();
    let (width, height) = snapshot.size.ok_or_else(|| {
        Fault::failed("only a game on text makes a GIF; save the pattern, and use life-ls render")
    })?;
    work::run(Control::default(), move |control| {
        let Controller { game, look, .. } = &snapshot.controller;
        let colors = params.background.map_or_else(Colors::default, Colors::on);
        let style = (Palette::new(colors, params.palette.as_deref()), (*look).into());
        render::save_gif(game, game.window(width, height), style, &params.path, control)
            .map_err(|error| Fault::Failed(format!("{error:#}")))
    })
    .await
}

pub(super) async fn patterns() -> Result<Vec<NamedPattern>, Fault> {
    let describe = |entry: &load::Entry| NamedPattern {
        name: entry.name().into(),
        description: entry.description(),
    };
    work::blocking(move || Ok(load::catalogue().iter().map(describe).collect())).await
}
