//! Questions about a chain, written once for floating and exact numbers.

mod absorbing;
mod accounting;
mod answer;
mod distribution;
mod early;
mod earnings;
mod evolution;
mod factored;
mod figures;
mod fundamental;
mod hitting;
mod lump;
pub(crate) mod passages;
mod problem;
mod question;
mod rounding;
mod sensitivity;
mod slopes;
mod stationary;
#[cfg(test)]
mod tests;
mod trace;
mod variance;

pub use accounting::{Accounting, Counting};
pub use answer::{Answer, Ending, PerState};
pub use distribution::Distribution;
pub use earnings::Accrued;
pub use figures::Figures;
pub use fundamental::Fundamental;
pub(crate) use lump::sum;
pub(crate) use problem::Problem;
pub use question::Question;
pub(crate) use sensitivity::Effect;
pub(crate) use slopes::Measure;
pub use stationary::{ClosedClass, LongRun};
pub use trace::Trace;
