//! The elimination tree of an order, and the size of each column of the factor.

use super::positions;
use super::symbolic::Supernodes;
use crate::chain::Sparse;
use crate::solve::limits::{FRONT_OVERHEAD, FRONT_ZEROS};

/// The parent of a root.
const NONE: u32 = u32::MAX;

/// Nodes are positions in `order`, which is a postorder: a subtree is a range that ends in its
/// root.
pub(super) struct EliminationTree {
    order: Vec<u32>,
    /// The first later state that a state is joined to at its elimination.
    parents: Vec<u32>,
    /// The number of later states that it is joined to then.
    degrees: Vec<u32>,
}

impl EliminationTree {
    pub(super) fn new(graph: &Sparse<()>, order: Vec<u32>) -> Self {
        let parents = parents(graph, &order);
        let (renumbered, firsts) = postorder(&parents);
        let mut tree =
            Self { order: vec![0; order.len()], parents: vec![NONE; order.len()], degrees: vec![] };
        for (node, &new) in renumbered.iter().enumerate() {
            tree.order[new as usize] = order[node];
            tree.parents[new as usize] =
                renumbered.get(parents[node] as usize).copied().unwrap_or(NONE);
        }
        tree.degrees = degrees(graph, &tree, &firsts);
        tree
    }

    /// The multiplications and additions of the factorisation.
    pub(super) fn flops(&self) -> f64 {
        self.degrees.iter().map(|&degree| 2.0 * f64::from(degree).powi(2)).sum()
    }

    /// Merges each node into its parent's front where that adds few zeros.
    pub(super) fn fronts(&self) -> Supernodes {
        let size = self.order.len();
        let mut groups = vec![(1.0, 0.0); size]; // the pivots and zeros of the front that a node tops
        let mut is_top = vec![true; size];
        for (node, &parent) in
            self.parents.iter().enumerate().filter(|(_, parent)| **parent != NONE)
        {
            let parent = parent as usize;
            let ((pivots, zeros), (parent_pivots, parent_zeros)) = (groups[node], groups[parent]);
            let border = f64::from(self.degrees[parent]);
            let added = pivots * (parent_pivots + border - f64::from(self.degrees[node]));
            let merged = (pivots + parent_pivots, zeros + parent_zeros + added);
            if added == 0.0
                || merged.1 <= FRONT_OVERHEAD + FRONT_ZEROS * merged.0 * (merged.0 / 2.0 + border)
            {
                groups[parent] = merged;
                is_top[node] = false;
            }
        }
        let mut next = is_top.iter().filter(|&&is_top| is_top).count();
        let (mut front_of, mut parents) = (vec![0; size], vec![None; next]);
        for node in (0..size).rev() {
            let above = front_of.get(self.parents[node] as usize).copied();
            if is_top[node] {
                next -= 1;
                parents[next] = above;
            }
            front_of[node] = above.filter(|_| !is_top[node]).unwrap_or(next);
        }
        let members =
            || front_of.iter().zip(&self.order).map(|(&front, &state)| (front, state as usize, ()));
        let members = Sparse::from_entries(parents.len(), (), members);
        Supernodes {
            order: members.entries().map(|(_, state, _)| state as u32).collect(),
            sizes: (0..parents.len()).map(|front| members.span(front).len()).collect(),
            parents,
        }
    }
}

/// Liu's algorithm, with path compression.
fn parents(graph: &Sparse<()>, order: &[u32]) -> Vec<u32> {
    let positions = positions(order);
    let (mut parents, mut ancestors) = (vec![NONE; order.len()], vec![NONE; order.len()]);
    for (node, &state) in (0..).zip(order) {
        for &neighbour in graph.columns(state as usize) {
            let mut below = positions[neighbour as usize];
            while below < node {
                let next = std::mem::replace(&mut ancestors[below as usize], node);
                if next == NONE {
                    parents[below as usize] = node;
                }
                below = next;
            }
        }
    }
    parents
}

/// Each node's number in a postorder, and by that number the first node of its subtree.
fn postorder(parents: &[u32]) -> (Vec<u32>, Vec<u32>) {
    let mut sizes = vec![1u32; parents.len()];
    for (node, &parent) in parents.iter().enumerate().filter(|(_, parent)| **parent != NONE) {
        sizes[parent as usize] += sizes[node];
    }
    // Parents come after their children, so going backwards hands out ranges from the top down.
    let (mut numbers, mut firsts) = (vec![0; parents.len()], vec![0; parents.len()]);
    let mut free_ends = vec![0; parents.len()];
    let mut roots_end = parents.len() as u32;
    for node in (0..parents.len()).rev() {
        let end = free_ends.get_mut(parents[node] as usize).unwrap_or(&mut roots_end);
        numbers[node] = *end - 1;
        *end -= sizes[node];
        firsts[numbers[node] as usize] = *end;
        free_ends[node] = numbers[node];
    }
    (numbers, firsts)
}

/// Column counts in nearly linear time (Gilbert, Ng and Peyton, 1994).
///
/// Row i of the factor is a subtree with root i. Giving +1 to each of its leaves, −1 to the common
/// ancestor of successive leaves and −1 to i, the sum over a node's subtree counts the rows that
/// pass through the node.
fn degrees(graph: &Sparse<()>, tree: &EliminationTree, firsts: &[u32]) -> Vec<u32> {
    let size = tree.order.len();
    let positions = positions(&tree.order);
    let mut weights = vec![0i32; size];
    let mut last_seen = vec![NONE; size]; // for each row, the latest column with an entry in it
    let mut sets: Vec<u32> = (0..size as u32).collect();
    for (node, &state) in (0..).zip(&tree.order) {
        for &neighbour in graph.columns(state as usize) {
            let row = positions[neighbour as usize];
            if row < node {
                continue;
            }
            let previous = std::mem::replace(&mut last_seen[row as usize], node);
            if previous == NONE {
                weights[node as usize] += 1;
                weights[row as usize] -= 1;
            } else if previous < firsts[node as usize] {
                weights[node as usize] += 1;
                weights[find(&mut sets, previous) as usize] -= 1;
            }
        }
        let parent = tree.parents[node as usize];
        if parent != NONE {
            sets[node as usize] = parent;
            weights[parent as usize] += weights[node as usize];
        }
    }
    weights.into_iter().map(|weight| weight as u32).collect()
}

/// The lowest unfinished ancestor of a node, with path halving.
fn find(sets: &mut [u32], mut node: u32) -> u32 {
    while sets[node as usize] != node {
        sets[node as usize] = sets[sets[node as usize] as usize];
        node = sets[node as usize];
    }
    node
}
