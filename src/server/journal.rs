//! The journal: a file for each game, with the document's whole text as it was before it.
//!
//! An entry is a line with the format's version, a line of JSON, and then the text as it is, so
//! that any pager shows it. `ID.journal` waits for recovery, `ID.kept` holds text that the user
//! gave up on purpose, and `ID.lock` is locked by the server that is playing the game.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use ropey::Rope;
use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::Url;

use crate::game::text;

const FORMAT: &str = "life-ls journal 1\n";
const LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const WAITING: &str = "journal";
const KEPT: &str = "kept";
const LOCK: &str = "lock";
const DRAFT: &str = "draft";
/// A pattern copied out of a document to be played on.
pub(super) const COPY: &str = "rle";

#[derive(Serialize, Deserialize)]
struct Header {
    uri: Url,
    /// Milliseconds since 1970.
    time: u64,
    /// The bytes of the text that the game took.
    window: Range<usize>,
    crc32: u32,
}

pub(crate) struct Journal {
    pub(crate) folder: PathBuf,
}

impl Journal {
    pub(crate) fn open() -> io::Result<Self> {
        let set =
            std::env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
        let usual = || match cfg!(windows) {
            true => std::env::var_os("LOCALAPPDATA").map(PathBuf::from),
            false => Some(std::env::home_dir()?.join(".local/state")),
        };
        let home = set
            .or_else(usual)
            .ok_or_else(|| io::Error::other("no home folder; set XDG_STATE_HOME"))?;
        Ok(Self { folder: home.join("life-ls") })
    }

    /// Makes a folder that only the user can read, and clears it of our files past their time.
    pub(super) fn prepare(folder: &Path) -> io::Result<()> {
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
        Self { folder: folder.into() }.expire();
        Ok(())
    }

    /// Writes a new entry, and returns once it is on the disk.
    pub(super) fn write(&self, uri: &Url, text: &Rope, window: Range<usize>) -> io::Result<Claim> {
        Self::prepare(&self.folder)?;
        let lock = tempfile::Builder::new()
            .prefix("")
            .suffix(&format!(".{LOCK}"))
            .rand_bytes(10)
            .tempfile_in(&self.folder)?;
        // Where the file system has no locks, the entry is offered early rather than not written.
        _ = lock.as_file().try_lock();
        let claim =
            Claim { path: lock.path().with_extension(WAITING), uri: uri.clone(), _lock: lock };
        claim.rewrite(text, window)?;
        Ok(claim)
    }

    /// Every entry, newest first, and the files that should be entries but cannot be read.
    pub(crate) fn entries(&self) -> (Vec<Entry>, Vec<(PathBuf, io::Error)>) {
        self.expire();
        let (mut entries, mut damaged) = (Vec::new(), Vec::new());
        for path in self.files().filter(|path| has_extension(path, &[WAITING, KEPT])) {
            match read_header(&path) {
                Ok((header, _)) => entries.push(Entry { file: EntryFile(path), header }),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => damaged.push((path, error)),
            }
        }
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.header.time));
        (entries, damaged)
    }

    /// The entries of a document, the likeliest to be wanted first. `now` is its present text, by
    /// which a file that was renamed is known.
    pub(crate) fn entries_of(&self, name: &str, now: Option<&Rope>) -> Vec<Entry> {
        let (mut entries, _) = self.entries();
        entries.retain(|entry| {
            entry.is_of(name) || !entry.is_kept() && now.is_some_and(|now| entry.is_renamed_to(now))
        });
        entries.sort_by_cached_key(|entry| (entry.is_kept(), entry.is_playing()));
        entries
    }

    fn files(&self) -> impl Iterator<Item = PathBuf> {
        fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|file| file.path())
    }

    fn expire(&self) {
        for path in
            self.files().filter(|path| has_extension(path, &[WAITING, KEPT, LOCK, DRAFT, COPY]))
        {
            let age =
                fs::metadata(&path).and_then(|file| file.modified()).map(|time| time.elapsed());
            if matches!(age, Ok(Ok(age)) if age > LIFETIME) && !is_claimed(&path) {
                _ = fs::remove_file(path);
            }
        }
    }
}

/// A document's path, or its URI where it is no file.
pub(super) fn name(uri: &Url) -> String {
    path_of(uri).map_or_else(|| uri.to_string(), |path| path.display().to_string())
}

/// `Url::to_file_path` alone also makes a path of `untitled:/a`.
pub(super) fn path_of(uri: &Url) -> Option<PathBuf> {
    uri.to_file_path().ok().filter(|_| uri.scheme() == "file")
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    extensions.iter().any(|extension| path.extension() == Some(extension.as_ref()))
}

fn is_claimed(path: &Path) -> bool {
    File::open(path.with_extension(LOCK))
        .is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(fs::TryLockError::WouldBlock)))
}

