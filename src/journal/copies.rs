//! Files in the state folder for an editor to open and play on, so that its own file is left alone.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use url::Url;

use super::entry::checksum;
use super::folder::{DRAFT, Journal, create_private, files, write_private};
use super::name::{Name, path_of};

pub(crate) const TEXT: &str = "txt";
pub(crate) const PATTERN: &str = "rle";
/// An empty file that lies beside a copy until some server has opened the copy.
const UNOPENED: &str = "unopened";

fn folder(journal: &Journal) -> PathBuf {
    journal.folder.join("play")
}

pub(super) fn all(journal: &Journal) -> Vec<PathBuf> {
    files(&folder(journal), &[TEXT, PATTERN, UNOPENED, DRAFT])
}

/// Writes a copy of some text of the document `source`. Each is a new file, because an editor may
/// still have an earlier one open with other text.
pub(crate) fn write(source: &Name, text: &str, extension: &str) -> io::Result<PathBuf> {
    let journal = Journal::open()?;
    create_private(&folder(&journal))?;
    journal.tidy();
    let marker = tempfile::Builder::new()
        .prefix(&prefix(source))
        .rand_bytes(4)
        .suffix(&format!("{}.{UNOPENED}", suffix(text)))
        .tempfile_in(folder(&journal))?;
    let path = marker.path().with_extension(extension);
    write_private(&path, |out| out.write_all(text.as_bytes()))?;
    marker.keep()?;
    Ok(path)
}

/// The start of the name of each copy of a document. It is what the editor's tab shows.
fn prefix(source: &Name) -> String {
    let file = source.path().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
    let plain = file.chars().map(|it| if it.is_ascii_alphanumeric() { it } else { '_' });
    format!("life-on-{}-", plain.take(40).collect::<String>())
}

/// The end of a copy's name, by which it is known to be as we wrote it.
fn suffix(text: &str) -> String {
    format!("-{:08x}", checksum([text]))
}

pub(super) fn is_copy_of(path: &Path, source: &Name) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&prefix(source)))
}

/// The path of a document that is a copy.
pub(crate) fn path_of_copy(uri: &Url) -> Option<PathBuf> {
    let path = path_of(uri).filter(|path| path.parent().is_some_and(|it| it.ends_with("play")))?;
    let ours = folder(&Journal::open().ok()?).canonicalize().ok()?;
    (path.parent()?.canonicalize().ok()? == ours).then_some(path)
}

/// Notes that the copy is open or given up, and tells whether it was neither until now.
pub(crate) fn take_unopened(path: &Path) -> bool {
    fs::remove_file(path.with_extension(UNOPENED)).is_ok()
}

/// Deletes a copy that has been closed, unless the user has saved something into it.
pub(crate) fn remove_if_unchanged(path: &Path) {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    if fs::read_to_string(path).is_ok_and(|text| stem.ends_with(&suffix(&text))) {
        _ = fs::remove_file(path);
    }
}
