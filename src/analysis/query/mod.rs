//! What can be asked of a [`Problem`], each with the type of its answer.
//!
//! A query pays only for what it needs. Here no system is solved for the chance, and the mean takes
//! one solve, without its variance.
//!
//! ```
//! use hedgewalk::query::{EachState, Mean, Within};
//! use hedgewalk::{Chain, Question};
//!
//! let chain = Chain::from_edges([("a", "b", 1.0), ("b", "a", 0.5), ("b", "out", 0.5)])?;
//! let (within, means) = (Within(4.into()), EachState(Mean));
//! let problem = Question::new(&chain).exact().pose(&[&within, &means])?;
//! assert_eq!(problem.ask(&within)?.to_string(), "3/4");
//! assert_eq!(problem.ask(&means)?.to_vec_f64()?, [4.0, 3.0, 0.0]);
//! # Ok::<(), hedgewalk::Error>(())
//! ```

/// Evaluates the same code on a problem's factors in the kind of number that its question wants.
macro_rules! factored {
    ($problem:expr, $all_states:expr, |$factored:ident| $figure:expr) => {
        match $problem.question.is_exact {
            true => $problem.exact($all_states).and_then(|$factored| $figure),
            false => $problem.floating($all_states).and_then(|$factored| $figure),
        }
    };
}

mod passage;
mod reward;
mod structure;
mod time;

use std::iter::Sum;

pub use self::passage::{FundamentalMatrix, Mean, Reach};
pub(crate) use self::passage::{Slowest, Summary};
pub use self::reward::{Accrual, UntilTarget};
pub(crate) use self::structure::StandardErrors;
pub use self::structure::{LongRunShares, PassageTimes, Removal, Sensitivity};
pub(crate) use self::time::AtTime;
pub use self::time::{After, Quantiles, Within, WithinAndBeyond};
use super::Problem;
use super::hitting::MOST_ENDINGS;
pub use super::sensitivity::Effect;
pub use super::slopes::Measure;
use crate::chain::Absorbing;
use crate::error::Result;

/// Something to find out about a [`Problem`].
pub trait Query: Needs {
    /// What it comes to.
    type Output;

    #[doc(hidden)]
    fn evaluate(&self, problem: &Problem) -> Result<Self::Output>;
}

/// A query of any type, as a problem is told of it beforehand.
pub trait Needs {
    #[doc(hidden)]
    fn demand(&self) -> Demand {
        Demand::default()
    }
}

/// The same query from each of the chain's states, in place of the question's start.
#[derive(Clone, Debug)]
pub struct EachState<Q>(pub Q);

impl<Q: Needs> Needs for Option<Q> {
    fn demand(&self) -> Demand {
        self.as_ref().map(Q::demand).unwrap_or_default()
    }
}

/// A query that may be left out.
impl<Q: Query> Query for Option<Q> {
    type Output = Option<Q::Output>;

    fn evaluate(&self, problem: &Problem) -> Result<Self::Output> {
        self.as_ref().map(|query| query.evaluate(problem)).transpose()
    }
}

/// What a query wants of the system. Many solves speak for factors, and few for iteration.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Demand {
    /// It needs the states that the walk cannot reach, too.
    pub(super) all_states: bool,
    solves: usize,
    /// The solves that come once, and for each ending, if the walk has several endings.
    solves_with_endings: usize,
    solves_an_ending: usize,
    solves_a_state: usize,
}

/// Iteration takes about three times as long to certify a right-hand side that has zeros.
const SPARSE_SOLVE: usize = 3;

impl Demand {
    fn of(solves: usize) -> Self {
        Self { solves, ..Self::default() }
    }

    fn in_all_states(self) -> Self {
        Self { all_states: true, ..self }
    }

    pub(super) fn solves(&self, walk: &Absorbing) -> usize {
        let endings = walk.endings.len().min(MOST_ENDINGS);
        let for_endings = self.solves_with_endings + self.solves_an_ending * endings;
        let for_states = self.solves_a_state * walk.chain.state_count();
        self.solves + for_states + if endings > 1 { for_endings } else { 0 }
    }
}

impl Sum for Demand {
    fn sum<I: Iterator<Item = Self>>(demands: I) -> Self {
        demands.fold(Self::default(), |sum, own| Self {
            all_states: sum.all_states || own.all_states,
            solves: sum.solves + own.solves,
            solves_with_endings: sum.solves_with_endings + own.solves_with_endings,
            solves_an_ending: sum.solves_an_ending + own.solves_an_ending,
            solves_a_state: sum.solves_a_state + own.solves_a_state,
        })
    }
}
