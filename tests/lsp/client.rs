//! An editor for tests. It speaks LSP to the real binary, and keeps its own copy of each text
//! with none of the server's code.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, Output, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;
use tower_lsp::lsp_types::Url;

const PATIENCE: Duration = Duration::from_secs(60);
pub const ENCODINGS: [&str; 3] = ["utf-8", "utf-16", "utf-32"];

#[derive(Debug)]
pub struct Failure {
    pub code: i64,
    pub message: String,
}

/// What the editor does with `workspace/applyEdit`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OnEdit {
    Apply,
    /// As Helix does with a stale edit.
    Refuse,
    /// As Eglot does.
    Fail,
    /// As Neovim does: it answers `applied`, and changes nothing.
    Skip,
    /// It stays in `heard`, unanswered.
    Hold,
}

/// Whose habits the editor has, and what it says of itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// It announces nothing, and counts lines as LSP says.
    Script,
    /// It ends a line only at `\n`.
    Helix,
    /// It also rewrites the line ends in an edit.
    Neovim,
}

pub struct Setup {
    pub kind: Kind,
    /// More parameters for `initialize`.
    pub params: Value,
    pub environment: Vec<(&'static str, PathBuf)>,
    pub encoding: &'static str,
    pub options: Value,
    pub capabilities: Value,
    /// Holds the documents' paths and the state folder.
    pub home: Arc<TempDir>,
}

impl Default for Setup {
    fn default() -> Self {
        let home = Arc::new(TempDir::new().unwrap());
        Self {
            kind: Kind::Script,
            params: json!({}),
            environment: Vec::new(),
            encoding: "utf-16",
            options: json!({}),
            capabilities: json!({}),
            home,
        }
    }
}

pub struct Editor {
    pub server: Child,
    pub input: Option<ChildStdin>,
    output: Receiver<Value>,
    pub home: Arc<TempDir>,
    encoding: &'static str,
    pub kind: Kind,
    /// What is held back to be written in one piece.
    corked: Option<Vec<u8>>,
    last_id: i64,
    documents: HashMap<String, (i64, String)>,
    /// The server's capabilities.
    pub capabilities: Value,
    /// The server's messages, but for answers that were waited for.
    pub heard: Vec<Value>,
    pub on_edit: OnEdit,
}

impl Editor {
    pub fn start() -> Self {
        Self::with(Setup::default())
    }

