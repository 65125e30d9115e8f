//! Rewriting a pattern, and playing it.

use expect_test::{Expect, expect};
use serde_json::json;

use super::{GLIDER, Page, soup, strings};

#[track_caller]
fn check(name: &str, text: &str, words: &str, expected: Expect) {
    expected.assert_eq(Page::open(name, text).act("", words));
}

#[test]
fn what_a_pattern_file_offers() {
    let actions = Page::open("a.rle", GLIDER).actions("2bo");
    expect![[r#"
        Life: play this pattern
        Life: advance 1 generation
        Life: advance 10 generations
        Life: advance 100 generations
        Life: advance 1000 generations
        Life: rotate clockwise
        Life: rotate anticlockwise
        Life: flip left to right
        Life: flip top to bottom
        Life: convert to a picture"#]]
    .assert_eq(&strings(&actions, "title").join("\n"));
}

#[test]
fn rle_keeps_its_comments() {
    let text = "#N Ours\n#O Us\n#C one\n#C two\nx = 9, y = 9\n$2bo$3bo$b3o!\nand a word after\n";
    check(
        "a.rle",
        text,
        "advance 1 generation",
        expect![[r#"
        #N Ours
        #O Us
        #C one
        #C two
        x = 3, y = 3
        obo$b2o$bo!
        and a word after
    "#]],
    );
    check(
        "a.rle",
        text,
        "advance 100 generations",
        expect![[r#"
        #N Ours
        #O Us
        #C one
        #C two
        x = 3, y = 3
        bo$2bo$3o!
        and a word after
    "#]],
    );
    check(
        "a.rle",
        text,
        "rotate clockwise",
        expect![[r#"
        #N Ours
        #O Us
        #C one
        #C two
        x = 3, y = 3
        o$obo$2o!
        and a word after
    "#]],
    );
    check(
        "a.rle",
        text,
        "trim",
        expect![[r#"
        #N Ours
        #O Us
        #C one
        #C two
        x = 3, y = 3
        bo$2bo$3o!
        and a word after
    "#]],
    );
    check(
        "a.rle",
        text,
        "convert to a picture",
        expect![[r#"
        !Name: Ours
        !Author: Us
        !one
        !two
        !and a word after
        .O.
        ..O
        OOO
    "#]],
    );
}

#[test]
fn a_picture_stays_a_picture() {
    let text = "!Name: Ours\n!one\n.O.\n..O\nOOO\n";
    check(
        "a.cells",
        text,
        "flip left to right",
        expect![[r#"
        !Name: Ours
        !one
        .O.
        O..
        OOO
    "#]],
    );
    check(
        "a.cells",
        text,
        "flip top to bottom",
        expect![[r#"
        !Name: Ours
        !one
        OOO
        ..O
        .O.
    "#]],
    );
    check(
        "a.cells",
        text,
        "convert to RLE",
        expect![[r#"
        #N Ours
        #C one
        x = 3, y = 3, rule = B3/S23
        bo$2bo$3o!
    "#]],
    );
}

#[test]
fn four_turns_come_back_in_every_format_and_keep_the_line_ends() {
    for (name, text) in [
        ("a.rle", "#C one\r\nx = 3, y = 3, rule = B36/S23\r\nbo$2bo$3o!\r\n"),
        ("a.cells", "!one\r\n.O.\r\n..O\r\nOOO"),
        ("a.lif", "#Life 1.06\r\n1 0\r\n2 1\r\n0 2\r\n1 2\r\n2 2\r\n"),
    ] {
        let mut page = Page::open(name, text);
        for turn in 1..=4 {
            assert_eq!(page.act("", "rotate anticlockwise") == text, turn == 4, "{}", page.text());
        }
    }
}

#[test]
fn a_large_pattern_is_rewritten_once_the_action_is_chosen() {
    let mut page = Page::open("a.rle", &soup(200));
    let clean = page.act("", "trim").to_owned();
    let actions = page.actions("");
    assert!(actions.as_array().unwrap().iter().all(|action| action["edit"].is_null()));
    assert_ne!(page.act("", "flip left to right"), clean);
    assert_eq!(page.act("", "flip left to right"), clean);

    let stale = actions.as_array().unwrap().iter().find(|action| action["data"].is_object());
    let failure = page.editor.request("codeAction/resolve", stale.unwrap().clone()).unwrap_err();
    assert!(failure.message.contains("has changed"));
}

#[test]
fn formatting_rewraps_rle_and_corrects_its_header() {
    let mut page = Page::open("a.rle", &format!("#C one\nx=1,y=1\nooo\n$\n{}", "bo".repeat(40)));
    expect![[r#"
        #C one
        x = 80, y = 2
        ooo$bobobobobobobobobobobobobobobobobobobobobobobobobobobobobobobobobo
        bobobobobobobo!"#]]
    .assert_eq(page.format());
    let once = page.text().to_owned();
    assert_eq!(page.format(), once);
}

#[test]
fn a_broken_pattern_is_not_rewritten() {
    let text = "x = 3, y = 1\nooo?!\n";
    let mut page = Page::open("a.rle", text);
    assert_eq!(page.format(), text);
    assert!(!strings(&page.actions("x"), "title").concat().contains("rotate"));
    let advance = page.editor.push("life.advance", &page.uri, json!({ "position": page.at("x") }));
    assert!(advance.unwrap_err().message.contains("line 2, column 4"));
}

#[test]
fn play_opens_a_copy_and_leaves_the_file_alone() {
    let mut page = Page::open("a.rle", GLIDER);
    let command = page.actions("2bo")[0]["command"].take();
    assert_eq!(command["title"], "Life: play this pattern");
    let id = page.editor.send_command("life.open", &page.uri, command["arguments"][0].clone());
    let show = page.editor.expect("window/showDocument");
    page.editor.reply(&show, json!({ "success": true }));
    page.editor.answer(&id).unwrap();
    assert_ne!(show["params"]["uri"], page.uri);
    assert_eq!(page.text(), GLIDER);
}
