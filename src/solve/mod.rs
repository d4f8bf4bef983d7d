//! Solving (I − P) x = b, in floating point with a guaranteed bound or in exact fractions.

mod blocks;
mod certificate;
mod choice;
mod exact;
mod floating;
mod fronts;
mod inverse;
mod iterative;
mod order;
mod rounds;
mod solver;
mod system;
#[cfg(test)]
mod tests;

pub(crate) use fronts::add_product;
pub(crate) use solver::{Side, Solution, Solver};
pub(crate) use system::{OUTSIDE, System};

use crate::chain::Chain;
use crate::error::{Error, Result};
use crate::number::{Fraction, Real, Wide};

/// How to solve in floating point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Sparse elimination without subtraction, which is accurate at any magnitude. Where its
    /// factors would fill in, a certified iterative solve takes its place.
    #[default]
    Elimination,
    /// The dense inverse of I − P in doubles. It refuses if it cannot vouch for six digits.
    Inverse,
}

/// A kind of number in which systems can be solved.
pub(crate) trait Solvable: Real {
    /// Refuses the system of these states, before it is built, if it is certainly too large.
    fn admit(_chain: &Chain, _states: &[u32]) -> Result<()> {
        Ok(())
    }

    /// Runs `ask` with a solver for the system. It may run again, with another, if one gives up.
    fn with_solver<R>(
        system: &System<Self>,
        method: Method,
        ask: impl Fn(&dyn Solver<Self>) -> Result<R>,
    ) -> Result<R>;
}

impl Solvable for Wide {
    fn with_solver<R>(
        system: &System<Self>,
        method: Method,
        ask: impl Fn(&dyn Solver<Self>) -> Result<R>,
    ) -> Result<R> {
        match method {
            Method::Elimination => floating::with_solver(system, ask),
            Method::Inverse => ask(&inverse::solver(system)?),
        }
    }
}

impl Solvable for Fraction {
    fn admit(chain: &Chain, states: &[u32]) -> Result<()> {
        exact::admit(chain, states)
    }

    fn with_solver<R>(
        system: &System<Self>,
        method: Method,
        ask: impl Fn(&dyn Solver<Self>) -> Result<R>,
    ) -> Result<R> {
        match method {
            Method::Elimination => ask(&*exact::solver(system)?),
            Method::Inverse => {
                Err(Error::invalid("--method inverse works in doubles; leave it out with --exact"))
            }
        }
    }
}
