//! The `life.*` commands of `workspace/executeCommand`.

mod arguments;
mod keys;
mod moves;
mod patterns;
mod push;
mod start;

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::timeout;
use tower_lsp::lsp_types::{ExecuteCommandParams, MessageType, ProgressToken, TextEdit, Url};

use super::fault::{Fault, blocking, parse};
use super::tab::{Ending, State, Tab, Tabs, Turn};
use super::{queries, recovery, requests};
use crate::engine::Control;
use crate::game::canvas::View;
use arguments::{Arguments, required};
use keys::Keys;
use moves::{Move, Outcome};
pub(super) use patterns::is_copy;
pub(super) use push::before_save;

pub(super) const NAMES: [&str; 16] = [
    "life.start",
    "life.step",
    "life.play",
    "life.halt",
    "life.restore",
    "life.keep",
    "life.erase",
    "life.setCell",
    "life.setRule",
    "life.draw",
    "life.stamp",
    "life.keys",
    "life.status",
    "life.recover",
    "life.open",
    "life.advance",
];

const FPS: f64 = 10.0;

pub(super) async fn execute(
    tabs: &Arc<Tabs>,
    params: ExecuteCommandParams,
) -> Result<Value, Fault> {
    let Some(name) = NAMES.into_iter().find(|&name| name == params.command) else {
        return Err(Fault::Argument(format!(
            "unknown command {:?}; the commands are {}",
            params.command,
            NAMES.join(", ")
        )));
    };
    let Ok([given @ Value::Object(_)]) = <[Value; 1]>::try_from(params.arguments) else {
        return Err(Fault::Argument(format!("{name} takes one argument, an object with uri")));
    };
    let arguments: Arc<Arguments> = Arc::new(parse(given)?);
    arguments.rule()?;
    let tab = tabs.get(&arguments.uri)?;
    let version = tab.state().document.version;
    let interrupts = matches!(name, "life.halt" | "life.restore" | "life.keep")
        || arguments.keys.as_ref().is_some_and(|keys| keys.contains('\x03'));
    let queue = Arc::clone(&tab);
    let mut turn =
        Box::pin(
            async move { if interrupts { queue.interrupt().await } else { queue.turn().await } },
        );
    let pushes = name != "life.status" && arguments.return_edits != Some(true);
    let token = params.work_done_progress_params.work_done_token;
    let call = Call { tabs: Arc::clone(tabs), tab, arguments, token };
    loop {
        match timeout(push::ANSWER, &mut turn).await {
            Ok(turn) => return call.carry_out(name, turn, version).await,
            Err(_) if pushes && call.tab.state().awaits_editor() => break,
            Err(_) => {}
        }
    }
    // Eglot reports no change while it waits for an answer, and the turn waits for that report.
    let so_far = Outcome::new(&call.tab.state(), Vec::new(), &call.arguments)?.result;
    tokio::spawn(async move {
        if let Err(fault) = call.carry_out(name, turn.await, version).await {
            call.tab.editor.show(MessageType::ERROR, format!("Life: {fault}"));
        }
    });
    Ok(so_far)
}

struct Call {
    tabs: Arc<Tabs>,
    tab: Arc<Tab>,
    arguments: Arc<Arguments>,
    token: Option<ProgressToken>,
}

impl Call {
    /// `version` is that of the document when the command came.
    async fn carry_out(&self, name: &str, turn: Turn, version: i32) -> Result<Value, Fault> {
        let is_stale = |state: &State| state.session.is_none() && state.document.version != version;
        if self.arguments.range.is_some() && is_stale(&self.tab.state()) {
            return Err(Fault::Changed);
        }
        let outcome = self.run(name).await?;
        self.answer(outcome, turn).await
    }

    async fn run(&self, name: &str) -> Result<Outcome, Fault> {
        let (tab, arguments) = (&self.tab, &self.arguments);
        let chosen = match name {
            "life.start" => Move::Step(0),
            "life.step" => Move::Step(arguments.generations()?),
            "life.erase" => Move::Erase,
            "life.setCell" => self.set_cell()?,
            "life.setRule" => Move::SetRule(required(arguments.rule()?, "rule")?),
            "life.draw" => self.draw()?,
            "life.stamp" => self.stamp().await?,
            "life.keys" => self.keys()?,
            "life.play" => return self.play().await,
            "life.restore" => return self.restore(),
            "life.keep" => return self.keep().await,
            "life.recover" => return self.recover().await,
            "life.open" => return patterns::open(tab, arguments).await,
            "life.advance" => return patterns::advance(tab, arguments).await,
            _ => return self.status(),
        };
        chosen.make(tab, arguments, self.token.clone()).await
    }

    async fn answer(
        &self,
        Outcome { mut result, edits, version }: Outcome,
        turn: Turn,
    ) -> Result<Value, Fault> {
        if self.arguments.return_edits == Some(true) {
            result["edits"] = json!(edits);
            result["version"] = version.into();
        } else if !edits.is_empty() {
            push::send(&self.tab, turn, edits, version).await?;
        }
        Ok(result)
    }

    fn status(&self) -> Result<Outcome, Fault> {
        let mut state = self.tab.state();
        state.playing()?.absorb()?;
        state.publish();
        Outcome::new(&state, Vec::new(), &self.arguments)
    }

