//! From text to a picture and back, in each encoding.

use serde_json::{Value, json};

use crate::client::{ENCODINGS, Editor, Setup};

/// `«` and `»` mark the range in `text`.
#[track_caller]
fn check(text: &str, arguments: Value, picture: &str) {
    let original = text.replace(['«', '»'], "");
    for encoding in ENCODINGS {
        let mut editor = Editor::with(Setup { encoding, ..Setup::default() });
        assert_eq!(editor.capabilities["positionEncoding"], encoding);
        let (uri, mut arguments) = (editor.open("a.txt", &original), arguments.clone());
        if let Some((start, end)) = text.find('«').zip(text.find('»')) {
            arguments["range"] = editor.range(&uri, start..end - '«'.len_utf8());
        }
        editor.push("life.start", &uri, arguments).unwrap();
        assert_eq!(editor.text(&uri), picture, "{encoding}");
        editor.push("life.step", &uri, json!({ "generations": 3 })).unwrap();
        editor.push("life.restore", &uri, json!({})).unwrap();
        assert_eq!(editor.text(&uri), original, "{encoding}");
    }
}

#[test]
fn a_picture_has_the_shape_of_its_text() {
    check("if (x) {  \n\ty;\n}\n", json!({}), "** *** *\n        **\n*\n");
    check("a\tb\n", json!({ "tabWidth": 4 }), "*   *\n");
    check("e\u{301} 日本 😀 é\n", json!({}), "* **** ** *\n");
}

#[test]
fn line_endings_stay() {
    check("a\r\nb\nc\rd", json!({}), "*\r\n*\n*\r*");
    check("ab\r\n", json!({ "height": 3 }), "**\r\n\r\n\r\n");
    check("ab", json!({ "height": 3 }), "**\n\n");
}

#[test]
fn a_range_takes_whole_lines() {
    check("😀 one\n😀 t«wo\nth»ree\nfour", json!({}), "😀 one\n** ***\n*****\nfour");
    check("one\n«two\n»three\n", json!({}), "one\n***\nthree\n");
    check("one\nt«»wo\nthree\n", json!({}), "one\n***\nthree\n");
}

#[test]
fn a_rectangle_leaves_the_text_on_either_side() {
    let rectangle = || json!({ "rectangle": true });
    check("😀«abcd\né\nxyz z»é\n", rectangle(), "😀***d\né\nxy* *é\n");
    check("a«bcd\n日本語\nabcd»e\n", rectangle(), "a***\n日**語\na***e\n");
    check("ab«cdefghij\n\tx\nabcd»ef\n", rectangle(), "ab**efghij\n        x\nab**ef\n");
    check("«abcd\na»\n", json!({ "rectangle": true, "columns": [1, 3] }), "a**d\na\n");
}

#[test]
fn in_a_pattern_file_the_cells_are_what_the_format_says() {
    for (name, text) in
        [("g.rle", "x = 3, y = 3\nbo$2bo$3o!\n"), ("g.cells", "!Name: g\n.O.\n..O\nOOO\n")]
    {
        let mut editor = Editor::start();
        let uri = editor.open(name, text);
        editor.command("life.step", &uri, json!({ "generations": 4, "width": 12 })).unwrap();
        let rows: Vec<_> =
            editor.text(&uri).lines().map(str::trim).filter(|row| !row.is_empty()).collect();
        assert_eq!(rows, ["*", "*", "***"]);
        editor.command("life.restore", &uri, json!({})).unwrap();
        assert_eq!(editor.text(&uri), text);
    }
}
