//! Other cells in the same text, and tidy RLE.

use super::*;
use crate::pattern::{replace_cells, tidy_rle};

fn advanced(text: &str) -> Result<String, String> {
    let (format, mut pattern) = (detect(text).unwrap(), parsed(text).pattern);
    pattern.universe.step(1).unwrap();
    replace_cells(text, format, &pattern.universe, &Control::default())
        .map_err(|error| error.to_string())
}

#[track_caller]
fn check(text: &str, expected: &str) {
    assert_eq!(advanced(text).unwrap(), expected);
}

#[track_caller]
fn check_tidy(text: &str, expected: &str) {
    assert_eq!(tidy_rle(text, &parsed(text), &Control::default()).unwrap(), expected);
    assert_eq!(tidy_rle(expected, &parsed(expected), &Control::default()).unwrap(), expected);
}

#[test]
fn rle_keeps_its_comments_and_its_spelling_of_the_rule() {
    check(
        "#N  B\n#c odd\nx=3,y=1,rule=23/3\n2o\n#C within\no! after\n",
        "#N  B\n#c odd\n#C within\nx = 1, y = 3, rule = 23/3\no$o$o! after\n",
    );
    check("> x = 3, y = 1\n> 3o!\n", "> x = 1, y = 3\n> o$o$o!\n");
    check("[code]x = 3, y = 1\n3o![/code]", "[code]x = 1, y = 3\no$o$o![/code]");
}

#[test]
fn rle_states_a_position_if_it_did_or_must() {
    check("#C a\n#P 5 5\nx = 3, y = 1\n3o!", "#C a\n#CXRLE Pos=6,4 Gen=1\nx = 1, y = 3\no$o$o!");
    check(
        "x = 3, y = 1, rule = B3/S23:P9,9\n3o!",
        "#CXRLE Pos=0,-1 Gen=1\nx = 1, y = 3, rule = B3/S23:P9,9\no$o$o!",
    );
}

#[test]
fn pictures_keep_their_letters_and_margins() {
    check("!Name: B\n...\n***\n!end\n", "!Name: B\n*\n*\n*\n!end\n");
    check("  !Name: T\n   O\n  OOO\n", "  !Name: T\n  OOO\n  OOO\n  .O.\n");
    check("#Life 1.05\n#D B\n#N\n#P 0 0\n***\n", "#Life 1.05\n#D B\n#N\n#P 1 -1\n*\n*\n*\n");
    check(
        "! \"b\" (cells 3 length 1 width 3 generation 0)\n@!\nOOO! row\n",
        "! \"b\" (cells 3 length 3 width 1 generation 1)\n! row\n1k1l@!\nO\nO\nO\n",
    );
}

#[test]
fn a_format_that_would_lose_something_is_refused() {
    for text in ["xp2_7", "!Rule: B3/S23:P9,9\n.O\n..O\nOOO", "!Rule: B01/S2\n.OOO"] {
        assert!(advanced(text).unwrap_err().ends_with("convert the pattern to RLE first"));
    }
}

#[test]
fn tidying_corrects_the_header_and_rewraps() {
    check_tidy(
        "#N G\nx=1,y=1,rule=life\nbx$2\nbo $ 3o",
        "#N G\nx = 3, y = 3, rule = life\nbx$2bo$3o!",
    );
    check_tidy("2$bo$2bo$3o!\n", "x = 3, y = 5\n2$bo$2bo$3o!\n");
    let (long, line) = ("10bo".repeat(30), "10bo".repeat(17));
    let rest = "10bo".repeat(13);
    check_tidy(&format!("x = 330, y = 1\n{long}!"), &format!("x = 330, y = 1\n{line}\n{rest}!"));
}
