//! What each format says, and which format a text is in.

use super::*;
use crate::engine::Bounds;

#[track_caller]
fn check(text: &str, format: Format, expected: &str) {
    assert_eq!(detect(text), Some(format), "{text:?}");
    assert_eq!(picture(&load(text).universe), expected, "{text:?}");
}

#[test]
fn rle_without_a_header_keeps_its_empty_rows() {
    check("o3$o!", Format::Rle, "O|.|.|O");
}

#[test]
fn rle_without_a_header_may_be_one_run() {
    check("4o!", Format::Rle, "OOOO");
}

#[test]
fn a_header_needs_no_spaces_or_rule() {
    check("x=3, y=1\n3o!", Format::Rle, "OOO");
}

#[test]
fn the_rule_of_a_header_is_the_one_that_runs() {
    let mut universe = load("x = 2, y = 1, rule = B2/S\n2o!").universe;
    universe.step(1).unwrap();
    assert_eq!(picture(&universe), "OO|..|OO");
}

#[test]
fn life_106_keeps_its_coordinates() {
    let bounds = load("#Life 1.06\n-5 7\n100 -3\n").universe.bounds();
    assert_eq!(bounds, Some(Bounds { x: -5, y: -3, width: 106, height: 11 }));
}

#[test]
fn a_bad_character_is_an_error_at_its_place() {
    let error = read(b"x = 3, y = 1\n3?!").err().unwrap();
    assert_eq!(error.place(), Some((2, 2)));
}

#[test]
fn rle_as_real_files_have_it() {
    for text in [
        "x = 1, y = 1\nbo$2bo$3o!",
        "   x=3,y=3,rule=b3/s23\nbo$2bo$3o",
        "x = 3, y = 3\nbo$2\nbo$3\no! and a remark\nthat goes on",
        "x = 3, y = 3\nbx$2by$zpw!",
        "x = 3, y = 3\nbo$\n#C in the middle\n2bo$3o!",
        "x = 3, y = 3, rule = Life\n.A$2.A$3A!",
        "x = 4, y = 3, rule = LifeHistory\nBA2D$2BCB$AEAB!",
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
    ] {
        check(text, Format::Rle, GLIDER);
    }
    check("x = 0, y = 0, rule = B3/S23\n!", Format::Rle, "");
}

#[test]
fn rle_comments_carry_facts() {
    let pattern = load("#N Name\n#O Who\n#C One\n#c two\n#r 23/36\n#P -4 5\nx = 1, y = 1\no!");
    assert_eq!((pattern.name.as_deref(), pattern.author.as_deref()), (Some("Name"), Some("Who")));
    assert_eq!(pattern.comments, ["One", "two"]);
    assert_eq!(pattern.universe.rule().to_string(), "B36/S23");
    assert_eq!(corner(&pattern.universe), (-4, 5));

    let universe = load("#CXRLE Pos=-7,9 Gen=123456789012\nx = 2, y = 1\nbo!").universe;
    assert_eq!((corner(&universe), universe.generation()), ((-6, 9), 123_456_789_012));
}

#[test]
fn a_bounded_grid_centres_what_states_no_position() {
    let corner = |text| corner(&load(text).universe);
    assert_eq!(corner("x = 3, y = 3, rule = B3/S23:T10,10\nbo$2bo$3o!"), (-1, -1));
    assert_eq!(corner("x = 10, y = 10, rule = B3/S23:T10,10\nbo$2bo$3o!"), (-5, -5));
    assert_eq!(corner("x = 1, y = 1, rule = B3/S23:T4,4\n4o!"), (-2, 0));
    assert_eq!(corner("#CXRLE Pos=1,2\nx = 3, y = 1, rule = B3/S23:P10,10\n3o!"), (1, 2));
    assert_eq!(corner("!Rule: B3/S23:T10,10\n.O\n..O\nOOO"), (-1, -1));
}

#[test]
fn a_name_below_the_runs_counts_on_a_bounded_grid_too() {
    for rule in ["B3/S23", "B3/S23:T10,10"] {
        let pattern = load(&format!("x = 3, y = 1, rule = {rule}\n3o!\n#N Blinker\n#O Conway"));
        assert_eq!(
            (pattern.name.unwrap(), pattern.author.unwrap()),
            ("Blinker".into(), "Conway".into())
        );
    }
}

#[test]
fn a_pattern_millions_of_cells_wide_takes_little_memory() {
    let universe = load("x = 3149780, y = 2667872\no2667871$3149779bo!").universe;
    assert_eq!(universe.cells().collect::<Vec<_>>(), [(0, 0), (3_149_779, 2_667_871)]);
    assert!(universe.memory() < 1 << 16);
}

#[test]
fn plaintext() {
    check("!Name: Glider\n.O\n..O\nOOO\n", Format::Cells, GLIDER);
    check(".o\n..o\n***", Format::Cells, GLIDER);
    check("!\nO\n\n.O\n", Format::Cells, "O.|..|.O");
    check("!Name: spaced\n O\n  O\nOOO", Format::Cells, GLIDER);
}

#[test]
fn life_105_places_each_block() {
    let text = "#Life 1.05\n#D Two\n#R 23/36\n#P -1 -1\n**\n#P 2 0\n.\n.*\n";
    check(text, Format::Life105, "OO...|.....|....O");
    let universe = load(text).universe;
    assert_eq!((corner(&universe), universe.rule().to_string()), ((-1, -1), "B36/S23".into()));
}

