//! A fill-reducing order, and the tree of dense fronts that it leads to. Only the pattern counts.

mod dissection;
mod elimination_tree;
mod symbolic;

use std::sync::Arc;

use feral_ordering_core::CscPattern;
use feral_ordering_core::quotient_graph::{MinDegree, WorkspaceOptions, order};
pub(super) use symbolic::Symbolic;

use self::elimination_tree::EliminationTree;
use crate::chain::Sparse;
use crate::error::{Error, Result};
use crate::host::Host;
use crate::solve::limits::{
    DENSE_SHARE, LEAST_STATES_TO_DISSECT, MOST_DENSE_STATES, ORDERING_FLOPS,
};

/// A plan with what it was made for, as the host's shelf keeps it.
struct Planned {
    pattern: Sparse<()>,
    most_flops: f64,
    symbolic: Arc<Symbolic>,
}

/// The plan for a matrix. It fails if that would take more than `most_flops`.
pub(super) fn symbolic<T: Sync>(
    moves: &Sparse<T>,
    most_flops: f64,
    host: &Host,
) -> Result<Arc<Symbolic>> {
    let fits = |own: &Planned| own.most_flops == most_flops && own.pattern.has_pattern_of(moves);
    if let Some(planned) = host.shared(fits) {
        return Ok(Arc::clone(&planned.symbolic));
    }
    let symbolic = Arc::new(plan(moves, most_flops)?);
    host.share(moves.row_count(), || Planned {
        pattern: moves.map(|_| ()),
        most_flops,
        symbolic: Arc::clone(&symbolic),
    });
    Ok(symbolic)
}

fn plan<T: Sync>(moves: &Sparse<T>, most_flops: f64) -> Result<Symbolic> {
    let too_much = || Error::limit("the elimination is past its limit of work");
    let size = moves.row_count();
    let symbolic = if size <= MOST_DENSE_STATES
        || moves.entry_count() as f64 >= DENSE_SHARE * (size as f64).powi(2)
    {
        Symbolic::dense(size)
    } else {
        let reversed = moves.reversed();
        let graph = undirected(moves, &reversed);
        let symbolic = |fronts| Symbolic::new(fronts, moves, &reversed);
        match (size >= LEAST_STATES_TO_DISSECT).then(|| symbolic(dissection::fronts(&graph))) {
            Some(symbolic) if symbolic.flops() <= ORDERING_FLOPS * graph.entry_count() as f64 => {
                symbolic
            }
            dissected => {
                let tree = EliminationTree::new(&graph, minimum_degree(&graph)?);
                // The tree's count is of the symmetric pattern, so it can be a few times too high.
                let by_degree = (tree.flops() <= 8.0 * most_flops).then(|| symbolic(tree.fronts()));
                let plans = dissected.into_iter().chain(by_degree);
                plans.min_by(|a, b| a.flops().total_cmp(&b.flops())).ok_or_else(too_much)?
            }
        }
    };
    if symbolic.flops() > most_flops { Err(too_much()) } else { Ok(symbolic) }
}

/// The pattern of A + Aᵀ.
fn undirected<T: Sync>(moves: &Sparse<T>, reversed: &Sparse<()>) -> Sparse<()> {
    let neighbours = |state: usize| {
        let predecessors = reversed.columns(state); // ascending
        let others =
            moves.columns(state).iter().filter(|to| predecessors.binary_search(to).is_err());
        predecessors.iter().chain(others)
    };
    let fill = |state: usize, columns: &mut [u32], _: &mut [()]| {
        columns
            .iter_mut()
            .zip(neighbours(state))
            .for_each(|(column, &neighbour)| *column = neighbour);
    };
    Sparse::from_rows(moves.row_count(), ((), ()), |state| neighbours(state).count(), fill).0
}

/// Approximate minimum degree (Amestoy, Davis and Duff, 1996).
fn minimum_degree(graph: &Sparse<()>) -> Result<Vec<u32>> {
    let (mut offsets, mut neighbours) = (vec![0], Vec::with_capacity(graph.entry_count()));
    for state in 0..graph.row_count() {
        neighbours.extend(graph.columns(state).iter().map(|&neighbour| neighbour as i32));
        neighbours[graph.span(state)].sort_unstable();
        offsets.push(neighbours.len() as i32);
    }
    let pattern = CscPattern::new(graph.row_count(), &offsets, &neighbours);
    let options = WorkspaceOptions { dense_alpha: 10.0 };
    let order = pattern.and_then(|pattern| order::<MinDegree>(&pattern, &options, true).ok());
    let (order, _) =
        order.ok_or_else(|| Error::limit("the chain is past the size limit of the ordering"))?;
    Ok(order.into_iter().map(|state| state as u32).collect())
}

/// The inverse of a permutation.
fn positions(order: &[u32]) -> Vec<u32> {
    let mut positions = vec![0; order.len()];
    order.iter().zip(0..).for_each(|(&state, position)| positions[state as usize] = position);
    positions
}
