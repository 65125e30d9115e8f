//! The text is never lost, whatever happens in whatever order.
//!
//! The model is a document in pieces: the window's slots, each with the text that it had, and the
//! user's text around them. `PROPTEST_CASES` sets the number of sequences for each encoding.

use std::cell::RefCell;
use std::fs;
use std::ops::Range;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};
use serde_json::{Value, json};

use crate::client::{Editor, OnEdit, Setup, line_starts};

/// The characters of the user's text. None is a frame's, so a frame that strays is seen.
const WORDS: &[&str] =
    &["a", "xyz", "é", "e\u{301}", "日本", "😀", "👨‍👩‍👧", "א", "\u{2028}", "\t", " ", "  "];
const ENDINGS: &[&str] = &["\n", "\n", "\n", "\r\n", "\r\n", "\r"];

#[derive(Clone, Debug)]
enum Action {
    Command(Command, Delivery),
    /// The user edits the window, or the text around it.
    Edit {
        inside: bool,
        piece: Index,
        from: Index,
        to: Index,
        text: String,
        as_whole: bool,
    },
    Save,
    Undo,
}

#[derive(Clone, Debug)]
enum Command {
    Step(i32),
    Erase,
    SetCell(i64, i64),
}

#[derive(Clone, Copy, Debug)]
enum Delivery {
    Returned,
    /// The edits come back, and the editor reports them as a whole new text.
    ReturnedAsWhole,
    Dropped,
    Cancelled,
    Pushed(OnEdit),
    /// The user edits while the pushed edit is on its way.
    Stale,
}

#[derive(Clone, Debug)]
struct Case {
    lines: Vec<String>,
    rows: (Index, Index),
    columns: Option<(usize, usize)>,
    height: usize,
    actions: Vec<Action>,
    closes: bool,
}

fn cases() -> impl Strategy<Value = Case> {
    let words =
        |most| prop::collection::vec(select(WORDS), 0..most).prop_map(|words| words.concat());
    let line = || (words(7), select(ENDINGS)).prop_map(|(words, ending)| words + ending);
    let lines = (prop::collection::vec(line(), 0..9), words(4))
        .prop_map(|(lines, last)| [lines, vec![last]].concat());
    let command = prop_oneof![
        6 => (-2..5).prop_map(Command::Step),
        1 => Just(Command::Erase),
        2 => (-1..12i64, -1..6i64).prop_map(|(x, y)| Command::SetCell(x, y)),
    ];
    let delivery = select(
        &[
            Delivery::Returned,
            Delivery::ReturnedAsWhole,
            Delivery::Dropped,
            Delivery::Cancelled,
            Delivery::Pushed(OnEdit::Apply),
            Delivery::Pushed(OnEdit::Refuse),
            Delivery::Pushed(OnEdit::Fail),
            Delivery::Stale,
        ][..],
    );
    let edit = (
        any::<(bool, Index, Index, Index)>(),
        prop_oneof![words(3), line()],
        prop::bool::weighted(0.25),
    );
    let action = prop_oneof![
        5 => (command, delivery).prop_map(|(command, delivery)| Action::Command(command, delivery)),
        5 => edit.prop_map(|((inside, piece, from, to), text, as_whole)| Action::Edit { inside, piece, from, to, text, as_whole }),
        1 => Just(Action::Save),
        1 => Just(Action::Undo),
    ];
    let columns = prop::option::weighted(0.3, (0..8usize, 1..9usize));
    (
        lines,
        any::<(Index, Index)>(),
        columns,
        0..6usize,
        prop::collection::vec(action, 0..14),
        prop::bool::weighted(0.2),
    )
        .prop_map(|(lines, rows, columns, height, actions, closes)| Case {
            lines,
            rows,
            columns,
            height,
            actions,
            closes,
        })
}