#[test]
fn a_macrocell_root_has_its_south_east_child_at_0_1() {
    let universe = load("[M2] (golly 3.3)\n#R B36/S23\n#G 7\n.*$..*$***$\n4 0 0 0 1\n").universe;
    assert_eq!((picture(&universe).as_str(), corner(&universe)), (GLIDER, (0, 1)));
    assert_eq!((universe.generation(), universe.rule().to_string()), (7, "B36/S23".into()));
}

#[test]
fn a_macrocell_file_is_not_expanded() {
    let branches: String =
        (4..=60).map(|at| format!("{at}{}\n", format!(" {}", at - 3).repeat(4))).collect();
    let universe = load(&format!("[M2]\n**$**$\n{branches}")).universe;
    assert_eq!(universe.population(), 1 << 116);
}

#[test]
fn a_value_may_follow_its_tag_with_no_space() {
    let universe = load("[M2]\n#RB36/S23\n#G7\n#Great\n.*$..*$***$\n4 0 0 0 1\n").universe;
    assert_eq!((universe.generation(), universe.rule().to_string()), (7, "B36/S23".into()));
    let pattern = load("#P-4 5\n#R2D2 found it\nx = 1, y = 1\no!");
    assert_eq!(
        (corner(&pattern.universe), pattern.comments),
        ((-4, 5), vec!["R2D2 found it".into()])
    );
}

#[test]
fn a_timeline_is_read_at_its_last_frame() {
    let frames =
        "#FRAMES 2 10 2^3\n*$\n4 1 0 0 0\n5 2 0 0 2\n#FRAME 0 3\n**$\n4 4 0 0 0\n#FRAME 1 5\n";
    let pattern = load(&format!("[M2]\n#G 10\n{frames}"));
    assert_eq!((picture(&pattern.universe), pattern.universe.generation()), ("OO".into(), 18));
    assert!(pattern.comments.is_empty() && pattern.omitted.is_some());
}

#[test]
fn mcell_has_its_board_as_a_grid() {
    let text =
        "#MCell 4.20\n#GAME Life\n#RULE 23/36\n#BOARD 10x8\n#WRAP 1\n#D Hi\n#L .A$2\n#L .C$3A";
    check(text, Format::Rle, GLIDER);
    let pattern = load(text);
    assert_eq!(
        (pattern.universe.rule().to_string(), pattern.comments),
        ("B36/S23:T10,8".into(), vec!["Hi".into()])
    );
}

#[test]
fn mcell_is_centred_as_in_golly() {
    assert_eq!(corner(&load("#MCell\n#BOARD 9x8\n#L 4A$A$A").universe), (-1, -1));
    assert_eq!(corner(&load("#MCell\n#BOARD 8x9\n#L 3A$A").universe), (-1, 0));
}

#[test]
fn a_pattern_that_is_larger_than_its_grid_is_clipped_with_a_warning() {
    let Parsed { pattern, problems, .. } = parsed("x = 6, y = 2, rule = B3/S23:T4,4\n6o$2o!");
    assert_eq!(
        (picture(&pattern.universe), corner(&pattern.universe)),
        ("OOOO|OO..".into(), (-2, -2))
    );
    assert!(problems[0].message.ends_with("2 of its cells are left out"));
}

#[test]
fn apgcodes() {
    check("xs4_33", Format::Apgcode, "OO|OO");
    check("xp2_7\n", Format::Apgcode, "O|O|O");
    check("xq4_153", Format::Apgcode, "OOO|..O|.O.");
    check("xs8_33y133", Format::Apgcode, "OO.....OO|OO.....OO");
    assert_eq!(load("xp2_7/b36s23").universe.rule().to_string(), "B36/S23");
}

#[test]
fn bell_pictures() {
    let text = "! \"main\" (cells 5 length 3 width 3 generation 8)\n1k1h@!\n.O\n..O\nOOO\n";
    check(text, Format::Bell, GLIDER);
    let universe = load(text).universe;
    assert_eq!((corner(&universe), universe.generation()), ((-1, -1), 8));
    check("! counted\n2O3.2O\n", Format::Bell, "OO...OO");
}

#[test]
fn a_bell_picture_takes_every_form_of_rules() {
    for (argument, rule) in [
        ("36 23", "B36/S23"),
        ("36\t23", "B36/S23"),
        ("36 , 23", "B36/S23"),
        ("3", "B3/S"),
        (",23", "B/S23"),
        ("Day & Night", "B3678/S34678"),
        ("", "B3/S23"),
    ] {
        let text = format!("! \"m\" (cells 3 generation 0)\n;rules {argument}\nOOO\n");
        assert_eq!(load(&text).universe.rule().to_string(), rule, "{argument:?}");
    }
}

#[test]
fn ordinary_text_is_no_pattern() {
    for text in [
        "",
        "boo!",
        "Bob",
        "$5 or $10",
        "x = 3\ny = 4\nprint(x + y)\n",
        "int x = 3, y = 3;\n",
        "#!/bin/sh\necho $o!\n",
        "# Title\n\n* one\n* two\n",
        "#include <stdio.h>\nint main() {}\n",
        "...\n",
        " *\n  *\n***\n",
        "1 2\n3 4\n",
    ] {
        assert_eq!(detect(text), None, "{text:?}");
    }
}
