//! Random documents, and what happens to them.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::reports::Report;
use crate::client::OnEdit;

/// The characters of the user's text. None is a frame's, so a frame that strays is seen.
const WORDS: &[&str] =
    &["a", "xyz", "é", "e\u{301}", "日本", "😀", "👨‍👩‍👧", "א", "\u{2028}", "\t", " ", "  "];
const ENDINGS: &[&[&str]] = &[&["\n"], &["\n"], &["\r\n"], &["\n", "\n", "\r\n", "\r"]];

#[derive(Clone, Debug)]
pub struct Case {
    pub lines: Vec<String>,
    pub rows: (Index, Index),
    /// A rectangle's left edge and width.
    pub columns: Option<(usize, usize)>,
    pub height: usize,
    /// Otherwise the file has an older text.
    pub is_saved: bool,
    pub start: Delivery,
    pub actions: Vec<Action>,
}

#[derive(Clone, Debug)]
pub enum Action {
    Command(Command, Delivery),
    /// The editor gets round to an edit that it had put off.
    ApplyLate,
    EditOutside {
        is_above: bool,
        edit: Edit,
    },
    EditInside(Edit),
    /// A line that starts as the window does goes in above it.
    InsertAlike(Report),
    /// Undo or redo, to a text that the window has had.
    Undo(Index, Report),
    /// Undo of the window's last change.
    UndoOnce(Report),
    Save(Save),
    /// The file is read again: as a change, or by closing and opening it.
    Reload(Option<Report>),
    /// Other text comes from version control, in the window's lines or in the whole file.
    Checkout {
        is_whole: bool,
        report: Report,
    },
    /// The editor and its server die, and the user opens the file again.
    Crash,
    /// The user asks for the original, after the game.
    Recover(Report),
    /// A second editor plays on the file as the disk has it, and restores it or not.
    Visit {
        restores: bool,
    },
    /// It is opened under `git:`, as the left side of a comparison.
    Compare,
}

#[derive(Clone, Debug)]
pub struct Edit {
    pub from: Index,
    pub to: Index,
    pub text: String,
    pub report: Report,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Step(i32),
    Erase,
    SetCell(i64, i64),
    Restore,
    Keep,
}

#[derive(Clone, Copy, Debug)]
pub enum Delivery {
    Returned(Report),
    Pushed(Report),
    Refused(OnEdit),
    Dropped,
    Cancelled,
    /// The user edits while the pushed edit is on its way.
    Stale,
    /// The server has given the edit up by the time that the editor makes it, if it ever does.
    Late,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Save {
    /// The server is asked first.
    Hooked,
    /// It is told afterwards, as by Helix.
    Reported,
    /// It is not told, as with Neovim's `:noautocmd write`.
    Silent,
}

fn words(most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(WORDS), 0..most).prop_map(|words| words.concat())
}

fn line(endings: &'static [&'static str]) -> impl Strategy<Value = String> {
    (words(7), select(endings)).prop_map(|(words, ending)| words + ending)
}

fn report() -> impl Strategy<Value = Report> {
    use Report::*;
    select(&[Exact, Exact, Least, Lines, Whole, Split, Rows][..])
}

fn delivery() -> impl Strategy<Value = Delivery> {
    prop_oneof![
        5 => report().prop_map(Delivery::Returned),
        5 => report().prop_map(Delivery::Pushed),
        1 => select(&[OnEdit::Refuse, OnEdit::Fail][..]).prop_map(Delivery::Refused),
        2 => select(&[Delivery::Dropped, Delivery::Cancelled, Delivery::Stale][..]),
        2 => Just(Delivery::Late),
    ]
}

fn action(endings: &'static [&'static str]) -> impl Strategy<Value = Action> {
    let command = prop_oneof![
        12 => (-2..5).prop_map(Command::Step),
        1 => Just(Command::Erase),
        3 => (-1..12i64, -1..6i64).prop_map(|(x, y)| Command::SetCell(x, y)),
        6 => Just(Command::Restore),
        1 => Just(Command::Keep),
    ];
    let edit = move || {
        let text = prop_oneof![Just("o".into()), words(3), line(endings)];
        // Typing is not reported as a deletion of its line and then an insertion.
        let report = report().prop_filter("typing", |report| *report != Report::Split);
        (any::<(Index, Index)>(), text, report).prop_map(|((from, to), text, report)| Edit {
            from,
            to,
            text,
            report,
        })
    };
    prop_oneof![
        24 => (command, delivery()).prop_map(|(command, delivery)| Action::Command(command, delivery)),
        4 => Just(Action::ApplyLate),
        7 => (any::<bool>(), edit()).prop_map(|(is_above, edit)| Action::EditOutside { is_above, edit }),
        7 => edit().prop_map(Action::EditInside),
        1 => select(&[Report::Least, Report::Lines][..]).prop_map(Action::InsertAlike),
        4 => report().prop_map(Action::UndoOnce),
        6 => (any::<Index>(), report()).prop_map(|(index, report)| Action::Undo(index, report)),
        12 => select(&[Save::Hooked, Save::Hooked, Save::Reported, Save::Silent][..]).prop_map(Action::Save),
        3 => prop::option::weighted(0.6, report()).prop_map(Action::Reload),
        1 => (any::<bool>(), report()).prop_map(|(is_whole, report)| Action::Checkout { is_whole, report }),
        1 => Just(Action::Crash),
        3 => report().prop_map(Action::Recover),
        1 => any::<bool>().prop_map(|restores| Action::Visit { restores }),
        1 => Just(Action::Compare),
    ]
}

/// One action, or a few that people do in a row.
fn actions(endings: &'static [&'static str]) -> impl Strategy<Value = Vec<Action>> {
    let typing =
        (any::<(Index, Index)>(), words(3), report()).prop_map(|((from, to), text, report)| {
            let edit = Edit { from, to, text, report: Report::Exact };
            vec![Action::EditInside(edit), Action::Save(Save::Hooked), Action::UndoOnce(report)]
        });
    let mending = (delivery(), report()).prop_map(|(delivery, report)| {
        let restore = Action::Command(Command::Restore, delivery);
        vec![Action::Save(Save::Reported), restore, Action::Reload(Some(report))]
    });
    prop_oneof![30 => action(endings).prop_map(|action| vec![action]), 1 => typing, 1 => mending]
}

pub fn cases() -> impl Strategy<Value = Case> {
    let case = |endings| {
        let lines = (prop::collection::vec(line(endings), 0..9), words(4))
            .prop_map(|(lines, last)| [lines, vec![last]].concat());
        let columns = prop::option::weighted(0.3, (0..8usize, 1..9usize));
        let actions = prop::collection::vec(actions(endings), 0..14).prop_map(|all| all.concat());
        (
            lines,
            any::<(Index, Index)>(),
            columns,
            0..6usize,
            prop::bool::weighted(0.4),
            delivery(),
            actions,
        )
            .prop_map(|(lines, rows, columns, height, is_saved, start, actions)| Case {
                lines,
                rows,
                columns,
                height,
                is_saved,
                start,
                actions,
            })
    };
    prop::strategy::Union::new(ENDINGS.iter().map(|&endings| case(endings)))
}
