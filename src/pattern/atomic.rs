//! Replacing a file safely.
//!
//! The new contents go to a draft that has no name, so however the process ends while it writes,
//! nothing is left behind. Only a finished draft gets a temporary name, to be renamed at once.

use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self, BufWriter, Seek, Write};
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
    let buffered = |file: &File| {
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
    let draft = tempfile::tempfile_in(folder)?;
    let permissions = old.map(|old| old.permissions());
    buffered(&draft)?;
    let name = |name: &Path| {
        link(&draft, permissions.clone(), name).or_else(|_| copy(&draft, permissions.clone(), name))
    };
    Ok(tempfile::Builder::new().prefix(".life-ls-").make_in(folder, name)?.persist(&path)?)
}

/// Gives the draft itself a name, which most of Linux's file systems can.
#[cfg(target_os = "linux")]
fn link(draft: &File, permissions: Option<Permissions>, name: &Path) -> io::Result<()> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, linkat};

    permissions.map_or(Ok(()), |permissions| draft.set_permissions(permissions))?;
    draft.sync_all()?;
    let open_file = format!("/proc/self/fd/{}", draft.as_raw_fd());
    Ok(linkat(CWD, open_file, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(not(target_os = "linux"))]
fn link(_: &File, _: Option<Permissions>, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Makes a new file with the draft's contents, or none.
fn copy(mut draft: &File, permissions: Option<Permissions>, name: &Path) -> io::Result<()> {
    let mut file = File::create_new(name)?;
    let mut fill = || {
        permissions.clone().map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
        draft.rewind()?;
        io::copy(&mut draft, &mut file)?;
        file.sync_all()
    };
    fill().inspect_err(|_| drop(fs::remove_file(name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draft_that_cannot_be_linked_is_copied_but_over_no_other_file() {
        let (folder, mut draft) = (tempfile::tempdir().unwrap(), tempfile::tempfile().unwrap());
        draft.write_all(b"3o!").unwrap();
        let name = folder.path().join("new");
        copy(&draft, None, &name).unwrap();
        assert_eq!(copy(&draft, None, &name).unwrap_err().kind(), io::ErrorKind::AlreadyExists);
        assert_eq!(fs::read(name).unwrap(), b"3o!");
    }
}
