//! The character commands.

use std::sync::Arc;

use super::Workbench;
use super::cells::{self, Offset, Point};
use super::fault::{Fault, Result, natural};
use super::input::{Counter, Defined, Role};
use super::objects::{DELETED, TURNED};
use super::syntax::{Action, Command};
use super::view::{MAX_SCALE, View};
use crate::engine::Universe;

pub(super) const HELP: &str = "\
A number, $a, % or (expression) before a key is its count.
h j k l y u b n  move; capitals shift the view    SPACE .  right
RETURN TAB       next line, next tab stop         /        next cluster
@ c              set the pointer, go back to it   s S      scale, auto-scale
o x t            make live, kill, toggle          i        move, insert, delete
d f r m + one of a c o h j k l y u b n p m v      delete, flip, rotate, mark
p M              place the deleted cells, unmark  z        set the generation
g G              run (g stops a run), run on      +a       add to a variable
3< >  <a >       loop, define macro a             ESC a    call macro a
; :              line command                     ! #      comment
CTRL-C CTRL-D    interrupt, end ;ttyinput         CTRL-L   redraw";

const TAB_STOP: i128 = 8;

/// What the eight moves do to the cells that they enter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Move,
    Insert,
    Delete,
}

impl Workbench {
    pub(super) fn execute(&mut self, command: Command) -> Result<()> {
        let skipping = self.input.skipping();
        let mut arguments = [None; 2];
        if !skipping {
            for (value, argument) in arguments.iter_mut().zip(&command.arguments) {
                *value = argument.as_ref().map(|argument| self.argument(argument)).transpose()?;
            }
        }
        let count = arguments[0].unwrap_or(1);
        match command.action {
            Action::BeginLoop => {
                let (value, last) = arguments[1].map_or((1, count), |last| (count, last));
                let never = arguments[1].is_none() && count < 1;
                self.input.begin(Defined::Loop(Counter { value, last }), skipping || never)
            }
            Action::BeginMacro(name) => self.input.begin(Defined::Macro(name), skipping),
            Action::End => self.input.end().map(|defined| self.macros.extend(defined)),
            _ if skipping => Ok(()),
            Action::Comment => Ok(()),
            Action::Call(name) => {
                let body = self.macros.get(&name).ok_or(Fault::UnknownMacro(name))?.clone();
                match natural("count", count)? {
                    0 => Ok(()),
                    _ => self.input.play(body, Role::Macro(Counter { value: 1, last: count })),
                }
            }
            Action::Increment(letter) => self.increment(letter, count),
            Action::Line(line) => self.line_command(&line, arguments[0]),
            Action::Select(key, letter) => self.act_on_selection(key, letter, count),
            Action::Key(key) => self.key(key, arguments),
        }
    }

    fn key(&mut self, key: char, arguments: [Option<i64>; 2]) -> Result<()> {
        let count = arguments[0].unwrap_or(1);
        if let Some(way) = cells::direction(key.to_ascii_lowercase()) {
            return if key.is_lowercase() { self.walk(way, count) } else { self.shift(way, count) };
        }
        let object = self.objects.current_mut();
        let (cursor, pointer) = (object.state.cursor, object.pointer);
        match key {
            ' ' | '.' => object.state.cursor = cursor.plus((count.into(), 0))?,
            '\n' => {
                object.state.cursor = Point { x: pointer.x, ..cursor }.plus((0, count.into()))?
            }
            '\t' => {
                let past_stop = cursor.minus(pointer).0.rem_euclid(TAB_STOP);
                object.state.cursor = cursor.plus((TAB_STOP - past_stop, 0))?;
            }
            '@' => object.pointer = cursor,
            'c' => {
                let [down, right] = arguments.map(|argument| argument.unwrap_or(0).into());
                object.state.cursor = pointer.plus((right, down))?;
            }
            '/' => self.go_to_next_cluster()?,
            's' => match arguments[0].unwrap_or(object.view.scale) {
                scale @ 1..=MAX_SCALE => {
                    object.view = View { centre: cursor, scale, automatic: false };
                }
                value => return Err(Fault::Range { what: "scale", range: "1 to 1000", value }),
            },
            'S' => object.view = View { centre: cursor, automatic: true, ..object.view },
            // Redrawing is the front end's business.
            '\x0c' => {}
            'o' | 'O' | '*' | 'x' => self.type_cells(natural("count", count)?, key != 'x')?,
            't' => {
                let alive = object.universe().get(cursor.x, cursor.y);
                object.paint(1, std::iter::once(((cursor.x, cursor.y, 1), !alive)))?;
            }
            'i' => {
                self.mode = match self.mode {
                    Mode::Move => Mode::Insert,
                    Mode::Insert => Mode::Delete,
                    Mode::Delete => Mode::Move,
                };
            }
            'p' => match self.objects.get(DELETED)?.universe().population() {
                0 => return Err(Fault::Refused("nothing has been deleted with `d`")),
                _ => self.insert_object(DELETED)?,
            },
            'M' => object.marks.clear(),
            'g' => {
                let count = arguments[0].unwrap_or(object.run.is_none().into());
                self.start_run(natural("count", count)?)?;
            }
            'G' => self.start_run(u64::MAX)?,
            'z' => {
                let generation = natural("generation", arguments[0].unwrap_or(0))?;
                self.spend_on_object()?;
                self.objects.current_mut().adjust(|universe| {
                    universe.set_generation(generation);
                    Ok(())
                })?;
            }
            '\x04' => self.leave_input()?,
            _ => return Err(Fault::UnknownKey(key)),
        }
        Ok(())
    }

