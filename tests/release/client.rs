//! A small LSP client in plain JSON, which speaks as each released client does.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::{Home, data, holds, read_json};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Editor {
    Emacs,
    VsCode,
    /// An editor with no client of ours.
    Plain,
}

pub const MANAGED: [Editor; 2] = [Editor::Emacs, Editor::VsCode];

impl Editor {
    /// The parameters of `initialize`.
    pub fn greeting(self) -> Value {
        match self {
            Editor::Emacs => json!({
                "processId": std::process::id(), "rootUri": null,
                "clientInfo": {"name": "life-ls.el"},
                "capabilities": {
                    "general": {"positionEncodings": ["utf-32"]},
                    "window": {"workDoneProgress": true},
                },
                "initializationOptions": {"managed": true},
            }),
            Editor::VsCode => json!({
                "processId": std::process::id(), "rootPath": null, "rootUri": null,
                "clientInfo": {"name": "Visual Studio Code", "version": "1.90.0"},
                "locale": "en", "trace": "off", "workspaceFolders": null,
                "capabilities": read_json(&data("vscode-capabilities.json")),
                "initializationOptions": {"managed": true, "maxMemory": 2147483648u32},
            }),
            Editor::Plain => json!({
                "processId": null, "rootUri": null,
                "capabilities": {
                    "workspace": {"applyEdit": true, "workspaceEdit": {"documentChanges": true}},
                    "window": {"workDoneProgress": true, "showDocument": {"support": true}},
                    "textDocument": {
                        "synchronization": {"willSaveWaitUntil": true, "didSave": true},
                        "codeAction": {"codeActionLiteralSupport": {
                            "codeActionKind": {"valueSet": ["quickfix", "refactor", "source"]},
                        }},
                    },
                },
            }),
        }
    }
}

pub fn position(line: u32, character: u32) -> Value {
    json!({"line": line, "character": character})
}

pub fn range(start: (u32, u32), end: (u32, u32)) -> Value {
    json!({"start": position(start.0, start.1), "end": position(end.0, end.1)})
}

pub struct Client {
    /// The result of `initialize`.
    pub welcome: Value,
    editor: Editor,
    server: Child,
    incoming: Receiver<Value>,
    /// What the server has sent and no test has taken yet.
    inbox: Vec<Value>,
    /// The text and version of each open document.
    documents: HashMap<String, (String, i64)>,
    last_id: u64,
}

impl Client {
    pub fn new(home: &Home, editor: Editor) -> Self {
        Self::start(home, "serve", editor, editor.greeting())
    }

