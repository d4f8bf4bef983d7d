//! The floating solver: which method to try, in which order.

use super::blocks::Blocks;
use super::certificate::{Certified, certified_bound};
use super::fronts::Fronts;
use super::iterative::{Iterative, is_well_connected};
use super::rounds::Rest;
use super::solver::{Factors, Side, Solution, Solver, moments_in_turn};
use super::system::{Matrix, System};
use crate::error::{ErrorKind, Result};
use crate::number::{Quantity, Wide, relative_bound};

/// A factorisation of more operations than this, some ten seconds' worth, is a last resort.
const RUINOUS_FLOPS: f64 = 1e12;
/// Entries from which two solves are worth a thread each.
const SIDE_BY_SIDE: usize = 2_000_000;

/// Subtraction-free elimination: thin parts in rounds, the rest in dense fronts.
pub(super) struct Elimination<'a> {
    system: &'a System<Wide>,
    factors: Blocks<Wide>,
    bound: f64,
}

impl<'a> Elimination<'a> {
    pub(super) fn new(system: &'a System<Wide>, most_flops: f64) -> Result<Self> {
        let fronts = |matrix: &Matrix<Wide>| -> Result<Box<dyn Factors<Wide>>> {
            Ok(Box::new(Fronts::new(matrix, most_flops)?))
        };
        let factors = Blocks::new(system, &Rest::Other(&fronts))?;
        let bound = relative_bound(system.input_roundings() + factors.roundings());
        Ok(Self { system, factors, bound })
    }
}

impl Solver<Wide> for Elimination<'_> {
    fn solve(&self, side: Side, b: Vec<Wide>) -> Result<Solution<Wide>> {
        let (mut values, mut bound) = (b.clone(), self.bound);
        self.factors.substitute(side, &mut values);
        // The residual often proves more, but not if b is lost in the rounding of x.
        let shows = |(&b, &x): (&Wide, &Wide)| b > x * 1e-12;
        if b.iter().zip(&values).all(shows) {
            bound = bound.min(certified_bound(self.system, side, &b, &values));
        }
        Ok(Solution { values, bound })
    }

    /// A large system finds (`start` N) and (N `b`) side by side, though only the second is certified.
    fn moments(&self, start: &[Wide], b: Vec<Wide>) -> Result<[Quantity; 2]> {
        if self.system.matrix.moves.entry_count() < SIDE_BY_SIDE {
            return moments_in_turn(self, start, b);
        }
        let (totals, visits) = rayon::join(
            || self.solve(Side::Direct, b),
            || self.solve(Side::Transposed, start.to_vec()),
        );
        let (totals, visits) = (totals?, visits?);
        Ok([totals.weighted(start, 0.0), totals.weighted(&visits.values, visits.bound)])
    }
}

/// Runs `ask` with the first method that can vouch for all the solutions that it wants.
pub(super) fn with_solver<R>(
    system: &System<Wide>,
    ask: impl Fn(&dyn Solver<Wide>) -> Result<R>,
) -> Result<R> {
    let iterate = |most_iterations, tolerance| {
        let method = Iterative::new(&system.matrix, most_iterations);
        match ask(&Certified { system, method, tolerance, refusal: "" }) {
            Err(error) if error.kind() == ErrorKind::Unverified => None,
            result => Some(result),
        }
    };
    if is_well_connected(system)
        && let Some(result) = iterate(50, 1e-10)
    {
        return result;
    }
    match Elimination::new(system, RUINOUS_FLOPS) {
        Ok(solver) => ask(&solver),
        Err(_) => {
            iterate(1000, 1e-7).unwrap_or_else(|| ask(&Elimination::new(system, f64::INFINITY)?))
        }
    }
}
