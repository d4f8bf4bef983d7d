//! How long until a random walk gets out?

mod error;
mod file;
mod memory;
mod progress;

mod number;

mod chain;

mod solve;

mod analysis;
mod simulate;

pub mod game;
pub mod maze;

pub mod study;

pub mod format;

#[cfg(feature = "plot")]
pub mod plot;

#[cfg(test)]
mod testing;

pub use analysis::{
    Answer, ClosedClass, Distribution, Ending, Figures, Fundamental, LongRun, PerState, Question,
};
pub use chain::builder::*;
pub use chain::{Chain, Reward};
pub use error::{Error, ErrorKind, Result};
pub use number::{Number, Quantity};
pub use progress::Progress;
pub use solve::Method;
