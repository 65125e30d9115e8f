//! A user at a desk, who knows what their text is and checks on it after every step.
//!
//! The model is a document in three pieces: the window's lines, and the user's text above and below.

use std::fs;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use proptest::sample::Index;
use serde_json::{Value, json};

use super::cases::{Action, Delivery};
use super::reports::{Change, Report};
use crate::client::{Editor, Failure};

use super::desk::Desk;

/// `Break` ends a sequence whose last step has been checked, where the model cannot go on.
pub type Flow = ControlFlow<()>;

pub struct User<'a> {
    pub desk: &'a mut Desk,
    pub name: String,
    pub uri: String,
    pub above: String,
    /// The window's lines as the user wrote them.
    pub original: String,
    pub below: String,
    /// Each text that those lines have had.
    pub history: Vec<String>,
    pub disk: String,
    /// The disk has a picture in which every cell was typed as a letter.
    pub has_saved_only_letters: bool,
    /// The user's whole text at the start, and at each save that the server heard of.
    pub journalled: Vec<String>,
    pub is_rectangle: bool,
    pub is_on: bool,
    /// The user has asked for the text back, and the edit has yet to be made.
    pub is_restoring: bool,
    /// Edits that the editor has put off, and the version that they are for.
    pub late: Option<(i64, Value)>,
    /// What `life-ls recover FILE` last printed, with all that it depends on.
    pub recovered: Option<(Vec<String>, String)>,
    pub is_traced: bool,
}

impl User<'_> {
    pub fn editor(&mut self) -> &mut Editor {
        &mut self.desk.editor
    }

    pub fn text(&self) -> &str {
        self.desk.editor.text(&self.uri)
    }

    pub fn expected(&self) -> String {
        [&*self.above, &self.original, &self.below].concat()
    }

    pub fn window(&self) -> Range<usize> {
        self.above.len()..self.text().len() - self.below.len()
    }

    pub fn shown(&self) -> &str {
        &self.text()[self.window()]
    }

    pub fn make(&mut self, changes: Vec<Change>, report: Report) {
        report.make(&mut self.desk.editor, &self.uri, changes);
    }

    pub fn apply(&mut self, edits: &Value, report: Report) {
        self.make(self.desk.editor.changes(&self.uri, edits), report);
    }

    pub fn ask(&mut self, name: &str, arguments: Value) -> Result<Value, Failure> {
        let id = self.desk.editor.send_command(name, &self.uri, arguments);
        self.editor().answer(&id)
    }

    /// Whether a game is on, which also makes the server decide what it has seen.
    pub fn has_game(&mut self) -> bool {
        self.ask("life.status", json!({})).is_ok()
    }

    pub fn was_told(&mut self) -> bool {
        self.editor().sync();
        self.editor().messages().iter().any(|message| message.contains("life-ls recover"))
    }

    pub fn start(&mut self, arguments: Value, delivery: Delivery) -> Flow {
        if let Err(failure) = self.deliver("life.start", arguments, delivery) {
            let is_expected =
                failure.message.contains("blank") || [-32800, -32801].contains(&failure.code);
            assert!(is_expected && self.text() == self.expected(), "{failure:?}");
        }
        self.is_on = self.has_game();
        if self.is_on { self.after_step() } else { Break(()) }
    }

    pub fn step(&mut self, action: &Action) -> Flow {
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
            Action::Visit { restores } => self.visit(*restores)?,
            Action::Compare => self.compare(),
        }
        self.after_step()
    }

    pub fn after_step(&mut self) -> Flow {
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
    pub fn assert_safe(&mut self) {
        let is_mine = |user: &Self, text: &str| {
            text == user.expected() || user.journalled.iter().any(|it| it == text)
        };
        if is_mine(self, self.text()) || is_mine(self, &self.disk) {
            return;
        }
        let printed = self.printed_by_recover();
        assert!(is_mine(self, &printed), "LOST {:?}: recover prints {printed:?}", self.expected());
    }

    pub fn printed_by_recover(&mut self) -> String {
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

    pub fn is_in_an_entry(&self, text: &str) -> bool {
        let entries =
            ["journal", "kept"].map(|extension| self.desk.editor.journal(extension)).concat();
        entries.iter().flat_map(fs::read_to_string).any(|entry| entry.contains(text))
    }

    pub fn finish(&mut self) {
        if self.is_on {
            self.deliver("life.restore", json!({}), Delivery::Pushed(Report::Exact)).unwrap();
            assert_eq!(self.text(), self.expected());
            // A new game writes down the text as the server has it.
            self.deliver("life.start", json!({}), Delivery::Dropped).unwrap();
            assert!(self.is_in_an_entry(&self.expected()));
        }
    }
}

pub fn has_ending(text: &str) -> bool {
    text.contains(['\n', '\r'])
}

pub fn letters(text: &str) -> Vec<char> {
    text.chars().filter(|&it| it != '*' && !it.is_whitespace()).collect()
}

/// Whether `text` has all the printing characters of `wanted`, in order.
pub fn holds(text: &str, wanted: &str) -> bool {
    let mut rest = text.chars();
    wanted.chars().all(|wanted| wanted.is_whitespace() || rest.any(|found| found == wanted))
}

pub fn choose(text: &str, one: &Index, other: &Index) -> Range<usize> {
    let places: Vec<_> = text.char_indices().map(|(at, _)| at).chain([text.len()]).collect();
    let start = one.index(places.len());
    places[start]..places[(start + other.index(5)).min(places.len() - 1)]
}
