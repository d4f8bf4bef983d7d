//! Monte Carlo estimates of the expected steps or time. Nothing here knows of the solver.
//!
//! Work comes in fixed pieces, each with a random stream of its own, and walkers step by integer
//! arithmetic only. With rates, each visit also draws its length, by a logarithm that is the same
//! everywhere. So a result depends on the seed alone, not on threads or on the processor.

mod alias;
mod course;
mod direct;
pub(crate) mod limits;
mod quarters;
mod splitting;
mod stages;

pub(crate) use course::Course;
pub(crate) use direct::{direct, lengths};
pub(crate) use splitting::{Splitting, split};

use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus as Random};

use crate::number::Wide;

/// The random stream of one piece of work.
fn stream(seed: u64, piece: u64) -> Random {
    let scrambled = SplitMix64::seed_from_u64(seed).next_u64();
    Random::seed_from_u64(SplitMix64::seed_from_u64(scrambled.wrapping_add(piece)).next_u64())
}

/// From 0 to below 1, by the top 53 of some random bits.
pub(crate) fn uniform(bits: u64) -> f64 {
    (bits >> 11) as f64 / (1u64 << 53) as f64
}

/// A simulated mean.
#[derive(Clone, Debug)]
pub(crate) struct Sample {
    pub(crate) walks: u64,
    /// All steps simulated.
    pub(crate) steps: u64,
    /// `None` if the simulation gave no estimate.
    pub(crate) mean: Option<Wide>,
    pub(crate) standard_error: Option<Wide>,
}
