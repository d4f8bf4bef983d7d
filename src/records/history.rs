//! Who was in which state when, and the rates that are made of that.

use nalgebra::DMatrix;

use crate::chain::{Chain, Sparse};
use crate::message::{Warning, quoted};
use crate::number::{Fraction, Number};

/// A line of a log, with its texts by their numbers.
#[derive(Clone, Copy)]
pub(crate) struct Observation {
    pub(crate) subject: u32,
    pub(crate) time: u32,
    pub(crate) line: u32,
    pub(crate) state: u32,
}

/// The state of an observation that is missing, or at which the watching ends.
pub(crate) const UNSEEN: u32 = u32::MAX;

pub(crate) struct History<'a> {
    /// Its weights count the pairs of states that were seen in succession.
    pub(crate) pairs: &'a Chain,
    /// By subject and then by time, with the states of that chain.
    pub(crate) entries: &'a [Observation],
    /// Ascending. An entry's time is a place among them.
    pub(crate) times: &'a [f64],
    /// How much of that is one unit of the rates.
    pub(crate) unit: u32,
}

/// The likeliest rates, and how sure they are.
#[derive(Clone, Debug)]
pub(crate) struct Estimate {
    /// Each with its source and target, in the order of those.
    pub(crate) rates: Vec<(usize, usize, Number)>,
    pub(crate) log_likelihood: f64,
    pub(crate) basis: Basis,
    pub(crate) warnings: Vec<Warning>,
}

#[derive(Clone, Debug)]
pub(crate) enum Basis {
    /// Each rate's count, and the time spent in each state. The rates are independent.
    Events { counts: Vec<u64>, exposure: Vec<Fraction> },
    /// The covariance of the rates' logarithms.
    Visits(DMatrix<f64>),
}

impl History<'_> {
    /// Each observation with the next of its subject.
    pub(super) fn successive(&self) -> impl Iterator<Item = [Observation; 2]> {
        self.entries
            .windows(2)
            .filter(|two| two[0].subject == two[1].subject)
            .map(|two| [two[0], two[1]])
    }

    pub(super) fn name(&self, (from, to): (usize, usize)) -> String {
        format!("from {} to {}", quoted(&self.pairs.name(from)), quoted(&self.pairs.name(to)))
    }
}

impl Estimate {
    /// The variance of Σ slope · ln rate.
    pub(crate) fn variance(&self, slopes: &[f64]) -> f64 {
        match &self.basis {
            Basis::Events { counts, .. } => {
                slopes.iter().zip(counts).map(|(slope, &count)| slope * slope / count as f64).sum()
            }
            Basis::Visits(covariance) => {
                let slopes = nalgebra::DVector::from_column_slice(slopes);
                slopes.dot(&(covariance * &slopes))
            }
        }
    }

    /// The standard error of a rate's logarithm.
    pub(crate) fn spread(&self, rate: usize) -> f64 {
        match &self.basis {
            Basis::Events { counts, .. } => (counts[rate] as f64).sqrt().recip(),
            Basis::Visits(covariance) => covariance[(rate, rate)].sqrt(),
        }
    }
}

impl Chain {
    /// The same states with these positive rates, which are in the order of their sources and targets.
    pub(crate) fn with_rates(&self, rates: &[(usize, usize, Number)]) -> Self {
        let weights =
            Sparse::from_entries(self.state_count(), Number::ONE, || rates.iter().cloned());
        let Self { labels, initial, exits, failures, dropped, conditions, .. } = self.clone();
        Self {
            has_rates: true,
            labels,
            initial,
            exits,
            failures,
            dropped,
            conditions,
            ..Self::new(weights, self.names.clone())
        }
    }
}
