//! The state of play, and what each input does to it.

mod finale;

use std::time::{Duration, Instant};

use super::actions::Action;
use super::ending::Watch;
use super::input::{Batch, Input};
use super::keymap::{Dialect, Keymap, Surface};
use super::pointer::{Drag, Gesture};
use super::report::Report;
use super::rewinding::{Rewind, Screensaver};
use super::speed::{BadSpeed, Speed};
use super::viewport::Viewport;
use crate::engine::{self, Control, RuleError};
use crate::game::look::{Appearance, Look};
use crate::game::state::{self, Game};
use crate::game::status::Count;

/// A repeated step with no count is dropped once it has waited this long, so that a held key builds
/// no backlog.
const STALE: Duration = Duration::from_millis(150);
/// A report rounds its wait down, so a client that obeys it may be this early.
const ROUNDING: Duration = Duration::from_millis(1);

#[derive(Clone)]
enum Mode {
    /// Digits that were typed are the count for the next action.
    Prompt {
        count: Option<u64>,
    },
    Playing {
        due: Instant,
    },
    /// At its end the game quits, or the screensaver starts again.
    Rewinding(Box<Rewind>),
}

/// Why an input did nothing.
#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error(transparent)]
    Game(#[from] state::Error),
    #[error(transparent)]
    Rule(#[from] RuleError),
    #[error(transparent)]
    Speed(#[from] BadSpeed),
    #[error("Please answer y or n; ? lists the keys")]
    UnboundKey,
    #[error("`digit` needs a count from 0 to 9")]
    Digit,
    #[error("a cell is 1, 2, 4, 8 or 16 pixels wide")]
    CellSize,
    #[error("a look is asterisks, letters or blocks")]
    Look,
}

/// A game with its views and its state of play. Like a game it is a value, and a clone is cheap.
/// It never waits and never reads the time itself.
#[derive(Clone)]
pub(crate) struct Controller {
    /// The owner may change or replace the game between two batches.
    pub(crate) game: Game,
    pub(crate) viewport: Viewport,
    pub(crate) look: Look,
    /// The share of the cells that a rewind has turned back into letters.
    lettered: f64,
    mode: Mode,
    screensaver: Option<Screensaver>,
    watch: Watch,
    speed: Speed,
    drag: Option<Drag>,
    /// The action that a held key repeats.
    last_action: Option<Action>,
}

/// The circumstances of one input.
#[derive(Clone, Copy)]
struct Context<'a> {
    keymap: Keymap,
    now: Instant,
    is_stale: bool,
    control: &'a Control,
}

/// An input may leave an action for the front end to carry out.
type Outcome = Result<Option<Action>, Refusal>;

impl Controller {
    pub(crate) fn new(game: Game) -> Self {
        Self {
            game,
            viewport: Viewport::default(),
            look: Look::default(),
            lettered: 0.0,
            mode: Mode::Prompt { count: None },
            screensaver: None,
            watch: Watch::default(),
            speed: Speed::default(),
            drag: None,
            last_action: None,
        }
    }

    /// Plays at `speed`, from a first frame that is due then.
    pub(crate) fn play(&mut self, speed: Speed, due: Instant) {
        (self.speed, self.mode) = (speed, Mode::Playing { due });
    }

    /// Stops playing and forgets the count. Nothing else outlasts a batch, so no backlog is left.
    /// A rewind goes on, because the user has already quit.
    pub(crate) fn halt(&mut self) {
        if !self.is_rewinding() {
            self.mode = Mode::Prompt { count: None };
        }
    }

    fn is_rewinding(&self) -> bool {
        matches!(self.mode, Mode::Rewinding(_))
    }

    /// How to show the cells now.
    pub(crate) fn appearance(&self) -> Appearance {
        Appearance { lettered: self.lettered, ..self.look.into() }
    }

    /// When the next frame is due, if the game is playing.
    pub(crate) fn due(&self) -> Option<Instant> {
        match &self.mode {
            Mode::Playing { due } => Some(*due),
            Mode::Rewinding(rewind) => Some(rewind.due()),
            Mode::Prompt { .. } => None,
        }
    }

    pub(crate) fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Whether feeding `batch` may work on the cells. If not, it takes no time and needs no thread.
    pub(crate) fn may_be_slow(&self, batch: &Batch) -> bool {
        self.due().is_some() || batch.inputs.iter().any(|input| input.may_be_slow(batch.keymap))
    }

    fn count(&self) -> Option<u64> {
        match self.mode {
            Mode::Prompt { count } => count,
            Mode::Playing { .. } | Mode::Rewinding(_) => None,
        }
    }

    /// The state of play, with no error and no request.
    pub(crate) fn report(&self, now: Instant) -> Report {
        let prompt = match self.mode {
            _ if self.screensaver.is_some() => "Any key ends the screensaver".into(),
            Mode::Rewinding(_) => "Rewinding".into(),
            Mode::Prompt { count: None } => {
                "Continue? (y, n, p to play, q to quit, ? for help)".into()
            }
            Mode::Prompt { count: Some(count) } => {
                format!("Generations (y forward, b back): {count}")
            }
            Mode::Playing { .. } => format!("Playing {} (+ faster, - slower, p halts)", self.speed),
        };
        Report {
            playing: self.due().is_some(),
            next_frame_ms: self
                .due()
                .map(|due| due.saturating_duration_since(now).as_millis() as u32),
            speed: self.speed.rate(),
            speed_label: self.speed.to_string(),
            count: self.count().map(|count| Count(count.into())),
            prompt,
            look: self.look,
            rewinding: (self.is_rewinding() && self.screensaver.is_none()).then_some(true),
            ending: None,
            error: None,
            request: None,
        }
    }

    /// Obeys a batch that has waited since `arrived`, and then plays a frame if one is due.
    ///
    /// An input that fails halts the game and is reported, and the others still count. The only
    /// error is being cancelled, which leaves the inputs before that done.
    pub(crate) fn feed(
        &mut self,
        batch: &Batch,
        arrived: Instant,
        clock: impl Fn() -> Instant,
        control: &Control,
    ) -> Result<Report, state::Error> {
        let context = || {
            let now = clock();
            let is_stale = now.saturating_duration_since(arrived) > STALE;
            Context { keymap: batch.keymap, now, is_stale, control }
        };
        let (mut plays_on, generation) = (self.due().is_some(), self.game.universe().generation());
        let (mut error, mut request) = (None, None);
        // A run of drags is one stroke, because each change of the cells copies the universe.
        let is_one_stroke =
            |a: &Input, b: &Input| matches!((a, b), (Input::Drag { .. }, Input::Drag { .. }));
        for inputs in batch.inputs.chunk_by(is_one_stroke) {
            let outcome = self.obey(inputs, context());
            request = self.settle(outcome, &mut error)?;
            plays_on &= self.due().is_some();
            if request == Some(Action::Quit) {
                request = self.quit(batch, clock());
            }
            if request.is_some() {
                break;
            }
        }
        // Inputs that keep coming, as in a drag, must neither hold up the frames nor hurry them.
        let is_due = |due: &Instant| batch.inputs.is_empty() || *due <= clock();
        if plays_on && let Some(due) = self.due().filter(is_due) {
            let outcome = self.play_frame(due, context());
            request = request.or(self.settle(outcome, &mut error)?);
        }
        let has_moved = self.game.universe().generation() != generation && request.is_none();
        let ending = if has_moved { self.ending(context())? } else { None };
        Ok(Report { error, request, ending, ..self.report(clock()) })
    }

    /// Halts on a refusal, and notes it in `error`.
    fn settle(
        &mut self,
        outcome: Outcome,
        error: &mut Option<String>,
    ) -> Result<Option<Action>, state::Error> {
        outcome.or_else(|refusal| {
            self.halt();
            if let Refusal::Game(cancelled @ state::Error::Engine(engine::Error::Cancelled)) =
                refusal
            {
                return Err(cancelled);
            }
            *error = Some(refusal.to_string());
            Ok(None)
        })
    }

    fn play_frame(&mut self, due: Instant, Context { now, control, .. }: Context) -> Outcome {
        self.rewind_screensaver_if_over(now);
        if let Mode::Rewinding(rewind) = &mut self.mode {
            let frame = rewind.frame(now, control);
            (self.game, self.lettered) = (frame.game, frame.lettered);
            return Ok((self.lettered == 1.0).then(|| self.finish_rewind(now)).flatten());
        }
        self.lettered = 0.0;
        // Counting from when this frame was due keeps the rate exact. Frames that were missed are
        // not made up for.
        let due = (due.min(now + ROUNDING) + self.speed.interval()).max(now);
        self.mode = Mode::Playing { due };
        self.game.step(self.speed.stride(), control)?;
        Ok(None)
    }

    /// Obeys one input, or a run of drags.
    fn obey(&mut self, inputs: &[Input], context: Context) -> Outcome {
        if self.is_rewinding() || self.screensaver.is_some() {
            return Ok(inputs[0].is_deliberate().then_some(Action::Quit));
        }
        self.lettered = 0.0;
        match &inputs[0] {
            Input::Key { key } => return self.press_key(key, context),
            Input::Action { action, count, argument } => {
                let count = count.map(|Count(count)| u64::try_from(count).unwrap_or(u64::MAX));
                return self.act(*action, count, argument.as_deref(), context);
            }
            Input::Speed { speed } => self.set_speed(Speed::of_rate(*speed)?, context.now),
            Input::Press { at, button, modifiers } => {
                let gesture = Gesture::of_press(*button, modifiers, context.keymap);
                self.drag = Some(Drag { gesture, surface: context.keymap.surface, last: *at });
                self.drag_through(&[*at], context)?;
            }
            Input::Drag { .. } => {
                let place =
                    |input: &Input| if let Input::Drag { at } = input { Some(*at) } else { None };
                self.drag_through(&inputs.iter().filter_map(place).collect::<Vec<_>>(), context)?;
            }
            Input::Release => self.drag = None,
            Input::Wheel { at, notches } => {
                self.viewport.wheel(&self.game, context.keymap, *at, *notches)
            }
        }
        Ok(None)
    }

    fn press_key(&mut self, key: &str, context: Context) -> Outcome {
        let action = Action::of_key(key, context.keymap).ok_or(Refusal::UnboundKey)?;
        let count = match (action, key.parse::<u64>()) {
            (Action::CellSize, Ok(digit)) => Some(1 << (digit - 1)),
            (_, digit) => digit.ok(),
        };
        self.act(action, count, None, context)
    }

    fn act(
        &mut self,
        action: Action,
        given: Option<u64>,
        argument: Option<&str>,
        context: Context,
    ) -> Outcome {
        let Context { keymap: Keymap { dialect, .. }, now, is_stale, control } = context;
        let (typed, was_playing) = (self.count(), self.due().is_some());
        let count = given.or(typed);
        // Any action uses up the count.
        if !was_playing || halts(action, argument, dialect) {
            self.halt();
        }
        let is_repeat = self.last_action.replace(action) == Some(action);
        if is_repeat && is_stale && action.steps() && count.is_none() {
            return Ok(None);
        }
        let generations = i128::from(count.unwrap_or(1));
        match (action, argument) {
            (Action::Digit, _) => {
                let digit = given.filter(|&digit| digit < 10).ok_or(Refusal::Digit)?;
                let count = typed.unwrap_or(0).saturating_mul(10).saturating_add(digit);
                self.mode = Mode::Prompt { count: Some(count) };
            }
            (Action::DeleteDigit, _) if typed.is_some() => {
                let count = typed.filter(|&count| count >= 10).map(|count| count / 10);
                self.mode = Mode::Prompt { count };
            }
            (Action::Step, _) => self.game.step(generations, control)?,
            (Action::StepBack | Action::DeleteDigit, _) => self.game.step(-generations, control)?,
            (Action::Play | Action::PlayOrHalt, _) if !was_playing => self.play(self.speed, now),
            (Action::Cancel, _) if !was_playing && typed.is_none() => {
                return Ok(Some(Action::Quit));
            }
            (Action::Play | Action::PlayOrHalt | Action::Halt | Action::Cancel, _) => {}
            (Action::Faster, _) => self.set_speed(self.speed.faster(dialect), now),
            (Action::Slower, _) => self.set_speed(self.speed.slower(dialect), now),
            (Action::Erase, _) => self.game.erase(),
            (Action::SetRule, Some(rule)) => {
                self.game.change_rule(&rule.trim().parse()?, control)?
            }
            (Action::Look, None) => self.look = self.look.next(),
            (Action::Look, Some(name)) => self.look = Look::named(name).ok_or(Refusal::Look)?,
            (Action::Screensaver, _) => {
                self.play(self.speed, self.due().unwrap_or(now));
                self.screensaver = Some(Screensaver::default());
            }
            _ => return self.move_view(action, count, context.keymap),
        }
        Ok(None)
    }

    /// Obeys an action that moves the view, and leaves any other to the front end.
    fn move_view(&mut self, action: Action, count: Option<u64>, keymap: Keymap) -> Outcome {
        // In the terminal a count always means generations, so the view ignores it.
        let count = count.filter(|_| keymap.dialect != Dialect::Terminal);
        let times = i32::try_from(count.unwrap_or(1)).unwrap_or(i32::MAX);
        let (game, viewport) = (&self.game, &mut self.viewport);
        match (action, count) {
            (Action::PanLeft, _) => viewport.pan_steps(game, keymap, [-times, 0]),
            (Action::PanRight, _) => viewport.pan_steps(game, keymap, [times, 0]),
            (Action::PanUp, _) => viewport.pan_steps(game, keymap, [0, -times]),
            (Action::PanDown, _) => viewport.pan_steps(game, keymap, [0, times]),
            (Action::PageUp, _) => viewport.pan_pages(game, keymap, -times),
            (Action::PageDown, _) => viewport.pan_pages(game, keymap, times),
            // The rest need a canvas, which only the front end can open.
            _ if keymap.surface == Surface::Text => return Ok(Some(action)),
            (Action::ZoomIn, _) => viewport.zoom(keymap, times),
            (Action::ZoomOut, _) => viewport.zoom(keymap, -times),
            (Action::Fit, _) => viewport.fit(game, keymap.dialect),
            (Action::CellSize, Some(size @ (1 | 2 | 4 | 8 | 16))) => {
                viewport.zoom_to(size.ilog2() as i32)
            }
            (Action::CellSize, Some(_)) => return Err(Refusal::CellSize),
            _ => return Ok(Some(action)),
        }
        Ok(None)
    }

    fn set_speed(&mut self, speed: Speed, now: Instant) {
        self.speed = speed;
        if let Mode::Playing { due } = &mut self.mode {
            *due = (*due).min(now + speed.interval());
        }
    }

    /// Carries the gesture that is under way through `places`, and all that lies between them.
    fn drag_through(&mut self, places: &[[i32; 2]], context: Context) -> Result<(), state::Error> {
        let Context { keymap, control, .. } = context;
        let drag = self.drag.as_mut().filter(|drag| drag.surface == keymap.surface);
        let (Some(drag), Some(&end)) = (drag, places.last()) else { return Ok(()) };
        let start = std::mem::replace(&mut drag.last, end);
        if drag.gesture == Gesture::Pan {
            let by = [0, 1].map(|axis| start[axis].saturating_sub(end[axis]));
            self.viewport.pan(&self.game, keymap, by);
            return Ok(());
        }
        let Some(view) = self.viewport.view(&self.game, keymap.surface) else { return Ok(()) };
        let alive = drag.gesture == Gesture::Draw;
        let segments = std::iter::once(&start).chain(places).zip(places);
        let cells = segments.flat_map(|(&from, &to)| view.line(from, to));
        self.game.set_cells(cells.map(|(x, y)| (x, y, alive)), control)
    }
}

/// Whether an action stops a game that is playing. One that only changes the view or the pace does
/// not, and on an editor's canvas one can erase and draw while the game plays on.
fn halts(action: Action, argument: Option<&str>, dialect: Dialect) -> bool {
    match action {
        Action::Erase => dialect == Dialect::Terminal,
        Action::SetRule => argument.is_none(),
        Action::Digit | Action::Workbench | Action::Help | Action::SaveGif => true,
        _ => action.steps() || action.interrupts(),
    }
}
