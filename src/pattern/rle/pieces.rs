//! Reading the runs of a large file on several threads.
//!
//! The runs are cut after a `$`, and a count of the `$` above tells each piece its first row. Each
//! goes to the usual reader with a universe of its own. If any holds more than plain runs, or does
//! not end on the row where the next starts, all are dropped. So comments, quoting and faults are
//! only ever judged by a reading from top to bottom.

use memchr::{memchr, memchr_iter, memrchr};
use rayon::prelude::*;

use super::body::{self, Body};
use crate::engine::{Control, Settings, Universe};
use crate::pattern::Severity;
use crate::pattern::lines::{Line, Text, until_cancelled};
use crate::pattern::reader::{Outcome, Reader, whole_number};

/// A thread is worth waking for this many bytes.
const THREAD_SHARE: usize = 256 << 10;

struct Piece<'a> {
    text: &'a str,
    top: i64,
    rows: u64,
}

/// As `body::read` on the runs from `start` on, or `None` with `reader` untouched.
pub(super) fn read(
    text: &str,
    start: usize,
    (left, top): (i64, i64),
    reader: &mut Reader,
) -> Option<Outcome<Body>> {
    let threads = ((text.len() - start) / THREAD_SHARE).min(reader.settings.threads);
    if threads < 2 {
        return None;
    }
    let (bytes, control) = (text.as_bytes(), reader.control.clone());
    let end = start + memchr(b'!', &bytes[start..])?;
    let (mut pieces, mut from, mut y) = (Vec::new(), start, top);
    for thread in 1..=threads {
        let most = start + (end - start) / threads * thread;
        let Some(last) = memrchr(b'$', &bytes[from..most]) else { continue };
        let text = &text[from..=from + last];
        let rows = count_rows(text, &control)?;
        pieces.push(Piece { text, top: y, rows });
        (from, y) = (from + text.len(), y.checked_add_unsigned(rows)?);
    }
    if !is_plain(&bytes[from..end]) {
        return None;
    }

    let share = Settings { max_memory: reader.settings.max_memory / threads, ..reader.settings };
    let mut blank = reader.universe.clone();
    blank.configure(share);
    let parts = pieces.par_iter().map(|piece| piece.read(left, blank.clone(), &control));
    let mut parts = parts.collect::<Option<Vec<_>>>()?.into_iter();
    let (mut universe, mut width) = parts.next()?;
    universe.configure(reader.settings);
    for (part, its_width) in parts {
        universe.add_at(&part, (0, 0), &control).ok()?;
        width = width.max(its_width);
    }

    reader.universe = universe;
    let rest = Text::new(&text[from..], &control).filled_lines();
    let rest = rest.map(|line| Line { start: from + line.start, ..line });
    Some(
        body::read(rest, (left, y), reader).map(|rest| Body {
            size: (width.max(rest.size.0), y.abs_diff(top) + rest.size.1),
            ..rest
        }),
    )
}

impl Piece<'_> {
    /// Its cells, and the width of its rows.
    fn read(&self, left: i64, universe: Universe, control: &Control) -> Option<(Universe, u64)> {
        if !is_plain(self.text.as_bytes()) {
            return None;
        }
        let settings = universe.settings();
        let mut reader = Reader { universe, ..Reader::new(settings, control) };
        let lines = Text::new(self.text, control).filled_lines();
        let Body { size: (width, rows), .. } =
            body::read(lines, (left, self.top), &mut reader).ok()?;
        // The reader counts the row that the last `$` opens.
        let is_sound = rows.checked_sub(1) == Some(self.rows) && !reader.facts.has(Severity::Error);
        is_sound.then_some((reader.universe, width))
    }
}

fn count_rows(text: &str, control: &Control) -> Option<u64> {
    until_cancelled(memchr_iter(b'$', text.as_bytes()), control).try_fold(0u64, |rows, at| {
        let before = text[..at].trim_end_matches(|c: char| c.is_ascii_digit());
        rows.checked_add(whole_number(&text[before.len()..at]).unwrap_or(1))
    })
}

fn is_plain(bytes: &[u8]) -> bool {
    // With no way out early, the compiler tests a vector of bytes at a time.
    let is_plain = |byte: u8| {
        let is = |other: u8| byte == other;
        byte.is_ascii_digit() | is(b'b') | is(b'o') | is(b'$') | is(b'\n') | is(b'\r')
    };
    bytes.iter().fold(true, |all, &byte| all & is_plain(byte))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::{Format, parse};

    fn on(threads: usize) -> Settings {
        Settings { threads, ..Settings::default() }
    }

    /// Three shares of runs, in lines of 70 and rows of unequal length.
    fn runs() -> String {
        let row = |y: usize| format!("{}b{}12o{}$", y % 7 + 1, "2o9b".repeat(y % 90), y % 3 + 1);
        let rows: Vec<_> = (0..4400).map(row).collect();
        let lines = rows.iter().flat_map(|row| row.split_inclusive("9b2o9b2o9b2o9b2o9b2o9b2o9b"));
        lines.collect::<Vec<_>>().join("\n") + "o!"
    }

    #[test]
    fn only_plain_runs_are_shared() {
        let is_shared = |text: &str| {
            read(text, 0, (0, 0), &mut Reader::new(on(3), &Control::default())).is_some()
        };
        assert!(is_shared(&runs()));
        assert!(is_shared(&runs().replace('\n', "\r\n")));
        assert!(!is_shared(&runs().replace("o!", "\n#C a comment!\no!")));
    }

    #[test]
    fn any_number_of_threads_reads_the_same() {
        let runs = runs();
        let middle = runs.len() / 2 + runs[runs.len() / 2..].find("$\n").unwrap() + 2;
        let with =
            |extra: &str| format!("x = 9, y = 9\n{}{extra}{}", &runs[..middle], &runs[middle..]);
        let texts = [
            with("") + " after\n#N Name",
            format!("x = 9, y = 9\n{}", runs.replace('\n', "")),
            with("").replace("x = 9, y = 9", "x = 2000, y = 9000, rule = B3/S23:T2000,9000"),
            with("").replace("x = 9, y = 9", "#P 0 0\nx = 9, y = 9, rule = B3/S23:T3000,9000"),
            with("1\n2$"),
            with("0o"),
            with("?"),
            with("#C 5$\n"),
            with("4611686018427387904$"),
            with("").replace('!', ""),
        ];
        for (number, text) in texts.iter().enumerate() {
            let [one, three] = [1, 3].map(|threads| parse(text, Format::Rle, on(threads)));
            assert_eq!(one.problems, three.problems, "text {number}");
            let (one, three) = (one.pattern, three.pattern);
            assert!(one.universe.population() > 100_000, "text {number}");
            assert!(one.universe.runs().eq(three.universe.runs()), "text {number}");
            assert_eq!((one.name, one.comments), (three.name, three.comments), "text {number}");
        }
    }
}
