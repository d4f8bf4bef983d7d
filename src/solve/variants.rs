//! The expected steps of many variants of one chain, each of which has a few rows of its own.
//!
//! The variants are the leaves of a tree, with neighbours close together, and each row of the chain
//! belongs to one leaf. On the way up, each node's rows are reduced onto the states that it shares with
//! the rest. On the way down, the rest is reduced onto those same states. A leaf then has the whole chain
//! in a few states, and all leaves together cost a few eliminations.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::reduction::{Reduction, Row};
use crate::error::Result;
use crate::host::Host;
use crate::number::Quantity;

/// The rows of some leaves, reduced.
struct Node {
    leaves: Range<usize>,
    inside: Reduction,
    halves: Option<Box<[Node; 2]>>,
}

struct Tree<'a> {
    variants: &'a [Vec<Row>],
    /// The chain's rows that belong to each leaf.
    owned: Vec<Vec<&'a Row>>,
    /// For each state, the leaves from the first to the last that know of it.
    known_to: Vec<Range<usize>>,
    start: u32,
    host: &'a Host,
    done: AtomicUsize,
}

/// From the `start`, whose row no variant replaces. The variants are cut in halves in their order, with
/// the shorter half first.
pub(crate) fn of_variants(
    rows: &[Row],
    start: u32,
    variants: &[Vec<Row>],
    host: &Host,
) -> Result<Vec<Quantity>> {
    if variants.is_empty() {
        return Ok(Vec::new());
    }
    let states = rows.iter().chain(variants.iter().flatten()).flat_map(Row::states);
    let count = states.max().map_or(0, |last| last as usize + 1);
    // One more leaf, which is outside the tree, has the rows that no variant replaces.
    let mut owners = vec![variants.len(); count];
    for (leaf, rows) in variants.iter().enumerate() {
        rows.iter().for_each(|row| owners[row.state as usize] = leaf);
    }
    let mut owned = vec![Vec::new(); variants.len() + 1];
    rows.iter().for_each(|row| owned[owners[row.state as usize]].push(row));
    let mut known_to = vec![0..0; count];
    for (leaf, own) in owned.iter().enumerate() {
        let rows = own.iter().copied().chain(variants.get(leaf).into_iter().flatten());
        for state in rows.flat_map(Row::states) {
            let leaves = &mut known_to[state as usize];
            *leaves = if leaves.end == 0 { leaf } else { leaves.start }..leaf + 1;
        }
    }
    let outside = Reduction::new(&owned[variants.len()], [].into_iter());
    let tree = Tree { variants, owned, known_to, start, host, done: AtomicUsize::new(0) };
    tree.descend(tree.ascend(0..variants.len())?, outside)
}

impl Tree<'_> {
    fn leaf(&self, leaf: usize) -> Reduction {
        Reduction::new(&self.owned[leaf], self.variants[leaf].iter().flat_map(Row::states))
    }

    fn ascend(&self, leaves: Range<usize>) -> Result<Node> {
        let Range { start, end } = leaves;
        let (inside, halves) = if leaves.len() == 1 {
            (self.leaf(start), None)
        } else {
            let middle = start + leaves.len() / 2;
            let (one, other) =
                rayon::join(|| self.ascend(start..middle), || self.ascend(middle..end));
            let halves = [one?, other?];
            (halves[0].inside.with(&halves[1].inside), Some(halves.into()))
        };
        let is_shared = |state: u32| {
            let known_to = &self.known_to[state as usize];
            known_to.start < start || known_to.end > end
        };
        let inside = inside.onto(is_shared, self.host)?;
        self.tick(leaves.len());
        Ok(Node { leaves, inside, halves })
    }

    /// `outside` has all rows but the node's.
    fn descend(
        &self,
        Node { leaves, inside, halves }: Node,
        outside: Reduction,
    ) -> Result<Vec<Quantity>> {
        let is_shared = |state| state == self.start || inside.states.binary_search(&state).is_ok();
        let outside = outside.onto(is_shared, self.host)?;
        self.tick(leaves.len());
        let Some([one, other]) = halves.map(|halves| *halves) else {
            let own = Reduction::new(&Vec::from_iter(&self.variants[leaves.start]), [].into_iter());
            let variant = outside.with(&self.leaf(leaves.start)).with(&own);
            return Ok(vec![variant.expected_steps(self.start, self.host)?]);
        };
        let [of_one, of_other] = [&other, &one].map(|half| outside.with(&half.inside));
        drop((inside, outside));
        let (one, other) =
            rayon::join(|| self.descend(one, of_one), || self.descend(other, of_other));
        Ok([one?, other?].concat())
    }

    /// Each level of the tree takes about as long as any other.
    fn tick(&self, leaves: usize) {
        let (count, levels) = (self.variants.len(), self.variants.len().ilog2() as usize);
        let all = 2 * (count * (levels + 1) + 2 * (count - (1 << levels)));
        self.host.progress(
            (self.done.fetch_add(leaves, Ordering::Relaxed) + leaves) as f64 / all as f64,
        );
    }
}
