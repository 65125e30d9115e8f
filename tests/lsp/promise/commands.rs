//! The user gives commands, and the editor makes their edits, or does not, or undoes them.

use std::ops::ControlFlow::{Break, Continue};

use serde_json::{Value, json};

use super::cases::{Command, Delivery, Save};
use super::reports::Report;
use crate::client::{Failure, OnEdit, edit_in};

use super::user::{Flow, User, letters};

impl User<'_> {
    /// Sends a command, and deals with its edits.
    pub fn deliver(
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

    pub fn command(&mut self, command: Command, delivery: Delivery) -> Flow {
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
    pub fn assert_shows(&self, status: &Value) {
        let visible =
            status["population"].as_u64().unwrap() - status["offscreen"].as_u64().unwrap();
        let (shown, cells) = (self.shown(), self.shown().matches('*').count() as u64);
        // A wide character across a rectangle's edge hides cells.
        assert!(cells == visible || self.is_rectangle && cells < visible, "{shown:?}");
        assert!(self.is_rectangle || shown.chars().all(|it| "* \r\n".contains(it)), "{shown:?}");
    }

    /// Words that stood in the window, and that an edit of the server's has covered, are in the journal.
    pub fn assert_words_are_kept(&mut self, before: &str) {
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

    pub fn keep(&mut self) -> Flow {
        self.deliver("life.keep", json!({}), Delivery::Returned(Report::Exact)).unwrap();
        self.journalled.push(self.expected());
        self.save(Save::Reported);
        self.assert_safe();
        assert!(self.desk.is_managed || self.was_told());
        Break(())
    }

    pub fn apply_late(&mut self) {
        let version = self.desk.editor.version(&self.uri);
        if let Some((_, edits)) = self.late.take().filter(|(meant_for, _)| *meant_for == version) {
            let before = self.shown().to_owned();
            self.apply(&edits, Report::Exact);
            self.assert_told_of_picture(&before);
        }
    }

    /// Puts another text in the window's lines.
    pub fn turn_to(&mut self, text: String, report: Report) {
        let before = self.shown().to_owned();
        if !self.is_restoring {
            self.make(vec![(self.window(), text)], report);
            self.assert_told_of_picture(&before);
        }
    }

    /// A picture that comes back after its game is news.
    pub fn assert_told_of_picture(&mut self, before: &str) {
        let is_plain_picture = self.shown().contains('*') && letters(self.shown()).is_empty();
        if !self.is_on && before == self.original && is_plain_picture {
            assert!(self.was_told(), "a picture came back in silence: {:?}", self.text());
        }
    }
}
