//! A short walk that looks for the bottom of a well.

use std::ops::Range;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::limits::{MOST_DEPARTURES_FROM_A_WELL, PILOT_WORK};
use super::matrix::Matrix;
use super::signed::Signed;
use crate::chain::{Chain, Sparse};
use crate::number::{Number, Wide};

/// The state of an irreducible chain that a walk jumps to most.
pub(super) fn often_visited(chain: &Chain) -> usize {
    most_visited(&jumps(&chain.weights, 0..chain.state_count(), Number::to_wide))
}

/// The same in a block of a matrix, unless the walk would probably have left it.
pub(super) fn bottom_of_the_well<T: Signed>(
    matrix: &Matrix<T>,
    block: Range<usize>,
) -> Option<usize> {
    let visits = jumps(&matrix.moves, block.clone(), |p| p.widened());
    let departures = block.clone().filter(|&i| visits[i] > 0).map(|i| {
        let earlier = matrix.moves.row(i).filter(|(j, _)| !block.contains(j));
        let leaving = earlier.fold(matrix.exits[i].widened(), |sum, (_, p)| sum + p.widened());
        leaving / matrix.diagonal(i).widened() * f64::from(visits[i])
    });
    (departures.sum::<Wide>().to_f64() < MOST_DEPARTURES_FROM_A_WELL).then(|| most_visited(&visits))
}

fn most_visited(visits: &[u32]) -> usize {
    (0..visits.len()).max_by_key(|&state| visits[state]).unwrap_or(0)
}

/// How often a seeded walk jumps to each state, as it keeps to some that all lead to one another.
fn jumps<T>(graph: &Sparse<T>, among: Range<usize>, weight: impl Fn(&T) -> Wide) -> Vec<u32> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut visits = vec![0u32; graph.row_count()];
    let (mut state, mut work) = (among.start, 0);
    while work < PILOT_WORK.min(20 * graph.entry_count()) {
        work += graph.span(state).len().max(1);
        let mut onward = graph.row(state).filter(|&(to, _)| to != state && among.contains(&to));
        let all: Wide = onward.clone().map(|(_, own)| weight(own)).sum();
        let mut left = all * (f64::from(random.next_u32()) / 2f64.powi(32));
        let next = onward.find(|(_, own)| {
            left = left - weight(own);
            left <= Wide::ZERO
        });
        state = next.map_or(state, |(to, _)| to);
        visits[state] += 1;
    }
    visits
}
