//! A question, the problem that it poses, and the [queries](query) that are evaluated on that.
//!
//! Each figure is written once, for floating and exact numbers. Those of the walk to its target are
//! methods of `Factored`. Figures
//! about a time come from `transient`.

mod accounting;
mod answer;
mod course;
mod distribution;
mod earnings;
mod factored;
mod figures;
mod fundamental;
mod hitting;
mod lump;
mod passages;
mod problem;
pub mod query;
mod question;
mod rounding;
mod sensitivity;
mod slopes;
mod stationary;
mod stepwise;
#[cfg(test)]
mod tests;
mod trace;
mod variance;

pub use accounting::{Accounting, Counting};
pub use answer::{Answer, Ending, PerState};
pub(crate) use course::{Course, Stand};
pub use distribution::Distribution;
pub use earnings::Accrued;
pub use figures::Figures;
pub use fundamental::Fundamental;
pub(crate) use lump::sum;
pub use problem::Problem;
pub use question::Question;
pub use stationary::{ClosedClass, LongRun};
pub use trace::Trace;
