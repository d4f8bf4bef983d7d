//! Grouping the states of an elimination tree into fronts.

use std::ops::Range;

use super::elimination_tree::{EliminationTree, NONE};
use super::positions;
use crate::chain::Sparse;

/// The entries whose arithmetic costs as much as setting up one more front.
const OVERHEAD: f64 = 64.0;
/// The share of a front's entries that may be zeros which merging brought in.
const SLACK: f64 = 0.03;

/// The fronts, children before parents. States are numbered by their position in `order`.
pub(in crate::solve) struct Plan {
    pub(in crate::solve) order: Vec<u32>,
    pub(in crate::solve) positions: Vec<u32>,
    /// Front f eliminates the positions `starts[f]..starts[f + 1]`.
    starts: Vec<usize>,
    /// The later positions that each front updates, ascending.
    pub(in crate::solve) borders: Sparse<()>,
    pub(in crate::solve) children: Sparse<()>,
}

impl Plan {
    /// All states in one front.
    pub(super) fn dense(states: usize) -> Self {
        let order: Vec<u32> = (0..states as u32).collect();
        let none = || Sparse::from_parts(vec![0, 0], vec![], vec![]);
        Self {
            positions: order.clone(),
            order,
            starts: vec![0, states],
            borders: none(),
            children: none(),
        }
    }

    pub(super) fn new(graph: &Sparse<()>, tree: &EliminationTree) -> Self {
        let (front_of, parents) = merge(tree);
        let members = || {
            front_of.iter().zip(&tree.order).map(|(&f, &state)| (f as usize, state as usize, ()))
        };
        let members = Sparse::from_entries(parents.len(), (), members);
        let order: Vec<u32> = members.entries().map(|(_, state, _)| state as u32).collect();
        let ends = (0..parents.len()).map(|front| members.span(front).end);
        let links = || {
            let with_parent = parents.iter().enumerate().filter(|(_, parent)| **parent != NONE);
            with_parent.map(|(child, &parent)| (parent as usize, child, ()))
        };
        let mut plan = Self {
            positions: positions(&order),
            order,
            starts: std::iter::once(0).chain(ends).collect(),
            borders: Sparse::default(),
            children: Sparse::from_entries(parents.len(), (), links),
        };
        plan.find_borders(graph);
        plan
    }

    /// A front's border is what its states and its children's borders touch beyond it.
    fn find_borders(&mut self, graph: &Sparse<()>) {
        let mut seen_by = vec![NONE; self.order.len()];
        let mut border = Vec::new();
        for front in 0..self.front_count() {
            let pivots = self.pivots(front);
            let inherited =
                self.children.row(front).flat_map(|(child, _)| self.borders.columns(child));
            let own =
                self.order[pivots.clone()].iter().flat_map(|&state| graph.columns(state as usize));
            inherited.chain(own.map(|&state| &self.positions[state as usize])).for_each(
                |&position| {
                    if position as usize >= pivots.end && seen_by[position as usize] != front as u32
                    {
                        seen_by[position as usize] = front as u32;
                        border.push(position);
                    }
                },
            );
            border.sort_unstable();
            border.drain(..).for_each(|position| self.borders.push(position as usize, ()));
            self.borders.end_row();
        }
    }

    pub(in crate::solve) fn front_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub(in crate::solve) fn pivots(&self, front: usize) -> Range<usize> {
        self.starts[front]..self.starts[front + 1]
    }

    /// Runs of fronts in waves. The runs of one wave are independent of each other.
    pub(in crate::solve) fn waves(&self) -> Vec<Vec<Range<usize>>> {
        const RUNS: f64 = 64.0;
        // For each front: its subtree's first front, and the subtree's work.
        let mut subtrees: Vec<(usize, f64)> = Vec::with_capacity(self.front_count());
        for front in 0..self.front_count() {
            let pivots = self.pivots(front).len() as f64;
            let size = pivots + self.borders.columns(front).len() as f64;
            let children = self.children.row(front).map(|(child, _)| subtrees[child]);
            let own = (front, size * size * (pivots + 32.0));
            subtrees.push(children.fold(own, |all, child| (all.0.min(child.0), all.1 + child.1)));
        }
        let small = subtrees.iter().map(|&(_, work)| work).fold(0.0, f64::max) / RUNS;
        // Small subtrees are runs of the first wave; a front above them follows its children.
        let mut waves = vec![Vec::new()];
        let mut wave_of = vec![0; self.front_count()];
        let mut remaining = self.front_count();
        while let Some(front) = remaining.checked_sub(1) {
            let (first, work) = subtrees[front];
            remaining = if work <= small { first } else { front };
            waves[0].extend((work <= small).then_some(first..front + 1));
        }
        for front in (0..self.front_count()).filter(|&front| subtrees[front].1 > small) {
            let wave =
                1 + self.children.row(front).map(|(child, _)| wave_of[child]).max().unwrap_or(0);
            waves.resize(waves.len().max(wave + 1), Vec::new());
            waves[wave].push(front..front + 1);
            wave_of[front] = wave;
        }
        waves
    }
}

/// Merges each node into its parent's front where that adds few zeros. Returns each node's front
/// and each front's parent, with the fronts in postorder.
fn merge(tree: &EliminationTree) -> (Vec<u32>, Vec<u32>) {
    let size = tree.order.len();
    let mut groups = vec![(1.0, 0.0); size]; // the pivots and zeros of the front that a node tops
    let mut is_top = vec![true; size];
    for (node, &parent) in tree.parents.iter().enumerate().filter(|(_, parent)| **parent != NONE) {
        let parent = parent as usize;
        let ((pivots, zeros), (parent_pivots, parent_zeros)) = (groups[node], groups[parent]);
        let border = f64::from(tree.degrees[parent]);
        let added = pivots * (parent_pivots + border - f64::from(tree.degrees[node]));
        let merged = (pivots + parent_pivots, zeros + parent_zeros + added);
        if added == 0.0 || merged.1 <= OVERHEAD + SLACK * merged.0 * (merged.0 / 2.0 + border) {
            groups[parent] = merged;
            is_top[node] = false;
        }
    }
    let count = is_top.iter().filter(|&&is_top| is_top).count();
    let (mut front_of, mut parents) = (vec![0; size], vec![NONE; count]);
    let mut next = count as u32;
    for node in (0..size).rev() {
        let above = front_of.get(tree.parents[node] as usize).copied().unwrap_or(NONE);
        front_of[node] = above;
        if is_top[node] {
            next -= 1;
            (front_of[node], parents[next as usize]) = (next, above);
        }
    }
    (front_of, parents)
}
