//! Whether iteration or a factorisation is the better bet, from a search of the graph.
//!
//! The widest level of the search is a separator, and so tells the work of a factorisation. The
//! number of levels tells how many iterations it takes for news to cross the graph. With one-way moves
//! a level is only part of a separator, so narrow levels leave the choice to the symbolic count.

use crate::chain::Sparse;
use crate::solve::limits::{
    DEEPEST_PLAIN, DEEPEST_WITH_A_DRIFT, FLAT_GRAPH_MARGIN, ITERATION_FLOPS, LARGE_FRONT_FLOPS,
    LEAST_STATES_TO_ITERATE, LOOSE_SHARE, MOST_ITERATIONS, MOST_PATIENCE, SMALL_FRONT_FLOPS,
};
use crate::solve::markowitz::{cheap_share, inward_degrees};
use crate::solve::structure::Structure;

/// What one solve may spend on iteration.
#[derive(Clone, Copy, Debug)]
pub(in crate::solve) struct IterationBudget {
    pub(in crate::solve) iterations: usize,
    /// It gives up unless it gains a digit in each so many.
    pub(in crate::solve) patience: usize,
    /// A factorisation is better after all if it takes fewer operations than this.
    pub(in crate::solve) direct_flops: f64,
    /// With a drift, it gives up on a solution that is so many times its right-hand side.
    pub(in crate::solve) deepest: f64,
}

impl IterationBudget {
    /// Where a factorisation is out of the question.
    pub(in crate::solve) const LAST_RESORT: Self = Self {
        iterations: MOST_ITERATIONS,
        patience: MOST_PATIENCE,
        direct_flops: 0.0,
        deepest: DEEPEST_PLAIN,
    };

    /// What each of some `solves` may take and still be cheaper than a factorisation. `None` if
    /// they are expected to need more.
    pub(in crate::solve) fn of<T>(
        system: &Structure,
        moves: &Sparse<T>,
        solves: usize,
    ) -> Option<Self> {
        let block = system.largest_block();
        if block.len() < LEAST_STATES_TO_ITERATE || system.is_thin() {
            return None;
        }
        let (size, entries) = (block.len() as f64, moves.entry_count() as f64);
        // Long rows mix in a few steps.
        let least = if entries >= 32.0 * size { 8.0 } else { 30.0 };
        let affordable = |width: usize| {
            let fronts = (LARGE_FRONT_FLOPS * (width as f64).powi(3)).min(size.powi(3) / 1.5);
            (fronts + SMALL_FRONT_FLOPS.min(size) * entries)
                / (ITERATION_FLOPS * entries * solves as f64)
        };
        // A graph as flat as a maze has cheap factors, and may take any number of iterations.
        // So has one that is mostly loose ends, such as a star.
        let is_loose = cheap_share(moves, &inward_degrees(moves)) >= LOOSE_SHARE;
        let is_flat = |width: usize| is_loose || (width as f64).powi(2) < 6.0 * size;
        let mut seen = vec![false; moves.row_count()];
        let (mut level, mut width, mut depth) = (vec![block.start as u32], 0, 0.0);
        while !level.is_empty()
            && (is_flat(width) || affordable(width) < MOST_ITERATIONS as f64)
            && 2 * width < block.len()
        {
            let next = level.iter().flat_map(|&i| moves.columns(i as usize)).copied();
            let is_new = |&j: &u32| {
                j as usize >= block.start && !std::mem::replace(&mut seen[j as usize], true)
            };
            level = next.filter(is_new).collect();
            (width, depth) = (width.max(level.len()), depth + 1.0);
        }
        let expected = least + depth;
        let (iterations, direct_flops) = match is_flat(width) {
            true => (
                FLAT_GRAPH_MARGIN * expected,
                FLAT_GRAPH_MARGIN * expected * ITERATION_FLOPS * entries * solves as f64,
            ),
            false => (affordable(width), 0.0),
        };
        (iterations >= expected).then(|| Self {
            iterations: iterations.min(MOST_ITERATIONS as f64).max(3.0 * expected) as usize,
            patience: 2 * expected as usize,
            direct_flops,
            deepest: DEEPEST_WITH_A_DRIFT,
        })
    }
}
