//! A fill-reducing order, and the tree of dense fronts that it leads to. Only the pattern counts.

mod dissection;
mod elimination_tree;
mod plan;

pub(super) use plan::Plan;

use self::elimination_tree::EliminationTree;
use crate::chain::Sparse;
use crate::error::{Error, Result};

/// Up to this many states, or from this share of all possible entries, one dense front is best.
const SMALL: usize = 48;
const DENSE: f64 = 0.2;
/// From this many states, nested dissection is tried.
const LARGE: usize = 10_000;
/// Finding a minimum degree order takes about as long as this many operations an entry, so it
/// cannot win back its cost against a factorisation of fewer.
const ORDERING_FLOPS: f64 = 1e4;

pub(super) fn plan<T: Sync>(
    moves: &Sparse<T>,
    admit: impl Fn(f64, f64) -> Result<()>,
) -> Result<Plan> {
    let size = moves.row_count() as f64;
    if moves.row_count() <= SMALL || moves.entry_count() as f64 >= DENSE * size * size {
        admit(2.0 / 3.0 * size.powi(3), size * size)?;
        return Ok(Plan::dense(moves.row_count()));
    }
    let graph = undirected(moves);
    let dissected = (moves.row_count() >= LARGE)
        .then(|| EliminationTree::new(&graph, dissection::order(&graph)));
    let tree = match dissected {
        Some(tree) if tree.flops() <= ORDERING_FLOPS * graph.entry_count() as f64 => tree,
        other => {
            let tree = EliminationTree::new(&graph, minimum_degree(&graph)?);
            other.filter(|other| other.flops() < tree.flops()).unwrap_or(tree)
        }
    };
    admit(tree.flops(), tree.entries())?;
    Ok(Plan::new(&graph, &tree))
}

/// The pattern of A + Aᵀ, with sorted rows.
fn undirected<T: Sync>(moves: &Sparse<T>) -> Sparse<()> {
    let reversed = moves.reversed();
    let mut graph = Sparse::with_capacity(moves.row_count(), 2 * moves.entry_count());
    let mut neighbours = Vec::new();
    for state in 0..moves.row_count() {
        neighbours.extend(moves.columns(state).iter().chain(reversed.columns(state)));
        neighbours.sort_unstable();
        neighbours.dedup();
        neighbours.drain(..).for_each(|neighbour: u32| graph.push(neighbour as usize, ()));
        graph.end_row();
    }
    graph
}

/// Approximate minimum degree (Amestoy, Davis and Duff, 1996).
fn minimum_degree(graph: &Sparse<()>) -> Result<Vec<u32>> {
    let states = graph.row_count();
    let ends = (0..states).map(|state| graph.span(state).end as i32);
    let offsets: Vec<i32> = std::iter::once(0).chain(ends).collect();
    let neighbours: Vec<i32> = graph.entries().map(|(_, neighbour, _)| neighbour as i32).collect();
    let pattern = feral_amd::CscPattern::new(states, &offsets, &neighbours);
    let order = pattern.and_then(|pattern| feral_amd::amd_order(&pattern).ok());
    let order =
        order.ok_or_else(|| Error::limit("the chain is past the size limit of the ordering"))?;
    Ok(order.into_iter().map(|state| state as u32).collect())
}

/// The inverse of a permutation.
fn positions(order: &[u32]) -> Vec<u32> {
    let mut positions = vec![0; order.len()];
    order.iter().zip(0..).for_each(|(&state, position)| positions[state as usize] = position);
    positions
}
