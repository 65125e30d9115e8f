//! Why a request fails, in words that say what to do.

use std::fmt::Display;

use serde::de::DeserializeOwned;
use serde_json::Value;
use tower_lsp::jsonrpc::{Error, ErrorCode};
use tower_lsp::lsp_types::Url;

use crate::engine::{self, Control};
use crate::game::{self, text::TooLarge};

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("{0}")]
    Argument(String),
    #[error("unknown document {0}: it is not open, so send textDocument/didOpen first")]
    UnknownDocument(Url),
    #[error("no game is on in this document; start one first")]
    NoGame,
    #[error("the text changed while the command ran; try again")]
    Changed,
    #[error("the editor did not take the edit; try again")]
    Refused,
    #[error("cancelled; the game is where it was")]
    Cancelled,
    #[error("{0}")]
    Failed(String),
    #[error("a bug in life-ls stopped this request; the game and the text are as they were")]
    Panicked,
}

impl Fault {
    pub(super) fn argument(cause: impl Display) -> Self {
        Self::Argument(cause.to_string())
    }

    pub(super) fn failed(cause: impl Display) -> Self {
        Self::Failed(cause.to_string())
    }
}

impl From<engine::Error> for Fault {
    fn from(error: engine::Error) -> Self {
        match error {
            engine::Error::Cancelled => Self::Cancelled,
            engine::Error::Memory { .. } => {
                Self::Failed(format!("{error}; the setting maxMemory raises it"))
            }
            _ => Self::failed(error),
        }
    }
}

impl From<game::Error> for Fault {
    fn from(error: game::Error) -> Self {
        match error {
            game::Error::Engine(error) => error.into(),
            _ => Self::failed(error),
        }
    }
}

impl From<TooLarge> for Fault {
    fn from(error: TooLarge) -> Self {
        Self::failed(error)
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        let code = match fault {
            Fault::Argument(_) | Fault::UnknownDocument(_) => ErrorCode::InvalidParams,
            Fault::NoGame => ErrorCode::ServerError(1),
            Fault::Changed | Fault::Refused => ErrorCode::ContentModified,
            Fault::Cancelled => ErrorCode::RequestCancelled,
            Fault::Failed(_) => ErrorCode::ServerError(-32803),
            Fault::Panicked => ErrorCode::InternalError,
        };
        Self { code, message: fault.to_string().into(), data: None }
    }
}

/// Reads arguments; the error names the one that is wrong.
pub(super) fn parse<T: DeserializeOwned>(arguments: Value) -> Result<T, Fault> {
    serde_path_to_error::deserialize(arguments)
        .map_err(|error| Fault::Argument(format!("bad argument: {error}")))
}

/// Does slow work off the thread that serves the editor.
pub(super) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Fault> + Send + 'static,
) -> Result<T, Fault> {
    tokio::task::spawn_blocking(work).await.unwrap_or(Err(Fault::Panicked))
}

/// As [`blocking`], and cancels `control` if the request is dropped meanwhile.
pub(super) async fn cancellable<T: Send + 'static>(
    control: Control,
    work: impl FnOnce(&Control) -> Result<T, Fault> + Send + 'static,
) -> Result<T, Fault> {
    struct CancelOnDrop(Control);
    impl Drop for CancelOnDrop {
        fn drop(&mut self) {
            self.0.cancel();
        }
    }
    let _guard = CancelOnDrop(control.clone());
    blocking(move || work(&control)).await
}
