//! Opening a document costs little, and what the user then asks for still works.

use serde_json::json;

use super::{Page, strings};
use crate::client::Setup;

const BROKEN: &str = "```rle\nx = 3, y = 1\n3o?!\n```\n";
/// A line of cells that takes more memory than opening a document may.
const LONG: &str = "```rle\nx = 3000000, y = 1\n3000000o!\n```\n";
const LOOP: &str = "```bell\n99999999<hl>\n```\n";

impl Page {
    /// Asks all that editors ask on opening, and returns the hints.
    fn unprompted(&mut self) -> Vec<String> {
        self.ask("documentSymbol", json!({}));
        self.actions("");
        self.hints()
    }
}

#[cfg(target_os = "linux")]
#[test]
fn no_document_under_a_megabyte_takes_100_mb() {
    let many =
        |count: usize, block: fn(usize) -> String| (1..=count).map(block).collect::<String>();
    for (name, text) in [
        ("lines.md", many(40, |n| format!("```rle\n{}o!\n```\n", 100_000_000 / n))),
        ("gliders.rle", many(10_000, |n| format!("#N {n}\nx = 3, y = 3\nbo$2bo$3o!\n"))),
        (
            "errors.md",
            many(4000, |n| format!("```rle\nx = {n}, y = 1\n{}!\n```\n", "o?".repeat(100))),
        ),
        (
            "scattered.lif",
            format!(
                "#Life 1.06\n{}",
                many(90_000, |n| format!("{} {}\n", n % 300 * 99, n / 300 * 99))
            ),
        ),
        ("blank.md", format!("```rle\n{}o!\n```\n", "\n".repeat(999_000))),
    ] {
        let mut page = Page::open(name, &text);
        page.unprompted();
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", page.editor.server.id())).unwrap();
        let peak =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"));
        let peak: usize = peak.unwrap().parse().unwrap();
        assert!(text.len() < 1 << 20 && peak < 100_000, "{name}: {peak} kB");
    }
}

#[test]
fn costly_patterns_get_no_error_and_do_not_hide_the_others() {
    let costly = (0..20).map(|n| {
        format!("{LONG}{LOOP}").replace("!", &format!("!\n#C {n}")).replace("<", &format!("{n}<"))
    });
    let mut page =
        Page::open("a.md", &format!("{}{BROKEN}```cells\nOOO\n```\n", costly.collect::<String>()));
    assert_eq!(page.unprompted(), ["blinker: oscillator, period 2"]);
    let problems = page.problems();
    assert!(problems.len() == 1 && problems[0].starts_with("1 [?]"), "{problems:?}");
}

#[test]
fn a_pattern_that_was_left_unread_can_be_hovered_and_rewritten() {
    let mut page = Page::open("a.md", LONG);
    assert_eq!(page.unprompted(), [""; 0]);
    assert!(strings(&page.actions("x"), "title").contains(&"Life: play this pattern".into()));
    assert!(page.act("x", "advance 1 generation").contains("2999998o$2999998o$2999998o!"));
    assert!(Page::open("a.md", LONG).hover_now("x").contains("3,000,000 cells"));
}

#[test]
fn the_users_own_limit_is_an_error_and_holds_for_commands() {
    let mut page = Page::with(
        Setup { options: json!({ "maxMemory": 10 << 20 }), ..Setup::default() },
        "a.md",
        LONG,
    );
    assert!(page.problems()[0].contains("memory limit of 10 MiB"));
    let advance = page.editor.push("life.advance", &page.uri, json!({ "position": page.at("x") }));
    assert!(advance.unwrap_err().message.contains("memory limit of 10 MiB"));
}

#[test]
fn a_block_is_found_after_any_number_that_have_no_end() {
    for opening in ["#+begin_src rle\n\n", "````rle\n\n", "!/*!Name:\n!(*!Name:\n"] {
        let text = format!("{}\n~~~cells\nOOO\n~~~\n", opening.repeat(40_000));
        assert_eq!(Page::open("a.txt", &text).unprompted(), ["blinker: oscillator, period 2"]);
    }
}

#[test]
fn a_search_that_a_hover_leaves_unfinished_goes_on() {
    let mut page = Page::open("a.rle", "x = 9, y = 15\nbo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!");
    assert!(page.hover_now("bo").contains("Still running"));
    // The search has no other way to tell that it is done.
    let pause = || std::thread::sleep(std::time::Duration::from_millis(50));
    let mut hovers = (0..1200).map(|_| (pause(), page.hover_now("bo")).1);
    let last = hovers.find(|hover| !hover.contains("Still running")).unwrap();
    assert!(last.contains("settles at generation 29,055"), "{last}");
}

#[test]
fn patterns_that_the_user_asked_for_first_still_get_hints() {
    let mut page = Page::open("a.rle", "x = 2, y = 2\n2o$2o!\nx = 3, y = 1\n3o!\n");
    page.format();
    assert_eq!(page.hints(), ["block: still life", "blinker: oscillator, period 2"]);
}