    async fn play(&self) -> Result<Outcome, Fault> {
        let (generations, fps) = (self.arguments.generations()?, self.arguments.fps.unwrap_or(FPS));
        if !(0.01..=1000.0).contains(&fps) {
            return Err(Fault::argument("bad argument: fps must be from 0.01 to 1000"));
        }
        let outcome = Move::Step(0).make(&self.tab, &self.arguments, None).await?;
        let player = Control::default();
        let mut state = self.tab.state();
        let session = state.playing()?;
        session.halt();
        session.player = Some(player.clone());
        let pace = Duration::from_secs_f64(1.0 / fps);
        tokio::spawn(push::play(
            Arc::clone(&self.tab),
            Arc::clone(&self.arguments),
            generations,
            pace,
            player,
        ));
        Ok(outcome)
    }

    fn restore(&self) -> Result<Outcome, Fault> {
        let mut state = self.tab.state();
        let edits = original(&mut state, true)?;
        let outcome = Outcome::new(&state, edits, &self.arguments)?;
        if outcome.edits.is_empty() {
            self.end(state, Ending::Restored);
        } else {
            state.publish();
        }
        Ok(outcome)
    }

    async fn keep(&self) -> Result<Outcome, Fault> {
        let is_drawn =
            self.tab.state().playing()?.stage.as_ref().is_none_or(|stage| !stage.shows_original());
        let outcome = match is_drawn {
            true => self.status()?,
            false => Move::Step(0).make(&self.tab, &self.arguments, None).await?,
        };
        self.end(self.tab.state(), Ending::Kept);
        Ok(outcome)
    }

    fn end(&self, mut state: std::sync::MutexGuard<'_, State>, ending: Ending) {
        let has_document = state.session.as_ref().is_some_and(|session| session.stage.is_some());
        state.end(ending);
        drop(state);
        match has_document {
            true => queries::review(&self.tab),
            false => self.tabs.close(&self.arguments.uri),
        }
    }

    async fn recover(&self) -> Result<Outcome, Fault> {
        let (edits, version) = if self.arguments.decline == Some(true) {
            recovery::decline(&self.tab);
            (Vec::new(), self.tab.state().document.version)
        } else {
            recovery::recover(&self.tab, self.arguments.id.clone()).await?
        };
        Ok(Outcome { result: json!({}), edits, version })
    }

    fn set_cell(&self) -> Result<Move, Fault> {
        let alive = self.arguments.alive.unwrap_or(true);
        let Some(position) = self.arguments.position else {
            let (column, row) =
                required(self.arguments.x.zip(self.arguments.y), "position, or x and y,")?;
            return Ok(Move::SetCell { column, row, alive });
        };
        let mut state = self.tab.state();
        let document = state.document.clone();
        let (offset, beyond) = start::locate(&document, position)?;
        let cell = state
            .playing()?
            .stage
            .as_ref()
            .and_then(|stage| stage.window.cell_at(&document, offset, beyond));
        let (column, row) =
            cell.ok_or_else(|| Fault::argument("the position is outside the game's window"))?;
        Ok(Move::SetCell { column: column as i64, row: row as i64, alive })
    }

    fn view(&self) -> Result<View, Fault> {
        self.tab
            .state()
            .playing()?
            .view
            .ok_or_else(|| Fault::failed("the game has no canvas yet; ask for life/canvas first"))
    }

    fn draw(&self) -> Result<Move, Fault> {
        let from: [i16; 2] = parse(required(self.arguments.from.clone(), "from")?)?;
        let (to, alive) = (self.arguments.to.unwrap_or(from), self.arguments.alive.unwrap_or(true));
        let view = self.view()?;
        Ok(Move::Paint(
            view.line(from.map(Into::into), to.map(Into::into))
                .map(|(x, y)| (x, y, alive))
                .collect(),
        ))
    }

    async fn stamp(&self) -> Result<Move, Fault> {
        let (given, settings) = (
            required(self.arguments.pattern.clone(), "pattern")?,
            self.tab.editor.settings().engine,
        );
        let at = match (self.arguments.at, self.view()) {
            (Some(pixel), view) => view?.cell_at(pixel.map(Into::into)),
            (None, Ok(view)) => view.cell_at(view.middle()),
            (None, Err(_)) => {
                let mut state = self.tab.state();
                let session = state.playing()?;
                let (width, height) = session.stage.as_ref().map_or((0, 0), |stage| stage.size());
                session.game().cell_at(width as i64 / 2, height as i64 / 2)
            }
        };
        let pattern = blocking(move || requests::load(&given, settings)).await?;
        Ok(Move::Stamp(Box::new(pattern), at))
    }

    fn keys(&self) -> Result<Move, Fault> {
        let keys = required(self.arguments.keys.clone(), "keys")?;
        let is_first =
            self.tab.state().session.as_ref().is_none_or(|session| session.workbench.is_none());
        let mut carried = None;
        if let Some(from) = self.arguments.from.clone().filter(|_| is_first) {
            carried = Some(self.tabs.get(&parse::<Url>(from)?)?.state().game()?);
        }
        Ok(Move::Keys(Box::new(Keys { keys, carried })))
    }
}

/// The edits that put the original back, for good or for a save.
pub(super) fn original(state: &mut State, ends_game: bool) -> Result<Vec<TextEdit>, Fault> {
    let stage = state.session.as_mut().ok_or(Fault::NoGame)?.stage.as_mut();
    Ok(stage.map(|stage| stage.restore(&state.document, ends_game)).unwrap_or_default())
}
