//! Noticing that the editor's process has ended, though another keeps our input open.

use std::time::Duration;

use tokio::sync::mpsc::UnboundedSender;

const EVERY: Duration = Duration::from_millis(500);

/// Sends on `ended` once a process is gone. One that cannot be seen now is in another container or
/// on another machine, and is not watched.
pub(super) fn watch(id: u64, ended: UnboundedSender<()>) {
    if exists(id) {
        tokio::spawn(async move {
            while exists(id) {
                tokio::time::sleep(EVERY).await;
            }
            tracing::info!("the editor's process has ended");
            _ = ended.send(());
        });
    }
}

#[cfg(unix)]
fn exists(id: u64) -> bool {
    use rustix::process::{Pid, test_kill_process};
    let pid = i32::try_from(id).ok().and_then(Pid::from_raw);
    pid.is_some_and(|pid| test_kill_process(pid) != Err(rustix::io::Errno::SRCH))
}

/// Elsewhere only the end of the input tells.
#[cfg(not(unix))]
fn exists(_: u64) -> bool {
    false
}
