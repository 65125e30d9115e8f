//! Reading and writing files: `;read`, `;write`, `;dumpmacros`, and a file on the command line.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Workbench;
use super::cells::{self, Point};
use super::fault::{Fault, Result};
use super::input::{Role, Source};
use super::keys::Mode;
use super::load;
use super::view::View;
use crate::engine::{Rule, Universe};
use crate::pattern::{self, Format, Pattern, bell, could_be_keys, format_of};

/// As a file to write, this name means the output.
const OUTPUT: &str = "-";
/// The most bytes that it shows to a user at the keyboard.
const MAX_SHOWN: usize = 1 << 20;
/// The widest row that `;write` spells out dot by dot.
const MAX_WIDTH: i64 = 10_000;

/// Where the user was before a file was read.
pub(super) struct Place {
    object: u64,
    cursor: Point,
    pointer: Point,
    view: View,
    mode: Mode,
    was_empty: bool,
}

/// The format in which `;read` takes a file as a pattern, or `None` if it runs it as commands.
fn pattern_format(text: &str, path: &Path) -> Option<Format> {
    match format_of(text, path)? {
        // What `;write` made is the same either way, and the picture reader is faster.
        Format::Bell => {
            (text.starts_with("! \"") && bell::is_picture(text)).then_some(Format::Bell)
        }
        format if could_be_keys(text, format) && Format::from_path(path).is_none() => {
            let is_pattern = format == Format::Cells || text.contains(['$', 'b']);
            (is_pattern && !text.contains(';')).then_some(format)
        }
        format => Some(format),
    }
}

fn about<E: Display>(name: impl Display) -> impl FnOnce(E) -> Fault {
    move |cause| Fault::File { name: name.to_string(), cause: cause.to_string() }
}

fn read_text(path: &Path) -> Result<String> {
    let bytes = pattern::read_bytes(path).map_err(about(path.display()))?;
    Ok(pattern::decode(&bytes).map_err(about(path.display()))?.into_owned())
}

/// No shell has seen a name in a command, so `~` is dealt with here.
fn expand(name: &str) -> PathBuf {
    name.strip_prefix("~/")
        .zip(std::env::home_dir())
        .map_or(name.into(), |(rest, home)| home.join(rest))
}

impl Workbench {
    /// Runs commands as if they were typed, apart from the place that errors give.
    pub(crate) fn run_script(&mut self, name: &str, text: String) {
        let source = Source { name: Some(name.to_owned()), text, trusted: true };
        self.attempt(|bench| bench.play_file(source, true));
    }

    /// Runs a file, or adds a pattern, that is found as `;read` finds it.
    pub(crate) fn run_file(&mut self, name: &Path) {
        self.attempt(|bench| bench.read_as(name, true));
    }

    /// As [`Self::run_file`], for a text that has been read.
    pub(crate) fn run_text(&mut self, name: &str, text: String) {
        self.attempt(|bench| bench.take_in(text, name.as_ref(), true));
    }

    /// Starts `name` if it is a Bell program, with no power over other files, and says if it is.
    pub(crate) fn open_program(&mut self, name: &Path) -> bool {
        let Ok(Some(path)) = self.locate(name) else { return false };
        let Ok(text) = read_text(&path) else { return false };
        let is_bell = format_of(&text, &path) == Some(Format::Bell);
        let is_program = is_bell && pattern_format(&text, &path).is_none();
        if is_program {
            let source = Source { name: Some(path.display().to_string()), text, trusted: false };
            self.attempt(|bench| bench.play_file(source, false));
        }
        is_program
    }

    fn directory(&self) -> Result<&Path> {
        self.directory.as_deref().filter(|_| self.input.is_trusted()).ok_or(Fault::NoFileAccess)
    }

    /// A pipe or a device could keep a user waiting for good, and in an editor the standard streams
    /// carry the protocol. Only a script may use them.
    fn check_plain(&self, path: &Path) -> Result<()> {
        if self.batch { Ok(()) } else { load::check_plain(path).map_err(about(path.display())) }
    }

    fn locate(&self, name: &Path) -> Result<Option<PathBuf>> {
        let path = pattern::locate(name, self.directory()?);
        path.iter().try_for_each(|path| self.check_plain(path))?;
        Ok(path)
    }

    /// `;read`
    pub(super) fn read(&mut self, name: &str) -> Result<()> {
        self.read_as(&expand(name), false)
    }

    fn read_as(&mut self, name: &Path, script: bool) -> Result<()> {
        let Some(path) = self.locate(name)? else {
            let name = name.to_string_lossy();
            let unknown = |_| format!("no such file or pattern: {}", pattern::advice(&name));
            let pattern = pattern::named(&name).map_err(unknown).map_err(about(&name))?;
            return self.add_pattern(pattern.universe);
        };
        self.take_in(read_text(&path)?, &path, script)
    }

