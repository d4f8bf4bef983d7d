//! Questions about a chain, written once for floating and exact numbers.

mod answer;
mod distribution;
mod figures;
mod fundamental;
mod hitting;
mod lump;
mod posed;
mod question;
mod stationary;
#[cfg(test)]
mod tests;
mod variance;
mod walk;

pub use answer::{Answer, Ending, PerState};
pub use distribution::Distribution;
pub use figures::Figures;
pub use fundamental::Fundamental;
pub(crate) use lump::sum;
pub use question::Question;
pub use stationary::{ClosedClass, LongRun};
pub(crate) use walk::Walk;
