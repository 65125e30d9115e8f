//! The `life/…` requests.

use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{Url, WorkDoneProgressCancelParams};

use super::backend::Backend;
use super::fault::{Fault, blocking, parse};
use super::journal::{Entry, Journal};
use super::session::Session;
use super::{commands, recovery};
use crate::engine::{Rule, Settings, Universe};
use crate::game::canvas::{Colors, Image, View};
use crate::game::{Count, Game, text};
use crate::pattern;
use crate::workbench;

const LARGEST_PICTURE: usize = 8192;

#[derive(Deserialize)]
struct OfDocument {
    uri: Url,
}

impl Backend {
    pub(super) async fn original(&self, params: Value) -> Result<Value> {
        let tab = self.tabs.get(&parse::<OfDocument>(params)?.uri)?;
        let mut state = tab.state();
        Ok(
            json!({ "edits": commands::original(&mut state, false)?, "version": state.document.version }),
        )
    }

    pub(super) async fn recoveries(&self, params: Value) -> Result<Value> {
        #[derive(Deserialize)]
        struct Params {
            uri: Option<Url>,
        }
        let Params { uri } = parse(params)?;
        let entries = match uri.as_ref().and_then(|uri| self.tabs.get(uri).ok()) {
            Some(tab) => recovery::left_in(&tab).await?,
            None => {
                blocking(move || {
                    let journal = Journal::open().map_err(Fault::failed)?;
                    Ok(uri.map_or_else(
                        || journal.entries().0,
                        |uri| journal.entries_of(uri.as_str(), None),
                    ))
                })
                .await?
            }
        };
        let describe = |entry: &Entry| {
            let time = entry.time().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
            json!({ "id": entry.id(), "uri": entry.uri(), "time": time, "kept": entry.is_kept() })
        };
        Ok(entries.iter().filter(|entry| !entry.is_playing()).map(describe).collect())
    }

    pub(super) async fn recovery(&self, params: Value) -> Result<Value> {
        #[derive(Deserialize)]
        struct Params {
            id: String,
            discard: Option<bool>,
            decline: Option<bool>,
        }
        let Params { id, discard, decline } = parse(params)?;
        let text = blocking(move || {
            let entry = recovery::find(&id)?;
            let text = recovery::read(&entry)?;
            match (discard, decline) {
                _ if entry.is_playing() => {}
                (Some(true), _) => entry.file.discard(),
                (_, Some(true)) => entry.file.keep(),
                _ => {}
            }
            Ok(text)
        });
        Ok(json!({ "text": text.await? }))
    }

    pub(super) async fn create(&self, params: Value) -> Result<Value> {
        #[derive(Deserialize)]
        struct Params {
            uri: Url,
            pattern: Option<String>,
            path: Option<PathBuf>,
            rule: Option<String>,
        }
        let Params { uri, pattern, path, rule } = parse(params)?;
        let rule: Option<Rule> =
            rule.as_deref().map(str::parse).transpose().map_err(Fault::argument)?;
        let settings = self.editor.settings().engine;
        let game = blocking(move || {
            let mut universe = match (pattern, path) {
                (Some(_), Some(_)) => {
                    return Err(Fault::argument("give pattern or path, not both"));
                }
                (Some(pattern), None) => load(&pattern, settings)?,
                (None, Some(path)) => {
                    let read = workbench::read_file(&path, settings);
                    read.map_err(|error| Fault::Failed(format!("{}: {error}", path.display())))?
                        .universe
                }
                (None, None) => Universe::new(Rule::default()),
            };
            universe.configure(settings);
            let mut game = Game::new(universe);
            rule.iter().try_for_each(|rule| game.set_rule(rule))?;
            Ok(game)
        });
        let session = Session::new(game.await?, None, None);
        let has_text = |tab: std::sync::Arc<super::tab::Tab>| {
            tab.state().session.as_ref().is_none_or(|session| session.stage.is_some())
        };
        if self.tabs.get(&uri).is_ok_and(has_text) {
            return Err(
                Fault::Argument(format!("{uri} is an open document; choose another uri")).into()
            );
        }
        let result = json!({ "status": session.status() });
        self.tabs.open(&self.editor, self.document(uri, String::new(), 0, "")).state().session =
            Some(session);
        Ok(result)
    }

