//! What has become of a journalled text, as far as a later text alone can tell.

use std::collections::HashSet;
use std::ops::Range;

use crate::game::text::is_letter;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Likeness {
    /// But for line ends and a byte order mark, which editors report differently.
    Same,
    /// A picture is in the window, and nothing else has been added.
    Picture,
    /// A picture seems to be in the window, and there is new text too.
    PictureAndEdits,
    Other,
}

/// Compares `now` with `then`, of which a game took the bytes `window`.
pub(crate) fn likeness(then: &str, window: Range<usize>, now: &str) -> Likeness {
    let (old, new) = (lines(then), lines(now));
    let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[head..], &new[head..]);
    let tail = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[..old.len() - tail], &new[..new.len() - tail]);
    if old.is_empty() && new.is_empty() {
        return Likeness::Same;
    }

    let (Some(above), Some(taken)) = (then.get(..window.start), then.get(window)) else {
        return Likeness::Other;
    };
    let first = above.matches('\n').count();
    let rows = first..first + taken.lines().count();
    let left: HashSet<_> = new.iter().collect();
    let changed_rows = old.iter().zip(head..).filter(|(_, row)| rows.contains(row));
    let gone = changed_rows.filter(|(line, _)| !left.contains(line) && has_letters(line)).count();
    if gone == 0 || 2 * gone < taken.lines().filter(|line| has_letters(line)).count() {
        return Likeness::Other;
    }

    let asterisks = |lines: &[&str]| lines.iter().map(|it| it.matches('*').count()).sum::<usize>();
    let blanks = |lines: &[&str]| lines.iter().filter(|line| !has_letters(line)).count();
    // When all cells have died, the picture is blank lines.
    let ends_blank = tail == 0 && !then.ends_with('\n') && now.ends_with('\n');
    let is_drawn = asterisks(new) > asterisks(old)
        || blanks(new) + usize::from(ends_blank) >= blanks(old) + gone;
    let mut old_letters = old.iter().flat_map(|line| letters(line));
    let adds_nothing =
        new.iter().flat_map(|line| letters(line)).all(|new| old_letters.any(|old| old == new));
    match (is_drawn, adds_nothing) {
        (true, true) => Likeness::Picture,
        (true, false) => Likeness::PictureAndEdits,
        // A rectangle whose cells have died leaves its lines as they were around it.
        (false, true) if new.len() >= old.len() => Likeness::PictureAndEdits,
        (false, _) => Likeness::Other,
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.trim_start_matches('\u{feff}').lines().collect()
}

fn letters(line: &str) -> impl Iterator<Item = char> {
    line.chars().filter(|&letter| is_letter(letter))
}

fn has_letters(line: &str) -> bool {
    letters(line).next().is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_is_told_from_ordinary_work() {
        let then = "top\na = b + c\nd = e\nf(g)\nend\n";
        for (now, expected) in [
            ("\u{feff}top\r\na = b + c\r\nd = e\r\nf(g)\r\nend", Likeness::Same),
            ("top\n* *\n **\n\nend\n", Likeness::Picture),
            ("top\n\n\n\nend\n", Likeness::Picture),
            ("top\na * * + c\nd  *e\nf(**\nend\n", Likeness::Picture),
            ("top\n* *\n *o*\n\nend\n", Likeness::PictureAndEdits),
            ("new top\n* *\n **\n\nend\nmore\n", Likeness::PictureAndEdits),
            ("top\na = b * c\nd = e\nf(g)\nend\n", Likeness::Other),
            ("top\nend\n", Likeness::Other),
            ("top\nall\nof it\nrewritten\nend\n", Likeness::Other),
            ("***\na = b + c\nd = e\nf(g)\n***\n", Likeness::Other),
        ] {
            assert_eq!(likeness(then, 4..25, now), expected, "{now:?}");
        }
        assert_eq!(likeness("top\nend", 4..7, "top\n"), Likeness::Picture);
    }
}
