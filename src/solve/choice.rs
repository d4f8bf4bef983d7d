//! Which states a round of elimination removes.

use crate::chain::Sparse;

/// A state is cheap if removing it updates at most this many entries.
const CHEAP: usize = 8;
/// A round looks at the best state in this many.
const SHARE: usize = 8;
/// Rows up to this long are searched for the entries that a removal would find already there.
const SHORT: usize = 8;

pub(super) fn inward_degrees<T>(moves: &Sparse<T>) -> Vec<u32> {
    let mut inward = vec![0; moves.row_count()];
    (0..moves.row_count()).flat_map(|i| moves.columns(i)).for_each(|&j| inward[j as usize] += 1);
    inward
}

/// States whose removal adds the fewest entries, no two of them neighbours.
pub(super) fn choose<T>(moves: &Sparse<T>, inward: &[u32], only_cheap: bool) -> Vec<u32> {
    let states = 0..moves.row_count();
    let updates = |k: usize| inward[k] as usize * moves.columns(k).len();
    let is_allowed = |k: usize| !only_cheap || updates(k) <= CHEAP;
    if states.clone().filter(|&k| is_allowed(k)).count() < states.len() / (2 * SHARE) {
        return Vec::new();
    }
    // The entries added less those taken away. Without the ones that are there already, a thin
    // chain would be given ever longer reaches until no state of it is cheap.
    let growth = |k: usize| {
        (updates(k) as i64 - i64::from(inward[k]) - moves.columns(k).len() as i64).min(1 << 30)
            as i32
    };
    let mut growths: Vec<i32> = states.clone().map(growth).collect();
    for i in states.clone().filter(|&i| moves.columns(i).len() <= SHORT) {
        let row = moves.columns(i);
        for k in row.iter().map(|&k| k as usize).filter(|&k| updates(k) <= CHEAP) {
            growths[k] -=
                moves.columns(k).iter().filter(|&&j| j as usize == i || row.contains(&j)).count()
                    as i32;
        }
    }
    let mut ranked: Vec<i32> =
        states.clone().filter(|&k| is_allowed(k)).map(|k| growths[k]).collect();
    let Some(last) = ranked.len().checked_sub(1) else { return Vec::new() };
    let most = *ranked.select_nth_unstable(last.min(states.len() / SHARE)).1;
    independent(moves, |k| growths[k] <= most && is_allowed(k))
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