    pub(super) async fn canvas(&self, params: Value) -> Result<Value> {
        let params: CanvasParams = parse(params)?;
        let (game, view) = {
            let tab = self.tabs.get(&params.uri)?;
            let mut state = tab.state();
            let game = state.game()?;
            let session = state.playing()?;
            let view = *session.view.insert(params.steer(session.view, &game)?);
            (game, view)
        };
        let picture = blocking(move || {
            let image = Image::paint(&game, &view);
            let image = match params.format.unwrap_or_default() {
                CanvasFormat::Png => BASE64_STANDARD
                    .encode(image.png(&params.colors.unwrap_or_default()).map_err(Fault::failed)?),
                CanvasFormat::Braille => image.braille(),
            };
            Ok(json!({
                "image": image,
                "status": game.status(view.bounds()),
                "cellSize": view.cell_size(),
                "scale": view.label(),
                "populations": game.populations().map(Count).collect::<Vec<_>>(),
            }))
        });
        Ok(picture.await?)
    }

    pub(super) async fn export(&self, params: Value) -> Result<Value> {
        #[derive(Deserialize)]
        struct Params {
            uri: Url,
            format: String,
        }
        let Params { uri, format } = parse(params)?;
        let game = self.tabs.get(&uri)?.state().game()?;
        let text = blocking(move || match format.as_str() {
            "text" => Ok(text::whole_picture(game.universe())?),
            _ => pattern::written(
                &Universe::clone(game.universe()).into(),
                format.parse().map_err(Fault::argument)?,
            )
            .map_err(Fault::failed),
        });
        Ok(json!({ "text": text.await? }))
    }

    pub(super) async fn save(&self, params: Value) -> Result<Value> {
        #[derive(Deserialize)]
        struct Params {
            uri: Url,
            path: PathBuf,
        }
        let Params { uri, path } = parse(params)?;
        let game = self.tabs.get(&uri)?.state().game()?;
        blocking(move || {
            pattern::save(&Universe::clone(game.universe()).into(), &path).map_err(Fault::failed)
        })
        .await?;
        Ok(Value::Null)
    }

    pub(super) async fn patterns(&self) -> Result<Value> {
        let patterns = pattern::builtins().iter();
        Ok(patterns
            .map(|pattern| json!({ "name": pattern.name, "description": pattern.description }))
            .collect())
    }

    pub(super) async fn cancel_progress(&self, params: WorkDoneProgressCancelParams) {
        for tab in self.tabs.all() {
            let state = tab.state();
            if state.long_step.as_ref().is_some_and(|step| step.token == params.token) {
                state.cancel_long_step();
            }
        }
    }
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum CanvasFormat {
    #[default]
    Png,
    Braille,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CanvasParams {
    uri: Url,
    width: usize,
    height: usize,
    format: Option<CanvasFormat>,
    colors: Option<Colors>,
    fit: Option<bool>,
    cell_size: Option<u32>,
    zoom: Option<i32>,
    at: Option<[i32; 2]>,
    pan: Option<[i32; 2]>,
}

impl CanvasParams {
    fn steer(&self, view: Option<View>, game: &Game) -> std::result::Result<View, Fault> {
        if ![self.width, self.height].iter().all(|length| (1..=LARGEST_PICTURE).contains(length)) {
            return Err(Fault::Argument(format!(
                "bad argument: width and height must be from 1 to {LARGEST_PICTURE}"
            )));
        }
        let fitted = || View::fit(game.universe().bounds(), self.width, self.height);
        let mut view = view.filter(|_| self.fit != Some(true)).unwrap_or_else(fitted);
        (view.width, view.height) = (self.width, self.height);
        let zoom = match self.cell_size {
            None => view.zoom(),
            Some(size @ (1 | 2 | 4 | 8 | 16)) => size.ilog2() as i32,
            Some(_) => {
                return Err(Fault::argument("bad argument: cellSize must be 1, 2, 4, 8 or 16"));
            }
        };
        view.zoom_to(zoom.saturating_add(self.zoom.unwrap_or(0)), self.at.unwrap_or(view.middle()));
        view.pan(self.pan.unwrap_or_default());
        Ok(view)
    }
}

/// A pattern given by name, by apgcode, as a pattern file's text, or as any other lines of text.
pub(super) fn load(given: &str, settings: Settings) -> std::result::Result<Universe, Fault> {
    match pattern::detect(given) {
        Some(format) => Ok(workbench::parse(given, format, settings)
            .into_result(given)
            .map_err(Fault::failed)?
            .universe),
        None if given.contains(['\n', '*']) => {
            let game = Game::on_cells(Universe::new(Rule::default()), &text::cells(given, 8)?)?;
            Ok(Universe::clone(game.universe()))
        }
        None => Ok(pattern::named(given).map_err(Fault::failed)?.universe),
    }
}
