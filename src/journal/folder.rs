//! The state folder, and how files get into it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use etcetera::base_strategy::{BaseStrategy, Windows, Xdg};

use super::entry::{Entry, KEPT, State, TextKey, WAITING};

/// The extension of a file that is still being written.
pub(super) const DRAFT: &str = "draft";

pub(crate) struct Journal {
    pub(crate) folder: PathBuf,
}

impl Journal {
    pub(crate) fn open() -> io::Result<Self> {
        let base = match cfg!(windows) && std::env::var_os("XDG_STATE_HOME").is_none() {
            true => Windows::new().ok().map(|folders| folders.cache_dir()),
            false => Xdg::new().ok().and_then(|folders| folders.state_dir()),
        };
        let base = base.ok_or_else(|| io::Error::other("there is no home folder; set HOME"))?;
        Ok(Self { folder: base.join("life-ls") })
    }

    /// Every entry, newest first.
    pub(crate) fn entries(&self) -> Vec<Entry> {
        self.entries_with(&[WAITING, KEPT])
    }

    /// The entries that are playing or waiting, newest first. There are usually none.
    pub(crate) fn unfinished(&self) -> Vec<Entry> {
        self.entries_with(&[WAITING])
    }

    fn entries_with(&self, extensions: &[&str]) -> Vec<Entry> {
        let paths = files(&self.folder, extensions);
        // A server may move an entry to another state between the listing and the reading.
        let open = |path: &PathBuf| {
            extensions.iter().find_map(|it| Entry::open(&path.with_extension(it)).ok())
        };
        let mut entries: Vec<_> = paths.iter().filter_map(open).collect();
        entries.sort_by(|a, b| (b.header.time, &b.path).cmp(&(a.header.time, &a.path)));
        entries
    }

    /// The files that should be entries but cannot be read.
    pub(crate) fn damaged(&self) -> Vec<(PathBuf, io::Error)> {
        let paths = files(&self.folder, &[WAITING, KEPT]).into_iter();
        let failures = paths.filter_map(|path| Entry::open(&path).err().map(|error| (path, error)));
        failures.filter(|(_, error)| error.kind() != io::ErrorKind::NotFound).collect()
    }

    /// Makes a text's entry waiting or kept, unless its game is on.
    pub(crate) fn mark(&self, key: &TextKey, state: State) {
        let others = self.entries_with(&[if state == State::Kept { WAITING } else { KEPT }]);
        for mut entry in others {
            if entry.key() == *key && entry.state() != State::Playing {
                entry.move_to(state);
            }
        }
    }
}

/// The files of a folder that have one of these extensions.
pub(super) fn files(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path());
    let is_wanted = |path: &PathBuf| {
        extensions.iter().any(|extension| path.extension() == Some(extension.as_ref()))
    };
    paths.filter(is_wanted).collect()
}

/// Makes a folder that only the user can read.
pub(super) fn create_private(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Writes a file that only the user can read, whole or not at all, and returns once it is on the disk.
pub(super) fn write_private(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    // A temporary file has mode 0600.
    let draft = tempfile::Builder::new().suffix(&format!(".{DRAFT}")).tempfile_in(folder)?;
    let mut out = io::BufWriter::with_capacity(1 << 16, draft.as_file());
    write(&mut out)?;
    out.into_inner()?.sync_all()?;
    draft.persist(path)?;
    // Not every system can sync a folder.
    _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}
