//! Adding one universe to another gives the union of their cells, in any form.

use super::queries::{blocks, both};
use super::*;
use crate::engine::{Control, Error, LIMIT};

fn distances() -> impl Strategy<Value = i64> {
    prop_oneof![-100..100i64, (-4..4i64).prop_map(|it| it * 16), 200 - LIMIT..LIMIT - 200]
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn adding_gives_the_union(ours in patterns(), theirs in patterns(), dx in distances(), dy in distances()) {
        let union: Set = theirs.iter().map(|(x, y)| (x + dx, y + dy)).chain(ours.clone()).collect();
        let later = naive_run(&Rule::default(), &union, 0..3);
        for other in both(&theirs) {
            for mut universe in both(&ours) {
                universe.add_at(&other, (dx, dy), &Control::default()).unwrap();
                prop_assert_eq!(&live(&universe), &union);
                prop_assert_eq!(universe.population(), union.len() as u128);
                universe.step(3).unwrap();
                prop_assert_eq!(&live(&universe), &later);
            }
        }
    }

    #[test]
    fn tiles_and_trees_list_the_same_nodes(cells in patterns(), dx in distances(), dy in distances()) {
        let cells = cells.iter().map(|(x, y)| (x + dx, y + dy)).collect();
        let [tiles, tree] = both(&cells);
        prop_assert_eq!(live(&tree), cells);
        prop_assert_eq!(tiles.to_tree(&Control::default()), tree.to_tree(&Control::default()));
    }
}

#[test]
fn a_vast_tree_is_added_in_little_memory() {
    let mut universe =
        with_memory(universe("Life", &picture("*", -LIMIT, 0), Algorithm::Auto), 1 << 20);
    universe.add_at(&blocks(40).unwrap(), (12_345, -987_654_321), &Control::default()).unwrap();
    assert_eq!(universe.population(), (1 << 76) + 1);
    assert!(universe.get(12_346, 3 - 987_654_321) && !universe.get(12_345, 3 - 987_654_321));
}

#[test]
fn many_tiles_are_added_to_many() {
    let grid = |dx: i64| (0..10_000).map(|at| (at % 100 * 50 + dx, at / 100 * 50)).collect::<Set>();
    let mut sum = universe("Life", &grid(0), Algorithm::Auto);
    sum.add_at(&sum.clone(), (7, 0), &Control::default()).unwrap();
    assert_eq!(live(&sum), &grid(0) | &grid(7));
}

#[test]
fn an_addition_that_fails_changes_nothing() {
    let (glider, cancelled) = (picture(GLIDER, 0, 0), Control::default());
    cancelled.cancel();
    for other in both(&soup(square(600), 3)) {
        for universe in both(&glider) {
            let mut universe = with_memory(universe, 64 << 10);
            let mut add = |offset| universe.add_at(&other, offset, &Control::default());
            assert_eq!(add((5, 5)), Err(Error::Memory { limit: 64 << 10 }));
            assert_eq!(add((LIMIT, 0)), Err(Error::OutOfRange));
            assert_eq!(add((0, i64::MIN)), Err(Error::OutOfRange));
            assert_eq!(universe.add_at(&other, (0, 0), &cancelled), Err(Error::Cancelled));
            universe.set_rule("Life:T600,600".parse().unwrap()).unwrap();
            let outside = universe.add_at(&other, (1, 0), &Control::default());
            assert_eq!(outside, Err(Error::OutsideGrid { grid: square(600) }));
            assert_eq!(live(&universe), glider);
        }
    }
}
