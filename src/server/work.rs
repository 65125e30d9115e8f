//! How the server runs work without holding up the thread that serves the editor.

use std::sync::{Mutex, MutexGuard, PoisonError};

use futures::FutureExt;

use super::fault::Fault;
use crate::engine::Control;

/// Runs slow work, on another thread. The work has a snapshot and returns what is to change, so
/// dropping this future cancels it at once: the thread stops when it next looks at `control`.
pub(super) async fn run<T: Send + 'static>(
    control: Control,
    work: impl FnOnce(&Control) -> Result<T, Fault> + Send + 'static,
) -> Result<T, Fault> {
    struct AbandonOnDrop(Control);
    impl Drop for AbandonOnDrop {
        fn drop(&mut self) {
            self.0.abandon();
        }
    }
    let _guard = AbandonOnDrop(control.clone());
    // Whatever failure a cancelled piece of work comes back with, the cause is that it was cancelled.
    let cause =
        |control: &Control, fault| if control.is_cancelled() { Fault::Cancelled } else { fault };
    blocking(move || work(&control).map_err(|fault| cause(&control, fault))).await
}

/// Runs work that is bounded by the size of a file, and always runs to its end: the journal's.
pub(super) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Fault> + Send + 'static,
) -> Result<T, Fault> {
    tokio::task::spawn_blocking(work).await.unwrap_or(Err(Fault::Panicked))
}

/// Runs a future up to its first wait at once, and the rest of it as a task.
pub(super) fn start(future: impl Future<Output = ()> + Send + 'static) {
    let mut future = Box::pin(future);
    if future.as_mut().now_or_never().is_none() {
        tokio::spawn(future);
    }
}

/// A panic in one request must not end the games of the others.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
