//! How weights are to be understood, and where they go wrong.

use crate::error::Error;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Options {
    pub(crate) transpose: bool,
    pub(crate) normalize: bool,
    pub(crate) substochastic: bool,
    pub(crate) rates: bool,
    /// The weights are a matrix, whose diagonal holds no rate of its own.
    pub(crate) is_matrix: bool,
    /// Each edge runs both ways. It needs `normalize` or `rates`.
    pub(crate) undirected: bool,
    /// The file holds observations, and any weights in it are counts. It needs `normalize`.
    pub(crate) observed: bool,
    pub(crate) amounts: Amounts,
    /// The weights are a table whose layout its user has not stated, so a doubt about it is refused.
    pub(crate) may_ask: bool,
}

impl Options {
    /// Whether rows may sum to anything, so that no sum would show a stray number.
    pub(crate) fn takes_any_sum(self) -> bool {
        self.normalize || self.rates
    }
}

/// What a file says that its numbers are. It decides the advice, should they be no probabilities.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Amounts {
    #[default]
    Unsaid,
    /// Counts or other weights.
    Weights,
    Rates,
    /// It has none, and each edge weighs 1.
    Missing,
}

/// An error with the site of its cause among the weights, which a reader turns into a line.
#[derive(Debug)]
pub(crate) struct Fault {
    pub(crate) error: Error,
    pub(crate) site: Site,
}

/// A row, or an entry by its row and column, after any transposing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Site {
    Nowhere,
    Row(usize),
    /// With the number of entries for the same row and column that come before it.
    Entry(usize, usize, usize),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { error, site: Site::Nowhere }
    }
}
