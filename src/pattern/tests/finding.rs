//! Patterns among other text, and text that only resembles one.

use proptest::prelude::*;

use super::*;
use crate::pattern::{Certainty, Excerpt, Home, captions, could_be_keys};

fn found(text: &str) -> Vec<Excerpt<'_>> {
    find(text, None, &Control::default())
}

/// Each pattern of a text, as its picture and its rule.
fn patterns(text: &str) -> Vec<String> {
    let describe = |excerpt: &Excerpt| {
        let parsed = parse(&excerpt.text, excerpt.syntax, Settings::default());
        let universe = parsed.into_result(&excerpt.text).map(|pattern| pattern.universe);
        universe
            .map_or_else(|error| error.to_string(), |it| format!("{} {}", picture(&it), it.rule()))
    };
    found(text).iter().map(describe).collect()
}

#[track_caller]
fn check(text: &str, rule: &str) {
    assert_eq!(patterns(text), [format!("{GLIDER} {rule}")], "{text}");
}

const WORDS: &str = "Some words.\nAnd some more, of all kinds!\n";

#[test]
fn every_format_is_found_at_any_depth_and_behind_any_marks() {
    for clean in saved::CLEAN {
        for margin in ["", "    ", "\t", "> ", "> > ", "// ", " * ", "# ", ";; ", "-- ", "! "] {
            if clean.contains("xq4") && !matches!(margin.trim(), "" | ">" | "> >") {
                continue;
            }
            let quoted: String = clean.lines().map(|line| format!("{margin}{line}\n")).collect();
            for ending in ["\n", "\r\n", "\r"] {
                let text = format!("{}{quoted}{WORDS}", WORDS.repeat(50)).replace('\n', ending);
                check(&text, "B3/S23");
                assert_eq!(load(&text).name.as_deref(), Some("Café"), "{margin:?} {clean}");
            }
        }
    }
}

#[test]
fn every_format_is_found_in_a_literal_and_in_markup() {
    for clean in saved::CLEAN.into_iter().filter(|it| !it.contains("xq4") && !it.contains('"')) {
        let clean = clean.trim_end();
        let joined: Vec<_> = clean.lines().map(|line| format!("    \"{line}\\n\"")).collect();
        for holder in [
            format!("let g = \"{}\";", clean.replace('\n', "\\n")),
            format!("let g = \"{}\\r\\n\";", clean.replace('\n', "\\r\\n")),
            format!("g = read(\"\"\"{clean}\"\"\", strict=True)"),
            format!("const g = `\n{clean}\n`;"),
            format!("String g =\n{};", joined.join(" +\n")),
            format!("Look: [code]{clean}[/code] Nice."),
            format!("<div><pre>{clean}</pre></div>"),
            format!("```\n{clean}\n```"),
        ] {
            let text = format!("{WORDS}{holder}\n{WORDS}");
            check(&text, "B3/S23");
            assert_eq!(load(&text).name.as_deref(), Some("Café"), "{holder}");
        }
    }
}

#[test]
fn the_rule_comes_along_whatever_stands_round_the_header() {
    for text in [
        "{{EmbedViewer\n|rle = HEADER\nbo$2bo$3o!\n}}",
        "{{EmbedViewer|rle=HEADER bo$2bo$3o!|position=center}}",
        "Code: Select all HEADER\n\nbo$2bo$\n\n3o!",
        "<code>HEADER<br>\nbo$2bo$<br />3o!</code>",
        "g = ('HEADER\\n'\n     'bo$2bo$'\n     '3o!')",
        "val g = \"HEADER\\nbo\\$2bo\\$3o!\"",
        "let g = \"HEADER\\n\\\n    bo$2bo$\\\n    3o!\";",
        "run(); // HEADER\n       // bo$2bo$3o!",
        "- HEADER\n  bo$2bo$3o!",
        "Try `HEADER bo$2bo$3o!` next.",
        "```HEADER\nbo$2bo$3o!```",
        "s = \"HEADER\\n\" ..\n  \"bo$2bo$\" ..\n  \"3o!\"",
        "{\"rle\":\"x = 3, y = 3, rule = B36\\/S23\\r\\nbo$2bo$3o!\"}",
        "Look:\nx = 3, y = 3,\nrule = B36/S23\nbo$2bo$3o!",
        "{{Ship\n|rule = HighLife\n|year = 1970\n|rle = bo$2bo$3o!\n}}",
        "RULE = 'B36/S23'\nGLIDER = 'bo$2bo$3o!'",
        "REM HEADER\nREM bo$2bo$3o!",
    ] {
        check(&text.replace("HEADER", "x = 3, y = 3, rule = B36/S23"), "B36/S23");
    }
}

