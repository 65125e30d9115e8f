//! Which document an entry belongs to.

use std::ffi::OsStr;
use std::fmt;
use std::path::{Path, PathBuf};

use url::Url;

/// Editors decrypt files with these extensions, so their text is nowhere on the disk.
const ENCRYPTED: [&str; 4] = ["gpg", "pgp", "asc", "age"];
/// Password managers put the file to edit here, so that its text stays in memory.
const IN_MEMORY: &str = "/dev/shm/";

/// A document, by which all the ways to spell it compare equal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Name {
    /// With its symbolic links resolved.
    File(PathBuf),
    /// An unsaved buffer, a remote file, or one side of a comparison.
    Other(Url),
}

impl Name {
    pub(crate) fn of(uri: &Url) -> Self {
        path_of(uri).map_or_else(|| Self::Other(uri.clone()), |path| Self::file(&path))
    }

    /// What an argument may stand for: a path and, since `a:b` is both, perhaps a URI.
    pub(crate) fn meant_by(argument: &OsStr) -> Vec<Self> {
        let uri = argument.to_str().and_then(|text| Url::parse(text).ok());
        [Self::file(argument.as_ref())].into_iter().chain(uri.as_ref().map(Self::of)).collect()
    }

    fn file(path: &Path) -> Self {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        let in_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        Self::File(path.canonicalize().ok().or_else(in_real_folder).unwrap_or(path))
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Other(_) => None,
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(formatter),
            Self::Other(uri) => uri.fmt(formatter),
        }
    }
}

/// The file that a URI names. `Url::to_file_path` alone also makes a path of `git:/a`.
pub(crate) fn path_of(uri: &Url) -> Option<PathBuf> {
    uri.to_file_path().ok().filter(|_| uri.scheme() == "file" && uri.path() != "/")
}

/// Whether a document's text must never be written to the disk. The name counts as the editor
/// spells it and as the file system does, and so do an editor's backups of it.
pub(crate) fn is_secret(uri: &Url) -> bool {
    [uri.path().to_lowercase(), Name::of(uri).to_string().to_lowercase()].iter().any(|name| {
        let is_backup_mark = |mark: char| mark.is_ascii_digit() || matches!(mark, '~' | '.' | '#');
        let name = match name.ends_with(['~', '#']) {
            true => name.trim_end_matches(is_backup_mark),
            false => name,
        };
        name.starts_with(IN_MEMORY)
            || name.rsplit_once('.').is_some_and(|(_, extension)| ENCRYPTED.contains(&extension))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_known_by_name() {
        for (uri, expected) in [
            ("file:///a/notes.org.gpg", true),
            ("file:///a/KEY.ASC", true),
            ("file:///a/b.age.~12~", true),
            ("file:///a/%23b.pgp%23", true),
            ("tramp:%2Fssh%3Ahost%3Ab.gpg", true),
            ("file:///dev/shm/pass.x1/mail.txt", true),
            ("file:///a.gpg/notes.txt", false),
            ("file:///a/package", false),
            ("untitled:1", false),
        ] {
            assert_eq!(is_secret(&uri.parse().unwrap()), expected, "{uri}");
        }
    }
}