    fn walk(&mut self, (right, down): Offset, count: i64) -> Result<()> {
        let object = self.objects.current();
        let (from, steps) =
            (object.state.cursor, i128::from(count) * i128::from(object.view.scale));
        let to = from.plus((right * steps, down * steps))?;
        if self.mode != Mode::Move {
            self.spend_on_cells(steps.unsigned_abs())?;
            let (right, down) = ((to.x - from.x).signum(), (to.y - from.y).signum());
            let entered =
                (1..=steps.abs() as i64).map(|n| (from.x + n * right, from.y + n * down, 1));
            let alive = self.mode == Mode::Insert;
            self.objects
                .current_mut()
                .paint(steps.unsigned_abs(), entered.map(|run| (run, alive)))?;
        }
        self.objects.current_mut().state.cursor = to;
        Ok(())
    }

    /// Moves the cursor and the view together, by quarters of the screen.
    fn shift(&mut self, (right, down): Offset, count: i64) -> Result<()> {
        let object = self.objects.current_mut();
        let quarter =
            |side: i64| i128::from(count) * i128::from((side / 4).max(1) * object.view.scale);
        let by = (right * quarter(self.size.width), down * quarter(self.size.height));
        (object.state.cursor, object.view.centre) =
            (object.state.cursor.plus(by)?, object.view.centre.plus(by)?);
        Ok(())
    }

    fn type_cells(&mut self, count: u64, alive: bool) -> Result<()> {
        self.spend_on_cells(count.into())?;
        let object = self.objects.current_mut();
        let from = object.state.cursor;
        let to = from.plus((count.into(), 0))?;
        object.paint(count.into(), std::iter::once(((from.x, from.y, count), alive)))?;
        object.state.cursor = to;
        Ok(())
    }

    fn go_to_next_cluster(&mut self) -> Result<()> {
        self.spend_on_cells(self.objects.current().universe().population())?;
        let object = self.objects.current_mut();
        object.state.cursor =
            cells::next_cluster(object.universe(), object.state.cursor, &self.control)?
                .ok_or_else(|| Fault::EmptyObject(object.name.clone()))?;
        Ok(())
    }

    /// The live cells that a selection letter names. There is at least one.
    pub(super) fn select(&mut self, letter: char) -> Result<Universe> {
        let object = self.objects.current();
        let (universe, cursor) = (object.universe(), object.state.cursor);
        let counted = |set: Universe| {
            let cost = set.population();
            (set, cost)
        };
        let (set, cost) = match letter {
            'o' => {
                let mut cluster = cells::none(universe);
                cells::flood(universe, cursor, &mut cluster, &self.control)?;
                counted(cluster)
            }
            'm' => counted(object.marks.clone()),
            'a' => cells::within(universe, cells::beyond(cursor, (0, 0)))?,
            'c' => cells::within(universe, cells::between(cursor, cursor))?,
            'p' => cells::within(universe, cells::between(cursor, object.pointer))?,
            'v' => cells::within(universe, object.view.visible(self.size))?,
            _ => {
                let way = cells::direction(letter).ok_or(Fault::UnknownSelection(letter))?;
                cells::within(universe, cells::beyond(cursor, way))?
            }
        };
        self.spend_on_cells(cost)?;
        self.spend_on_object()?;
        if set.population() == 0 { Err(Fault::EmptySelection) } else { Ok(set) }
    }

    /// `set` as a universe with the current object's rule and generation.
    pub(super) fn like_current(&self, mut set: Universe) -> Result<Arc<Universe>> {
        let universe = self.objects.current().universe();
        set.set_rule(universe.rule().clone())?;
        set.set_generation(universe.generation());
        Ok(Arc::new(set))
    }

    fn act_on_selection(&mut self, key: char, letter: char, count: i64) -> Result<()> {
        // A doubled key means the cluster. That takes `mm` too, which would otherwise do nothing.
        let set = self.select(if letter == key { 'o' } else { letter })?;
        let object = self.objects.current_mut();
        let cursor = object.state.cursor;
        let (placed, keeper) = match key {
            'm' => return Ok(object.marks.add(&set)?),
            'd' => (cells::none(&set), DELETED),
            'f' => (cells::moved(&set, cursor, cursor, |(right, down)| (-right, down))?, TURNED),
            _ => {
                let turn = |at| {
                    (0..count.rem_euclid(4)).fold(at, |(right, down): Offset, _| (-down, right))
                };
                (cells::moved(&set, cursor, cursor, turn)?, TURNED)
            }
        };
        object.exchange(&set, &placed)?;
        if self.objects.is_current(keeper) {
            return Ok(());
        }
        self.objects.store(keeper, self.like_current(set)?)
    }

    /// Adds another object's cells, marked, so that the two cursors meet.
    pub(super) fn insert_object(&mut self, name: &str) -> Result<()> {
        let other = self.objects.get(name)?;
        let (name, other) = (other.name.clone(), other.state.clone());
        match other.universe.population() {
            0 => return Err(Fault::EmptyObject(name)),
            population => self.spend_on_cells(population)?,
        }
        let object = self.objects.current_mut();
        let placed = cells::moved(&other.universe, other.cursor, object.state.cursor, |at| at)?;
        object.exchange(&cells::none(&placed), &placed)
    }
}