#[test]
fn bare_runs_and_pictures_are_found() {
    for text in [
        "Try bo$2bo$3o! and see.",
        "GLIDER = 'bo$2bo$3o!'",
        "g = \"bo$2b\" +\n    \"o$3o!\";",
        "At generation 30\nbo$2bo$3o!",
        "Some words.\n.O\n..O\nOOO\nMore words.",
        "Some words.\n.O.   <- the tail\n..O\nOOO   a row\nMore words.",
        "Some words.\n!Name: a\n.O.\n!between\n..O\nOOO",
        "Some words.\n#P 0 0\n.*\n..*\n#P 0 2\n***",
        "My board:\n```\n0 1 0\n0 0 1\n1 1 1\n```\nWhy does it fail?",
        "Some words.\n  .#.\n  ..#\n  ###\nMore words.",
        "Some words.\n\n. X .\n. . X\nX X X\n\nMore words.",
        "rows = [\n  \".*.\",\n  \"..*\",\n  \"***\",\n]",
        "/*\n * A ship:\n *\n * .O.\n * ..O\n * OOO\n *\n */",
    ] {
        check(text, "B3/S23");
    }
    assert_eq!(patterns(":blinker: (p2) Small.\n\t***\n"), ["OOO B3/S23"]);
    let lettered = format!("A picture:\nOOOO.aaa\n{}", "........\n".repeat(7));
    assert_eq!(patterns(&lettered), ["OOOO.OOO B3/S23"]);
}

#[test]
fn a_row_with_a_remark_is_still_a_row() {
    for margin in ["", "> ", "> > ", "// ", " * ", "# "] {
        for rows in [[".O. (tail)", "..O", "OOO"], [".O.", "..O <- here", "OOO is the front"]] {
            let picture = rows.map(|row| format!("{margin}{row}\n")).concat();
            check(&format!("{WORDS}{picture}{margin}... and so on\n"), "B3/S23");
        }
    }
    check("int a;\n/* !Name: a\n * .O.\n * ..O\n * OOO */ int b;\n", "B3/S23");
    assert_eq!(patterns("Away:\nOOO until Monday\nOOO on Friday\n"), [""; 0]);
}

#[test]
fn an_ellipsis_among_cells_is_a_fault_of_the_whole_picture() {
    let [only] = &patterns("A ship\n.O..O\nO….\nO…O\nOOOO.\n")[..] else { panic!() };
    assert!(only.contains("unexpected `…`"), "{only}");
    check("A ship\n.O.\n..O\nOOO\n…\nand more\n", "B3/S23");
}

#[test]
fn runs_with_no_end_leave_the_next_paragraph_alone() {
    check("Look:\nx = 3, y = 3\nbo$2bo$3o\n\nbob\n", "B3/S23");
}

#[test]
fn several_patterns_are_listed_in_order() {
    let both = ["OO|OO B3/S23", "OOO B3/S23"];
    for text in [
        "x = 2, y = 2\n2o$2o!\n#N Row\nx = 3, y = 1\n3o!",
        "x = 2, y = 2\n2o$2o!\nAnd then:\n> x = 3, y = 1\n> 3o!",
        "!Name: a\nOO\nOO\n\n!Name: b\nOOO\n",
        "#Life 1.05\n**\n**\n#Life 1.05\n***\n",
        "all = ['2o$2o!', '3o$!']",
        "....\n.##.\n.##.\n\n###.\n....\n",
        "One:\n```cells\nOO\nOO\n```\nTwo:\nx = 3, y = 1\n3o!\n",
    ] {
        assert_eq!(patterns(text), both, "{text}");
    }
}