struct Model<'a> {
    editor: &'a mut Editor,
    uri: String,
    /// The user's text above and below the window's lines, and those lines as they were.
    above: String,
    original: String,
    below: String,
    is_rectangle: bool,
    /// The last edit could be taken to lie on either side of the window's edge.
    is_unclear: bool,
}

impl Model<'_> {
    fn text(&self) -> &str {
        self.editor.text(&self.uri)
    }

    fn expected(&self) -> String {
        [&*self.above, &self.original, &self.below].concat()
    }

    fn window(&self) -> Range<usize> {
        self.above.len()..self.text().len() - self.below.len()
    }

    fn act(&mut self, action: &Action) {
        match action {
            Action::Command(command, delivery) => self.command(command, *delivery),
            Action::Edit { inside: false, piece, from, to, text, as_whole } => {
                self.edit_outside(piece.index(2) == 0, (from, to), text, *as_whole);
            }
            Action::Edit { from, to, text, as_whole, .. } => {
                self.edit_inside((from, to), text, *as_whole)
            }
            Action::Save => assert_eq!(self.editor.save(&self.uri), self.expected()),
            Action::Undo => _ = self.replace(self.window(), &self.original.clone(), false),
        }
        assert!(self.text().starts_with(&self.above) && self.text().ends_with(&self.below));
    }

    fn command(&mut self, command: &Command, delivery: Delivery) {
        let (name, mut arguments) = match *command {
            Command::Step(generations) => ("life.step", json!({ "generations": generations })),
            Command::Erase => ("life.erase", json!({})),
            Command::SetCell(x, y) => ("life.setCell", json!({ "x": x, "y": y })),
        };
        let (editor, uri) = (&mut *self.editor, &self.uri.clone());
        let result = match delivery {
            Delivery::Returned => {
                editor.command(name, uri, arguments).map(|result| self.check_frame(&result))
            }
            Delivery::Pushed(on_edit) => {
                editor.on_edit = on_edit;
                editor.push(name, uri, arguments).map(drop)
            }
            Delivery::Stale => {
                editor.on_edit = OnEdit::Apply;
                let id = editor.send_command(name, uri, arguments);
                editor.change(uri, Vec::new());
                let result = editor.answer(&id).map(drop);
                editor.push("life.status", uri, json!({})).unwrap();
                result
            }
            Delivery::ReturnedAsWhole | Delivery::Dropped | Delivery::Cancelled => {
                arguments["returnEdits"] = true.into();
                let id = editor.send_command(name, uri, arguments);
                if matches!(delivery, Delivery::Cancelled) {
                    editor.notify("$/cancelRequest", json!({ "id": id }));
                }
                editor.answer(&id).map(|result| {
                    if matches!(delivery, Delivery::ReturnedAsWhole) {
                        let mut text = self.text().to_owned();
                        for (span, new) in self.editor.changes(uri, &result["edits"]) {
                            text.replace_range(span, &new);
                        }
                        self.editor.replace_all(uri, &text);
                        self.check_frame(&result);
                    }
                })
            }
        };
        if let Err(failure) = result {
            assert!(
                matches!(failure.code, -32800 | -32801) || failure.message.contains("earliest"),
                "{failure:?}"
            );
        }
    }

    /// The window shows the very cells that the server counts.
    fn check_frame(&self, result: &Value) {
        let (window, status) = (&self.text()[self.window()], &result["status"]);
        let visible =
            status["population"].as_u64().unwrap() - status["offscreen"].as_u64().unwrap();
        if self.is_rectangle {
            // A wide character across its edge hides cells.
            assert!(window.matches('*').count() as u64 <= visible);
        } else {
            assert_eq!(window.matches('*').count() as u64, visible, "{window:?}");
            assert!(window.chars().all(|character| "* \r\n".contains(character)), "{window:?}");
        }
    }

    /// Returns false, with nothing done, for an edit that splits or joins the halves of a `\r\n`.
    fn replace(&mut self, span: Range<usize>, new: &str, as_whole: bool) -> bool {
        let mut text = self.text().to_owned();
        let splits =
            |text: &str, at: usize| text[..at].ends_with('\r') && text[at..].starts_with('\n');
        let is_split = splits(&text, span.start) || splits(&text, span.end);
        text.replace_range(span.clone(), new);
        if is_split || splits(&text, span.start) || splits(&text, span.start + new.len()) {
            return false;
        }
        match as_whole {
            true => self.editor.replace_all(&self.uri, &text),
            false => self.editor.edit(&self.uri, span, new),
        }
        true
    }

    fn edit_outside(&mut self, is_above: bool, ends: (&Index, &Index), new: &str, as_whole: bool) {
        let (piece, start) =
            if is_above { (&self.above, 0) } else { (&self.below, self.window().end) };
        let span = choose(piece, ends);
        let mut edited = piece.clone();
        edited.replace_range(span.clone(), new);
        // Text that shares a line with the window is not outside it.
        let upper = if is_above { &edited } else { &self.original };
        let is_apart = upper.is_empty() || upper.ends_with(['\n', '\r']);
        let is_blank = self.text()[self.window()].trim().is_empty();
        let moves_lines = has_ending(new) || has_ending(&piece[span.clone()]);
        // With no picture and no range to go by, a new copy of the original is the original.
        let copies = |text: &str| text.matches(self.original.trim()).count();
        let is_a_revert = as_whole && is_blank && copies(&edited) > copies(piece);
        if is_apart
            && !is_a_revert
            && self.replace(start + span.start..start + span.end, new, as_whole)
        {
            // A whole new text does not say which of two like lines has come or gone.
            let between = self.text().strip_prefix(&self.above);
            let could_be_inside = between.is_some_and(|rest| rest.ends_with(&self.below));
            self.is_unclear = as_whole && (is_blank || could_be_inside) && moves_lines;
            *(if is_above { &mut self.above } else { &mut self.below }) = edited;
        }
    }

    fn edit_inside(&mut self, ends: (&Index, &Index), new: &str, as_whole: bool) {
        let window = self.window();
        let shown = &self.text()[window.clone()];
        let is_original = shown == self.original;
        let mut span = choose(shown.trim_end_matches(['\n', '\r']), ends);
        let mut new = new;
        if self.is_rectangle {
            // Only where a frame has drawn is the model sure to be inside a rectangle.
            let Some(at) = shown[span.start..].find('*') else { return };
            (span, new) =
                (span.start + at..span.start + at + 1, if new.is_empty() { " " } else { "o" });
        }
        let is_at_edge = span.start == 0 || shown[span.end..].trim().is_empty();
        let is_unclear = (is_at_edge || as_whole) && has_ending(new);
        let span = window.start + span.start..window.start + span.end;
        if !is_original && self.replace(span, new, as_whole) {
            // It could be the original come back, with more text beside it.
            let has_original = self.text()[self.window()].contains(&self.original);
            self.is_unclear = is_unclear || as_whole && has_original;
        }
    }

    fn has_ended(&mut self) -> bool {
        _ = self.editor.push("life.status", &self.uri, json!({}));
        self.editor.heard.iter().any(|message| message["method"] == "life/ended")
    }
}

