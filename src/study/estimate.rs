//! What a simulation finds.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::number::{Quantity, UNIT_ROUNDOFF, Wide};

/// How to sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Sampling {
    /// Whole walks, from the start to the target.
    Direct,
    /// Multilevel splitting, which reaches times that no walk could.
    Splitting,
}

impl fmt::Display for Sampling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Direct => "direct",
            Self::Splitting => "splitting",
        })
    }
}

/// Whether a simulation bears the solver out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The solver's answer is within what chance explains.
    Agrees,
    /// It is not. That happens to a right answer at no more than the false-alarm rate.
    Disagrees,
    /// The simulation cannot tell, for the reason given.
    Inconclusive(String),
}

/// A simulated mean time, beside the solver's.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The method used.
    pub sampling: Sampling,
    /// The number of walks; for splitting, the walkers in each stage.
    pub walks: u64,
    /// All steps simulated.
    pub steps: u64,
    /// The simulated mean, unless splitting found none. Its error bound covers rounding only.
    pub mean: Option<Quantity>,
    /// The standard error of the mean, from the sample itself.
    pub standard_error: Option<Quantity>,
    /// The solver's answer.
    pub expected_steps: Quantity,
    /// How far the mean could have been from it and still agree. If that is as large as the
    /// answer itself, the walks were too few to show much.
    pub allowance: Option<Quantity>,
    /// Whether the two agree.
    pub verdict: Verdict,
    /// The most that the chance of [`Verdict::Disagrees`] can be, if the solver is right.
    pub false_alarm_rate: f64,
    /// Whether the chain has rates, so that all figures but `steps` are times.
    pub has_rates: bool,
}

impl Estimate {
    /// The ends of the 95% confidence interval: two standard errors either side of the mean.
    pub fn interval(&self) -> Option<(Quantity, Quantity)> {
        let (mean, error) =
            (self.mean.as_ref()?.to_wide()?, self.standard_error.as_ref()?.to_wide()?);
        Some((measured((mean - error * 2.0).max(Wide::ZERO)), measured(mean + error * 2.0)))
    }

    /// Whether the solver's answer lies outside that interval.
    pub(crate) fn misses(&self) -> bool {
        let solved = self.expected_steps.log10();
        self.interval().is_some_and(|(low, high)| {
            !(low.log10() - 1e-12..=high.log10() + 1e-12).contains(&solved)
        })
    }
}

pub(super) fn measured(value: Wide) -> Quantity {
    Quantity::rounded(value, UNIT_ROUNDOFF)
}
