//! Replacing a file safely.

use std::fs::{self, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::format::is_gzip_path;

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
