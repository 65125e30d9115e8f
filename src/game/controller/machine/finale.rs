//! How play comes to an end: by the text's own ending, by quitting, or for another round.

use std::time::{Duration, Instant};

use super::{Context, Controller, Mode};
use crate::game::controller::actions::Action;
use crate::game::controller::ending::Watch;
use crate::game::controller::input::Batch;
use crate::game::controller::keymap::Surface;
use crate::game::controller::rewinding::{Rewind, Screensaver};
use crate::game::state;

impl Controller {
    /// Says how a text has ended, if that is news. Play then halts, but not on a canvas.
    pub(super) fn ending(&mut self, context: Context) -> Result<Option<String>, state::Error> {
        if self.game.ancestry().is_none() || self.is_rewinding() {
            return Ok(None);
        }
        let news = self.watch.news(&self.game, context.control)?;
        match &mut self.screensaver {
            _ if news.is_none() => {}
            Some(screensaver) => screensaver.note_ending(context.now),
            None if self.viewport.canvas.is_none() => self.halt(),
            None => {}
        }
        Ok(news)
    }

    /// Begins the rewind if there is to be one, or else passes the request to quit on.
    pub(super) fn quit(&mut self, batch: &Batch, now: Instant) -> Option<Action> {
        self.screensaver = None;
        let rewinds = batch.rewind && batch.keymap.surface == Surface::Text && !self.is_rewinding();
        let rewind = rewinds.then(|| Rewind::of(&self.game, now)).flatten();
        let request = rewind.is_none().then_some(Action::Quit);
        self.mode = rewind.map_or(Mode::Prompt { count: None }, |it| Mode::Rewinding(it.into()));
        request
    }

    /// The screensaver then rests on the letters and plays again, and any other game quits.
    pub(super) fn finish_rewind(&mut self, now: Instant) -> Option<Action> {
        match self.screensaver {
            Some(_) => self.play_from_letters(now, Screensaver::REST),
            None => self.mode = Mode::Prompt { count: None },
        }
        self.watch = Watch::default();
        self.screensaver.is_none().then_some(Action::Quit)
    }

    /// Shows the letters of a text, and starts to play after `pause`.
    pub(crate) fn play_from_letters(&mut self, now: Instant, pause: Duration) {
        let is_text = self.game.ancestry().is_some();
        self.lettered = f64::from(is_text);
        self.play(self.speed, if is_text { now + pause } else { now });
    }

    pub(super) fn rewind_screensaver_if_over(&mut self, now: Instant) {
        let is_over = |screensaver: Screensaver| screensaver.is_over(&self.game, now);
        if !self.is_rewinding() && self.screensaver.is_some_and(is_over) {
            self.screensaver = Some(Screensaver::default());
            self.mode = Mode::Rewinding(Rewind::slow(&self.game, now).into());
        }
    }
}
