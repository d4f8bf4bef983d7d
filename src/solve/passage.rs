//! The system of a walk's first passage, whose factors are made once and then shared.

use std::sync::OnceLock;

use super::{Method, Solvable, Solver, System};
use crate::chain::Absorbing;
use crate::error::Result;
use crate::host::Host;
use crate::number::{Fraction, Wide};
use crate::parallel::kept;

pub(crate) struct FirstPassage<'a> {
    pub(crate) walk: Absorbing<'a>,
    /// Of the transient states that the walk can reach, or of all of them.
    pub(crate) system: System<'a>,
    /// About how many solves are to come, which decides between factors and iteration.
    solves: usize,
    eliminated: OnceLock<Box<dyn Solver<Wide>>>,
    inverted: OnceLock<Box<dyn Solver<Wide>>>,
    exact: OnceLock<Box<dyn Solver<Fraction>>>,
}

impl<'a> FirstPassage<'a> {
    pub(crate) fn new(
        walk: Absorbing<'a>,
        has_all_states: bool,
        solves: usize,
        host: &Host,
    ) -> Self {
        Self {
            system: System::of_classes(&walk, |class| has_all_states || class.is_reachable, host),
            walk,
            solves,
            eliminated: OnceLock::new(),
            inverted: OnceLock::new(),
            exact: OnceLock::new(),
        }
    }

    pub(crate) fn host(&self) -> &Host {
        &self.system.host
    }

    pub(crate) fn floating_solver(&self, method: Method) -> Result<&dyn Solver<Wide>> {
        match method {
            Method::Elimination if self.system.suits_windows(self.solves) => Ok(&self.system),
            Method::Elimination => self.solver(&self.eliminated, method),
            Method::Inverse => self.solver(&self.inverted, method),
        }
    }

    pub(crate) fn exact_solver(&self) -> Result<&dyn Solver<Fraction>> {
        self.solver(&self.exact, Method::Elimination)
    }

    fn solver<'s, T: Solvable>(
        &self,
        cell: &'s OnceLock<Box<dyn Solver<T>>>,
        method: Method,
    ) -> Result<&'s dyn Solver<T>> {
        kept(cell, || T::solver(&self.system, method, self.solves)).map(Box::as_ref)
    }
}
