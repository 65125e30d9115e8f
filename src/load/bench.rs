//! Loading for the workbench, where a text that is no pattern is a list of commands.

use std::path::{Path, PathBuf};

use super::library::advice;
use super::{Found, Kind, Loader};
use crate::pattern::{Format, bell, could_be_keys};
use crate::workbench::{Content, FileAccess, Program, Request, Workbench};

impl Workbench {
    /// Lets commands read and write files, with relative paths starting at `directory`.
    pub(crate) fn allow_files(&mut self, directory: PathBuf) {
        self.set_file_access(FileAccess { directory, open });
    }
}

fn open(request: Request) -> Result<Content, String> {
    let loader = Loader::new(request.settings, request.control);
    let path = match loader.find(request.name, Some(request.directory)) {
        Ok(Found::File(path)) => path,
        Ok(Found::Pattern(pattern)) => return Ok(Content::Pattern(pattern)),
        Err(_) => {
            let name = request.name.to_string_lossy();
            return Err(format!("{name}: no such file or pattern: {}", advice(&name)));
        }
    };
    let text = if request.allow_streams { loader.text(&path) } else { loader.plain_text(&path) };
    loader.content(text.map_err(|error| error.to_string())?, &path)
}

impl Loader {
    /// What `;read` makes of a file's text. An error gives its place as those of commands do.
    pub(crate) fn content(&self, text: String, path: &Path) -> Result<Content, String> {
        let name = path.display().to_string();
        let Some(format) = self.pattern_format(&text, path) else {
            return Ok(Content::Program(Program { name, text }));
        };
        let parsed = self.parse(&text, format).map_err(|error| error.to_string())?;
        match parsed.into_result(&text) {
            Ok(pattern) => Ok(Content::Pattern(pattern.into())),
            Err(error) => {
                let (line, column) = error.place().unwrap_or((1, 1));
                Err(format!("{name}:{line}:{column}: {}", error.cause()))
            }
        }
    }

    /// The file that `name` stands for, if it is a Bell program and not a mere picture.
    pub(crate) fn program(&self, name: &Path) -> Option<Program> {
        let Ok(Found::File(path)) = self.find(name, Some(Path::new(""))) else { return None };
        let text = self.plain_text(&path).ok()?;
        let is_bell = self.kind(&text, &path) == Kind::Pattern(Format::Bell);
        let is_program = is_bell && self.pattern_format(&text, &path).is_none();
        is_program.then(|| Program { name: path.display().to_string(), text })
    }

    /// The format in which `;read` takes a file as a pattern, or `None` if it runs it as commands.
    fn pattern_format(&self, text: &str, path: &Path) -> Option<Format> {
        match self.kind(text, path) {
            Kind::Text => None,
            // What `;write` made is the same either way, and the picture reader is faster.
            Kind::Pattern(Format::Bell) => {
                let is_written = text.starts_with("! \"") && bell::only_draws(text, &self.control);
                is_written.then_some(Format::Bell)
            }
            Kind::Pattern(format)
                if Format::from_path(path).is_none() && could_be_keys(text, format) =>
            {
                let is_pattern = format == Format::Cells || text.contains(['$', 'b']);
                (is_pattern && !text.contains(';')).then_some(format)
            }
            Kind::Pattern(format) => Some(format),
        }
    }
}
