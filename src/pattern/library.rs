//! The user's own patterns, in the folders that `$LIFELIB` lists.

use std::path::{Path, PathBuf};

use super::Format;
use super::builtin::is_same_name;

fn folders() -> Vec<PathBuf> {
    let list = std::env::var_os("LIFELIB").unwrap_or_default();
    std::env::split_paths(&list).filter(|folder| !folder.as_os_str().is_empty()).collect()
}

/// The pattern files of the library, each with its name: the file's, without the extension.
pub(crate) fn library_files() -> Vec<(String, PathBuf)> {
    let mut files = Vec::new();
    for folder in folders() {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| Format::from_path(path).is_some() && path.is_file());
        paths.sort();
        files.extend(paths.into_iter().filter_map(|path| {
            let file = path.file_name()?.to_str()?;
            let name = file.strip_suffix(".gz").unwrap_or(file).rsplit_once('.')?.0;
            Some((name.to_owned(), path))
        }));
    }
    files
}

/// The file that `name` stands for: itself or with `.l` added, in `directory` and then in the
/// library, or else a library file of that name in any format.
pub(crate) fn locate(name: &Path, directory: &Path) -> Option<PathBuf> {
    let mut with_extension = name.as_os_str().to_owned();
    with_extension.push(".l");
    let search = |folder: &Path| {
        let candidates = [folder.join(name), folder.join(&with_extension)];
        candidates.into_iter().find(|path| path.metadata().is_ok_and(|file| !file.is_dir()))
    };
    search(directory).or_else(|| folders().iter().find_map(|folder| search(folder))).or_else(|| {
        let name = name.to_str()?;
        library_files().into_iter().find(|(other, _)| is_same_name(other, name)).map(|file| file.1)
    })
}