#[test]
fn homemade_grids_and_lists() {
    let rows = ["-+-", "--+", "+++"];
    for (dead, live) in [(".", "#"), (".", "X"), ("_", "@"), ("0", "1"), ("-", "o"), ("□", "■")]
    {
        for separator in ["", " ", ",", ", ", ";", "\t"] {
            let row = |row: &str| {
                let cells: Vec<_> =
                    row.chars().map(|c| if c == '+' { live } else { dead }).collect();
                cells.join(separator) + "\n"
            };
            for top in ["", "3 3\n", "3\n", "3x3\n\n", "A small ship\n", "# a small ship\n"] {
                let text = top.to_owned() + &rows.map(row).concat();
                check(&text, "B3/S23");
                assert_eq!(
                    parse(&found(&text)[0].text, found(&text)[0].syntax, Settings::default())
                        .problems,
                    [],
                    "{text}"
                );
            }
        }
    }
    for text in [
        ",1,\n,,1\n1,1,1\n",
        "sep=;\n0;1;0;\n;;;\n0;;1;\n1;1;1;\n",
        "A small ship,,\n,,\n0.0,1.0,0.0\n0.0,0.0,1.0\n1.0,1.0,1e0\n",
        "[\n  [0, 1, 0],\n  [0, 0, 1],\n  [1, 1, 1]\n]",
        "[[0 1 0]\n [0 0 1]\n [1 1 1]]",
        "(1, 0)\n(2, 1)\n(0, 2)\n(1, 2)\n(2, 2)\n",
    ] {
        check(text, "B3/S23");
    }
    for separator in [" ", ",", "\t"] {
        for top in ["", "x y\n"] {
            check(&format!("{top}1 0\n2 1\n0 2\n1 2\n2 2\n").replace(' ', separator), "B3/S23");
        }
    }
}

#[test]
fn an_unclear_grid_says_which_symbol_is_alive() {
    let text = "aaaa\nacaa\naaca\nccca\n";
    let parsed = parse(text, found(text)[0].syntax, Settings::default());
    assert_eq!(picture(&parsed.pattern.universe), GLIDER);
    assert!(
        parsed.problems[0].message.starts_with("it is unclear which symbol is alive, so `c` is")
    );
}

#[test]
fn a_part_of_a_broken_pattern_never_passes_for_one() {
    for text in [
        "Some words.\nbo$2?bo$3o!",
        "Some words.\n2o3b2o$2o3b2o2$2o3b2o$2o3b?2o$\n2o3b2o$2o3b2o!",
        "Some words.\n.O.\n.?O\nOOO\n.O.\nO.O",
    ] {
        assert_eq!(patterns(text), [""; 0], "{text}");
    }
    let text = ".O\n?X\nOO\n.O";
    let [only] = &find(text, Some(Format::Cells), &Control::default())[..] else { panic!() };
    assert_eq!((&only.place.home, &*only.text), (&Home::File, text));
}

#[test]
fn programs_and_prose_hold_no_pattern() {
    for text in [
        "x = 3, y = 3\nprint(x)\n",
        "var x = 0, y = 0,\n    b = 1;\n",
        "for (x = 0, y = 0; !done; x++)\n",
        "x = 1, y = 2;\n$('b').show();\n",
        "echo $boo! $o!\n",
        "It is xq4_153, I think.\n",
        "*.o\n.*\n",
        "/*\n**\n**\n*/\n",
        "Title\n-----\n\n...\n\n* * *\n",
        "O.O\nis a face.\n",
        "0 0\n1 1\n2 2\n3 3\n",
        "name,ok,seen\n0,1,1\n1,0,1\n1,1,0\n",
        "/* XPM */\nchar *a[] = {\n\"3 3 2 1\",\n\". c None\",\n\"O c red\",\n\".O.\",\n\"..O\",\n\"OOO\"};\n",
    ] {
        assert_eq!(patterns(text), [""; 0], "{text}");
    }
}

#[test]
fn only_what_can_take_new_lines_is_writable() {
    for (text, is_writable) in [
        ("a()\n// x = 3, y = 1\n// 3o!", true),
        ("a(\"\"\"x = 3, y = 1\n3o!\"\"\")", true),
        ("a(\"x = 3, y = 1 3o!\")", false),
        ("a(\"x = 3, y = 1\\n3o!\")", false),
        ("a(\"x = 3, y = 1\",\n  \"3o!\")", false),
        ("a('''\nx = 3, y = 2\n3o\\$o!''')", false),
        ("a(f'''\nx = 3, y = 1, rule = {rule}\n3o!''')", false),
        ("a('3o$o!')", false),
        ("Some words.\n.O.\n..O\nOOO\n", false),
    ] {
        assert_eq!(found(text)[0].place.is_writable(), is_writable, "{text}");
    }
    assert_eq!(found("Some words.\n.O.\n..O\nOOO\n")[0].place.certainty, Certainty::Guess);
}

#[test]
fn a_title_and_remarks_stay_with_a_lone_pattern() {
    assert_eq!(
        load("A title\n#C own\nx = 3, y = 1\n3o! after\nbelow").comments,
        ["A title", "own", "after", "below"]
    );
    assert_eq!(load("x = 3, y = 1\n3o!\nbelow").comments, ["below"]);
    assert_eq!(load("import a\nb = a.read('3o$o!')\n").comments, [""; 0]);
}

