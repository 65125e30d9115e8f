//! What only a typist sees: editing, runs in the background, interrupts and the status line.

use proptest::prelude::*;

use super::*;

#[test]
fn a_half_typed_command_can_be_edited() {
    let mut bench = interactive();
    press(&mut bench, "12");
    assert_eq!(bench.screen().status_line, "Gen 0, cells 0, born 0, died 0  12");
    assert_eq!(press(&mut bench, "\x7fo;type 7\x08cells\r\n"), "1");
    assert_eq!(press(&mut bench, "99\x15;type 5 55\x17\n;zero\x1b;type cy\r"), "5 0");
    assert_eq!(cells(&bench), [(0, 0)]);
    assert_eq!(press(&mut bench, "<a9\x7fo>;dumpmacros -\n"), "<ao>!");
}

#[test]
fn a_run_goes_on_while_the_user_moves_and_refuses_changes() {
    let mut bench = interactive();
    press(&mut bench, "3oG");
    for generation in 2..5 {
        slice(&mut bench);
        assert_eq!(bench.universe().generation(), generation);
    }
    assert_eq!(press(&mut bench, "5l2s;copy a\n;type cx\n"), "8");
    for change in
        ["o", "x", "t", "da", "z", ";zero\n", ";u\n", ";ru 2\n", ";cr b\n", ";e a\n", ";m a\n"]
    {
        assert!(press(&mut bench, change).contains("are running"), "{change}");
    }
    assert!(bench.busy());
    press(&mut bench, "3g");
    finish(&mut bench);
    assert_eq!(bench.universe().generation(), 7);
    press(&mut bench, "Gg");
    assert!(!bench.busy());
}

#[test]
fn frequency_sets_which_generations_are_shown() {
    let mut bench = interactive();
    press(&mut bench, "3o;f 10\n25g");
    let mut shown = Vec::new();
    while bench.busy() {
        bench.work(Duration::MAX, &Control::default());
        shown.push(bench.universe().generation());
    }
    assert_eq!(shown, [10, 20, 25]);
}

#[test]
fn endless_work_can_be_interrupted() {
    for endless in
        ["9999999999999<>", "9999999999999<;type 1\n>", "<a>9999999999999\x1ba", "3oG;wait\n"]
    {
        let mut bench = interactive();
        bench.feed(&format!("{endless}5o"));
        while bench.input.keyboard.has_keys() && !bench.input.is_playing() && !bench.waiting {
            bench.work(Duration::ZERO, &Control::default());
        }
        slice(&mut bench);
        assert!(bench.busy(), "{endless}");
        bench.take_output();
        assert_eq!(
            press(&mut bench, "\x03;type cells<5\x7f\x7f/5\n"),
            "0 interrupted",
            "{endless}"
        );
        assert!(!bench.busy());
    }
}

#[test]
fn cancelling_is_an_interrupt() {
    let (mut bench, control) = (interactive(), Control::default());
    press(&mut bench, "3oG");
    control.cancel();
    bench.work(Duration::MAX, &control);
    assert_eq!((said(&mut bench).as_str(), bench.busy()), ("interrupted", false));
}

#[test]
fn ttyinput_takes_other_keys_each_time() {
    let mut bench = interactive();
    press(&mut bench, "3<;ttyinput\n");
    assert!(bench.status().ends_with("tty-input (depth 2), counter 1"));
    press(&mut bench, "o\x04\n>2o;endinput\n3o");
    assert!(bench.status().ends_with("counter 3"));
    press(&mut bench, "\x04");
    assert_eq!(picture(&bench), "O/OO/OOO");
    assert_eq!(bench.status(), "Gen 0, cells 6, born 0, died 0");
    assert!(press(&mut bench, "\x04").contains("no loop, macro or file"));
}

#[test]
fn ttyinput_c_asks_only_when_keys_wait() {
    let mut bench = interactive();
    press(&mut bench, ";tt -c\n");
    assert!(!bench.status().contains("tty-input"));
    press(&mut bench, ";tt -c\nl");
    assert!(bench.status().contains("tty-input"));
    assert_eq!(script(&mut batch(), "2<o;tt\n>;type cells"), "2");
}

#[test]
fn a_loop_shows_only_what_updateview_asks_for() {
    let frames = |keys: &str| {
        let mut bench = interactive();
        bench.feed(keys);
        let mut frames = Vec::new();
        while bench.busy() {
            bench.work(Duration::ZERO, &Control::default());
            frames.push(picture(&bench));
        }
        frames.dedup();
        frames.join(" ")
    };
    assert_eq!(frames("4<o>"), " O OOOO");
    assert_eq!(frames("3<o;updateview\no>"), " O OO OOO OOOOO OOOOOO");
}

#[test]
fn the_status_line_names_what_is_not_at_its_default() {
    let mut bench = interactive();
    press(&mut bench, ";cr x\n3o100lg;ru 36 23\n;f 4\n;lock\n2sii5,6<<a");
    assert_eq!(
        bench.status(),
        "Gen 1, cells 3 (3 out of view), born 2, died 2, frequency 4, scale 2, rule B36/S23, \
         locked, defining macro a (depth 2), counter 5, deleting, object x"
    );
    press(&mut bench, "e");
    assert!(!bench.status().contains("depth"), "an error ends every definition");
}

#[test]
fn the_view_follows_the_cursor_and_the_size() {
    let mut bench = interactive();
    press(&mut bench, "o14l7j");
    let screen = bench.screen();
    assert_eq!((screen.cursor, screen.view.x, screen.view.y), ((11, 5), 4, 2));
    bench.resize(4, 2);
    assert_eq!((bench.screen().cursor, bench.screen().rows.len()), ((3, 1), 2));
    for scale in ["1s", "7s"] {
        press(&mut bench, scale);
        let keys = bench.keys_to_reach(1, 0);
        press(&mut bench, &keys);
        assert_eq!(bench.screen().cursor, (1, 0));
    }
}

#[test]
fn quitting_can_be_taken_back() {
    let mut bench = interactive();
    press(&mut bench, "o;cr a\n;cr b\nohdd;quit\n");
    assert!(bench.has_quit());
    assert_eq!(bench.unsaved(), ["main"]);
    press(&mut bench, "l");
    assert!(!bench.has_quit());
}

#[test]
fn a_universe_from_outside_is_a_change_like_any_other() {
    let mut bench = interactive();
    press(&mut bench, "3o");
    bench.set_universe(Arc::new(Universe::new(Rule::default())));
    assert_eq!(press(&mut bench, ";type cells\n;u\n;type cells\n"), "0 3");
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn undo_and_redo_retrace_every_change(commands in proptest::collection::vec(change(), 1..30)) {
        let mut bench = interactive();
        let mut states = vec![cells(&bench)];
        for command in commands {
            press(&mut bench, &command);
            states.push(cells(&bench));
        }
        states.dedup();
        for way in [";undo\n", ";redo\n"] {
            let mut seen = vec![cells(&bench)];
            while press(&mut bench, way).is_empty() {
                seen.push(cells(&bench));
            }
            seen.dedup();
            states.reverse();
            prop_assert_eq!(&seen, &states);
        }
    }
}

fn change() -> impl Strategy<Value = String> {
    "[1-9][oxhjkn]|[tipg]|[dfr][aohn]|4100o|3<2o\n>|;zero\n"
}

#[test]
fn the_next_generation_clears_marks_that_were_made_during_a_run() {
    let mut bench = interactive();
    assert_eq!(press(&mut bench, "3o2gma;type scells\n"), "3");
    assert_eq!(press(&mut bench, ";wait\n;type scells\n"), "0");
}