fn has_ending(text: &str) -> bool {
    text.contains(['\n', '\r'])
}

/// Whether `text` has all the printing characters of `wanted`, in order.
fn holds(text: &str, wanted: &str) -> bool {
    let mut rest = text.chars();
    wanted.chars().all(|wanted| wanted.is_whitespace() || rest.any(|found| found == wanted))
}

fn choose(text: &str, (one, other): (&Index, &Index)) -> Range<usize> {
    let places: Vec<_> = text.char_indices().map(|(at, _)| at).chain([text.len()]).collect();
    let start = one.index(places.len());
    places[start]..places[(start + other.index(5)).min(places.len() - 1)]
}

/// Each text in the journal.
fn journal(editor: &Editor, extension: &str) -> Vec<String> {
    let entries =
        editor.journal(extension).into_iter().map(|path| fs::read_to_string(path).unwrap());
    entries.map(|entry| entry.splitn(3, '\n').last().unwrap().to_owned()).collect()
}

fn play(editor: &mut Editor, case: &Case, is_traced: bool) {
    let text = case.lines.concat();
    let mut starts: Vec<_> = line_starts(&text).chain([text.len()]).collect();
    starts.dedup();
    if text.trim().is_empty() {
        return;
    }
    let first = case.rows.0.index(starts.len() - 1);
    let last = first + case.rows.1.index(starts.len() - 1 - first);
    let (start, end) = (starts[first], starts[last + 1]);

    let uri = editor.open("a.txt", &text);
    editor.sync();
    _ = fs::remove_dir_all(editor.path("state"));
    editor.heard.clear();
    let arguments = match case.columns {
        None => {
            json!({ "range": editor.range(&uri, start..end), "height": case.height, "width": 12 })
        }
        Some((left, width)) => {
            json!({ "range": editor.range(&uri, start..starts[last]), "rectangle": true, "columns": [left, left + width] })
        }
    };
    if let Err(failure) = editor.command("life.start", &uri, arguments) {
        return assert!(failure.message.contains("blank") && editor.text(&uri) == text);
    }
    let [above, original, below] =
        [&text[..start], &text[start..end], &text[end..]].map(str::to_owned);
    let is_rectangle = case.columns.is_some();
    let mut model =
        Model { editor, uri: uri.clone(), above, original, below, is_rectangle, is_unclear: false };
    for action in &case.actions {
        if is_traced {
            println!("{:?} at {:?}\n    {action:?}", model.text(), model.window());
        }
        model.act(action);
        if is_traced {
            println!("    gives {:?}", model.text());
        }
        if model.has_ended() {
            // So much was typed that it counts as other text. Both texts are still there.
            return assert!(
                journal(model.editor, "kept").iter().any(|text| text.contains(&model.original))
            );
        }
        if model.is_unclear {
            model.editor.command("life.restore", &uri, json!({})).unwrap();
            return assert!(holds(model.text(), &model.expected()), "{:?}", model.text());
        }
    }

    let (expected, is_back) = (model.expected(), model.text() == model.expected());
    if case.closes {
        model.editor.close(&uri);
        model.editor.sync();
        return assert!(is_back || journal(model.editor, "journal")[0].contains(&model.original));
    }
    editor.on_edit = OnEdit::Apply;
    editor.push("life.restore", &uri, json!({})).unwrap();
    assert_eq!(editor.text(&uri), expected);
    // A new game writes down the text as the server has it.
    editor.command("life.start", &uri, json!({})).unwrap();
    assert!(journal(editor, "journal").contains(&expected));
}

fn run(encoding: &'static str, seed: u64) {
    let options = json!({ "managed": true });
    let editor = RefCell::new(Editor::with(Setup { encoding, options, ..Setup::default() }));
    let config =
        Config { rng_seed: RngSeed::Fixed(seed), failure_persistence: None, ..Config::default() };
    let result = TestRunner::new(config).run(&cases(), |case| {
        play(&mut editor.borrow_mut(), &case, false);
        Ok(())
    });
    if let Err(TestError::Fail(_, case)) = &result {
        println!("The smallest failing case: {:?}, columns {:?}", case.lines, case.columns);
        play(&mut editor.borrow_mut(), case, true);
    }
    result.unwrap();
}

#[test]
fn no_text_is_lost_in_utf_8() {
    run("utf-8", 1);
}

#[test]
fn no_text_is_lost_in_utf_16() {
    run("utf-16", 2);
}

#[test]
fn no_text_is_lost_in_utf_32() {
    run("utf-32", 3);
}