    pub fn start(home: &Home, arguments: &str, editor: Editor, greeting: Value) -> Self {
        eprintln!("as {editor:?}");
        let mut server = home.command(arguments).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, incoming) = channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut output)).try_for_each(|it| sender.send(it).ok())
        });
        let (inbox, documents) = Default::default();
        let mut client =
            Self { welcome: Value::Null, editor, server, incoming, inbox, documents, last_id: 0 };
        client.welcome = client.request("initialize", greeting);
        client.notify("initialized", json!({}));
        client
    }

    pub fn send_text(&mut self, body: &str) {
        let framed = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        self.server.stdin.as_mut().unwrap().write_all(framed.as_bytes()).unwrap();
    }

    /// Sends a message. `params: null` is left out, as VS Code leaves it out.
    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        message.as_object_mut().unwrap().retain(|name, it| name != "params" || !it.is_null());
        self.send_text(&message.to_string());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"method": method, "params": params}));
    }

    pub fn reply(&mut self, request: &Value, result: Value) {
        self.send(json!({"id": request["id"], "result": result}));
    }

    /// Sends a request and returns its id.
    pub fn ask(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.send(json!({"id": self.last_id, "method": method, "params": params}));
        self.last_id
    }

    #[track_caller]
    pub fn response(&mut self, id: u64) -> Value {
        self.take(&format!("response {id}"), |it| it["id"] == id && it["method"].is_null())
    }

    #[track_caller]
    pub fn result(&mut self, id: u64) -> Value {
        let response = self.response(id);
        response.get("result").unwrap_or_else(|| panic!("no result in {response}")).clone()
    }

    #[track_caller]
    pub fn error_code(&mut self, id: u64) -> i64 {
        let response = self.response(id);
        assert!(response["error"]["message"].is_string(), "no error in {response}");
        response["error"]["code"].as_i64().unwrap()
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.ask(method, params);
        self.result(id)
    }

    /// Sends a command, with what this editor adds to each, and returns its id.
    pub fn ask_command(&mut self, name: &str, uri: &str, mut arguments: Value) -> u64 {
        arguments["uri"] = json!(uri);
        if self.editor != Editor::Plain {
            arguments["returnEdits"] = json!(true);
        }
        let mut params = json!({"command": name, "arguments": [arguments]});
        let is_frame = !["life.halt", "life.restore", "life.keep", "life.open"].contains(&name);
        if self.editor == Editor::Emacs && is_frame {
            params["workDoneToken"] = json!(uri);
        }
        self.ask("workspace/executeCommand", params)
    }

    /// Runs a command, and applies the edits that it returns.
    #[track_caller]
    pub fn command(&mut self, name: &str, uri: &str, arguments: Value) -> Value {
        let id = self.ask_command(name, uri, arguments);
        let result = self.result(id);
        if self.editor != Editor::Plain && self.documents.contains_key(uri) {
            assert_eq!(result["version"], self.documents[uri].1, "{name}");
            self.apply(uri, &result["edits"]);
        }
        result
    }

    /// The error code of a command that fails.
    #[track_caller]
    pub fn refusal(&mut self, name: &str, uri: &str, arguments: Value) -> i64 {
        let id = self.ask_command(name, uri, arguments);
        self.error_code(id)
    }

    /// Waits for a message that holds `expected`.
    #[track_caller]
    pub fn expect(&mut self, expected: Value) -> Value {
        self.take(&expected.to_string(), |message| holds(message, &expected))
    }

    /// Waits for a diagnostic that holds `expected`.
    #[track_caller]
    pub fn diagnostic(&mut self, uri: &str, expected: Value) -> Value {
        let heading = json!({"method": "textDocument/publishDiagnostics", "params": {"uri": uri}});
        let pick = |message: &Value| {
            let all = message["params"]["diagnostics"].as_array()?;
            all.iter().find(|it| holds(message, &heading) && holds(it, &expected)).cloned()
        };
        pick(&self.take(&expected.to_string(), |message| pick(message).is_some())).unwrap()
    }

    /// Waits for pushed edits to give a document this text.
    #[track_caller]
    pub fn expect_text(&mut self, uri: &str, text: &str) {
        self.wait(&format!("the text {text:?}"), |client| client.text(uri) == text);
    }

    #[track_caller]
    fn take(&mut self, what: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
        self.wait(what, |client| client.inbox.iter().any(&is_wanted));
        self.inbox.remove(self.inbox.iter().position(is_wanted).unwrap())
    }

    #[track_caller]
    fn wait(&mut self, what: &str, is_done: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !is_done(self) {
            let left = deadline.checked_duration_since(Instant::now());
            let Some(message) = left.and_then(|left| self.incoming.recv_timeout(left).ok()) else {
                panic!("no {what}\ndocuments: {:?}\ninbox: {}", self.documents, json!(self.inbox));
            };
            self.answer(&message);
            self.inbox.push(message);
        }
    }

    /// Answers a request of the server, unless it is a question for the user.
    fn answer(&mut self, message: &Value) {
        let (Some(method), Some(_)) = (message["method"].as_str(), message.get("id")) else {
            return;
        };
        match method {
            "workspace/applyEdit" => {
                let change = &message["params"]["edit"]["documentChanges"][0];
                let uri = change["textDocument"]["uri"].as_str().unwrap();
                let is_current =
                    change["textDocument"]["version"].as_i64().unwrap() == self.documents[uri].1;
                if is_current {
                    self.apply(uri, &change["edits"]);
                }
                self.reply(message, json!({"applied": is_current}));
            }
            "window/showMessageRequest" => {}
            "window/showDocument" => self.reply(message, json!({"success": true})),
            "workspace/configuration" => self.reply(message, json!([null])),
            _ => self.reply(message, Value::Null),
        }
    }

    pub fn open(&mut self, uri: &str, language: &str, text: &str) {
        let version = i64::from(self.editor == Editor::VsCode);
        self.documents.insert(uri.into(), (text.into(), version));
        let item = json!({"uri": uri, "languageId": language, "version": version, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": item}));
    }

    pub fn close(&mut self, uri: &str) {
        self.documents.remove(uri);
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": uri}}));
    }

    pub fn text(&self, uri: &str) -> &str {
        &self.documents[uri].0
    }

    pub fn edit(&mut self, uri: &str, range: Value, text: &str) {
        self.apply(uri, &json!([{"range": range, "newText": text}]));
    }

    /// Reports a whole new text, with no range.
    pub fn replace(&mut self, uri: &str, text: &str) {
        self.change(uri, text.into(), vec![json!({"text": text})]);
    }

    /// Applies `TextEdit`s, the last first, and reports them.
    pub fn apply(&mut self, uri: &str, edits: &Value) {
        let (mut text, mut edits) = (self.text(uri).to_owned(), edits.as_array().unwrap().clone());
        edits.sort_by_key(|edit| self.offset(&text, &edit["range"]["start"]));
        let mut changes = Vec::new();
        for edit in edits.iter().rev() {
            let [start, end] = ["start", "end"].map(|end| self.offset(&text, &edit["range"][end]));
            text.replace_range(start..end, edit["newText"].as_str().unwrap());
            changes.push(json!({"range": edit["range"], "text": edit["newText"]}));
        }
        if !changes.is_empty() {
            self.change(uri, text, changes);
        }
    }

    fn change(&mut self, uri: &str, text: String, changes: Vec<Value>) {
        let version = self.documents[uri].1 + 1;
        self.documents.insert(uri.into(), (text, version));
        let document = json!({"uri": uri, "version": version});
        let params = json!({"textDocument": document, "contentChanges": changes});
        self.notify("textDocument/didChange", params);
    }

    fn offset(&self, text: &str, position: &Value) -> usize {
        let [line, character] =
            ["line", "character"].map(|name| position[name].as_u64().unwrap() as usize);
        let units = |letter: char| match self.welcome["capabilities"]["positionEncoding"].as_str() {
            Some("utf-8") => letter.len_utf8(),
            Some("utf-32") => 1,
            _ => letter.len_utf16(),
        };
        let mut offset = text.split_inclusive('\n').take(line).map(str::len).sum();
        let mut column = 0;
        for letter in text[offset..].chars().take_while(|letter| !"\r\n".contains(*letter)) {
            if column >= character {
                break;
            }
            column += units(letter);
            offset += letter.len_utf8();
        }
        offset
    }

    /// Waits for the server to leave, with its input still open.
    pub fn exit_status(&mut self) -> Option<i32> {
        let deadline = Instant::now() + PATIENCE;
        while self.incoming.recv_timeout(PATIENCE).is_ok() {}
        assert!(Instant::now() < deadline, "the server stays");
        self.server.wait().unwrap().code()
    }

    pub fn end_input(&mut self) {
        self.server.stdin = None;
    }
}

/// To the server this is a crash.
impl Drop for Client {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

fn read_message(output: &mut BufReader<ChildStdout>) -> Option<Value> {
    let headers: Vec<_> =
        output.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = headers.iter().find_map(|line| line.strip_prefix("Content-Length: "))?;
    let mut body = vec![0; length.parse().unwrap()];
    output.read_exact(&mut body).ok()?;
    Some(serde_json::from_slice(&body).unwrap())
}
