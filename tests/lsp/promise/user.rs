//! A user at a desk, who knows what their text is and checks on it after every step.
//!
//! The model is a document in three pieces: the window's lines, and the user's text above and below.

use std::fs;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use proptest::sample::Index;
use serde_json::{Value, json};

use super::cases::{Action, Case, Command, Delivery, Edit, Save};
use super::reports::{Change, Report, splits_ending};
use crate::client::{Editor, Failure, Kind, OnEdit, edit_in, is_dos};

const FILE: &str = "a.txt";
const OLDER: &str = "An older text\n";

/// The servers, which outlast a sequence.
pub struct Desk {
    start: Box<dyn Fn() -> Editor>,
    is_managed: bool,
    editor: Editor,
    visitor: Editor,
    sequences: usize,
}

impl Desk {
    pub fn new(start: Box<dyn Fn() -> Editor>, is_managed: bool) -> Self {
        let editor = start();
        Self { visitor: editor.beside(), editor, start, is_managed, sequences: 0 }
    }

    pub fn play(&mut self, case: &Case, is_traced: bool) {
        let text = case.lines.concat();
        if text.trim().is_empty() {
            return;
        }
        let mut starts: Vec<_> = self.editor.line_starts(&text).chain([text.len()]).collect();
        starts.dedup();
        let first = case.rows.0.index(starts.len() - 1);
        let last = first + case.rows.1.index(starts.len() - 1 - first);
        let window = starts[first]..starts[last + 1];

        // Each has a file of its own, so that what a server still does for the last is no matter.
        self.sequences += 1;
        let name = format!("{}{FILE}", self.sequences);
        _ = fs::remove_dir_all(self.editor.path("state"));
        let disk = if case.is_saved { &text } else { OLDER }.to_owned();
        fs::write(self.editor.path(&name), &disk).unwrap();
        let uri = self.editor.open(&name, &text);
        let arguments = match case.columns {
            None => {
                json!({ "range": self.editor.range(&uri, window.clone()), "height": case.height, "width": 12 })
            }
            Some((left, width)) => {
                let range = self.editor.range(&uri, window.start..starts[last]);
                json!({ "range": range, "rectangle": true, "columns": [left, left + width] })
            }
        };
        let original = text[window.clone()].to_owned();
        let mut user = User {
            above: text[..window.start].into(),
            below: text[window.end..].into(),
            history: vec![original.clone()],
            original,
            desk: self,
            name,
            uri,
            disk,
            journalled: vec![text],
            is_rectangle: case.columns.is_some(),
            is_on: false,
            is_restoring: false,
            late: None,
            recovered: None,
            is_traced,
        };
        if user.start(arguments, case.start).is_continue()
            && case.actions.iter().try_for_each(|action| user.step(action)).is_continue()
        {
            user.finish();
        }
        let (uri, path) = (user.uri, user.desk.editor.path(&user.name));
        self.editor.close(&uri);
        self.editor.sync();
        self.editor.heard.clear();
        fs::remove_file(path).unwrap();
    }
}

/// `Break` ends a sequence whose last step has been checked, where the model cannot go on.
type Flow = ControlFlow<()>;

struct User<'a> {
    desk: &'a mut Desk,
    name: String,
    uri: String,
    above: String,
    /// The window's lines as the user wrote them.
    original: String,
    below: String,
    /// Each text that those lines have had.
    history: Vec<String>,
    disk: String,
    /// The user's whole text at the start, and at each save that the server heard of.
    journalled: Vec<String>,
    is_rectangle: bool,
    is_on: bool,
    /// The user has asked for the text back, and the edit has yet to be made.
    is_restoring: bool,
    /// Edits that the editor has put off, and the version that they are for.
    late: Option<(i64, Value)>,
    /// What `life-ls recover FILE` last printed, with all that it depends on.
    recovered: Option<(Vec<String>, String)>,
    is_traced: bool,
}

