//! A universe as a list of shared nodes, the way a macrocell file holds it.

/// Children come first and the root last. Child 0 is empty, and child `k` is `nodes[k - 1]`.
/// The root's south-east quarter starts at (0, 1). An empty universe has no nodes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Quadtree {
    pub(crate) nodes: Vec<TreeNode>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TreeNode {
    /// 8 × 8 cells, which is level 3: bit `8 y + x`.
    Leaf(u64),
    /// A square of side `2^level`. The children are north-west, north-east, south-west, south-east.
    Branch { level: u8, children: [u32; 4] },
}
