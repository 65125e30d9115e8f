//! Writing a pattern in any format, to a stream or safely to a file.

use std::fs::{self, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;

use super::format::is_gzip_path;
use super::{
    Format, MAX_FILE_SIZE, Pattern, apgcode, bell, cells, life105, life106, macrocell, rle,
};

/// Why a pattern could not be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The stream or the file failed.
    #[error("{0}")]
    Io(io::Error),
    /// The file would be too large to read back.
    #[error("as {0} this pattern is over the limit of 256 MiB: write it as mc (macrocell)")]
    TooLarge(Format),
    /// Only still lifes, oscillators and spaceships have an apgcode.
    #[error("this pattern has no apgcode: {0}")]
    NoApgcode(String),
    /// A file's name does not say which format to write.
    #[error("{} has no known extension: use .rle, .cells, .lif, .mc, .apgcode or .l", .0.display())]
    UnknownExtension(PathBuf),
    /// The engine could not build the macrocell tree.
    #[error(transparent)]
    Engine(#[from] crate::engine::Error),
}

impl From<io::Error> for WriteError {
    /// Undoes the wrapping that lets a `WriteError` pass through a writer.
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(WriteError::Io)
    }
}

impl From<WriteError> for io::Error {
    fn from(error: WriteError) -> Self {
        match error {
            WriteError::Io(error) => error,
            other => io::Error::other(other),
        }
    }
}

/// Writes `pattern` with all of its name, author, comments, rule, position and generation that
/// `format` can hold.
pub fn write(pattern: &Pattern, format: Format, out: impl Write) -> Result<(), WriteError> {
    let universe = &pattern.universe;
    let area = || universe.bounds().map_or(0, |b| u128::from(b.width) * u128::from(b.height));
    // Most patterns that are too large show it before anything is written.
    let least_size = match format {
        Format::Cells => area(),
        Format::Macrocell | Format::Apgcode => 0,
        Format::Life106 => 4 * universe.population(),
        Format::Rle | Format::Life105 | Format::Bell => universe.population(),
    };
    if least_size > MAX_FILE_SIZE as u128 {
        return Err(WriteError::TooLarge(format));
    }
    let out = &mut BufWriter::with_capacity(1 << 16, Limited { out, room: MAX_FILE_SIZE, format });
    match format {
        Format::Rle => rle::write(pattern, out),
        Format::Cells => cells::write(pattern, out),
        Format::Life105 => life105::write(pattern, out),
        Format::Life106 => life106::write(pattern, out),
        Format::Macrocell => macrocell::write(pattern, &universe.to_tree()?, out),
        Format::Apgcode => writeln!(out, "{}", apgcode::find(universe)?),
        Format::Bell => bell::write(pattern, (0, 0), bell::DEFAULT_WIDTH, out),
    }?;
    Ok(out.flush()?)
}

struct Limited<W> {
    out: W,
    room: usize,
    format: Format,
}

impl<W: Write> Write for Limited<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.len() > self.room && self.format != Format::Macrocell {
            return Err(WriteError::TooLarge(self.format).into());
        }
        let written = self.out.write(bytes)?;
        self.room = self.room.saturating_sub(written);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Writes a file atomically, in the format of its extension.
pub(crate) fn save(pattern: &Pattern, path: &Path) -> Result<(), WriteError> {
    let format =
        Format::from_path(path).ok_or_else(|| WriteError::UnknownExtension(path.into()))?;
    Ok(write_file(path, |out| Ok(write(pattern, format, out)?))?)
}

/// [`write_atomically`], through gzip if the name ends in `.gz`.
pub(crate) fn write_file(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    if !is_gzip_path(path) {
        return write_atomically(path, fill);
    }
    write_atomically(path, |out| {
        let mut packed = GzEncoder::new(out, Compression::default());
        fill(&mut packed)?;
        packed.try_finish()
    })
}

/// Replaces a file with what `fill` writes, or on any failure leaves it as it was.
///
/// A link is followed and the file's permissions stay. A device or a pipe is simply written to.
pub(crate) fn write_atomically(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let buffered = |file: &fs::File| {
        let mut out = BufWriter::new(file);
        fill(&mut out)?;
        out.flush()
    };
    let old = fs::metadata(path).ok();
    if let Some(old) = &old {
        // Opening it also refuses a file that is read-only, which a rename would replace.
        let file = OpenOptions::new().write(true).open(path)?;
        if !old.is_file() {
            return buffered(&file);
        }
    }
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    // Names the cause without the temporary file's name.
    fs::metadata(folder)?;
    let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
    let temporary = tempfile::Builder::new().prefix(".life-ls-").make_in(folder, create)?;
    if let Some(old) = old {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    buffered(temporary.as_file())?;
    temporary.as_file().sync_all()?;
    temporary.persist(&path)?;
    Ok(())
}

pub(super) fn repeat(out: &mut dyn Write, byte: u8, mut count: u64) -> io::Result<()> {
    while count > 0 {
        let length = count.min(64);
        out.write_all(&[byte; 64][..length as usize])?;
        count -= length;
    }
    Ok(())
}

/// A line end in a name would turn the rest of it into cells.
pub(super) fn one_line(text: &str) -> String {
    text.replace(['\n', '\r'], " ")
}

fn comment_lines(pattern: &Pattern) -> impl Iterator<Item = &str> {
    pattern.comments.iter().flat_map(|comment| comment.split(['\n', '\r']))
}

/// Writes `#N`, `#O` and `#C` lines.
pub(super) fn hash_comments(pattern: &Pattern, out: &mut dyn Write) -> io::Result<()> {
    for (tag, field) in [("#N", &pattern.name), ("#O", &pattern.author)] {
        if let Some(text) = field {
            writeln!(out, "{tag} {}", one_line(text))?;
        }
    }
    comment_lines(pattern).try_for_each(|line| writeln!(out, "{}", format!("#C {line}").trim_end()))
}

/// Writes `Name:`, `Author:`, an `extra` line and the comments, each after `mark`.
pub(super) fn labelled_comments(
    name: Option<&str>,
    pattern: &Pattern,
    extra: Option<String>,
    mark: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let name = name.map(|name| format!("Name: {}", one_line(name)));
    let author = pattern.author.as_ref().map(|author| format!("Author: {}", one_line(author)));
    let labelled = [&name, &author, &extra].into_iter().flatten().map(String::as_str);
    for line in labelled.chain(comment_lines(pattern)) {
        // The reader drops one space after the mark.
        let gap = if line.starts_with(' ') && !mark.ends_with(' ') { " " } else { "" };
        writeln!(out, "{}", format!("{mark}{gap}{line}").trim_end())?;
    }
    Ok(())
}
