//! The text is never lost, whatever happens in whatever order.
//!
//! After every step the user's text is in the document, on the disk, or what `life-ls recover FILE`
//! prints, and a game has ended only with cause. `PROPTEST_CASES` sets the number of sequences for
//! each kind of editor, `PROMISE_SEED` their seed, and `LIFE_LS_UNDER_TEST` another binary.

mod cases;
mod commands;
mod desk;
mod editing;
mod files;
mod reports;
mod user;

use std::cell::RefCell;
use std::sync::Arc;

use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};
use serde_json::json;

use crate::client::{Editor, Kind, Setup};
use desk::Desk;

fn run(kind: Kind, is_managed: bool, encoding: &'static str) {
    let home = Setup::default().home;
    let start = move || {
        let (options, home) = (json!({ "managed": is_managed }), Arc::clone(&home));
        Editor::with(Setup { kind, encoding, options, home, ..Setup::default() })
    };
    let desk = RefCell::new(Desk::new(Box::new(start), is_managed));
    let base = std::env::var("PROMISE_SEED").map_or(0, |seed| seed.parse::<u64>().unwrap());
    let seed = base * 10 + kind as u64 * 2 + u64::from(is_managed);
    let config =
        Config { rng_seed: RngSeed::Fixed(seed), failure_persistence: None, ..Config::default() };
    let result = TestRunner::new(config).run(&cases::cases(), |case| {
        desk.borrow_mut().play(&case, false);
        Ok(())
    });
    if let Err(TestError::Fail(_, case)) = &result {
        println!("The smallest failing case: {:?}, columns {:?}", case.lines, case.columns);
        desk.borrow_mut().play(case, true);
    }
    result.unwrap();
}

#[test]
fn no_text_is_lost_with_a_client_of_ours() {
    run(Kind::Script, true, "utf-32");
}

#[test]
fn no_text_is_lost_with_a_plain_client() {
    run(Kind::Script, false, "utf-16");
}

#[test]
fn no_text_is_lost_where_only_a_line_feed_ends_a_line() {
    run(Kind::Helix, false, "utf-8");
}

#[test]
fn no_text_is_lost_where_the_editor_rewrites_line_ends() {
    run(Kind::Neovim, false, "utf-8");
}
