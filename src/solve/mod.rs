//! Solving (I − P) x = b, in floating point with a guaranteed bound or in exact fractions.

mod anchored;
mod blocks;
mod certificate;
mod conditioned;
mod elimination;
mod estimator;
mod exact;
mod floating;
mod fronts;
mod gth;
mod inverse;
mod iteration;
mod iterative;
mod limits;
mod markowitz;
mod matrix;
mod order;
mod passage;
mod pilot;
mod reduction;
mod residual;
mod signed;
mod solver;
mod stationary;
mod structure;
mod system;
#[cfg(test)]
mod tests;
mod totals;
mod variants;
mod windows;

pub(crate) use estimator::{Estimator, estimator};
pub(crate) use exact::admit as admit_exactly;
pub(crate) use fronts::{Entry, add_product};
pub(crate) use passage::FirstPassage;
pub(crate) use reduction::{Next, Row};
pub(crate) use solver::{Side, Solution, Solver};
pub(crate) use stationary::stationary;
pub(crate) use system::System;
pub(crate) use totals::totals;
pub(crate) use variants::of_variants;

use crate::error::Result;
use crate::number::{Fraction, Real, Wide};

/// How to solve in floating point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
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
    /// A solver that suits about this many `solves` of the system.
    fn solver(system: &System, method: Method, solves: usize) -> Result<Box<dyn Solver<Self>>>;
}

impl Solvable for Wide {
    fn solver(system: &System, method: Method, solves: usize) -> Result<Box<dyn Solver<Self>>> {
        match method {
            Method::Elimination => floating::solver(system, solves),
            Method::Inverse => inverse::solver(system),
        }
    }
}

impl Solvable for Fraction {
    fn solver(system: &System, _: Method, _: usize) -> Result<Box<dyn Solver<Self>>> {
        exact::solver(system)
    }
}
