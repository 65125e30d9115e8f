//! Patterns inside Markdown, Org and the comments of programs.

use expect_test::{Expect, expect};
use serde_json::json;

use super::{Page, strings};

#[track_caller]
fn check(name: &str, text: &str, needle: &str, words: &str, expected: Expect) {
    let mut page = Page::open(name, text);
    assert!(page.hover(needle).starts_with("**glider"));
    expected.assert_eq(page.act(needle, words));
    assert!(page.hints()[0].starts_with("glider"));
}

#[test]
fn markdown() {
    let text = "# Notes\n\n- item\n  ```rle\n  x = 3, y = 3\n  bo$2bo$3o!\n  ```\n\nThe end.\n";
    check(
        "a.md",
        text,
        "2bo",
        "convert to a picture",
        expect![[r#"
        # Notes

        - item
          ```cells
          .O.
          ..O
          OOO
          ```

        The end.
    "#]],
    );
    let quoted = "> ~~~cells\n> .O.\n> ..O\n> OOO\n> ~~~\n";
    check(
        "a.md",
        quoted,
        "..O",
        "advance 10 generations",
        expect![[r#"
        > ~~~cells
        > ..O
        > O.O
        > .OO
        > ~~~
    "#]],
    );
    check(
        "a.md",
        "```life\n.O.\n..O\nOOO\n```",
        "..O",
        "convert to RLE",
        expect![[r#"
        ```life
        x = 3, y = 3, rule = B3/S23
        bo$2bo$3o!
        ```"#]],
    );
}

#[test]
fn org() {
    let text = "* Notes\n  #+BEGIN_SRC rle\n  x = 3, y = 3\n  bo$2bo$3o!\n  #+END_SRC\n* More\n";
    check(
        "a.org",
        text,
        "2bo",
        "rotate clockwise",
        expect![[r#"
        * Notes
          #+BEGIN_SRC rle
          x = 3, y = 3
          o$obo$2o!
          #+END_SRC
        * More
    "#]],
    );
}

#[test]
fn comments() {
    let rust =
        "fn a() {\n    // #N Ours\n    // x = 3, y = 3\n    // bo$2bo$\n    // 3o!\n    b();\n}\n";
    check(
        "a.rs",
        rust,
        "2bo",
        "convert to a picture",
        expect![[r#"
        fn a() {
            // !Name: Ours
            // .O.
            // ..O
            // OOO
            b();
        }
    "#]],
    );
    let c = "/* x = 3, y = 3\n * bo$2bo$3o! */\nint a;\n";
    check(
        "a.c",
        c,
        "2bo",
        "flip top to bottom",
        expect![[r#"
        /* x = 3, y = 3
         * 3o$2bo$bo! */
        int a;
    "#]],
    );
    let python = "def a():\n\t# x = 3, y = 3, rule = B3/S23\n\t# bo$2bo$3o!\n\tpass\n";
    check(
        "a.py",
        python,
        "2bo",
        "advance 1 generation",
        expect![[r#"
        def a():
        	# x = 3, y = 3, rule = B3/S23
        	# obo$b2o$bo!
        	pass
    "#]],
    );
}

#[test]
fn what_follows_the_runs_does_not_run_into_a_picture() {
    check(
        "a.c",
        "/* x = 3, y = 3\n * bo$2bo$3o! */ int a;\n",
        "2bo",
        "convert to a picture",
        expect![[r#"
        /* !Name: pattern
         * .O.
         * ..O
         * OOO
         *  */ int a;
    "#]],
    );
}

#[test]
fn a_problem_is_marked_and_mended_in_its_place() {
    let mut page = Page::open("a.el", "(a)\r\n;; x = 2, y = 1\r\n;; 3o$o!\r\n(b)\r\n");
    assert!(page.problems()[0].starts_with("2 [x = 2, y = 1]"));
    assert_eq!(page.act("x =", ""), "(a)\r\n;; x = 3, y = 2\r\n;; 3o$o!\r\n(b)\r\n");
}

#[test]
fn formatting_touches_nothing_around_a_pattern() {
    let mut page = Page::open("a.md", "a  \n\n  ```rle\n  x=1,y=1\n  oo\n  o!\n  ```\n\nb  ");
    expect![[r#"
        a  

          ```rle
          x = 3, y = 1
          ooo!
          ```

        b  "#]]
    .assert_eq(page.format());
}

#[test]
fn lex_and_lisp_keep_their_extension() {
    for text in ["%{\nint a;\n%}\n%%\n", ";;; a.l\n(defun a ())\n", "/* lexer */\n%%\n"] {
        assert_eq!(Page::open("a.l", text).ask("documentSymbol", json!({})), json!([]));
    }
}

#[test]
fn code_that_only_looks_like_a_header_is_left_alone() {
    let text = "x = 3, y = 3\nprint(x)\n# x = 1, y = 2\n# is the origin\n```c\n...\n```\n";
    let mut page = Page::open("a.py", text);
    assert_eq!(page.hover("x = 3") + &page.hover("x = 1") + &page.hover("..."), "");
    assert_eq!(strings(&page.ask("documentSymbol", json!({})), "name"), [""; 0]);
    assert_eq!(page.format(), text);
}
