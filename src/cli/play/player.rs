//! The y/n game's state, and what each key and click does to it.

use std::io;
use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyCode, KeyEvent};

use super::speed::Speed;
use crate::cli::terminal::{Terminal, arrow, control_key};
use crate::engine::Rule;
use crate::game::canvas::View;
use crate::game::{self, Game};

/// A repeated step key that has waited this long is dropped, so that holding it builds no backlog.
const STALE: Duration = Duration::from_millis(150);

pub(super) enum Mode {
    /// Digits that were typed are the count for the next step.
    Prompt {
        count: Option<u64>,
    },
    Playing {
        due: Instant,
    },
    /// The cursor is a column and a row of the screen.
    Editing {
        cursor: (i64, i64),
    },
    Rule {
        typed: String,
    },
    Help,
}

const PROMPT: Mode = Mode::Prompt { count: None };

pub(super) enum Ending {
    Quit,
    Keep,
    Workbench,
}

pub(super) struct Player<'a> {
    pub(super) terminal: &'a mut Terminal,
    pub(super) game: Game,
    /// The cell at the top left of the screen.
    pub(super) corner: (i64, i64),
    /// It covers the cells of `corner` while it is open.
    pub(super) canvas: Option<View>,
    pub(super) mode: Mode,
    pub(super) speed: Speed,
    pub(super) show_born: bool,
    pub(super) error: Option<String>,
    last_key: Option<KeyCode>,
    /// Where on the screen the mouse painted last in this drag.
    pub(super) pen: Option<(i64, i64)>,
}

fn is_quit(key: KeyEvent) -> bool {
    matches!(control_key(key), Some('c' | 'g'))
}

fn stops_a_step(key: KeyEvent) -> bool {
    is_quit(key) || matches!(key.code, KeyCode::Char('q' | 'p' | 'n') | KeyCode::Esc)
}

impl<'a> Player<'a> {
    pub(super) fn new(
        terminal: &'a mut Terminal,
        game: Game,
        corner: (i64, i64),
        show_born: bool,
    ) -> Self {
        let (mode, speed) = (PROMPT, Speed::USUAL);
        Self {
            terminal,
            game,
            corner,
            canvas: None,
            mode,
            speed,
            show_born,
            error: None,
            last_key: None,
            pen: None,
        }
    }

    pub(super) fn play(&mut self) -> io::Result<Ending> {
        loop {
            self.draw()?;
            let due = if let Mode::Playing { due } = self.mode { Some(due) } else { None };
            match (self.terminal.next(due)?, due) {
                (Some((Event::Key(key), waited)), _) => {
                    if let Some(ending) = self.key(key, waited)? {
                        return Ok(ending);
                    }
                }
                (Some((Event::Mouse(mouse), _)), _) => self.mouse(mouse),
                (Some(_), _) => self.move_cursor((0, 0)),
                (None, Some(due)) => {
                    self.mode =
                        Mode::Playing { due: (due + self.speed.frame()).max(Instant::now()) };
                    self.step(self.speed.stride().into())?;
                }
                (None, None) => {}
            }
        }
    }

    fn step(&mut self, generations: i128) -> io::Result<()> {
        let outcome =
            self.terminal.work(stops_a_step, |control| self.game.step(generations, control))?;
        if outcome.is_err() {
            self.mode = PROMPT;
        }
        self.report(outcome);
        Ok(())
    }

    pub(super) fn report(&mut self, outcome: Result<(), game::Error>) {
        self.error = outcome.err().map(|error| error.to_string());
    }

    fn key(&mut self, key: KeyEvent, waited: Duration) -> io::Result<Option<Ending>> {
        let stale = self.last_key.replace(key.code) == Some(key.code) && waited > STALE;
        self.error = None;
        match self.mode {
            Mode::Rule { .. } if is_quit(key) => self.mode = PROMPT,
            _ if is_quit(key) => return Ok(Some(Ending::Quit)),
            Mode::Rule { .. } => self.type_rule(key),
            Mode::Editing { cursor } => self.overwrite(key, cursor),
            Mode::Help => self.mode = PROMPT,
            Mode::Prompt { count } => return self.command(key, count, stale),
            Mode::Playing { .. } => return self.command(key, None, stale),
        }
        Ok(None)
    }

