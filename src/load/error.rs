//! Why there is no pattern.

use std::path::{Path, PathBuf};

use crate::engine;
use crate::pattern::{ReadError, quoted};

#[derive(Debug, thiserror::Error)]
pub(crate) enum LoadError {
    #[error("cancelled")]
    Cancelled,
    /// No file, built-in pattern or apgcode has the name.
    #[error("no pattern is named {}: {advice}", quoted(name))]
    Unknown { name: String, advice: String },
    /// A fault in a text or an apgcode that was given directly.
    #[error("{0}")]
    Text(ReadError),
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: ReadError },
}

impl LoadError {
    /// Says which file a fault is in.
    pub(super) fn in_file(self, path: &Path) -> Self {
        match self {
            LoadError::Text(cause) => LoadError::File { path: path.into(), cause },
            other => other,
        }
    }
}

impl From<ReadError> for LoadError {
    fn from(error: ReadError) -> Self {
        LoadError::Text(error)
    }
}

impl From<engine::Error> for LoadError {
    fn from(error: engine::Error) -> Self {
        match error {
            engine::Error::Cancelled => LoadError::Cancelled,
            error => ReadError::new(error).into(),
        }
    }
}
