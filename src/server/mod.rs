//! The language server. This is the only layer that knows LSP.

mod capabilities;
mod document;
mod editor;
mod fault;
mod handlers;
mod language;
mod protocol;
mod rpc;
mod state;
mod window;
mod work;

use std::io;
use std::process::ExitCode;

/// Serves one editor on standard input and output, until it says `exit` or goes away.
pub(crate) fn serve(editor_process: Option<u32>) -> io::Result<ExitCode> {
    // Emacs sleeps for 20 ms whenever the pipe is full. If it stays small, large documents only open
    // more slowly.
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(io::stdin(), 1 << 20);
    // One thread serves the editor, and slow work goes to tokio's blocking pool.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let code = runtime.block_on(async {
        let (service, socket) = handlers::service();
        rpc::run(service, socket, editor_process).await
    });
    runtime.shutdown_background();
    Ok(code)
}