fn read_header(path: &Path) -> io::Result<(Header, impl Read + use<>)> {
    let mut file = BufReader::new(File::open(path)?);
    let mut line = || {
        let mut line = String::new();
        file.by_ref().take(1 << 16).read_line(&mut line).map(|_| line)
    };
    if line()? != FORMAT {
        return Err(io::Error::other("it is damaged, or from a later life-ls"));
    }
    let header =
        serde_json::from_str(&line()?).map_err(|_| io::Error::other("its header is damaged"))?;
    Ok((header, file))
}

/// The entry of a game that this server is playing. Dropping it leaves the entry for recovery.
pub(super) struct Claim {
    path: PathBuf,
    uri: Url,
    _lock: tempfile::NamedTempFile,
}

impl Claim {
    pub(super) fn rewrite(&self, text: &Rope, window: Range<usize>) -> io::Result<()> {
        let mut sum = flate2::Crc::new();
        text.chunks().for_each(|chunk| sum.update(chunk.as_bytes()));
        let time =
            SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64;
        let header = Header { uri: self.uri.clone(), time, window, crc32: sum.sum() };
        let folder = self.path.parent().unwrap_or(Path::new("."));
        // A temporary file has mode 0600.
        let draft = tempfile::Builder::new().suffix(&format!(".{DRAFT}")).tempfile_in(folder)?;
        let mut out = io::BufWriter::with_capacity(1 << 16, draft.as_file());
        writeln!(out, "{FORMAT}{}", serde_json::to_string(&header)?)?;
        text.write_to(&mut out)?;
        out.into_inner()?.sync_all()?;
        draft.persist(&self.path)?;
        // Not every system can sync a folder.
        _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok(())
    }

    pub(super) fn release(self) -> EntryFile {
        EntryFile(self.path)
    }
}

#[derive(Clone)]
pub(crate) struct EntryFile(pub(crate) PathBuf);

impl EntryFile {
    /// The original is safe again.
    pub(super) fn discard(&self) {
        _ = fs::remove_file(&self.0);
        _ = fs::remove_file(self.0.with_extension(LOCK));
    }

    /// The user gave up the text on purpose: it is no longer offered, but `recover` has it.
    pub(super) fn keep(&self) {
        _ = fs::rename(&self.0, self.0.with_extension(KEPT));
    }
}

pub(crate) struct Entry {
    pub(crate) file: EntryFile,
    header: Header,
}

impl Entry {
    pub(crate) fn id(&self) -> String {
        self.file.0.file_stem().unwrap_or_default().to_string_lossy().into()
    }

    pub(super) fn uri(&self) -> &Url {
        &self.header.uri
    }

    pub(crate) fn name(&self) -> String {
        name(self.uri())
    }

    pub(crate) fn time(&self) -> SystemTime {
        // Later times cannot be printed; only a damaged entry has one.
        UNIX_EPOCH + Duration::from_millis(self.header.time.min(250_000_000_000_000))
    }

    pub(crate) fn is_kept(&self) -> bool {
        has_extension(&self.file.0, &[KEPT])
    }

    /// Its game is still on, in this server or another.
    pub(crate) fn is_playing(&self) -> bool {
        is_claimed(&self.file.0)
    }

    pub(crate) fn text(&self) -> io::Result<String> {
        let (header, mut file) = read_header(&self.file.0)?;
        let mut text = String::new();
        file.read_to_string(&mut text)?;
        let mut sum = flate2::Crc::new();
        sum.update(text.as_bytes());
        if sum.sum() != header.crc32 {
            return Err(io::Error::other(
                "its text is damaged; what is left starts at its third line",
            ));
        }
        Ok(text)
    }

    /// Whether this is the entry of a document, given by URI or by path.
    fn is_of(&self, name: &str) -> bool {
        let real = |path: PathBuf| {
            let in_real_folder =
                || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
            path.canonicalize().ok().or_else(in_real_folder).unwrap_or(path)
        };
        let given = Url::parse(name).ok().and_then(|uri| uri.to_file_path().ok());
        let given = given.or_else(|| std::path::absolute(name).ok());
        self.uri().as_str() == name
            || self
                .uri()
                .to_file_path()
                .ok()
                .zip(given)
                .is_some_and(|(ours, given)| real(ours) == real(given))
    }

    /// Whether its file is gone and `now` looks like that file under another name: the same
    /// text around a picture.
    fn is_renamed_to(&self, now: &Rope) -> bool {
        if self.uri().to_file_path().is_ok_and(|path| path.exists()) {
            return false;
        }
        let (Ok(then), window) = (self.text(), &self.header.window) else { return false };
        let (Some(above), Some(below)) = (then.get(..window.start), then.get(window.end..)) else {
            return false;
        };
        let now = now.to_string();
        let Some(inside) = now.strip_prefix(above).and_then(|rest| rest.strip_suffix(below)) else {
            return false;
        };
        // A rectangle has text between its rows, and is known by the text around it alone.
        let is_framed = !above.trim().is_empty() && !below.trim().is_empty();
        inside.contains('*') && (is_framed || text::is_picture(inside))
    }
}
