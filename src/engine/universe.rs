//! A pattern, its rule and its generation.
use super::{Bitmap, Bounds, Changes, Control, Error, Quadtree, Rule, Settings, TreeNode};
use std::collections::{BTreeMap, BTreeSet};

/// The last generation that a universe can reach.
pub(crate) const MAX_GENERATION: u64 = 1 << 63;

/// Cells on a grid, the rule that they follow, and their generation.
#[derive(Clone, Debug)]
pub struct Universe {
    rule: Rule,
    generation: u64,
    settings: Settings,
    words: BTreeMap<(i64, i64), u64>,
}

impl Universe {
    /// An empty universe at generation 0.
    pub fn new(rule: Rule) -> Self {
        Self { rule, generation: 0, settings: Settings::default(), words: BTreeMap::new() }
    }
    /// The rule.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }
    /// Changes the rule.
    pub fn set_rule(&mut self, rule: Rule) -> Result<(), Error> {
        if let (Some(grid), Some(bounds)) = (rule.grid(), self.bounds())
            && !grid.bounds().encloses(bounds)
        {
            return Err(Error::OutsideGrid { grid: grid.bounds() });
        }
        self.rule = rule;
        Ok(())
    }
    /// The generation.
    pub fn generation(&self) -> u64 {
        self.generation
    }
    pub(crate) fn set_generation(&mut self, generation: u64) {
        self.generation = generation;
    }
    pub(crate) fn configure(&mut self, settings: Settings) {
        self.settings = settings;
    }
    pub(crate) fn settings(&self) -> Settings {
        self.settings
    }
    pub(crate) fn memory(&self) -> usize {
        self.words.len() * 48
    }
    fn word(&self, y: i64, k: i64) -> u64 {
        self.words.get(&(y, k)).copied().unwrap_or(0)
    }
    /// Whether a cell is alive.
    pub fn get(&self, x: i64, y: i64) -> bool {
        self.word(y, x >> 6) >> (x & 63) & 1 == 1
    }
    fn put(&mut self, x: i64, y: i64, alive: bool) {
        match self.word(y, x >> 6) & !(1 << (x & 63)) | u64::from(alive) << (x & 63) {
            0 => self.words.remove(&(y, x >> 6)),
            word => self.words.insert((y, x >> 6), word),
        };
    }
    /// Sets a cell.
    pub fn set(&mut self, x: i64, y: i64, alive: bool) -> Result<(), Error> {
        self.set_run(x, y, 1, alive)
    }
    pub(crate) fn clear(&mut self) {
        self.words.clear();
    }
    pub(crate) fn set_run(
        &mut self,
        x: i64,
        y: i64,
        length: u64,
        alive: bool,
    ) -> Result<(), Error> {
        let run = Bounds { x, y, width: length, height: 1 };
        if length == 0 {
            return Ok(());
        }
        if !alive {
            let doomed: Vec<_> = self.cells().filter(|&(x, y)| run.contains(x, y)).collect();
            doomed.into_iter().for_each(|(x, y)| self.put(x, y, false));
            return Ok(());
        }
        if !Bounds::ALL.encloses(run) {
            return Err(Error::OutOfRange);
        }
        if let Some(grid) = self.rule.grid()
            && !grid.bounds().encloses(run)
        {
            return Err(Error::OutsideGrid { grid: grid.bounds() });
        }
        self.afford(u128::from(length) * 16)?;
        (x..=run.right()).for_each(|x| self.put(x, y, true));
        Ok(())
    }
    fn afford(&self, bytes: u128) -> Result<(), Error> {
        let limit = self.settings.max_memory;
        if bytes + self.memory() as u128 > limit as u128 {
            Err(Error::Memory { limit })
        } else {
            Ok(())
        }
    }
    pub(crate) fn set_bits(&mut self, x: i64, y: i64, words: &[u64]) -> Result<(), Error> {
        (0..words.len() * 64)
            .filter(|i| words[i / 64] >> (i % 64) & 1 == 1)
            .try_for_each(|i| self.set(x.saturating_add(i as i64), y, true))
    }
    /// The number of live cells.
    pub fn population(&self) -> u128 {
        self.words.values().map(|word| u128::from(word.count_ones())).sum()
    }
    /// The smallest rectangle around the live cells.
    pub fn bounds(&self) -> Option<Bounds> {
        self.cells().map(|(x, y)| Bounds::spanning(x, y, x, y)).reduce(|a, b| a.union(b))
    }
    pub(crate) fn population_in(&self, area: Bounds) -> u128 {
        self.cells().filter(|&(x, y)| area.contains(x, y)).count() as u128
    }
    /// Advances.
    pub fn step(&mut self, generations: u64) -> Result<(), Error> {
        self.advance(generations, &Control::default())
    }
    pub(crate) fn advance(&mut self, generations: u64, control: &Control) -> Result<(), Error> {
        if generations > MAX_GENERATION.saturating_sub(self.generation) {
            return Err(Error::GenerationLimit);
        }
        (0..generations).try_for_each(|_| self.step_counting(control).map(drop))
    }
    pub(crate) fn step_counting(&mut self, control: &Control) -> Result<Changes, Error> {
        control.check()?;
        self.afford(0)?;
        let area = self.rule.grid().map_or(Bounds::ALL, |grid| grid.bounds());
        let mut old = self.clone();
        if self.rule.grid().is_some_and(|grid| grid.wrap) {
            for (x, y) in self.cells() {
                for i in [0, 1, 2, 3, 5, 6, 7, 8] {
                    let (x, y) =
                        (x + (i % 3 - 1) * area.width as i64, y + (i / 3 - 1) * area.height as i64);
                    if (area.x - 1..=area.right() + 1).contains(&x)
                        && (area.y - 1..=area.bottom() + 1).contains(&y)
                    {
                        old.put(x, y, true);
                    }
                }
            }
        }
        let near: BTreeSet<_> = old
            .words
            .keys()
            .flat_map(|&(y, k)| (0..9).map(move |i| (y + i / 3 - 1, k + i % 3 - 1)))
            .collect();
        let (mut changes, mut words) = (Changes::default(), BTreeMap::new());
        for (y, k) in near {
            let Some(inside) = area.intersection(Bounds { x: k * 64, y, width: 64, height: 1 })
            else {
                continue;
            };
            let mut exactly = [!0, 0, 0, 0, 0, 0, 0, 0, 0];
            for dy in -1..=1 {
                let [w, c, e] = [-1, 0, 1].map(|dk| old.word(y + dy, k + dk));
                for bits in [c << 1 | w >> 63, c >> 1 | e << 63, if dy == 0 { 0 } else { c }] {
                    for n in (0..9).rev() {
                        exactly[n] =
                            exactly[n] & !bits | if n > 0 { exactly[n - 1] & bits } else { 0 };
                    }
                }
            }
            let [born, stays] = self
                .rule
                .counts
                .map(|set| (0..9).filter(|n| set >> n & 1 == 1).fold(0, |all, n| all | exactly[n]));
            let was = self.word(y, k);
            let now = (born & !was | stays & was) & (!0 >> (64 - inside.width) << (inside.x & 63));
            changes.births += u128::from((now & !was).count_ones());
            changes.deaths += u128::from((was & !now).count_ones());
            if now != 0 {
                words.insert((y, k), now);
            }
        }
        self.words = words;
        self.generation += 1;
        control.report(self.generation);
        Ok(changes)
    }
    pub(crate) fn bitmap(&self, view: Bounds) -> Bitmap {
        let mut bitmap = Bitmap::new(view.width as usize, view.height as usize);
        for (x, y) in self.cells().filter(|&(x, y)| view.contains(x, y)) {
            bitmap.or_word(x - view.x, (y - view.y) as usize, 1);
        }
        bitmap
    }
    pub(crate) fn density(
        &self,
        x: i64,
        y: i64,
        columns: usize,
        rows: usize,
        scale: u64,
    ) -> Vec<u32> {
        let mut counts = vec![0; columns * rows];
        for (cx, cy) in self.cells().filter(|&(cx, cy)| cx >= x && cy >= y) {
            let (column, row) =
                ((cx.abs_diff(x) / scale) as usize, (cy.abs_diff(y) / scale) as usize);
            if column < columns && row < rows {
                counts[row * columns + column] += 1;
            }
        }
        counts
    }
    pub(crate) fn runs(&self) -> impl Iterator<Item = (i64, i64, u64)> {
        let mut cells = self.cells().peekable();
        std::iter::from_fn(move || {
            let ((x, y), mut length) = (cells.next()?, 1);
            while cells.next_if_eq(&(x + length, y)).is_some() {
                length += 1;
            }
            Some((x, y, length as u64))
        })
    }
    /// The live cells, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = (i64, i64)> {
        self.words.iter().flat_map(|(&(y, k), &word)| {
            (0..64).filter(move |i| word >> i & 1 == 1).map(move |i| (k * 64 + i, y))
        })
    }
    pub(crate) fn from_tree(
        rule: Rule,
        tree: &Quadtree,
        settings: Settings,
    ) -> Result<Self, Error> {
        let mut universe = Self { settings, ..Self::new(rule) };
        let level = match tree.nodes.last() {
            Some(TreeNode::Branch { level, .. }) => *level,
            _ => 3,
        };
        let mut stack = vec![(tree.nodes.len(), -1i64 << (level - 1), 1 + (-1i64 << (level - 1)))];
        while let Some((node, x, y)) = stack.pop() {
            match node.checked_sub(1).map(|index| tree.nodes[index]) {
                Some(TreeNode::Leaf(bits)) => (0..8).try_for_each(|row| {
                    universe.set_bits(x, y + row, &[bits >> (8 * row) & 255])
                })?,
                Some(TreeNode::Branch { level, children }) => stack.extend((0..4).map(|i| {
                    (
                        children[i as usize] as usize,
                        x + ((i & 1) << (level - 1)),
                        y + ((i >> 1) << (level - 1)),
                    )
                })),
                None => {}
            }
        }
        Ok(universe)
    }
    pub(crate) fn to_tree(&self) -> Result<Quadtree, Error> {
        let mut leaves = BTreeMap::<_, u64>::new();
        for (x, y) in self.cells() {
            *leaves.entry((x >> 3, (y - 1) >> 3)).or_default() |=
                1 << (((y - 1) & 7) * 8 + (x & 7));
        }
        let mut nodes = Vec::new();
        let mut add = |node| {
            nodes.push(node);
            nodes.len() as u32
        };
        let mut layer: BTreeMap<_, _> =
            leaves.into_iter().map(|(at, bits)| (at, add(TreeNode::Leaf(bits)))).collect();
        for level in 4.. {
            if layer.is_empty() {
                break;
            }
            let last = layer.keys().all(|(x, y)| (-1..=0).contains(x) && (-1..=0).contains(y));
            let mut parents = BTreeMap::<_, [u32; 4]>::new();
            for ((x, y), node) in layer {
                let (x, y) = (x + i64::from(last), y + i64::from(last));
                parents.entry((x >> 1, y >> 1)).or_default()[((y & 1) * 2 + (x & 1)) as usize] =
                    node;
            }
            layer = parents
                .into_iter()
                .map(|(at, children)| (at, add(TreeNode::Branch { level, children })))
                .collect();
            if last {
                break;
            }
        }
        Ok(Quadtree { nodes })
    }
}