    pub fn with(setup: Setup) -> Self {
        let Setup { kind, mut params, environment, encoding, options, mut capabilities, home } =
            setup;
        let mut command = life_ls(&home);
        if environment.iter().any(|(name, _)| *name == "LIFE_LS_LOG") {
            command.stderr(std::fs::File::create(home.path().join("log")).unwrap());
        }
        command.envs(environment);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut stream = BufReader::new(server.stdout.take().unwrap());
        let (sender, output) = channel();
        std::thread::spawn(move || {
            while let Some(message) = read_message(&mut stream)
                && sender.send(message).is_ok()
            {}
        });
        let mut editor = Self {
            input: server.stdin.take(),
            server,
            output,
            home,
            encoding,
            kind,
            corked: None,
            last_id: 0,
            documents: HashMap::new(),
            capabilities: Value::Null,
            heard: Vec::new(),
            on_edit: OnEdit::Apply,
        };
        capabilities["general"]["positionEncodings"] = json!([encoding]);
        if kind != Kind::Script {
            params["clientInfo"]["name"] =
                if kind == Kind::Helix { "helix" } else { "Neovim" }.into();
            capabilities["workspace"]["applyEdit"] = true.into();
            capabilities["workspace"]["workspaceEdit"] = json!({ "resourceOperations": ["create"], "normalizesLineEndings": kind == Kind::Neovim });
        }
        (params["capabilities"], params["initializationOptions"]) = (capabilities, options);
        editor.capabilities = editor.request("initialize", params).unwrap()["capabilities"].take();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn write(&mut self, bytes: &[u8]) {
        match &mut self.corked {
            Some(corked) => corked.extend(bytes),
            None => self.input.as_mut().unwrap().write_all(bytes).unwrap(),
        }
    }

    /// Sends some notifications with no pause between them.
    pub fn together(&mut self, notify: impl FnOnce(&mut Self)) {
        self.corked = Some(Vec::new());
        notify(self);
        let corked = self.corked.take().unwrap();
        self.write(&corked);
    }

    pub fn write_body(&mut self, body: &[u8]) {
        self.write(&[format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat());
    }

    fn post(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.write_body(message.to_string().as_bytes());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.post(json!({ "method": method, "params": params }));
    }

    pub fn reply(&mut self, request: &Value, result: Value) {
        self.post(json!({ "id": request["id"], "result": result }));
    }

    /// Sends a request, and returns its id for [`Self::answer`].
    pub fn send(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        self.post(json!({ "id": self.last_id, "method": method, "params": params }));
        self.last_id.into()
    }

    pub fn answer(&mut self, id: &Value) -> Result<Value, Failure> {
        let mut answer = self.take(|message| message["id"] == *id && message["method"].is_null());
        match answer.get("error") {
            None => Ok(answer["result"].take()),
            Some(error) => Err(Failure {
                code: error["code"].as_i64().unwrap(),
                message: error["message"].as_str().unwrap().into(),
            }),
        }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, Failure> {
        let id = self.send(method, params);
        self.answer(&id)
    }

    /// Serves the server until `condition` holds.
    pub fn wait_until(&mut self, condition: impl Fn(&Self) -> bool) {
        while !condition(self) {
            let message = self.output.recv_timeout(PATIENCE).expect("the server says no more");
            match message["method"].as_str() {
                Some("workspace/applyEdit") => self.take_edit(&message),
                Some("window/workDoneProgress/create" | "workspace/codeLens/refresh") => {
                    self.reply(&message, Value::Null);
                }
                _ => {}
            }
            self.heard.push(message);
        }
    }

    /// Waits for a message, and takes it out of `heard`.
    pub fn take(&mut self, is_it: impl Fn(&Value) -> bool) -> Value {
        self.wait_until(|editor| editor.heard.iter().any(&is_it));
        self.heard.remove(self.heard.iter().position(is_it).unwrap())
    }

    pub fn expect(&mut self, method: &str) -> Value {
        self.take(|message| message["method"] == method)
    }

    /// Returns once the server has seen all that was sent.
    pub fn sync(&mut self) {
        self.request("life/nothing", json!({})).unwrap_err();
    }

    pub fn take_edit(&mut self, request: &Value) {
        let (uri, version, edits) = edit_in(request);
        let now = self.documents.get(uri).map(|(version, _)| *version);
        let is_fresh = now.is_some() && version.is_none_or(|_| version == now);
        match self.on_edit {
            OnEdit::Apply if is_fresh => {
                self.apply(uri, edits);
                self.reply(request, json!({ "applied": true }));
            }
            OnEdit::Apply | OnEdit::Refuse => self.reply(request, json!({ "applied": false })),
            OnEdit::Skip => self.reply(request, json!({ "applied": true })),
            OnEdit::Fail => {
                self.post(json!({ "id": request["id"], "error": { "code": 1, "message": "no" } }));
            }
            OnEdit::Hold => {}
        }
    }

    /// All that the user has been shown or asked.
    pub fn messages(&self) -> Vec<&str> {
        let is_told = |it: &&Value| {
            matches!(
                it["method"].as_str(),
                Some("window/showMessage" | "window/showMessageRequest" | "life/ended")
            )
        };
        self.heard
            .iter()
            .filter(is_told)
            .map(|it| it["params"]["message"].as_str().unwrap())
            .collect()
    }

    /// Waits until the user is told something with these words, and returns it.
    pub fn be_told(&mut self, words: &str) -> String {
        let find = |editor: &Self| {
            editor.messages().into_iter().find(|it| it.contains(words)).map(str::to_owned)
        };
        self.wait_until(|editor| find(editor).is_some());
        find(self).unwrap()
    }

    /// Writes a document to its file, and says nothing to the server.
    pub fn write_file(&self, uri: &str) {
        std::fs::write(Url::parse(uri).unwrap().to_file_path().unwrap(), self.text(uri)).unwrap();
    }

    /// Saves as an editor with no hook before a save does.
    pub fn save_as_it_is(&mut self, uri: &str) {
        self.write_file(uri);
        self.notify("textDocument/didSave", json!({ "textDocument": { "uri": uri } }));
    }

    /// Another editor, with a server of its own and the same files.
    pub fn beside(&self) -> Self {
        Self::with(Setup { home: Arc::clone(&self.home), ..Setup::default() })
    }

    pub fn kill_server(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }

    /// The diagnostics last published for a document.
    pub fn diagnostics(&self, uri: &str) -> Vec<Value> {
        let published = self.heard.iter().rfind(|message| {
            message["method"] == "textDocument/publishDiagnostics"
                && message["params"]["uri"] == uri
        });
        published
            .and_then(|last| last["params"]["diagnostics"].as_array().cloned())
            .unwrap_or_default()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    /// Opens a file that need not be on the disk, and returns its URI. Its extension is its language.
    pub fn open(&mut self, name: &str, text: &str) -> String {
        let uri = Url::from_file_path(self.path(name)).unwrap().to_string();
        self.open_as(&uri, name.rsplit('.').next().unwrap(), text);
        uri
    }

    pub fn open_as(&mut self, uri: &str, language: &str, text: &str) {
        self.documents.insert(uri.into(), (1, text.into()));
        let document = json!({ "uri": uri, "languageId": language, "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn close(&mut self, uri: &str) {
        self.documents.remove(uri);
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": uri } }));
    }

    pub fn text(&self, uri: &str) -> &str {
        &self.documents[uri].1
    }

    pub fn version(&self, uri: &str) -> i64 {
        self.documents[uri].0
    }

    fn units(&self, text: &str) -> usize {
        match self.encoding {
            "utf-8" => text.len(),
            "utf-16" => text.encode_utf16().count(),
            _ => text.chars().count(),
        }
    }

    pub fn line_starts<'a>(&self, text: &'a str) -> impl Iterator<Item = usize> + use<'a> {
        let counts_returns = self.kind == Kind::Script;
        let is_end = move |&(at, ending): &(usize, &str)| {
            ending == "\n" || counts_returns && !text[at..].starts_with("\r\n")
        };
        std::iter::once(0)
            .chain(text.match_indices(['\n', '\r']).filter(is_end).map(|(at, _)| at + 1))
    }

    pub fn position(&self, uri: &str, offset: usize) -> Value {
        let before = &self.text(uri)[..offset];
        let (line, start) = self.line_starts(before).enumerate().last().unwrap();
        json!({ "line": line, "character": self.units(&before[start..]) })
    }

    pub fn range(&self, uri: &str, span: Range<usize>) -> Value {
        json!({ "start": self.position(uri, span.start), "end": self.position(uri, span.end) })
    }

    /// The bytes of the first `needle` in a document.
    pub fn find(&self, uri: &str, needle: &str) -> Range<usize> {
        let start = self.text(uri).find(needle).unwrap();
        start..start + needle.len()
    }

    pub fn span(&self, uri: &str, range: &Value) -> Range<usize> {
        let text = self.text(uri);
        let offset = |position: &Value| {
            let start =
                self.line_starts(text).nth(position["line"].as_u64().unwrap() as usize).unwrap();
            let is_end = |it: char| it == '\n' || it == '\r' && self.kind == Kind::Script;
            let mut line = text[start..].split(is_end).next().unwrap();
            if (self.kind == Kind::Helix || self.kind == Kind::Neovim && is_dos(text))
                && text[start + line.len()..].starts_with('\n')
            {
                line = line.strip_suffix('\r').unwrap_or(line);
            }
            let mut left = position["character"].as_u64().unwrap() as usize;
            for (at, character) in line.char_indices() {
                if left == 0 {
                    return start + at;
                }
                let units = self.units(character.encode_utf8(&mut [0; 4]));
                left = left.checked_sub(units).expect("a position lies inside a character");
            }
            start + line.len()
        };
        offset(&range["start"])..offset(&range["end"])
    }

    /// Makes changes one after the other, and reports them together.
    pub fn change(&mut self, uri: &str, changes: Vec<(Range<usize>, String)>) {
        let mut reported = Vec::new();
        for (span, text) in changes {
            reported.push(json!({ "range": self.range(uri, span.clone()), "text": text }));
            self.documents.get_mut(uri).unwrap().1.replace_range(span, &text);
        }
        self.report(uri, reported);
    }

    pub fn edit(&mut self, uri: &str, span: Range<usize>, text: &str) {
        self.change(uri, vec![(span, text.into())]);
    }

    /// Reports a whole new text, with no range.
    pub fn replace_all(&mut self, uri: &str, text: &str) {
        self.documents.get_mut(uri).unwrap().1 = text.into();
        self.report(uri, vec![json!({ "text": text })]);
    }

    fn report(&mut self, uri: &str, changes: Vec<Value>) {
        self.documents.get_mut(uri).unwrap().0 += 1;
        let document = json!({ "uri": uri, "version": self.version(uri) });
        let params = json!({ "textDocument": document, "contentChanges": changes });
        self.notify("textDocument/didChange", params);
    }

    /// The changes that an array of `TextEdit`s stands for, in an order in which they can be made.
    pub fn changes(&self, uri: &str, edits: &Value) -> Vec<(Range<usize>, String)> {
        let change = |edit: &Value| {
            let mut text = edit["newText"].as_str().unwrap().to_owned();
            if self.kind == Kind::Neovim {
                let own = if is_dos(self.text(uri)) { "\r\n" } else { "\n" };
                text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\n', own);
            }
            (self.span(uri, &edit["range"]), text)
        };
        let mut changes: Vec<_> = edits.as_array().into_iter().flatten().map(change).collect();
        changes.sort_by_key(|(span, _)| span.start);
        assert!(changes.is_sorted_by(|one, next| one.0.end <= next.0.start), "edits overlap");
        changes.reverse();
        changes
    }

    pub fn apply(&mut self, uri: &str, edits: &Value) {
        let changes = self.changes(uri, edits);
        if !changes.is_empty() {
            self.change(uri, changes);
        }
    }

    pub fn send_command(&mut self, name: &str, uri: &str, mut arguments: Value) -> Value {
        arguments["uri"] = uri.into();
        self.send("workspace/executeCommand", json!({ "command": name, "arguments": [arguments] }))
    }

    /// Runs a command as our own clients do: asks for the edits, and applies them.
    pub fn command(
        &mut self,
        name: &str,
        uri: &str,
        mut arguments: Value,
    ) -> Result<Value, Failure> {
        arguments["returnEdits"] = true.into();
        let id = self.send_command(name, uri, arguments);
        let result = self.answer(&id)?;
        if self.documents.contains_key(uri) {
            assert_eq!(result["version"], self.version(uri));
            self.apply(uri, &result["edits"]);
        }
        Ok(result)
    }

    /// Runs a command as any other editor does, and waits until its edits have been dealt with.
    pub fn push(&mut self, name: &str, uri: &str, arguments: Value) -> Result<Value, Failure> {
        let id = self.send_command(name, uri, arguments);
        let result = self.answer(&id);
        let behind = self.send_command("life.status", uri, json!({}));
        _ = self.answer(&behind);
        result
    }

    /// Saves as an editor with `willSaveWaitUntil` does, and returns what it wrote.
    pub fn save(&mut self, uri: &str) -> String {
        let params = json!({ "textDocument": { "uri": uri }, "reason": 1 });
        let edits = self.request("textDocument/willSaveWaitUntil", params).unwrap();
        self.apply(uri, &edits);
        self.save_as_it_is(uri);
        self.text(uri).into()
    }

    /// The files in the state folder that have an extension.
    pub fn journal(&self, extension: &str) -> Vec<PathBuf> {
        let files = std::fs::read_dir(self.path("state/life-ls")).into_iter().flatten();
        let paths = files.map(|file| file.unwrap().path());
        paths.filter(|path| path.extension() == Some(extension.as_ref())).collect()
    }

    pub fn recover(&self, arguments: &[&str]) -> Output {
        life_ls(&self.home).arg("recover").args(arguments).output().unwrap()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.kill_server();
    }
}

/// The document, version and edits of a `workspace/applyEdit`.
pub fn edit_in(request: &Value) -> (&str, Option<i64>, &Value) {
    let edit = &request["params"]["edit"];
    if let Some(change) = edit["documentChanges"].get(0) {
        let document = &change["textDocument"];
        return (document["uri"].as_str().unwrap(), document["version"].as_i64(), &change["edits"]);
    }
    let (uri, edits) = edit["changes"].as_object().unwrap().iter().next().unwrap();
    (uri, None, edits)
}

pub fn life_ls(home: &TempDir) -> Command {
    let other = std::env::var_os("LIFE_LS_UNDER_TEST");
    let mut command = Command::new(other.unwrap_or(env!("CARGO_BIN_EXE_life-ls").into()));
    command.env("XDG_STATE_HOME", home.path().join("state")).current_dir(home.path());
    command
}

fn read_message(stream: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        stream.read_line(&mut header).ok().filter(|&length| length > 0)?;
    }
    let length = header.strip_prefix("Content-Length:").unwrap().trim().parse().unwrap();
    let mut body = vec![0; length];
    stream.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

/// Whether every line ends in `\r\n`.
pub fn is_dos(text: &str) -> bool {
    text.contains('\n') && text.matches('\n').count() == text.matches("\r\n").count()
}