impl User<'_> {
    fn editor(&mut self) -> &mut Editor {
        &mut self.desk.editor
    }

    fn text(&self) -> &str {
        self.desk.editor.text(&self.uri)
    }

    fn expected(&self) -> String {
        [&*self.above, &self.original, &self.below].concat()
    }

    fn window(&self) -> Range<usize> {
        self.above.len()..self.text().len() - self.below.len()
    }

    fn shown(&self) -> &str {
        &self.text()[self.window()]
    }

    fn make(&mut self, changes: Vec<Change>, report: Report) {
        report.make(&mut self.desk.editor, &self.uri, changes);
    }

    fn apply(&mut self, edits: &Value, report: Report) {
        self.make(self.desk.editor.changes(&self.uri, edits), report);
    }

    fn ask(&mut self, name: &str, arguments: Value) -> Result<Value, Failure> {
        let id = self.desk.editor.send_command(name, &self.uri, arguments);
        self.editor().answer(&id)
    }

    /// Whether a game is on, which also makes the server decide what it has seen.
    fn has_game(&mut self) -> bool {
        self.ask("life.status", json!({})).is_ok()
    }

    fn was_told(&mut self) -> bool {
        self.editor().sync();
        self.editor().messages().iter().any(|message| message.contains("life-ls recover"))
    }

    fn start(&mut self, arguments: Value, delivery: Delivery) -> Flow {
        if let Err(failure) = self.deliver("life.start", arguments, delivery) {
            let is_expected =
                failure.message.contains("blank") || [-32800, -32801].contains(&failure.code);
            assert!(is_expected && self.text() == self.expected(), "{failure:?}");
        }
        self.is_on = self.has_game();
        if self.is_on { self.after_step() } else { Break(()) }
    }

    fn step(&mut self, action: &Action) -> Flow {
        if self.is_traced {
            println!(
                "{:?} at {:?}, game {}\n    {action:?}",
                self.text(),
                self.window(),
                self.is_on
            );
        }
        self.editor().heard.clear();
        match action {
            Action::Command(command, delivery) => self.command(*command, *delivery)?,
            Action::ApplyLate => self.apply_late(),
            Action::EditOutside { is_above, edit } => self.edit_outside(*is_above, edit)?,
            Action::EditInside(edit) => self.edit_inside(edit)?,
            Action::InsertAlike(report) => self.insert_alike(*report),
            Action::Undo(index, report) => self.turn_to(index.get(&self.history).clone(), *report),
            Action::UndoOnce(report) => {
                let earlier = self.history.iter().rfind(|text| *text != self.shown()).cloned();
                earlier.into_iter().for_each(|text| self.turn_to(text, *report));
            }
            Action::Save(how) => self.save(*how),
            Action::Reload(Some(report)) => self.reload(*report),
            Action::Reload(None) => self.reopen(false)?,
            Action::Crash => self.reopen(true)?,
            Action::Checkout { is_whole, report } => self.check_out(*is_whole, *report)?,
            Action::Recover(report) => self.recover(*report),
            Action::Visit { restores } => self.visit(*restores),
            Action::Compare => self.compare(),
        }
        self.after_step()
    }

    fn after_step(&mut self) -> Flow {
        let text = self.text();
        assert!(
            text.strip_prefix(&self.above).is_some_and(|rest| rest.ends_with(&self.below)),
            "text outside the window was changed: {text:?}"
        );
        let shown = self.shown().to_owned();
        if self.is_restoring && shown == self.original {
            (self.is_on, self.is_restoring) = (false, false);
        }
        if !self.is_restoring {
            let is_on = self.has_game();
            assert_eq!(is_on, self.is_on, "no cause for that, at {:?}", self.text());
        }
        self.history.push(shown);
        self.assert_safe();
        Continue(())
    }

    /// The promise. Unsaved work outside the window is the editor's to look after.
    fn assert_safe(&mut self) {
        let is_mine = |user: &Self, text: &str| {
            text == user.expected() || user.journalled.iter().any(|it| it == text)
        };
        if is_mine(self, self.text()) || is_mine(self, &self.disk) {
            return;
        }
        let printed = self.printed_by_recover();
        assert!(is_mine(self, &printed), "LOST {:?}: recover prints {printed:?}", self.expected());
    }

    fn printed_by_recover(&mut self) -> String {
        let files =
            fs::read_dir(self.desk.editor.path("state/life-ls")).into_iter().flatten().flatten();
        let mut inputs: Vec<_> =
            files.map(|file| file.file_name().into_string().unwrap()).collect();
        inputs.push(self.disk.clone());
        if self.recovered.as_ref().is_none_or(|(earlier, _)| *earlier != inputs) {
            let printed = self.desk.editor.recover(&[&self.name]).stdout;
            self.recovered = Some((inputs, String::from_utf8(printed).unwrap()));
        }
        self.recovered.as_ref().unwrap().1.clone()
    }

    fn is_in_an_entry(&self, text: &str) -> bool {
        let entries =
            ["journal", "kept"].map(|extension| self.desk.editor.journal(extension)).concat();
        entries.iter().flat_map(fs::read_to_string).any(|entry| entry.contains(text))
    }

    /// Sends a command, and deals with its edits.
    fn deliver(
        &mut self,
        name: &str,
        mut arguments: Value,
        delivery: Delivery,
    ) -> Result<Value, Failure> {
        let (uri, version) = (self.uri.clone(), self.desk.editor.version(&self.uri));
        let is_pushed = match delivery {
            Delivery::Late => !self.desk.is_managed,
            _ => matches!(delivery, Delivery::Pushed(_) | Delivery::Refused(_) | Delivery::Stale),
        };
        if !is_pushed {
            arguments["returnEdits"] = true.into();
            let id = self.editor().send_command(name, &uri, arguments);
            if matches!(delivery, Delivery::Cancelled) {
                self.editor().notify("$/cancelRequest", json!({ "id": id }));
            }
            let result = self.editor().answer(&id)?;
            match delivery {
                Delivery::Returned(report) => self.apply(&result["edits"], report),
                Delivery::Late => self.late = Some((version, result["edits"].clone())),
                _ => {}
            }
            return Ok(result);
        }
        self.editor().on_edit = OnEdit::Hold;
        let id = self.editor().send_command(name, &uri, arguments);
        // The edit has gone out, if there is one, by the time that the next command is answered.
        let behind = self.editor().send_command("life.status", &uri, json!({}));
        let is_edit = |message: &Value| message["method"] == "workspace/applyEdit";
        let is_behind = |message: &Value| message["id"] == behind && message["method"].is_null();
        self.editor().wait_until(|it| it.heard.iter().any(|it| is_edit(it) || is_behind(it)));
        // Keep and Recover do not wait for their edit.
        self.editor().sync();
        if self.desk.editor.heard.iter().any(is_edit) {
            let request = self.editor().take(is_edit);
            let (_, meant_for, edits) = edit_in(&request);
            if matches!(delivery, Delivery::Stale) {
                self.editor().change(&uri, Vec::new());
            }
            self.editor().on_edit = match delivery {
                Delivery::Refused(how) => how,
                _ if meant_for != Some(self.desk.editor.version(&uri)) => OnEdit::Refuse,
                Delivery::Pushed(report) => {
                    self.apply(edits, report);
                    OnEdit::Skip
                }
                Delivery::Late => {
                    self.late = Some((version, edits.clone()));
                    OnEdit::Fail
                }
                _ => OnEdit::Apply,
            };
            self.editor().take_edit(&request);
        }
        _ = self.editor().answer(&behind);
        self.editor().answer(&id)
    }

    fn command(&mut self, command: Command, delivery: Delivery) -> Flow {
        if !self.is_on {
            return Continue(());
        }
        let (name, arguments) = match command {
            _ if self.is_restoring => ("life.restore", json!({})),
            Command::Step(generations) => ("life.step", json!({ "generations": generations })),
            Command::Erase => ("life.erase", json!({})),
            Command::SetCell(x, y) => ("life.setCell", json!({ "x": x, "y": y })),
            Command::Restore => ("life.restore", json!({})),
            Command::Keep => return self.keep(),
        };
        let before = self.shown().to_owned();
        let result = self.deliver(name, arguments, delivery);
        match &result {
            Err(failure) => assert!(
                matches!(failure.code, -32800 | -32801) || failure.message.contains("earliest"),
                "{failure:?}"
            ),
            Ok(result) if matches!(delivery, Delivery::Returned(_)) && name != "life.restore" => {
                self.assert_shows(&result["status"]);
            }
            Ok(_) => {}
        }
        if name == "life.restore" {
            if matches!(delivery, Delivery::Returned(_) | Delivery::Pushed(_)) {
                assert_eq!(self.text(), self.expected());
            }
            // The game is still on if the server saw that its edit was not made.
            self.is_restoring = !self.has_game();
        }
        self.assert_words_are_kept(&before);
        Continue(())
    }

    /// The window shows the very cells that the server counts.
    fn assert_shows(&self, status: &Value) {
        let visible =
            status["population"].as_u64().unwrap() - status["offscreen"].as_u64().unwrap();
        let (shown, cells) = (self.shown(), self.shown().matches('*').count() as u64);
        // A wide character across a rectangle's edge hides cells.
        assert!(cells == visible || self.is_rectangle && cells < visible, "{shown:?}");
        assert!(self.is_rectangle || shown.chars().all(|it| "* \r\n".contains(it)), "{shown:?}");
    }

    /// Words that stood in the window, and that an edit of the server's has covered, are in the journal.
    fn assert_words_are_kept(&mut self, before: &str) {
        let mut letters = letters(before);
        letters.dedup();
        if !self.is_rectangle
            && letters.len() > 1
            && before != self.original
            && before != self.shown()
        {
            self.editor().be_told("The words in the picture are in the journal");
            assert!(self.is_in_an_entry(before), "LOST the words {before:?}");
        }
    }

    fn keep(&mut self) -> Flow {
        self.deliver("life.keep", json!({}), Delivery::Returned(Report::Exact)).unwrap();
        self.journalled.push(self.expected());
        self.save(Save::Reported);
        self.assert_safe();
        assert!(self.desk.is_managed || self.was_told());
        Break(())
    }

    fn apply_late(&mut self) {
        let version = self.desk.editor.version(&self.uri);
        if let Some((_, edits)) = self.late.take().filter(|(meant_for, _)| *meant_for == version) {
            let before = self.shown().to_owned();
            self.apply(&edits, Report::Exact);
            self.assert_told_of_picture(&before);
        }
    }

    /// Puts another text in the window's lines.
    fn turn_to(&mut self, text: String, report: Report) {
        let before = self.shown().to_owned();
        if !self.is_restoring {
            self.make(vec![(self.window(), text)], report);
            self.assert_told_of_picture(&before);
        }
    }

    /// A picture that comes back after its game is news.
    fn assert_told_of_picture(&mut self, before: &str) {
        let is_plain_picture = self.shown().contains('*') && letters(self.shown()).is_empty();
        if !self.is_on && before == self.original && is_plain_picture {
            assert!(self.was_told(), "a picture came back in silence: {:?}", self.text());
        }
    }

    fn save(&mut self, how: Save) {
        let (uri, before) = (self.uri.clone(), self.shown().to_owned());
        if how == Save::Hooked && self.is_on {
            let edits = match self.desk.is_managed {
                true => {
                    self.editor().request("life/original", json!({ "uri": uri })).unwrap()["edits"]
                        .take()
                }
                false => {
                    let params = json!({ "textDocument": { "uri": uri }, "reason": 1 });
                    self.editor().request("textDocument/willSaveWaitUntil", params).unwrap()
                }
            };
            self.apply(&edits, Report::Exact);
            assert_eq!(self.text(), self.expected());
            self.assert_words_are_kept(&before);
        }
        self.disk = self.text().into();
        match how {
            Save::Silent => self.editor().write_file(&uri),
            _ => self.editor().save_as_it_is(&uri),
        }
        if how != Save::Silent || self.disk == self.expected() {
            self.journalled.push(self.expected());
        }
        if how == Save::Reported && self.is_on && self.disk != self.expected() {
            assert!(self.desk.is_managed || self.was_told(), "the picture was saved in silence");
        }
    }

    /// Reads the file again, where that changes the window's lines alone.
    fn reload(&mut self, report: Report) {
        let lines = self.disk.strip_prefix(&self.above).and_then(|it| it.strip_suffix(&self.below));
        if let Some(lines) = lines.filter(|lines| self.history.iter().any(|it| it == lines)) {
            self.turn_to(lines.to_owned(), report);
        }
    }

    /// Opens the file anew, and takes the original if it is offered.
    fn reopen(&mut self, has_crashed: bool) -> Flow {
        let (uri, disk) = (self.uri.clone(), self.disk.clone());
        // To close a document is to give up what is unsaved in it, unless a picture is over that.
        let is_given_up = self.text() == self.expected() && !(has_crashed && self.is_on);
        let is_picture_known = self.is_on;
        self.editor().sync();
        match has_crashed {
            true => {
                self.editor().kill_server();
                self.desk.editor = (self.desk.start)();
            }
            false => self.editor().close(&uri),
        }
        self.editor().open_as(&uri, "txt", &disk);
        self.is_on = false;
        if !is_given_up {
            self.assert_safe();
        }
        if is_given_up || !is_picture_known || self.journalled.contains(&disk) {
            return Break(());
        }
        let entries = self.editor().request("life/recoveries", json!({ "uri": uri })).unwrap();
        assert_eq!(entries[0]["kept"], false, "nothing is offered");
        if !self.desk.is_managed {
            self.editor().be_told("life-ls recover");
        }
        self.deliver("life.recover", json!({}), Delivery::Returned(Report::Exact)).unwrap();
        // Lines that come from the journal get this editor's own line ends.
        let loosely = |text: &str| text.replace("\r\n", "\n").replace('\r', "\n");
        let is_mine = |text: &String| {
            text == self.text()
                || self.desk.editor.kind == Kind::Neovim && loosely(text) == loosely(self.text())
        };
        assert!(self.journalled.iter().any(is_mine), "the offer gave {:?}", self.text());
        self.make(vec![(0..self.text().len(), disk)], Report::Lines);
        self.editor().save_as_it_is(&uri);
        assert!(self.was_told(), "the recovered text was undone in silence");
        self.assert_safe();
        Break(())
    }

    fn recover(&mut self, report: Report) {
        let is_plain_picture = self.shown().contains('*') && letters(self.shown()).is_empty();
        let was_back = self.history.iter().rev().nth(1) == Some(&self.original);
        if !self.is_on && is_plain_picture && was_back {
            self.deliver("life.recover", json!({}), Delivery::Returned(report)).unwrap();
            assert_eq!(self.text(), self.expected());
        }
    }

    fn check_out(&mut self, is_whole: bool, report: Report) -> Flow {
        // Lines that come next to a blank picture may as well be the user's.
        let is_unclear = !is_whole && (self.is_rectangle || self.shown().trim().is_empty());
        if !self.is_on || self.is_restoring || is_unclear {
            return Continue(());
        }
        let ending = if self.original.contains("\r\n") { "\r\n" } else { "\n" };
        let lines = ["Checked out from another branch,", "with other lines in it", ""].join(ending);
        let span = if is_whole { 0..self.text().len() } else { self.window() };
        let was_picture = self.shown() != self.original;
        self.make(vec![(span, lines)], report);
        let (uri, checked_out) = (self.uri.clone(), self.text().to_owned());
        self.editor().write_file(&uri);
        self.disk.clone_from(&checked_out);
        assert!(!self.has_game(), "the game goes on over {checked_out:?}");
        assert_eq!(self.editor().save(&uri), checked_out);
        assert!(!was_picture || self.was_told(), "the picture was replaced in silence");
        self.assert_safe();
        Break(())
    }

    fn visit(&mut self, restores: bool) {
        self.editor().sync();
        let visitor = &mut self.desk.visitor;
        let uri = visitor.open(&self.name, &self.disk);
        if visitor.command("life.step", &uri, json!({})).is_ok() && restores {
            visitor.command("life.restore", &uri, json!({})).unwrap();
            assert_eq!(visitor.text(&uri), self.disk);
        }
        visitor.close(&uri);
        visitor.sync();
        visitor.heard.clear();
    }

    fn compare(&mut self) {
        let (uri, text) = (self.uri.replace("file://", "git:"), self.journalled[0].clone());
        self.editor().open_as(&uri, "txt", &text);
        assert_eq!(
            self.editor().request("life/recoveries", json!({ "uri": uri })).unwrap(),
            json!([])
        );
        self.editor().close(&uri);
    }

    /// Makes an edit, unless it would part or join the halves of a `\r\n`.
    fn replace(&mut self, span: Range<usize>, new: &str, report: Report) -> bool {
        let mut text = self.text().to_owned();
        let was_split = splits_ending(&text, span.start) || splits_ending(&text, span.end);
        text.replace_range(span.clone(), new);
        // Neovim has one kind of line end for a file, which no edit changes.
        let is_possible =
            self.desk.editor.kind != Kind::Neovim || is_dos(&text) == is_dos(self.text());
        let is_fine = is_possible
            && !was_split
            && !splits_ending(&text, span.start)
            && !splits_ending(&text, span.start + new.len());
        if is_fine {
            self.make(vec![(span, new.into())], report);
        }
        is_fine
    }

    fn edit_outside(&mut self, is_above: bool, edit: &Edit) -> Flow {
        let (piece, start) =
            if is_above { (&self.above, 0) } else { (&self.below, self.window().end) };
        let span = choose(piece, &edit.from, &edit.to);
        let mut edited = piece.clone();
        edited.replace_range(span.clone(), &edit.text);
        // Text that shares a line with the window is not outside it.
        let upper = if is_above { &edited } else { &self.original };
        let is_apart = upper.is_empty() || upper.ends_with('\n');
        let (is_guessed, is_blank) = (edit.report != Report::Exact, self.shown().trim().is_empty());
        let moves_lines = has_ending(&edit.text) || has_ending(&piece[span.clone()]);
        // With no picture and no range to go by, a new copy of the original is the original.
        let copies = |text: &str| text.matches(self.original.trim()).count();
        let is_a_revert = is_guessed && is_blank && copies(&edited) > copies(piece);
        let span = start + span.start..start + span.end;
        if !is_apart
            || is_a_revert
            || self.is_restoring
            || !self.replace(span, &edit.text, edit.report)
        {
            return Continue(());
        }
        // Such a report does not say which of two like lines has come or gone.
        let between = self.text().strip_prefix(&self.above);
        let could_be_inside = between.is_some_and(|rest| rest.ends_with(&self.below));
        *(if is_above { &mut self.above } else { &mut self.below }) = edited;
        match is_guessed
            && moves_lines
            && (is_blank || could_be_inside || edit.report != Report::Whole)
        {
            true => self.finish_loosely(),
            false => Continue(()),
        }
    }

    fn insert_alike(&mut self, report: Report) {
        let first: String =
            self.shown().chars().take_while(|it| " *".contains(*it)).take(2).collect();
        let (line, at) = (format!("{first}item\n"), self.above.len());
        if !self.is_restoring && !self.above.ends_with('\r') && self.replace(at..at, &line, report)
        {
            self.above += &line;
        }
    }

    fn edit_inside(&mut self, edit: &Edit) -> Flow {
        let (window, shown) = (self.window(), self.shown().to_owned());
        let mut span = choose(shown.trim_end_matches(['\n', '\r']), &edit.from, &edit.to);
        let mut new = edit.text.as_str();
        if self.is_rectangle {
            // Only where a frame has drawn is the model sure to be inside a rectangle.
            let Some(at) = shown[span.start..].find('*') else { return Continue(()) };
            (span, new) =
                (span.start + at..span.start + at + 1, if new.is_empty() { " " } else { "o" });
        }
        // Neovim cannot be given back a `\r` that the user has deleted.
        let loses_return =
            self.desk.editor.kind == Kind::Neovim && shown[span.clone()].contains(['\r', '\n']);
        let is_at_edge = span.start == 0 || shown[span.end..].trim().is_empty();
        let is_guessed = edit.report != Report::Exact;
        let moves_lines = has_ending(new) || is_guessed && has_ending(&shown[span.clone()]);
        let span = window.start + span.start..window.start + span.end;
        if !self.is_on || self.is_restoring || loses_return || !self.replace(span, new, edit.report)
        {
            return Continue(());
        }
        let now = self.shown().to_owned();
        // It could be the original come back, with more text beside it.
        let has_original = is_guessed && now.contains(self.original.trim());
        if shown == self.original && now != shown {
            return self.finish_with_edited_original();
        }
        if (is_at_edge || is_guessed) && moves_lines || has_original {
            return self.finish_loosely();
        }
        // Text that has all but wiped out the picture may be taken for a checkout.
        if letters(&now).len() > now.matches('*').count() && !self.has_game() {
            assert!(self.was_told(), "the game ended in silence");
            self.assert_safe();
            return Break(());
        }
        Continue(())
    }

    /// The user has gone back to work, so the document stays as it is. The game is over, unless the
    /// edit could have been beside the window, or left nothing but a picture.
    fn finish_with_edited_original(&mut self) -> Flow {
        let edited = self.text().to_owned();
        if self.has_game() {
            self.deliver("life.restore", json!({}), Delivery::Returned(Report::Exact)).unwrap();
        }
        assert!(holds(self.text(), &edited), "{edited:?} became {:?}", self.text());
        Break(())
    }

    /// After an edit that could lie on either side of the window's edge, nothing is lost, though a
    /// stray line may stay.
    fn finish_loosely(&mut self) -> Flow {
        if self.has_game() {
            self.deliver("life.restore", json!({}), Delivery::Returned(Report::Exact)).unwrap();
            let is_whole = holds(self.text(), &self.expected());
            assert!(
                is_whole || self.was_told(),
                "{:?} lacks some of {:?}",
                self.text(),
                self.expected()
            );
        } else if self.is_on && !holds(self.text(), &self.expected()) {
            assert!(self.was_told(), "the game ended in silence");
            self.assert_safe();
        }
        Break(())
    }

    fn finish(&mut self) {
        if self.is_on {
            self.deliver("life.restore", json!({}), Delivery::Pushed(Report::Exact)).unwrap();
            assert_eq!(self.text(), self.expected());
            // A new game writes down the text as the server has it.
            self.deliver("life.start", json!({}), Delivery::Dropped).unwrap();
            assert!(self.is_in_an_entry(&self.expected()));
        }
    }
}

fn has_ending(text: &str) -> bool {
    text.contains(['\n', '\r'])
}

fn letters(text: &str) -> Vec<char> {
    text.chars().filter(|&it| it != '*' && !it.is_whitespace()).collect()
}

/// Whether `text` has all the printing characters of `wanted`, in order.
fn holds(text: &str, wanted: &str) -> bool {
    let mut rest = text.chars();
    wanted.chars().all(|wanted| wanted.is_whitespace() || rest.any(|found| found == wanted))
}

fn choose(text: &str, one: &Index, other: &Index) -> Range<usize> {
    let places: Vec<_> = text.char_indices().map(|(at, _)| at).chain([text.len()]).collect();
    let start = one.index(places.len());
    places[start]..places[(start + other.index(5)).min(places.len() - 1)]
}
