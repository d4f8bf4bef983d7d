//! A well that is too deep to iterate on, solved by its excursions from one state, the anchor.
//!
//! Let a move into the anchor end the walk too. That system N′ mixes quickly. If u is what a walk
//! collects until then, s its chance of coming to the anchor and q that of getting out instead, then
//! x = u + s xₐ, and at the anchor itself xₐ = uₐ/qₐ. Nothing is subtracted.

use std::sync::OnceLock;

use super::iteration::{Iterated, Iteration};
use super::iterative::IterationBudget;
use super::limits::LARGEST_TO_COMPLEMENT;
use super::matrix::Matrix;
use super::signed::Signed;
use super::solver::{Side, Solution, Solver};
use super::structure::Structure;
use crate::chain::Sparse;
use crate::error::Result;
use crate::number::{Quantity, UNIT_ROUNDOFF, Wide, compounded};
use crate::parallel::kept;

pub(super) struct Anchored<T> {
    anchor: usize,
    /// Each state's chance of a move into the anchor, and of one out of the system.
    returns: Vec<Wide>,
    exits: Vec<Wide>,
    excursions: Iterated<T>,
    budget: IterationBudget,
    tolerance: f64,
    /// For each side, what is the same for every right-hand side.
    wells: [OnceLock<Well>; 2],
}

struct Well {
    /// Backwards each state's chance of coming to the anchor, and forwards the visits of an excursion.
    shape: Solution<Wide>,
    /// The chance that an excursion gets out.
    escape: Quantity,
}

impl<T: Signed> Anchored<T> {
    pub(super) fn new(
        system: &Structure,
        matrix: &Matrix<T>,
        anchor: usize,
        budget: IterationBudget,
        tolerance: f64,
    ) -> Self {
        let mut cut = Matrix {
            moves: Sparse::with_capacity(matrix.size(), matrix.moves.entry_count()),
            exits: matrix.exits.clone(),
        };
        let mut returns = vec![Wide::ZERO; matrix.size()];
        for (i, exit) in cut.exits.iter_mut().enumerate() {
            for (j, &p) in matrix.moves.row(i) {
                if j == anchor {
                    returns[i] += p.widened();
                    exit.increase(&p);
                } else {
                    cut.moves.push(j, p);
                }
            }
            cut.moves.end_row();
        }
        Self {
            anchor,
            returns,
            exits: matrix.exits.iter().map(|exit| exit.widened()).collect(),
            excursions: Iterated::new(system.with_fewer_moves(), cut),
            budget,
            tolerance,
            wells: Default::default(),
        }
    }

    fn solver(&self) -> Iteration<'_, T> {
        Iteration { is_deep: true, ..self.excursions.within(self.budget, self.tolerance) }
    }

    fn well(&self, side: Side) -> Result<Well> {
        let entry_bound = self.excursions.system.entry_bound();
        if side == Side::Forward {
            let mut start = vec![Wide::ZERO; self.exits.len()];
            start[self.anchor] = Wide::ONE;
            let shape = self.solver().solve(side, start)?;
            return Ok(Well { escape: shape.weighted(&self.exits, entry_bound), shape });
        }
        let chances = |steps: &Vec<Wide>| -> Result<Solution<Wide>> {
            Ok(self.solver().solve(side, steps.clone())?.loosened(entry_bound))
        };
        let escapes = chances(&self.exits)?;
        let most = escapes.values.iter().copied().fold(Wide::ZERO, Wide::max).to_f64();
        let shape = match most <= LARGEST_TO_COMPLEMENT {
            true => Solution {
                values: escapes.values.iter().map(|&own| Wide::ONE - own).collect(),
                bound: 1.01 * escapes.bound * most / (1.0 - most) + 2.0 * UNIT_ROUNDOFF,
            },
            false => chances(&self.returns)?,
        };
        Ok(Well { shape, escape: escapes.quantity(self.anchor) })
    }
}

impl<T: Signed> Solver<Wide> for Anchored<T> {
    fn solve(&self, side: Side, b: Vec<Wide>) -> Result<Solution<Wide>> {
        let Well { shape, escape } = kept(&self.wells[side as usize], || self.well(side))?;
        let mut first = self.solver().solve(side, b)?;
        let at_the_anchor = match side {
            Side::Backward => first.quantity(self.anchor),
            Side::Forward => first.weighted(&self.returns, self.excursions.system.entry_bound()),
        };
        let multiple = at_the_anchor.over(escape);
        let factor = multiple.to_wide().expect("every walk can get out");
        first.values.iter_mut().zip(&shape.values).for_each(|(own, &shape)| *own += shape * factor);
        let bound = compounded(multiple.error_bound(), shape.bound).max(first.bound);
        Ok(Solution { values: first.values, bound: compounded(bound, 2.0 * UNIT_ROUNDOFF) })
    }
}
