//! A workbench is a value, and a command that is stopped leaves no trace.

use std::thread;

use super::*;
use crate::engine::Settings;

/// All that a user can find out about the objects, their marks and their histories.
fn survey(bench: &Workbench) -> String {
    let questions = ";list -a\n;variables\n;undo\n;list\n;edit other\n;variables\n";
    format!("{:?} {}", bench.unsaved(), press(&mut bench.clone(), questions))
}

#[test]
fn nothing_done_to_a_clone_reaches_the_original() {
    let mut bench = interactive();
    assert_eq!(press(&mut bench, ";create other\n9o;edit main\n.o\n..o\n3o1hmc<a+n>"), "");
    let before = survey(&bench);
    let mut clone = bench.clone();
    assert!(Arc::ptr_eq(&clone.universe(), &bench.universe()));
    assert_eq!(press(&mut clone, "tra\x1ba5g;wait\n;edit other\n;undo\n7o;rename x\n"), "");
    clone.feed("99999999<hl>");
    slice(&mut clone);
    assert_ne!(clone.status(), bench.status());
    assert_eq!(survey(&bench), before);
}

/// Four rows of 100,000 cells, all marked, and a copy in `other`.
fn large() -> Workbench {
    let mut bench = interactive();
    assert_eq!(press(&mut bench, "4<100000o\n>0,0cma;copy other\n"), "");
    bench
}

#[test]
fn a_command_that_is_cancelled_changes_nothing() {
    let start = large();
    let before = survey(&start);
    let commands =
        ["ra", "fo", "dm", "/", "g", "3000000o", ";insert other\n", ";moveselection other\n"];
    for command in commands {
        // Every key but the last is taken first, so that it is the command that gets cancelled.
        let (head, last) = command.split_at(command.len() - 1);
        let mut ready = start.clone();
        press(&mut ready, head);
        for delay in [0, 300, 3000].map(Duration::from_micros) {
            let (mut bench, control) = (ready.clone(), Control::default());
            bench.feed(last);
            thread::scope(|scope| {
                scope.spawn(|| {
                    thread::sleep(delay);
                    control.cancel();
                });
                bench.work(Duration::ZERO, &control);
            });
            // With no error, the command was over before the other thread had its turn.
            if let Some(error) = bench.take_error() {
                assert_eq!(error, "interrupted");
                assert_eq!(survey(&bench), before, "{command:?} after {delay:?}");
            }
        }
    }
}

#[test]
fn a_command_and_the_objects_share_the_memory_limit() {
    let mut universe = Universe::new(Rule::default());
    universe.configure(Settings { max_memory: 4 << 20, ..Settings::default() });
    let mut bench = Workbench::centred(Arc::new(universe), 12, 6);
    assert_eq!(press(&mut bench, "100000o0,0c;copy other\n"), "");
    let before = survey(&bench);
    // The turned row alone would fit.
    assert!(press(&mut bench, "ra").ends_with("memory limit of 4 MiB"));
    assert_eq!(survey(&bench), before);
}
