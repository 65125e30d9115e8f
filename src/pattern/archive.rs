//! The pattern file in a zip archive.

use std::io::{self, Read};
use std::path::Path;

use flate2::bufread::DeflateDecoder;
use rawzip::{CompressionMethod, ZipArchive, ZipFileHeaderRecord};

use super::Format;
use super::reader::quoted;

/// How many of an archive's files an error names.
const MAX_LISTED: usize = 5;

fn name(file: &ZipFileHeaderRecord) -> String {
    String::from_utf8_lossy(file.file_path().as_ref()).into()
}

/// Hands `drain` the only pattern file of an archive. Scripts and rules may lie beside that.
pub(super) fn unzip(
    bytes: &[u8],
    drain: impl FnOnce(&mut dyn Read) -> io::Result<()>,
) -> io::Result<()> {
    let archive = ZipArchive::from_slice(bytes).map_err(io::Error::other)?;
    let mut files = archive.entries().collect::<Result<Vec<_>, _>>().map_err(io::Error::other)?;
    let is_hidden = |name: String| name.rsplit('/').next().is_some_and(|it| it.starts_with('.'));
    files.retain(|file| !file.is_dir() && !is_hidden(name(file)));
    let is_pattern =
        |file: &ZipFileHeaderRecord| Format::from_path(Path::new(&name(file))).is_some();
    if files.iter().any(is_pattern) {
        files.retain(is_pattern);
    }
    let file = match &files[..] {
        [file] => file,
        [] => return Err(io::Error::other("it is empty")),
        _ => {
            let names: Vec<_> = files.iter().take(MAX_LISTED).map(|it| quoted(&name(it))).collect();
            let (count, names) = (files.len(), names.join(", "));
            let message =
                format!("it has {count} files, such as {names}: unpack it and choose one");
            return Err(io::Error::other(message));
        }
    };
    let entry = archive.get_entry(file.wayfinder()).map_err(io::Error::other)?;
    match file.compression_method() {
        _ if file.flags().is_encrypted() => {
            Err(io::Error::other("it is encrypted: unpack it first"))
        }
        CompressionMethod::STORE => drain(&mut entry.verifying_reader(entry.data())),
        CompressionMethod::DEFLATE => {
            drain(&mut entry.verifying_reader(DeflateDecoder::new(entry.data())))
        }
        method => Err(io::Error::other(format!("it is packed with {method}: unpack it first"))),
    }
}
