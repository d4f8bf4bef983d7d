//! How long until a random walk gets out? This is the hitting time, first-passage time or mean time
//! to failure (MTTF) of an absorbing Markov chain.
//!
//! Build a [`Chain`] from edges, from a matrix, from a [file](mod@format) or from a [maze]. Ask a
//! [`Question`] of it. Every figure comes back as a [`Quantity`]: an exact fraction, or a float of
//! any magnitude with a guaranteed error bound.
//!
//! ```
//! use hedgewalk::{Chain, Question};
//!
//! // 1 − 1e-20 is 1 in a double, so I − P is singular for a solver that subtracts.
//! let chain = Chain::from_edges([("a", "b", 1.0), ("b", "a", 1.0), ("b", "out", 1e-20)])?;
//! let answer = Question::new(&chain).solve()?;
//! assert_eq!(answer.expected_steps().to_string(), "2e20");
//! assert!(answer.expected_steps().error_bound() < 1e-14);
//! # Ok::<(), hedgewalk::Error>(())
//! ```
//!
//! | To find | Use |
//! |---|---|
//! | Times, chances, endings, rewards | [`Question::solve`] |
//! | Quantiles, and chances within T steps | [`Question::distribution`] |
//! | Just some figures, at no more than their cost | [`Question::pose`], and the types in [`query`] |
//! | A table over time | [`Question::trace`] |
//! | Rewards with a horizon or a discount | [`Question::accrued`] |
//! | (I − P)⁻¹ | [`Question::fundamental_matrix`] |
//! | Stationary distributions | [`LongRun`] |
//! | A Monte Carlo check | [`study::Simulation`] |
//! | The winner of a rook or subtraction game | [`game`] |
//! | All that a command does, as text or JSON | [`report`] |
//!
//! Work runs on rayon's current thread pool, and results do not depend on its size. The feature
//! `plot` adds pictures and `cli` the command line; both are on by default.

mod message;

mod error;
mod host;
mod parallel;
mod text;

mod number;

mod chain;

mod solve;

mod transient;

mod analysis;
mod simulate;

mod decision;
mod language;
mod records;

mod check;

pub mod game;
pub mod maze;

pub mod study;

pub mod format;

#[cfg(feature = "plot")]
pub mod plot;

pub mod report;

#[cfg(test)]
mod testing;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

pub use analysis::{
    Accounting, Accrued, Answer, ClosedClass, Counting, Distribution, Ending, Figures, Fundamental,
    LongRun, PerState, Problem, Question, Trace, query,
};
pub use chain::builder::ChainBuilder;
pub use chain::{Best, Chain, Reward};
pub use decision::{Action, Decision, Objective, Process, Strategy};
pub use error::{Error, ErrorKind, Result};
pub use host::{Event, Host};
#[doc(hidden)]
pub use host::{InMemoryTable, Values};
pub use message::{Remedy, Warning};
pub use number::{Number, Quantity};
pub use solve::Method;
// The versions whose matrices and vectors this crate takes and gives.
pub use {nalgebra, ndarray};
