//! The best strategy of a decision process, with a bound that holds for the optimum itself.
//!
//! [`graph`] finds where a figure is 0, 1 or infinite, and where a strategy could idle. Each of the
//! [`objectives`] so becomes a [`task`] in which every strategy that counts comes to an end. That is
//! solved one strongly connected [`block`] at a time, by policy iteration. A horizon takes
//! backward [`induction`] instead.

mod graph;
mod limits;

mod block;
mod induction;
mod task;

mod objectives;
mod process;
mod question;
#[cfg(test)]
mod tests;

pub(crate) use induction::{Horizon, Stretch};
pub(crate) use objectives::Optimiser;
pub use process::{Action, Process};
pub use question::{Decision, Objective, Strategy};
pub(crate) use task::Optimum;