#[test]
fn keys_that_draw_are_told_from_a_paste() {
    for (text, are_keys) in [
        ("3o\n2o\n", true),
        (".O\n..O\nOOO\n;type cells\n", true),
        ("5l\n! x = 3, y = 1\n! 3o!\n;type cells\n", true),
        (":tub: (p1)\n\t.O.\n\tO.O\n\t.O.\n", false),
        ("Look at this; it moves.\n.O\n..O\nOOO\n", false),
        ("Look:\nx = 3, y = 1\n3o!\n", false),
    ] {
        assert_eq!(could_be_keys(text, &found(text)[0]), are_keys, "{text}");
    }
}

/// With a search that went back over what it has seen, each of these would take minutes.
#[test]
fn repetitive_texts_are_searched_in_one_pass() {
    for unit in [
        "x=1,y=1 ",
        "o$o\n",
        "o$o ",
        ".#\n",
        "#C a\n",
        "#P 0 0\n",
        "!...\n!a\n",
        "!Name: a\n",
        "#Life 1.06\n",
        "'o$'+",
        "\\n",
        "x = 1, y = 1\n$\n",
    ] {
        let text = format!(
            "{WORDS}{}\n\n\n\nat last\nx = 3, y = 1\n3o!",
            unit.repeat(100_000 / unit.len())
        );
        assert!(found(&text).last().unwrap().text.ends_with("3o!"), "{unit:?}");
    }
}

const SEEDS: [&str; 6] = [
    "Some words.\n> #N a\n> x = 3, y = 3, rule = B3/S23:T2,2\n> bo$2bo$\n> 3o! and `2o$2o!`",
    "s = \"!Name: é\\n.O.\\n\" +\n  \"..O\\nOOO\";\n/* [M2]\n * .*$\n * 4 0 0 0 1 */",
    "Title\n3 3\n0,1,0\n0,0,1\n1,1,1\n\n1,1,0\n",
    "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#BOARD 4x4\n#D é\n#L .2A$2aA$\n#L .A",
    "[M2]\n#RB3/S23\n#FRAMES 2 0 2^1\n.*$\n4 0 0 0 1\n#FRAME 0 2\n**$\n4 3 0 0 0\n",
    "- ```rle\n  o$o!\n  ```\n#+begin_src cells\n,*.\n#+end_src\n:a: b\n\t.O\n\tOO\nxq4_153",
];

fn mutants() -> impl Strategy<Value = String> {
    let pieces = [
        "",
        "\n",
        "\r",
        " ",
        "é",
        "\u{a0}",
        "\\n",
        "\"",
        "!",
        "$",
        "#",
        ".",
        "O",
        "9",
        "=",
        ">",
        "```",
        "[code]",
        "x = 1, y = 1",
    ];
    let edit = (any::<prop::sample::Index>(), 0..4usize, prop::sample::select(pieces.to_vec()));
    let seeds = prop::sample::select([&SEEDS[..], &saved::CLEAN[..]].concat());
    (seeds, prop::collection::vec(edit, 0..6)).prop_map(|(seed, edits)| {
        let mut text: Vec<char> = seed.chars().collect();
        for (at, length, piece) in edits {
            let at = at.index(text.len() + 1);
            text.splice(at..text.len().min(at + length), piece.chars());
        }
        text.into_iter().collect()
    })
}

proptest! {
    #![proptest_config(round_trip::seeded(3000))]

    #[test]
    fn whatever_is_found_lies_where_it_is_said_to(text in mutants()) {
        for named in [None, Some(Format::Cells)] {
            let mut end = 0;
            for excerpt in find(&text, named, &Control::default()) {
                let (own, outer) = (&excerpt.text, excerpt.place.outer.clone());
                prop_assert!(outer.start >= end && text.get(outer.clone()).is_some());
                for (at, character) in own.char_indices().filter(|it| it.1 != '\n') {
                    let span = excerpt.place.span(at..at + character.len_utf8());
                    prop_assert!(outer.start <= span.start && span.end <= outer.end);
                    prop_assert!(text[span].starts_with(character));
                }
                let settings = Settings { max_memory: 1 << 20, ..Settings::default() };
                for problem in parse(own, excerpt.syntax, settings).problems {
                    prop_assert!(text.get(excerpt.place.span(problem.span)).is_some());
                }
                captions(&text, &excerpt);
                end = outer.end;
            }
        }
    }
}
