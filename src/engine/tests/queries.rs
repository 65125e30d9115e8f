//! Reading and editing give the same answers on tiles and on a tree.

use super::*;
use crate::engine::{Control, Error, Quadtree, TreeNode};

fn planted(list: &Quadtree) -> Result<Universe, Error> {
    let settings = Settings { threads: 1, ..Settings::default() };
    Universe::from_tree(Rule::default(), list, settings, &Control::default())
}

/// The cells as tiles, and as a tree that came through a macrocell list.
pub(super) fn both(cells: &Set) -> [Universe; 2] {
    let tiles = universe("Life", cells, Algorithm::Auto);
    let tree = planted(&tiles.to_tree(&Control::default()).unwrap());
    [tiles, tree.unwrap()]
}

fn count(cells: &Set, area: Bounds) -> usize {
    cells.iter().filter(|&&(x, y)| area.contains(x, y)).count()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn views_show_the_cells(cells in patterns(), view in areas(90, 150), scale in prop_oneof![1..5u64, 5..40u64]) {
        let around = cells.iter().map(|&(x, y)| Bounds::spanning(x, y, x, y)).reduce(|a, b| a.union(b));
        let block = |at: u64| {
            let (x, y) = (view.x + (at % 53 * scale) as i64, view.y + (at / 53 * scale) as i64);
            count(&cells, Bounds { x, y, ..square(scale) }) as u32
        };
        for universe in both(&cells) {
            prop_assert_eq!(&live(&universe), &cells);
            prop_assert!(universe.cells().is_sorted_by_key(|(x, y)| (y, x)));
            prop_assert!(universe.runs().all(|(x, y, _)| !universe.get(x - 1, y)));
            prop_assert_eq!(universe.bounds(), around);
            prop_assert_eq!(universe.population(), cells.len() as u128);
            prop_assert_eq!(universe.population_in(view), count(&cells, view) as u128);
            prop_assert_eq!(universe.density(view.x, view.y, 53, 3, scale), (0..159).map(block).collect::<Vec<_>>());
            let bitmap = universe.bitmap(view);
            for (x, y) in (0..bitmap.width()).flat_map(|x| (0..bitmap.height()).map(move |y| (x, y))) {
                prop_assert_eq!(bitmap.get(x, y), cells.contains(&(view.x + x as i64, view.y + y as i64)));
            }
        }
    }

    #[test]
    fn edits_change_just_their_cells(cells in patterns(), edits in prop::collection::vec((areas(70, 200), any::<bool>(), any::<u64>()), 1..12)) {
        for mut universe in both(&cells) {
            let mut cells = cells.clone();
            for &(Bounds { x, y, width, .. }, alive, bits) in &edits {
                universe.set_run(x, y, width, alive).unwrap();
                for x in x..x + width as i64 {
                    if alive { cells.insert((x, y)) } else { cells.remove(&(x, y)) };
                }
                universe.set_bits(y, x, &[0, bits]).unwrap();
                cells.extend((0..64).filter(|bit| bits >> bit & 1 == 1).map(|bit| (y + 64 + bit, x)));
            }
            prop_assert_eq!(&live(&universe), &cells);
            universe.step(9).unwrap();
            prop_assert_eq!(live(&universe), naive_run(universe.rule(), &cells, 0..9));
        }
    }
}

#[test]
fn a_macrocell_root_has_its_south_east_quarter_at_0_1() {
    let nodes = vec![TreeNode::Leaf(1), TreeNode::Branch { level: 4, children: [0, 0, 0, 1] }];
    let universe = planted(&Quadtree { nodes });
    assert_eq!(live(&universe.unwrap()), Set::from([(0, 1)]));
}

/// A tree of blocks, 8 cells apart, over a square of side `2^level`.
pub(super) fn blocks(level: u8) -> Result<Universe, Error> {
    let branches =
        (4..=level).map(|level| TreeNode::Branch { level, children: [u32::from(level) - 3; 4] });
    let nodes = std::iter::once(TreeNode::Leaf(0x0606_0000)).chain(branches).collect();
    planted(&Quadtree { nodes })
}

#[test]
fn a_vast_tree_is_never_expanded() {
    let mut universe = blocks(60).unwrap();
    universe.step(1 << 50).unwrap();
    assert_eq!(universe.step_counting(&Default::default()), Ok(Default::default()));
    assert_eq!(universe.population(), 1 << 116);
    assert_eq!(universe.population_in(square(1 << 40)), 1 << 76);
    assert_eq!(universe.density(0, 0, 2, 1, 1 << 10), [1 << 16; 2]);
    assert_eq!(universe.bitmap(square(16)).row(3), [0x0606]);
    assert_eq!(universe.runs().next(), Some((1 - (1 << 59), 3 - (1 << 59), 2)));
    assert!(universe.to_tree(&Control::default()).unwrap().nodes.len() < 200);
}

#[test]
fn bad_trees_are_refused() {
    assert_eq!(blocks(64).unwrap_err(), Error::OutOfRange);
    for children in [[2, 0, 0, 0], [1, 0, 0, 0], [9, 0, 0, 0]] {
        let nodes = vec![TreeNode::Leaf(1), TreeNode::Branch { level: 5, children }];
        let universe = planted(&Quadtree { nodes });
        assert_eq!(universe.unwrap_err(), Error::BadTree { node: 2 });
    }
}

#[test]
fn cells_come_in_reading_order_from_long_bands_and_full_squares() {
    let dotted = (-5000..5000_i64).map(|at| (at * 100_003, at.pow(2) % 9001 - 4000));
    let full = (0..200).flat_map(|y| (0..300).map(move |x| (x - 70, y + (1 << 40))));
    let cells: Set = dotted.chain(full).chain([(9000, (1 << 40) + 9), (5, -1 << 62)]).collect();
    let mut expected = Vec::from_iter(cells.iter().copied());
    expected.sort_by_key(|&(x, y)| (y, x));
    for universe in both(&cells) {
        assert!(universe.cells().eq(expected.iter().copied()));
    }
}
