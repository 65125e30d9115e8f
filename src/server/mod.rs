//! The language server. This is the only layer that knows LSP.

mod actions;
mod backend;
mod commands;
mod document;
mod editor;
mod fault;
pub(crate) mod journal;
mod language;
mod progress;
mod queries;
mod recovery;
mod requests;
mod session;
mod stage;
mod tab;
mod transport;
mod window;
mod wire;

use std::io;
use std::process::ExitCode;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Serves one editor on standard input and output, until it says `exit` or the input ends.
pub(crate) fn serve() -> io::Result<ExitCode> {
    // Emacs sleeps for 20 ms whenever the pipe is full. If it stays small, large documents only open
    // more slowly.
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(io::stdin(), 1 << 20);
    // One thread serves the editor, and slow work goes to tokio's blocking pool.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let code = runtime.block_on(async {
        let (service, socket) = backend::service();
        transport::run(service, socket).await
    });
    runtime.shutdown_background();
    Ok(code)
}

/// A panic in one request must not end the games of the others.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
