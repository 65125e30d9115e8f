//! Ancestry as a game has it.

use std::collections::{BTreeMap, HashSet};

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{Ancestor, Ancestry};
use crate::engine::{Control, Universe};
use crate::game::look::{Appearance, Look};
use crate::game::{Game, Style, text};

type Family = BTreeMap<(i64, i64), Ancestor>;

impl Game {
    /// A game on a text in which capitals are strings, digits are numbers and the rest is plain.
    pub(in crate::game) fn of_text(source: &str, rule: &str) -> Self {
        let cells = text::cells(source, 8).unwrap();
        let mut game = Self::on_cells(Universe::new(rule.parse().unwrap()), &cells).unwrap();
        let style = |(offset, letter): (usize, char)| match letter {
            'A'..='Z' => (offset..offset + 1, Style::STRING),
            '0'..='9' => (offset..offset + 1, Style::NUMBER),
            _ => (offset..offset + 1, Style::TEXT),
        };
        let styles = source.char_indices().map(style).collect();
        game.descend_from(text::characters(source, 0, 8), game.cell_at(0, 0), &styles);
        game
    }
}

fn family(game: &Game) -> Family {
    let ancestry = game.ancestry().unwrap();
    game.universe().cells().map(|(x, y)| ((x, y), ancestry.of(x, y).unwrap())).collect()
}

fn stepped(game: &Game, generations: i128) -> Game {
    let mut game = game.clone();
    game.step(generations, &Control::default()).unwrap();
    game
}

fn letters(game: &Game, width: usize, height: usize) -> String {
    let rows = Appearance::from(Look::Letters).rows(game, game.window(width, height));
    let rows = rows.iter().map(|row| row.iter().map(|cell| cell.0).collect::<String>());
    rows.collect::<Vec<_>>().join("|")
}

fn any_text() -> impl Strategy<Value = String> {
    let row = prop::collection::vec(select(&b"      abcXYZ12"[..]), 0..16);
    let row = row.prop_map(|row| String::from_utf8(row).unwrap());
    prop::collection::vec(row, 1..12).prop_map(|rows| rows.join("\n"))
}

fn any_rule() -> impl Strategy<Value = &'static str> {
    select(&["Life", "Seeds", "Maze", "B2-a/S12", "B3/S23:T16,12", "B36/S23:P16,12"][..])
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1983),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_survivor_keeps_its_ancestor_and_a_newborn_has_a_parents(text in any_text(), rule in any_rule()) {
        let mut game = Game::of_text(&text, rule);
        let wraps = rule.contains(":T");
        let touch = |a: i64, b: i64, side: i64| (a - b).abs() <= 1 || wraps && (a - b).abs() == side - 1;
        for _ in 0..8 {
            let before = family(&game);
            game = stepped(&game, 1);
            for ((x, y), ancestor) in family(&game) {
                let mut parents = before.iter().filter(|((a, b), _)| touch(*a, x, 16) && touch(*b, y, 12));
                match before.get(&(x, y)) {
                    Some(&own) => prop_assert_eq!(ancestor, own),
                    None => prop_assert!(parents.any(|(_, &parent)| parent == ancestor)),
                }
            }
        }
    }

    /// A drift in any direction would show as a difference from the mirror image.
    #[test]
    fn a_turned_or_mirrored_text_has_the_same_descendants(text in any_text(), way in 1..8) {
        let turn = |(x, y): (i64, i64)| {
            let (x, y) = if way & 4 == 0 { (x, y) } else { (y, x) };
            (if way & 1 == 0 { x } else { 20 - x }, if way & 2 == 0 { y } else { 20 - y })
        };
        let game = Game::of_text(&text, "Life");
        let mut turned: Vec<_> = family(&game).into_iter().map(|(at, it)| (turn(at), it)).collect();
        turned.sort_by_key(|&((x, y), _)| (y, x));
        let mut universe = Universe::new("Life".parse().unwrap());
        turned.iter().for_each(|&((x, y), _)| universe.set(x, y, true).unwrap());
        let characters = turned.into_iter().map(|((x, y), it)| (x as usize, y as usize, it));
        let mut ancestry = Ancestry::of_text(&universe, (0, 0), characters);
        for _ in 0..30 {
            universe.step(1).unwrap();
            ancestry = ancestry.next(&universe);
        }
        for (cell, ancestor) in family(&stepped(&game, 30)) {
            let (x, y) = turn(cell);
            prop_assert_eq!(ancestry.of(x, y), Some(ancestor));
        }
    }

    #[test]
    fn any_way_to_a_generation_gives_the_same_ancestors(
        text in any_text(),
        rule in any_rule(),
        steps in prop::collection::vec(-12..20i128, 1..6),
    ) {
        let first = Game::of_text(&text, rule);
        let mut game = first.clone();
        (0..40).for_each(|_| game = stepped(&game, 1));
        for step in steps {
            game = stepped(&game, step.max(-i128::from(game.universe().generation())));
        }
        let direct = stepped(&first, game.universe().generation().into());
        prop_assert_eq!(family(&game), family(&direct));
    }

    #[test]
    fn after_a_long_jump_each_cell_has_the_nearest_ancestor(text in any_text()) {
        let first = Game::of_text(&text, "B3/S23:T40,30");
        let before = family(&first);
        for ((x, y), ancestor) in family(&stepped(&first, 1100)) {
            let distance = |(&(a, b), _): (&(i64, i64), _)| (a - x).pow(2) + (b - y).pow(2);
            let own = before.iter().filter(|it| *it.1 == ancestor).map(distance).min();
            prop_assert_eq!(own, before.iter().map(distance).min());
        }
    }
}

