//! Carries messages between the standard streams and the tower-lsp service.
//!
//! It stands in for `tower_lsp::Server`, which runs four handlers at a time, ends on the first
//! bad message, stays after `exit` and falls with any panic. Here each handler runs up to its first
//! wait before the next message is read, so handlers see the editor's messages in order.

use std::io;
use std::panic::AssertUnwindSafe;
use std::process::ExitCode;
use std::time::Duration;

use futures::{FutureExt, SinkExt, StreamExt};
use serde::Serialize;
use serde_json::Value;
use tokio::sync::mpsc;
use tower_lsp::jsonrpc::{Error, ErrorCode, Id, Request, Response};
use tower_lsp::{ClientSocket, LspService};
use tower_service::Service;

use super::backend::Backend;
use super::fault::Fault;
use super::wire::{self, Incoming};

/// How long requests still under way may take once the input has ended.
const LAST_ANSWERS: Duration = Duration::from_millis(500);

/// Runs a future up to its first wait at once, and the rest of it as a task.
pub(super) fn start(future: impl Future<Output = ()> + Send + 'static) {
    let mut future = Box::pin(future);
    if future.as_mut().now_or_never().is_none() {
        tokio::spawn(future);
    }
}

pub(super) async fn run(service: LspService<Backend>, mut socket: ClientSocket) -> ExitCode {
    let (incoming, mut inbox) = mpsc::channel(16);
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Ok(Some(message)) = wire::read(&mut input)
            && incoming.blocking_send(message).is_ok()
        {}
    });
    let (outgoing, outbox) = std::sync::mpsc::channel();
    let writer = std::thread::spawn(move || {
        let mut output = io::stdout().lock();
        outbox.iter().try_for_each(|message| wire::write(&mut output, &message))
    });
    let (answers, mut answered) = mpsc::unbounded_channel();
    let mut dispatcher = Dispatcher { service, answers, shut_down: false };
    let code = loop {
        tokio::select! {
            // What a handler told the editor goes out before its answer.
            biased;
            Some(request) = socket.next() => drop(outgoing.send(json(request))),
            Some(response) = answered.recv() => drop(outgoing.send(json(response))),
            message = inbox.recv() => {
                let Some(message) = message else { break ExitCode::SUCCESS };
                if let Some(code) = dispatcher.receive(message, &mut socket) {
                    break code;
                }
            }
        }
    };
    drop(dispatcher);
    let last_answers = async {
        while let Some(response) = answered.recv().await {
            _ = outgoing.send(json(response));
        }
    };
    _ = tokio::time::timeout(LAST_ANSWERS, last_answers).await;
    drop(outgoing);
    // An editor that has stopped reading must not keep us alive.
    _ = tokio::time::timeout(LAST_ANSWERS, tokio::task::spawn_blocking(|| writer.join())).await;
    code
}

fn json(message: impl Serialize) -> Value {
    serde_json::to_value(message).unwrap_or_default()
}

struct Dispatcher {
    service: LspService<Backend>,
    answers: mpsc::UnboundedSender<Response>,
    shut_down: bool,
}

impl Dispatcher {
    /// Returns the exit status once the editor says `exit`.
    fn receive(&mut self, incoming: Incoming, socket: &mut ClientSocket) -> Option<ExitCode> {
        let (mut message, mended) = match incoming {
            Incoming::Message(message) => (message, false),
            Incoming::Mended(message) => (message, true),
            Incoming::Unreadable(problem) => {
                self.refuse(Id::Null, ErrorCode::ParseError, problem);
                return None;
            }
        };
        if message.get("result").or(message.get("error")).is_some() {
            if let Ok(response) = serde_json::from_value(message) {
                socket.send(response).now_or_never();
            }
            return None;
        }
        let id = message.get("id").and_then(|id| serde_json::from_value(id.clone()).ok());
        // Editors send `null` or `{}` for the parameters of methods that take none.
        if matches!(message["method"].as_str(), Some("shutdown" | "life/patterns")) {
            message.as_object_mut()?.remove("params");
        }
        let uri = mended.then(|| message["params"]["textDocument"]["uri"].clone());
        match (serde_json::from_value::<Request>(message), id) {
            (Err(error), id) => {
                let problem = format!("the message is no JSON-RPC request: {error}");
                self.refuse(id.unwrap_or(Id::Null), ErrorCode::InvalidRequest, problem);
            }
            (Ok(_), Some(id)) if mended => {
                let problem = "the request holds a lone surrogate or bytes that are not UTF-8";
                self.refuse(id, ErrorCode::ParseError, problem.into());
            }
            (Ok(request), _) if request.method() == "exit" => {
                return Some(ExitCode::from(u8::from(!self.shut_down)));
            }
            (Ok(request), id) => {
                self.shut_down |= request.method() == "shutdown";
                answer(self.service.call(request), id, self.answers.clone());
                if let Some(uri) = uri.and_then(|uri| serde_json::from_value(uri).ok()) {
                    self.service.inner().distrust(&uri);
                }
            }
        }
        None
    }

    fn refuse(&self, id: Id, code: ErrorCode, message: String) {
        let error = Error { code, message: message.into(), data: None };
        _ = self.answers.send(Response::from_error(id, error));
    }
}

/// Runs a handler. If it panics, its request alone fails.
fn answer<E>(
    handler: impl Future<Output = Result<Option<Response>, E>> + Send + 'static,
    id: Option<Id>,
    answers: mpsc::UnboundedSender<Response>,
) {
    start(async move {
        let response = match AssertUnwindSafe(handler).catch_unwind().await {
            Ok(response) => response.ok().flatten(),
            Err(_) => id.map(|id| Response::from_error(id, Fault::Panicked.into())),
        };
        if let Some(response) = response {
            _ = answers.send(response);
        }
    });
}

#[cfg(test)]
mod tests {
    use super::super::fault::blocking;
    use super::*;

    #[tokio::test]
    async fn a_panic_fails_one_request_only() {
        let (answers, mut answered) = mpsc::unbounded_channel();
        for id in [1, 2] {
            let handler = async move {
                assert_ne!(id, 1, "the first handler panics");
                Ok::<_, ()>(Some(Response::from_ok(id.into(), Value::Null)))
            };
            answer(handler, Some(id.into()), answers.clone());
        }
        let first = answered.recv().await.unwrap();
        assert_eq!(first.error().unwrap().code, ErrorCode::InternalError);
        assert!(answered.recv().await.unwrap().is_ok());
        let work = blocking::<()>(|| panic!("so does work on another thread"));
        assert!(matches!(work.await, Err(Fault::Panicked)));
    }
}
