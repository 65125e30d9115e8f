//! David Bell's Life editor of 1985: named objects, selections and a command language.
//!
//! There is one interpreter. It takes keys in any chunks and works in short slices, so a terminal,
//! a script and an editor drive it in the same way, and any of them can interrupt it.

mod cells;
mod expression;
mod fault;
mod files;
#[cfg(fuzzing)]
pub mod fuzzing;
mod history;
mod input;
mod keyboard;
mod keys;
mod lines;
mod load;
mod object;
mod objects;
mod run;
mod sandbox;
mod screen;
mod syntax;
#[cfg(test)]
mod tests;
mod variables;
mod view;

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use self::cells::Point;
use self::fault::{Fault, Result};
use self::input::{Body, Input, Next};
use self::keyboard::Keyboard;
use self::keys::Mode;
pub use self::load::read;
pub(crate) use self::load::{format_of, parse, read_file};
use self::objects::Objects;
use self::sandbox::BYTES_PER_UNIT;
pub(crate) use self::screen::Screen;
use self::view::Size;
use crate::engine::{Changes, Control, Universe};

/// The key that stops loops, macros and generations: Ctrl-C.
pub(crate) const INTERRUPT: char = '\x03';

/// A slice of work ends when this many lines wait to be shown.
const OUTPUT_PER_SLICE: usize = 1000;

pub(crate) struct Workbench {
    input: Input,
    objects: Objects,
    macros: BTreeMap<char, Body>,
    letters: BTreeMap<char, i64>,
    mode: Mode,
    frequency: u64,
    /// What a dead cell looks like.
    grid: char,
    size: Size,
    /// Where relative paths start. `None` forbids all files.
    directory: Option<PathBuf>,
    /// Nobody watches or types, so each run finishes before the next command.
    batch: bool,
    /// The work that a sandboxed program may still do.
    fuel: Option<u128>,
    /// Interrupts the slice of work that is going on.
    control: Control,
    /// `;wait` is holding back the next command.
    waiting: bool,
    /// `;updateview` has asked for the slice to end.
    update_due: bool,
    /// The picture that stands while a macro, loop or file runs.
    held: Option<Screen>,
    output: Vec<String>,
    failure: Option<Failure>,
    quit: bool,
}

/// A fault, and the command in a file that it came from.
struct Failure {
    fault: Fault,
    location: Option<Body>,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Body { source, range }) = &self.location {
            let (line, column) = crate::pattern::lines::line_and_column(&source.text, range.start);
            write!(f, "{}:{line}:{column}: ", source.name.as_deref().unwrap_or_default())?;
        }
        self.fault.fmt(f)
    }
}

impl Workbench {
    /// Edits `universe` as the object `main`, with the cursor on the screen's top left cell.
    pub(crate) fn new(
        universe: Arc<Universe>,
        top_left: (i64, i64),
        width: usize,
        height: usize,
    ) -> Self {
        let mut bench = Self::centred(universe, width, height);
        let object = bench.objects.current_mut();
        let corner =
            Point::default().plus((top_left.0.into(), top_left.1.into())).unwrap_or_default();
        let half = ((bench.size.width / 2).into(), (bench.size.height / 2).into());
        (object.state.cursor, object.pointer) = (corner, corner);
        object.view.centre = corner.plus(half).unwrap_or(corner);
        bench
    }

    /// Edits `universe` as the object `main`, with the cursor at the origin, in mid-screen.
    pub(crate) fn centred(universe: Arc<Universe>, width: usize, height: usize) -> Self {
        Self {
            input: Input::new(),
            objects: Objects::new(universe),
            macros: BTreeMap::new(),
            letters: BTreeMap::new(),
            mode: Mode::Move,
            frequency: 1,
            grid: ' ',
            size: Size::new(width, height),
            directory: None,
            batch: false,
            fuel: None,
            control: Control::default(),
            waiting: false,
            update_due: false,
            held: None,
            output: Vec::new(),
            failure: None,
            quit: false,
        }
    }

    /// A workbench for scripts. Its view is that of a 1985 terminal.
    pub(crate) fn batch(universe: Universe) -> Self {
        Self { batch: true, ..Self::centred(Arc::new(universe), 80, 23) }
    }

    pub(crate) fn allow_files(&mut self, directory: PathBuf) {
        self.directory = Some(directory);
    }

    pub(crate) fn resize(&mut self, width: usize, height: usize) {
        if std::mem::replace(&mut self.size, Size::new(width, height)) != self.size {
            self.refresh();
        }
    }

    /// If any cell is out of view, moves to the middle of the object at a scale that shows it.
    pub(crate) fn show_all(&mut self) {
        let object = self.objects.current_mut();
        if let Some(cells) = object.universe().bounds()
            && !object.view.bounds(self.size).encloses(cells)
        {
            let middle =
                Point { x: cells.x.midpoint(cells.right()), y: cells.y.midpoint(cells.bottom()) };
            (object.state.cursor, object.pointer, object.view.centre) = (middle, middle, middle);
            object.view.take_in(cells, self.size);
        }
    }

    /// Queues keys for [`Self::work`]. Only [`INTERRUPT`] acts at once.
    pub(crate) fn feed(&mut self, keys: &str) {
        for key in keys.chars() {
            self.quit = false;
            if key != INTERRUPT {
                self.input.keyboard.push(key);
                continue;
            }
            if self.input.depth() > 0 || self.waiting {
                self.fail(Fault::Interrupted);
            }
            self.stop();
            self.refresh();
        }
    }