#[test]
fn a_glider_keeps_its_style_across_the_edges() {
    for rule in ["Life", "B3/S23:T12,9", "B3/S23:K12*,9"] {
        let mut game = stepped(&Game::of_text(" A\n  B\nCDE", rule), 8);
        for _ in 0..100 {
            game = stepped(&game, 1);
            let styles: Vec<_> = family(&game).values().map(|it| it.style).collect();
            assert_eq!(styles, [Style::STRING; 5], "{rule}");
        }
    }
}

#[test]
fn no_parent_is_luckier_than_another() {
    let parents = ["a", "b", "c"].map(|letter| Ancestor::new(letter, Style::TEXT, 7));
    let holders = [(Style::TEXT, 3)].into_iter().collect();
    for parent in parents {
        let wins = (0..3000)
            .filter(|&when| Ancestor::of_newborn(&parents, &holders, when) == parent)
            .count();
        assert!((900..1100).contains(&wins), "{wins}");
    }
}

#[test]
fn most_parents_win_unless_their_style_is_much_the_commoner() {
    let parents = [Style::TEXT, Style::STRING, Style::TEXT].map(|it| Ancestor::new("a", it, 0));
    let winners = [10, 39, 41].map(|common| {
        let holders = [(Style::TEXT, common), (Style::STRING, 10)].into_iter().collect();
        Ancestor::of_newborn(&parents, &holders, 0).style
    });
    assert_eq!(winners, [Style::TEXT, Style::TEXT, Style::STRING]);
}

#[test]
fn a_cell_that_the_user_draws_has_no_ancestor_and_the_others_keep_theirs() {
    let mut game = Game::of_text("ab\nCD", "Life");
    game.set_cells([(0, 0, false), (3, 1, true), (1, 1, true)], &Control::default()).unwrap();
    assert_eq!(letters(&game, 5, 2), " b|CD *");
    assert_eq!(family(&game)[&(3, 1)].style, Style::LIVE);
    assert_eq!(letters(&game.beginning(), 5, 2), "ab|CD");
    game.change_rule(&"B3/S23:T10,10".parse().unwrap(), &Control::default()).unwrap();
    assert_eq!(letters(&game, 5, 2), " b|CD *");
}

#[test]
fn a_letter_is_always_one_column_wide() {
    let game = Game::of_text("日x e\u{301}\tλ😀 אב ❤ ─\u{1}", "Life");
    assert_eq!(letters(&game, 30, 1), "**x e   λ** ** * ─*");
}

#[test]
fn ancestry_stays_near_the_text() {
    let glider = Game::of_text(" a\n  b\ncde", "Life");
    let far = stepped(&glider, 1_000_000_000);
    assert_eq!((far.universe().population(), far.ancestry().unwrap().memory()), (5, 0));

    let long = Game::of_text(&"ab\n".repeat(20_000), "Life");
    let ancestry = long.ancestry().unwrap();
    let known: HashSet<_> = (0..20_000).map(|y| ancestry.of(0, y).is_some()).collect();
    assert!(known.len() == 2 && ancestry.memory() < 1 << 20);
}