    fn take_in(&mut self, text: String, path: &Path, script: bool) -> Result<()> {
        let Some(format) = pattern_format(&text, path) else {
            return self.play_file(
                Source { name: Some(path.display().to_string()), text, trusted: true },
                script,
            );
        };
        let parsed = pattern::read_as(
            &text,
            format,
            self.objects.current().universe().settings(),
            &self.control,
        )?;
        if let Some(error) = parsed.first_error() {
            let (line, column) = error.place(&text);
            return Err(about(format!("{}:{line}:{column}", path.display()))(&error.message));
        }
        self.add_pattern(parsed.pattern.universe)
    }

    /// Adds cells with their origin on the cursor. A rule other than Life comes with them.
    fn add_pattern(&mut self, mut pattern: Universe) -> Result<()> {
        let object = self.objects.current();
        let (universe, cursor) = (object.universe(), object.state.cursor);
        let was_empty = universe.population() == 0;
        pattern.configure(universe.settings());
        if *pattern.rule() == Rule::default() {
            pattern.set_rule(universe.rule().clone())?;
        }
        // Taken whole, a macrocell file can be of any size.
        if was_empty && cursor == Point::default() {
            self.objects.current_mut().replace(Arc::new(pattern))?;
        } else {
            self.spend_on_cells(pattern.population())?;
            let placed = cells::moved(&pattern, Point::default(), cursor, |at| at)?;
            self.objects.current_mut().adjust(|universe| {
                if was_empty {
                    universe.set_generation(pattern.generation());
                }
                universe.set_rule(pattern.rule().clone())?;
                Ok(universe.add(&placed)?)
            })?;
        }
        self.objects.current_mut().modified = !was_empty;
        Ok(())
    }

    /// A file draws the same cells whatever scale and drawing mode the user is in.
    pub(super) fn play_file(&mut self, source: Source, script: bool) -> Result<()> {
        let object = self.objects.current();
        let place = Place {
            object: self.objects.id(),
            cursor: object.state.cursor,
            pointer: object.pointer,
            view: object.view,
            mode: self.mode,
            was_empty: object.universe().population() == 0,
        };
        self.input.play(source.into(), Role::File { place, script })?;
        if self.held.is_none() {
            self.hold_picture();
        }
        let object = self.objects.current_mut();
        object.pointer = object.state.cursor;
        object.view = View { centre: object.view.centre, ..View::default() };
        self.mode = Mode::Move;
        Ok(())
    }

    pub(super) fn come_back(&mut self, place: &Place) {
        self.mode = place.mode;
        if let Some(object) = self.objects.return_to(place.object) {
            (object.state.cursor, object.pointer) = (place.cursor, place.pointer);
            let rescaled = object.view.scale > 1 || object.view.automatic;
            object.view = View {
                centre: place.view.centre,
                ..if rescaled { object.view } else { place.view }
            };
            // An object that holds only what a file holds needs no saving.
            object.modified &= !place.was_empty;
        }
    }

    fn put(
        &mut self,
        name: &str,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        if name == OUTPUT && self.fuel.is_none() {
            let room = if self.batch { pattern::MAX_FILE_SIZE } else { MAX_SHOWN };
            let mut page = io::Cursor::new(vec![0; room].into_boxed_slice());
            fill(&mut page).map_err(|_| Fault::Refused("it is too long to print; name a file"))?;
            let text = String::from_utf8_lossy(&page.get_ref()[..page.position() as usize]);
            self.output.extend(text.lines().map(String::from));
            return Ok(());
        }
        let path = self.directory()?.join(expand(name));
        self.check_plain(&path)?;
        pattern::write_file(&path, fill).map_err(about(name))
    }

    /// `;write`. A row wider than `width` is written with counts.
    pub(super) fn write(&mut self, name: &str, width: Option<i64>) -> Result<()> {
        let width = match width {
            None => bell::DEFAULT_WIDTH,
            Some(width @ 0..=MAX_WIDTH) => width.unsigned_abs(),
            Some(value) => return Err(Fault::Range { what: "width", range: "0 to 10000", value }),
        };
        let format = Format::from_path(Path::new(name)).unwrap_or(Format::Bell);
        let object = self.objects.current();
        let Point { x, y } = object.state.cursor;
        let mut pattern = Pattern::from(object.universe().clone());
        pattern.name = Some(object.name.clone());
        if format == Format::Bell {
            self.spend_on_cells(pattern.universe.population())?;
        }
        self.put(name, |out| match format {
            Format::Bell => {
                Ok(pattern::write_bell((&pattern).into(), (x, y), width, out, &Default::default())?)
            }
            _ => Ok(pattern::write(&pattern, format, out)?),
        })?;
        self.objects.current_mut().modified &= name == OUTPUT;
        Ok(())
    }

    /// `;dumpmacros`
    pub(super) fn dump_macros(&mut self, name: &str) -> Result<()> {
        let macros = self.macros.clone();
        self.put(name, |out| {
            macros.iter().try_for_each(|(name, body)| writeln!(out, "<{name}{}>!", body.text()))
        })
    }
}