    fn command(
        &mut self,
        key: KeyEvent,
        count: Option<u64>,
        stale: bool,
    ) -> io::Result<Option<Ending>> {
        let playing = matches!(self.mode, Mode::Playing { .. });
        let code = if control_key(key) == Some('h') { KeyCode::Backspace } else { key.code };
        let generations = i128::from(count.unwrap_or(1));
        // Keys that only change the view or the pace leave a game playing.
        if self.adjust(code) {
            self.mode = if playing {
                Mode::Playing { due: Instant::now() + self.speed.frame() / 2 }
            } else {
                PROMPT
            };
            return Ok(None);
        }
        self.mode = PROMPT;
        match code {
            KeyCode::Char('y' | ' ' | 'b') | KeyCode::Backspace | KeyCode::Delete if stale => {}
            KeyCode::Char('y' | ' ') => self.step(generations)?,
            KeyCode::Char('b') | KeyCode::Backspace | KeyCode::Delete => self.step(-generations)?,
            KeyCode::Char(digit @ '0'..='9') => {
                let count = count
                    .unwrap_or(0)
                    .saturating_mul(10)
                    .saturating_add(u64::from(digit) - u64::from('0'));
                self.mode = Mode::Prompt { count: Some(count) };
            }
            KeyCode::Char('p') if !playing => self.mode = Mode::Playing { due: Instant::now() },
            KeyCode::Char('p') => {}
            KeyCode::Esc if playing || count.is_some() => {}
            KeyCode::Char('n') => {
                (self.mode, self.canvas) = (Mode::Editing { cursor: (0, 0) }, None)
            }
            KeyCode::Char('r') => self.mode = Mode::Rule { typed: String::new() },
            KeyCode::Char('e') => self.game.erase(),
            KeyCode::Char('?') => self.mode = Mode::Help,
            KeyCode::Char('w') => return Ok(Some(Ending::Workbench)),
            KeyCode::Char('K') => return Ok(Some(Ending::Keep)),
            KeyCode::Char('q') | KeyCode::Esc => return Ok(Some(Ending::Quit)),
            _ => self.error = Some("Please answer y or n; ? lists the keys".to_owned()),
        }
        Ok(None)
    }

    /// Obeys a key that changes the view or the pace, and says whether it was one.
    fn adjust(&mut self, code: KeyCode) -> bool {
        match code {
            KeyCode::Char('+' | '=') => self.speed = self.speed.faster(),
            KeyCode::Char('-') => self.speed = self.speed.slower(),
            _ => return self.look(code),
        }
        true
    }

    fn type_rule(&mut self, key: KeyEvent) {
        let Mode::Rule { typed } = &mut self.mode else { return };
        match (key.code, control_key(key)) {
            (KeyCode::Backspace, _) | (_, Some('h')) => drop(typed.pop()),
            (_, Some('u')) => typed.clear(),
            (KeyCode::Char(letter), None) => typed.push(letter),
            (KeyCode::Enter, _) | (_, Some('j')) if !typed.trim().is_empty() => {
                let rule = typed.trim().parse::<Rule>();
                self.mode = PROMPT;
                match rule {
                    Ok(rule) => self.set_rule(&rule),
                    Err(error) => self.error = Some(error.to_string()),
                }
            }
            (KeyCode::Enter | KeyCode::Esc, _) => self.mode = PROMPT,
            _ => {}
        }
    }

    /// A new grid may move the cells, and the screen goes with them.
    fn set_rule(&mut self, rule: &Rule) {
        let before = self.game.cell_at(0, 0);
        let outcome = self.game.set_rule(rule);
        let after = self.game.cell_at(0, 0);
        self.move_corner((after.0 - before.0, after.1 - before.1));
        self.report(outcome);
    }

    fn overwrite(&mut self, key: KeyEvent, cursor: (i64, i64)) {
        match (key.code, control_key(key)) {
            (KeyCode::Esc, _) => self.mode = PROMPT,
            (KeyCode::Backspace, _) | (_, Some('h')) if cursor.0 > 0 => {
                let before = (cursor.0 - 1, cursor.1);
                self.paint(before, before, false);
                self.move_cursor((-1, 0));
            }
            (KeyCode::Delete, _) => self.paint(cursor, cursor, false),
            (KeyCode::Enter, _) | (_, Some('j')) => self.move_cursor((-cursor.0, 1)),
            (KeyCode::Char(character), None) => {
                self.paint(cursor, cursor, !character.is_whitespace());
                self.move_cursor((1, 0));
            }
            (code, _) => self.move_cursor(arrow(code).unwrap_or_default()),
        }
    }

    /// At the edge of the screen, the picture scrolls instead.
    fn move_cursor(&mut self, (right, down): (i64, i64)) {
        let window = self.window();
        if let Mode::Editing { cursor } = self.mode {
            let wanted = (cursor.0 + right, cursor.1 + down);
            let cursor = (
                wanted.0.clamp(0, window.width as i64 - 1),
                wanted.1.clamp(0, window.height as i64 - 1),
            );
            self.mode = Mode::Editing { cursor };
            self.pan((wanted.0 - cursor.0, wanted.1 - cursor.1));
        }
    }
}
