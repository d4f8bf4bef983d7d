//! Which states a round of elimination removes.

use super::limits::{CHEAP_FILL, LEAST_HUB, ROUND_CANDIDATES, SHORT_ROW, WORTHWHILE_ROUND};
use crate::chain::Sparse;

pub(super) fn inward_degrees<T>(moves: &Sparse<T>) -> Vec<u32> {
    let mut inward = vec![0; moves.row_count()];
    (0..moves.row_count()).flat_map(|i| moves.columns(i)).for_each(|&j| inward[j as usize] += 1);
    inward
}

/// The entries that removing a state adds, if none is there already, less those it takes away.
fn growth<T>(moves: &Sparse<T>, inward: &[u32], state: usize) -> i32 {
    let (inward, outward) = (i64::from(inward[state]), moves.span(state).len() as i64);
    (inward * outward - inward - outward).min(1 << 30) as i32
}

/// Whether a round may pay. This quick look misses some cheap states, but none in a thin chain.
pub(super) fn has_thin_parts<T>(moves: &Sparse<T>, inward: &[u32]) -> bool {
    cheap_share(moves, inward) * WORTHWHILE_ROUND as f64 >= 1.0
}

pub(super) fn cheap_share<T>(moves: &Sparse<T>, inward: &[u32]) -> f64 {
    let cheap = (0..moves.row_count()).filter(|&state| growth(moves, inward, state) <= CHEAP_FILL);
    cheap.count() as f64 / moves.row_count().max(1) as f64
}

/// States whose removal adds the fewest entries and at most `most`, no two of them neighbours.
pub(super) fn choose<T>(moves: &Sparse<T>, inward: &[u32], most: i32) -> Vec<u32> {
    let mut growths: Vec<i32> = (0..moves.row_count()).map(|k| growth(moves, inward, k)).collect();
    // Blind to the entries that are there already, the choice would give a thin chain ever
    // longer reaches, until no state of it is cheap.
    for i in (0..moves.row_count()).filter(|&i| moves.span(i).len() <= SHORT_ROW) {
        let row = moves.columns(i);
        for k in row.iter().map(|&k| k as usize).filter(|&k| moves.span(k).len() <= SHORT_ROW) {
            growths[k] -=
                moves.columns(k).iter().filter(|&&j| j as usize == i || row.contains(&j)).count()
                    as i32;
        }
    }
    // A state that most others lead to is cheap to remove, but no neighbour could go in its round.
    for hub in
        (0..growths.len()).filter(|&k| inward[k] > LEAST_HUB.max(moves.row_count() as u32 / 4))
    {
        growths[hub] = growths[hub].max(inward[hub] as i32);
    }
    let most = most.min(*growths.clone().select_nth_unstable(growths.len() / ROUND_CANDIDATES).1);
    independent(moves, |k| growths[k] <= most)
}

/// The same among the states that may be removed. It is empty only if there are none.
pub(super) fn choose_among<T>(
    moves: &Sparse<T>,
    inward: &[u32],
    may_go: impl Fn(usize) -> bool,
) -> Vec<u32> {
    let free = (0..moves.row_count()).filter(|&k| may_go(k));
    let mut growths: Vec<_> = free.map(|k| growth(moves, inward, k)).collect();
    if growths.is_empty() {
        return Vec::new();
    }
    let share = growths.len() / ROUND_CANDIDATES;
    let most = CHEAP_FILL.max(*growths.select_nth_unstable(share).1);
    independent(moves, |k| may_go(k) && growth(moves, inward, k) <= most)
}

/// Eligible states, no two of them neighbours.
fn independent<T>(moves: &Sparse<T>, eligible: impl Fn(usize) -> bool) -> Vec<u32> {
    #[derive(Clone, Copy, PartialEq)]
    enum Mark {
        Free,
        Blocked,
        Chosen,
    }
    let mut marks = vec![Mark::Free; moves.row_count()];
    let mut chosen = Vec::new();
    for k in 0..moves.row_count() {
        let successors = moves.columns(k).iter().map(|&j| j as usize);
        if marks[k] == Mark::Free
            && eligible(k)
            && successors.clone().all(|j| marks[j] != Mark::Chosen)
        {
            successors.for_each(|j| marks[j] = Mark::Blocked);
            marks[k] = Mark::Chosen;
            chosen.push(k as u32);
        }
    }
    chosen
}
