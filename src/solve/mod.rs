//! Solving (I − P) x = b, in floating point with a guaranteed bound or in exact fractions.

mod blocks;
mod certificate;
mod choice;
mod elimination;
mod exact;
mod floating;
mod fronts;
mod inverse;
mod iterative;
mod matrix;
mod order;
mod rounds;
mod signed;
mod solver;
mod system;
#[cfg(test)]
mod tests;

pub(crate) use fronts::add_product;
pub(crate) use solver::{Side, Solution, Solver};
pub(crate) use system::System;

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
    /// Refuses a system, before any of its numbers is made, if it is certainly too large.
    fn admit(_: &System) -> Result<()> {
        Ok(())
    }

    /// Runs `ask`, which makes about this many `solves`, with a solver for the system. It may run
    /// again, with another, if one gives up.
    fn with_solver<R>(
        system: &System,
        method: Method,
        solves: usize,
        ask: impl Fn(&dyn Solver<Self>) -> Result<R>,
    ) -> Result<R>;
}

impl Solvable for Wide {
    fn with_solver<R>(
        system: &System,
        method: Method,
        solves: usize,
        ask: impl Fn(&dyn Solver<Self>) -> Result<R>,
    ) -> Result<R> {
        match method {
            Method::Elimination => floating::with_solver(system, solves, ask),
            Method::Inverse => inverse::with_solver(system, ask),
        }
    }
}

impl Solvable for Fraction {
    fn admit(system: &System) -> Result<()> {
        exact::admit(system)
    }

    fn with_solver<R>(
        system: &System,
        method: Method,
        _: usize,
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