    /// Runs commands, and then generations, until there is something to show or `budget` is spent.
    /// Cancelling `control` is an interrupt.
    pub(crate) fn work(&mut self, budget: Duration, control: &Control) {
        let started = Instant::now();
        self.control = control.clone();
        while self.busy() {
            match self.take_turn(budget) {
                Ok(false) if started.elapsed() < budget => {}
                Ok(_) => break,
                Err(fault) => {
                    let is_final = matches!(fault, Fault::Interrupted | Fault::OutOfFuel);
                    self.fail(fault);
                    if is_final {
                        self.stop();
                    }
                    self.refresh();
                    if started.elapsed() >= budget {
                        break;
                    }
                }
            }
        }
    }

    /// Does one command or one stride of generations, and says whether the screen is due.
    fn take_turn(&mut self, budget: Duration) -> Result<bool> {
        self.control.check()?;
        let running = self.objects.current().run.is_some();
        self.waiting &= running;
        if running && (self.waiting || self.batch) {
            return self.take_stride(false, budget).map(|_| false);
        }
        let direct = self.input.is_direct();
        let next = self.input.next()?;
        self.spend(1 + self.input.latest_length() as u128 / BYTES_PER_UNIT)?;
        match next {
            Next::Idle => return self.take_stride(true, budget),
            Next::Again => {}
            Next::Return(place) => self.come_back(&place),
            Next::Command(command) => {
                if direct {
                    self.objects.close_steps();
                }
                self.execute(command)?;
            }
        }
        self.waiting &= self.objects.current().run.is_some();
        self.adjust_view()?;
        let update = std::mem::take(&mut self.update_due);
        if update || self.held.is_some() != self.input.is_playing() {
            self.hold_picture();
        }
        Ok(update || self.output.len() >= OUTPUT_PER_SLICE)
    }

    fn hold_picture(&mut self) {
        self.held = (self.input.is_playing() && !self.batch).then(|| self.picture());
    }

    /// Keeps the cursor in view, and with auto-scale the whole object.
    fn adjust_view(&mut self) -> Result<()> {
        let automatic = self.objects.current().view.automatic;
        self.place_view();
        if automatic { self.spend_on_object() } else { Ok(()) }
    }

    fn place_view(&mut self) {
        let object = self.objects.current_mut();
        if object.view.automatic
            && let Some(cells) = object.universe().bounds()
        {
            object.view.take_in(cells, self.size);
        }
        object.view.follow(object.state.cursor, self.size);
    }

    fn refresh(&mut self) {
        self.place_view();
        self.hold_picture();
    }

    /// Reports a fault, unless an earlier one waits, and ends every nested input.
    fn fail(&mut self, fault: Fault) {
        self.failure.get_or_insert(Failure { fault, location: self.input.location() });
        self.unwind();
    }

    /// Does something for the caller as a command would, with the same way of failing.
    fn attempt(&mut self, action: impl FnOnce(&mut Self) -> Result<()>) {
        self.objects.close_steps();
        if let Err(fault) = action(self) {
            self.fail(fault);
        }
        self.place_view();
    }

    fn unwind(&mut self) {
        self.input.unwind().iter().for_each(|place| self.come_back(place));
        self.waiting = false;
    }

    /// Ends all that is going on, and drops the keys that wait.
    fn stop(&mut self) {
        self.unwind();
        self.objects.current_mut().run = None;
        self.input.keyboard = Keyboard::default();
    }

    fn leave_input(&mut self) -> Result<()> {
        self.input.leave()?.iter().for_each(|place| self.come_back(place));
        Ok(())
    }

    /// Whether [`Self::work`] has anything to do.
    pub(crate) fn busy(&self) -> bool {
        self.has_commands() || self.objects.current().run.is_some()
    }

    /// Whether commands wait to run. If not, a busy workbench is only showing generations.
    pub(crate) fn has_commands(&self) -> bool {
        self.input.is_playing() || self.input.keyboard.has_keys() || self.waiting
    }

    /// Whether `;quit` was the last command. More keys carry on, for a user who thinks better of it.
    pub(crate) fn has_quit(&self) -> bool {
        self.quit
    }

    /// The objects with cells that no file holds.
    pub(crate) fn unsaved(&self) -> Vec<String> {
        let objects = self.objects.iter().filter(|object| {
            object.modified && !object.name.starts_with("..") && object.universe().population() > 0
        });
        objects.map(|object| object.name.clone()).collect()
    }

    pub(crate) fn take_output(&mut self) -> Vec<String> {
        std::mem::take(&mut self.output)
    }

    /// The first error since the last call. One from a file starts with `file:line:column:`.
    pub(crate) fn take_error(&mut self) -> Option<String> {
        self.failure.take().map(|failure| failure.to_string())
    }

    /// The current object's universe.
    pub(crate) fn universe(&self) -> Arc<Universe> {
        Arc::clone(&self.objects.current().state.universe)
    }

    /// Replaces the current object's universe, as a change that can be undone. It ends a run.
    pub(crate) fn set_universe(&mut self, universe: Arc<Universe>) {
        let object = self.objects.current_mut();
        if !Arc::ptr_eq(&universe, &object.state.universe) {
            object.run = None;
            self.attempt(|bench| bench.objects.current_mut().replace(universe));
        }
    }

    /// What the current object's latest generation changed.
    pub(crate) fn changes(&self) -> Changes {
        self.objects.current().state.changes
    }
}
