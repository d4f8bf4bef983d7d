//! Building a chain from its transitions, and checking that they are probabilities or rates.

mod advice;
mod assemble;
mod exit;
mod explore;
mod limits;
mod matrix;
mod options;
mod rates;
mod rows;
mod sums;
mod undirected;

use std::collections::HashMap;

pub(crate) use explore::{Explored, checked_weight};
pub(crate) use limits::{check_bulk, check_digits, check_size};
pub(crate) use options::{Amounts, Fault, Options, Site, weight_setters};
pub(crate) use rows::{Entries, Rows, exact_sum, zeros};

use crate::chain::{Chain, Names, composed};
use crate::error::{Error, Result};
use crate::message::{Warning, quoted};
use crate::number::Number;

/// Collects transitions and checks that they make a [`Chain`].
///
/// Each state's weights must sum to 1. A sum within 1e-9 of 1 is rescaled. So is one within 1e-6,
/// or within 2% if rounding of the written digits explains it, with a [`Warning`]; a question whose
/// answer hangs on what such a row lacks is then refused. If every sum is
/// near 100, the weights are percentages. A state without transitions is absorbing. A repeated
/// transition adds up if its row then sums to 1, or the weights are counts.
///
/// ```
/// use hedgewalk::ChainBuilder;
///
/// let mut builder = ChainBuilder::new().substochastic(true);
/// builder.edge("well", "well", "90%".parse()?).edge("well", "ill", "1/20".parse()?);
/// builder.edge("ill", "well", "0.5".parse()?);
/// let (chain, warnings) = builder.build()?;
/// assert_eq!(chain.name(2), "exit");
/// assert!(warnings.is_empty());
/// # Ok::<(), hedgewalk::Error>(())
/// ```
///
/// The options apply to a matrix too:
///
/// ```
/// use hedgewalk::ChainBuilder;
///
/// let counts = ndarray::array![[17.0, 3.0], [0.0, 5.0]];
/// let (chain, _) = ChainBuilder::try_from(&counts)?.normalize(true).build()?;
/// assert_eq!(chain.transition_count(), 3);
/// # Ok::<(), hedgewalk::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ChainBuilder {
    /// The first states are called by their numbers; `named` has the later ones.
    numbered: usize,
    named: HashMap<String, usize>,
    matrix: Option<Rows>,
    entries: Entries,
    options: Options,
}

impl ChainBuilder {
    /// A builder with no states yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A builder with `count` states, named by their numbers from 0.
    pub fn numbered(count: usize) -> Self {
        Self { numbered: count, ..Self::default() }
    }

    weight_setters!();

    /// The number of the state with this name, which is added if it is new.
    pub fn state(&mut self, name: &str) -> usize {
        let name = &*composed(name);
        let by_number = || Names::Numbered { first: 0 }.find(name, self.numbered);
        self.named.get(name).copied().or_else(by_number).unwrap_or_else(|| {
            let state = self.numbered.saturating_add(self.named.len());
            self.named.insert(name.to_owned(), state);
            state
        })
    }

    /// Adds a transition between two named states, and the states if they are new.
    pub fn edge(&mut self, from: &str, to: &str, weight: Number) -> &mut Self {
        let (from, to) = (self.state(from), self.state(to));
        self.transition(from, to, weight)
    }

    /// Adds a transition between two states given by number.
    pub fn transition(&mut self, from: usize, to: usize, weight: Number) -> &mut Self {
        self.entries.push(from, to, weight);
        self
    }

    /// The chain, and what had to be assumed to make it.
    ///
    /// # Errors
    /// If there are no states or too many; a transition is negative, or names a state that does
    /// not exist; a row's sum is not accepted; or `normalize` is set with `substochastic` or `rates`.
    pub fn build(self) -> Result<(Chain, Vec<Warning>)> {
        let Self { numbered, named, matrix, mut entries, options } = self;
        let options = Options { is_matrix: matrix.is_some(), ..options };
        let count = numbered.saturating_add(named.len());
        check_size(count, entries.weights.len())?;
        let mut states = entries.sources.iter().chain(&entries.targets);
        if let Some(state) = states.find(|&&state| state as usize >= count) {
            return Err(Error::invalid(format!(
                "state {state} is out of range; the states are numbered from 0 to {}",
                count - 1
            )));
        }
        let mut names = Names::Numbered { first: 0 };
        if !named.is_empty() {
            let mut listed: Vec<_> = (0..numbered).map(|state| state.to_string()).collect();
            listed.resize(count, String::new());
            named.into_iter().for_each(|(name, state)| listed[state] = name);
            names = Names::Listed(listed);
        }
        let mut warnings = Vec::new();
        let chain = match matrix {
            Some(rows) if entries.weights.is_empty() && count == numbered && !options.transpose => {
                options.finish(rows, names, &mut warnings)
            }
            matrix => {
                if let Some(rows) = matrix {
                    rows.entries().for_each(|(from, to, w)| entries.push(from, to, w.clone()));
                }
                options.assemble(entries, count, names, &mut warnings)
            }
        };
        Ok((chain.map_err(|fault| fault.error)?, warnings))
    }

    /// For callers who cannot be warned: what would need a warning is an error.
    fn build_unaltered(self) -> Result<Chain> {
        let (chain, warnings) = self.build()?;
        match warnings.iter().find(|warning| !warning.is_note()) {
            None => Ok(chain),
            Some(warning) => Err(Error::invalid(format!(
                "only a ChainBuilder accepts this, since it needs a warning: {warning}"
            ))),
        }
    }
}

impl Chain {
    /// The chain with these `(from, to, probability)` transitions. States are numbered as they
    /// first appear, so a walk starts at the first source.
    ///
    /// ```
    /// let chain = hedgewalk::Chain::from_edges([("in", "in", 0.75), ("in", "out", 0.25)])?;
    /// assert_eq!(chain.select("out")?, [1]);
    /// # Ok::<(), hedgewalk::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a probability is not finite, or [`ChainBuilder::build`] would fail or warn.
    pub fn from_edges<S: AsRef<str>>(edges: impl IntoIterator<Item = (S, S, f64)>) -> Result<Self> {
        let mut builder = ChainBuilder::new();
        for (from, to, probability) in edges {
            let (from, to) = (from.as_ref(), to.as_ref());
            let weight = Number::try_from(probability).map_err(|error| {
                Error::invalid(format!("from {} to {}: {error}", quoted(from), quoted(to)))
            })?;
            builder.edge(from, to, weight);
        }
        builder.build_unaltered()
    }
}
