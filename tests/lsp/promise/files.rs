//! The user saves, reloads, checks out, crashes and opens the file elsewhere.

use std::fs;
use std::ops::ControlFlow::{Break, Continue};

use serde_json::json;

use super::cases::{Delivery, Save};
use super::reports::Report;
use crate::client::Kind;

use super::user::{Flow, User, holds, letters};

impl User<'_> {
    pub fn save(&mut self, how: Save) {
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
        self.has_saved_only_letters =
            !self.shown().contains('*') && !holds(&self.original, self.shown());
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
    pub fn reload(&mut self, report: Report) {
        let lines = self.disk.strip_prefix(&self.above).and_then(|it| it.strip_suffix(&self.below));
        if let Some(lines) = lines.filter(|lines| self.history.iter().any(|it| it == lines)) {
            self.turn_to(lines.to_owned(), report);
        }
    }

    /// Opens the file anew, and takes the original if it is offered.
    pub fn reopen(&mut self, has_crashed: bool) -> Flow {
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

    pub fn recover(&mut self, report: Report) {
        let is_plain_picture = self.shown().contains('*') && letters(self.shown()).is_empty();
        let was_back = self.history.iter().rev().nth(1) == Some(&self.original);
        if !self.is_on && is_plain_picture && was_back {
            self.deliver("life.recover", json!({}), Delivery::Returned(report)).unwrap();
            assert_eq!(self.text(), self.expected());
        }
    }

    pub fn check_out(&mut self, is_whole: bool, report: Report) -> Flow {
        // Lines that come next to a blank picture may as well be the user's.
        let is_unclear = !is_whole && (self.is_rectangle || self.shown().trim().is_empty());
        if !self.is_on || self.is_restoring || is_unclear {
            return Continue(());
        }
        let ending = if self.original.contains("\r\n") { "\r\n" } else { "\n" };
        let lines = ["Checked out from another branch,", "with other lines in it", ""].join(ending);
        let span = if is_whole { 0..self.text().len() } else { self.window() };
        let was_picture = self.shown() != self.original;
        let (uri, mut checked_out) = (self.uri.clone(), self.text().to_owned());
        checked_out.replace_range(span.clone(), &lines);
        self.editor().sync();
        fs::write(self.desk.editor.path(&self.name), &checked_out).unwrap();
        self.disk.clone_from(&checked_out);
        self.make(vec![(span, lines)], report);
        assert!(!self.has_game(), "the game goes on over {checked_out:?}");
        assert_eq!(self.editor().save(&uri), checked_out);
        assert!(!was_picture || self.was_told(), "the picture was replaced in silence");
        self.assert_safe();
        Break(())
    }

    pub fn visit(&mut self, restores: bool) -> Flow {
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
        // A saved picture whose only cells were typed as letters reads as the user's later text.
        // `recover FILE` may then print that one, and the text before it must still be listed.
        if self.has_saved_only_letters {
            assert!(self.journalled.iter().any(|text| self.is_in_an_entry(text)));
            return Break(());
        }
        Continue(())
    }

    pub fn compare(&mut self) {
        let (uri, text) = (self.uri.replace("file://", "git:"), self.journalled[0].clone());
        self.editor().open_as(&uri, "txt", &text);
        assert_eq!(
            self.editor().request("life/recoveries", json!({ "uri": uri })).unwrap(),
            json!([])
        );
        self.editor().close(&uri);
    }
}
