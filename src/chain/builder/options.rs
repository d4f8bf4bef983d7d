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
    /// The rows are the choices of a decision process, which takes fewer settings.
    pub(crate) are_choices: bool,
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

/// The public setters of a type with a field `options`, which the builder and the reader share.
macro_rules! weight_setters {
    () => {
        /// Whether to turn every transition round, as for a matrix whose columns sum to 1.
        #[must_use]
        pub fn transpose(mut self, transpose: bool) -> Self {
            self.options.transpose = transpose;
            self
        }

        /// Whether the weights are counts, to be divided by their row's sum whatever that is.
        #[must_use]
        pub fn normalize(mut self, normalize: bool) -> Self {
            self.options.normalize = normalize;
            self
        }

        /// Whether all that a row lacks of 1, however little, leads to a state named `exit`, which
        /// becomes the chain's target.
        #[must_use]
        pub fn substochastic(mut self, substochastic: bool) -> Self {
            self.options.substochastic = substochastic;
            self
        }

        /// Whether the weights are rates, in continuous time. A matrix's diagonal may then be
        /// zero, or minus the rest of its row; with `substochastic`, any more than that leads to
        /// the exit. A matrix with such negative diagonals is taken for rates unasked, and so is a
        /// model checker's file that calls itself a CTMC.
        #[must_use]
        pub fn rates(mut self, rates: bool) -> Self {
            self.options.rates = rates;
            self
        }
    };
}
pub(crate) use weight_setters;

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
