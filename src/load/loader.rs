//! Finding what a name stands for, reading it, and telling what its text is.

use std::path::{Path, PathBuf};

use super::LoadError;
use super::library::{advice, locate};
use crate::engine::{Control, Rule, Settings, Universe};
use crate::game::text;
use crate::pattern::{self, Format, Parsed, Pattern, ReadError, apgcode};
use crate::workbench;

/// The tab stops of a text that no editor shows.
pub(crate) const TAB_WIDTH: usize = 8;

type Result<T> = std::result::Result<T, LoadError>;

/// How a text stands for cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Printing characters are alive, and a picture is made of asterisks.
    Text,
    Pattern(Format),
}

/// What a name stands for.
pub(crate) enum Found {
    File(PathBuf),
    /// A built-in pattern, or the object of an apgcode.
    Pattern(Box<Pattern>),
}

/// Loads patterns under a memory limit, until it is cancelled.
#[derive(Clone, Default)]
pub(crate) struct Loader {
    settings: Settings,
    pub(super) control: Control,
}

impl Loader {
    pub(crate) fn new(settings: Settings, control: &Control) -> Self {
        Loader { settings, control: control.clone() }
    }

    /// What `name` stands for, with relative paths starting at `directory`. With no directory it is
    /// only a name, and reaches no file outside the library.
    pub(crate) fn find(&self, name: &Path, directory: Option<&Path>) -> Result<Found> {
        self.control.check()?;
        let may_be_file = directory.is_some() || name.file_name() == Some(name.as_os_str());
        if let Some(path) = may_be_file.then(|| locate(name, directory)).flatten() {
            return Ok(Found::File(path));
        }
        let name = name.to_string_lossy();
        let name = name.trim();
        let mut pattern = match pattern::builtin(name) {
            Some(builtin) => builtin.pattern(),
            None if apgcode::looks_like(name) => {
                self.parse(name, Format::Apgcode)?.into_result(name)?
            }
            None => return Err(LoadError::Unknown { name: name.into(), advice: advice(name) }),
        };
        pattern.universe.configure(self.settings);
        Ok(Found::Pattern(pattern.into()))
    }

    /// A pattern given as a pattern file's text, as any other lines of text, by name or by apgcode.
    pub(crate) fn given(&self, given: &str) -> Result<Pattern> {
        let kind = self.kind(given, Path::new(""));
        if kind != Kind::Text || given.contains(['\n', '*']) {
            return Ok(self.interpret(given, kind)?.into_result(given)?);
        }
        match self.find(given.trim().as_ref(), None)? {
            Found::Pattern(pattern) => Ok(*pattern),
            Found::File(path) => self.file_as(&path, |text| Ok(self.kind(text, &path))),
        }
    }

    /// The pattern in a plain file of any format.
    pub(crate) fn file(&self, path: &Path) -> Result<Pattern> {
        self.file_as(path, |text| self.pattern_kind(text, path))
    }

    fn file_as(&self, path: &Path, kind: impl FnOnce(&str) -> Result<Kind>) -> Result<Pattern> {
        let text = self.plain_text(path)?;
        let read = || Ok(self.interpret(&text, kind(&text)?)?.into_result(&text)?);
        read().map_err(|error: LoadError| error.in_file(path))
    }

    /// The text of a file, which must not be a pipe or a device.
    pub(super) fn plain_text(&self, path: &Path) -> Result<String> {
        let checked = pattern::check_plain(path).map_err(ReadError::new);
        checked.map_err(|cause| LoadError::File { path: path.into(), cause })?;
        self.text(path)
    }

    /// The text of a file, a pipe or a device.
    pub(crate) fn text(&self, path: &Path) -> Result<String> {
        let bytes = pattern::read_bytes(path, &self.control).map_err(ReadError::new);
        let text = bytes.and_then(|bytes| pattern::decode_owned(bytes, &self.control));
        self.control.check()?;
        text.map_err(|cause| LoadError::File { path: path.into(), cause })
    }

    /// What a file is by its content, or failing that by its name. A file that is named as a
    /// pattern but looks like none is more likely a broken pattern than ordinary text.
    pub(crate) fn kind(&self, text: &str, path: &Path) -> Kind {
        pattern::recognize(text, path, &self.control).map_or(Kind::Text, Kind::Pattern)
    }

    /// [`Self::kind`], where ordinary text will not do.
    fn pattern_kind(&self, text: &str, path: &Path) -> Result<Kind> {
        let kind = self.kind(text, path);
        self.control.check()?;
        match kind {
            Kind::Text => Err(ReadError::new("this is in no pattern format").into()),
            kind => Ok(kind),
        }
    }

    /// The cells of a text, with its problems.
    pub(crate) fn interpret(&self, text: &str, kind: Kind) -> Result<Parsed> {
        match kind {
            Kind::Pattern(format) => self.parse(text, format),
            Kind::Text => {
                Ok(Parsed::new(from_text(text, self.settings, &self.control)?, Vec::new()))
            }
        }
    }

    /// Reads `text` as `format`. A Bell file that is more than a picture is run, with a bound on
    /// its work and no power over files. The only `Err` is [`LoadError::Cancelled`].
    pub(crate) fn parse(&self, text: &str, format: Format) -> Result<Parsed> {
        self.parse_with_fuel(text, format, &mut workbench::fuel_for(text))
    }

    /// [`Self::parse`], for a caller with a budget of its own. A Bell program takes what it uses
    /// from `fuel`, about one unit for each command, and leaves 0 if it runs out.
    pub(crate) fn parse_with_fuel(
        &self,
        text: &str,
        format: Format,
        fuel: &mut u64,
    ) -> Result<Parsed> {
        let Loader { settings, control } = self;
        Ok(match format == Format::Bell && workbench::needs_interpreter(text, control) {
            true => workbench::run_program(text, *settings, fuel, control),
            false => pattern::read(text, format, *settings, control),
        }?)
    }
}

/// The printing characters of a text as cells. Its first character is the cell (0, 0).
pub(crate) fn from_text(text: &str, settings: Settings, control: &Control) -> Result<Pattern> {
    // Both passes go line by line, so that they can be cancelled.
    let lines = || (0..).zip(text::lines(text)).take_while(|_| !control.is_cancelled());
    let (width, height) = lines().fold((0, 0), |(width, _), (y, (line, _))| {
        (text::end_column(line, 0, TAB_WIDTH).max(width), y + 1)
    });
    control.check()?;
    text::check_size(width, height).map_err(ReadError::new)?;
    let mut universe = Universe::new(Rule::default());
    universe.configure(settings);
    for (y, (line, _)) in lines().filter(|(_, (line, _))| !line.is_empty()) {
        let cells = text::cells(line, TAB_WIDTH).map_err(ReadError::new)?;
        universe.set_bits(0, y as i64, cells.row(0))?;
    }
    control.check()?;
    Ok(Pattern { placed: false, ..universe.into() })
}

/// Reads the bytes of a pattern file in any [`Format`], gzipped or not. The content tells which.
///
/// A program for Bell's editor is run with a bound on its work, and cannot touch any file.
pub fn read(bytes: &[u8]) -> std::result::Result<Pattern, ReadError> {
    let loader = Loader::default();
    let text = pattern::decode(bytes, &loader.control)?;
    let parsed =
        loader.pattern_kind(&text, Path::new("")).and_then(|kind| loader.interpret(&text, kind));
    parsed.map_err(ReadError::new)?.into_result(&text)
}
