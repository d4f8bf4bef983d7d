//! A chain from a function that gives each state's moves.

use std::collections::{HashMap, HashSet};
use std::fmt::{Debug, Display};
use std::hash::Hash;

use super::{ChainBuilder, Entries, Options};
use crate::chain::{Chain, Unfolding, composed};
use crate::error::{Error, Result};
use crate::message::{grouped, quoted};
use crate::number::Number;

/// A function that reaches more is likely to have no end.
const MOST_STATES: usize = 10_000_000;

impl Chain {
    /// The chain of all states that `moves` reaches from `start`.
    ///
    /// `moves` gives the states that can follow one, each with its weight, and nothing where the
    /// walk ends. If all weights are whole numbers, they are in proportion. Otherwise they are
    /// probabilities. It is called once for each state, in the order of their numbers. A state is
    /// called what `{:?}` prints, but a string has no quotes.
    ///
    /// ```
    /// use hedgewalk::{Chain, Question};
    ///
    /// // Snakes and ladders on twenty squares. A throw past the end is lost.
    /// let jump = |square| match square { 3 => 11, 6 => 17, 14 => 4, 19 => 8, other => other };
    /// let game = Chain::explore(0, |&square| {
    ///     let throws = (1..=6).filter(move |_| square < 20);
    ///     throws.map(move |die| (if square + die > 20 { square } else { jump(square + die) }, 1))
    /// })?;
    /// let turns = Question::new(&game).to(game.select("20")?).solve()?;
    /// assert_eq!(format!("{:.4}", turns.expected_steps()), "13.67");
    /// # Ok::<(), hedgewalk::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a weight is negative or not finite, probabilities do not sum to 1, or there are more than
    /// 10,000,000 states.
    pub fn explore<S, W, M>(start: S, moves: impl FnMut(&S) -> M) -> Result<Self>
    where
        S: Clone + Eq + Hash + Debug,
        W: TryInto<Number, Error: Display>,
        M: IntoIterator<Item = (S, W)>,
    {
        let builder = ChainBuilder::explore(start, moves)?;
        let are_whole = builder.entries.weights.iter().all(Number::is_whole);
        builder.normalize(are_whole).build_unaltered()
    }
}

impl ChainBuilder {
    /// As [`Chain::explore`], so that options can say what the weights are.
    ///
    /// ```
    /// use hedgewalk::{ChainBuilder, Question};
    ///
    /// let failures = |&working: &u32| (working > 0).then(|| (working - 1, 0.5 * f64::from(working)));
    /// let (chain, _) = ChainBuilder::explore(3, failures)?.rates(true).build()?;
    /// assert_eq!(Question::new(&chain).exact().solve()?.expected_steps().to_string(), "11/3");
    /// # Ok::<(), hedgewalk::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a weight is negative or not finite, or there are more than 10,000,000 states.
    pub fn explore<S, W, M>(start: S, mut moves: impl FnMut(&S) -> M) -> Result<Self>
    where
        S: Clone + Eq + Hash + Debug,
        W: TryInto<Number, Error: Display>,
        M: IntoIterator<Item = (S, W)>,
    {
        let mut explored = Explored::new(start);
        while let Some((from, state)) = explored.next() {
            for (next, weight) in moves(&state) {
                explored.add(from, checked_weight(weight, &state, &next)?, next)?;
            }
        }
        let (names, entries) = explored.finish()?;
        let mut builder = Self { entries, ..Self::new() };
        names.iter().for_each(|name| _ = builder.state(name));
        Ok(builder)
    }
}

/// The states that a function has reached, and the entries that lead to them.
pub(crate) struct Explored<S> {
    numbers: HashMap<S, usize>,
    states: Vec<S>,
    done: usize,
    entries: Entries,
}

impl<S: Clone + Eq + Hash + Debug> Explored<S> {
    pub(crate) fn new(start: S) -> Self {
        Self {
            numbers: HashMap::from([(start.clone(), 0)]),
            states: vec![start],
            done: 0,
            entries: Entries::default(),
        }
    }

    /// The next state to go on from, with its number.
    pub(crate) fn next(&mut self) -> Option<(usize, S)> {
        let state = self.states.get(self.done)?.clone();
        self.done += 1;
        Some((self.done - 1, state))
    }

    pub(crate) fn add(&mut self, row: usize, weight: Number, next: S) -> Result<()> {
        if weight.is_zero() {
            return Ok(());
        }
        let to = *self.numbers.entry(next).or_insert_with_key(|new| {
            self.states.push(new.clone());
            self.states.len() - 1
        });
        self.entries.push(row, to, weight);
        check_size(self.states.len(), self.entries.weights.len(), &self.states[to])
    }

    /// With each state's name.
    pub(crate) fn finish(self) -> Result<(Vec<String>, Entries)> {
        drop(self.numbers);
        let names: Vec<_> =
            self.states.iter().map(|state| composed(&name(state)).into_owned()).collect();
        let mut seen = HashSet::new();
        if let Some(twin) = names.iter().find(|&name| !seen.insert(name)) {
            return Err(Error::invalid(format!(
                "two states print as {}; make Debug tell them apart",
                quoted(twin)
            )));
        }
        Ok((names, self.entries))
    }
}

impl Entries {
    /// The process in which each row is a choice. Whole weights are in proportion, as in a chain.
    pub(crate) fn into_process(self, unfolding: &Unfolding) -> Result<Chain> {
        let options =
            Options { normalize: self.weights.iter().all(Number::is_whole), ..Options::default() };
        let mut warnings = Vec::new();
        let process = options.assemble_choices(self, unfolding, &mut warnings)?;
        match warnings.iter().find(|warning| !warning.is_note()) {
            Some(warning) => {
                Err(Error::invalid(format!("some probabilities do not sum to 1: {warning}")))
            }
            None => Ok(process),
        }
    }
}

fn name(state: &dyn Debug) -> String {
    let text = format!("{state:?}");
    text.strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .map_or(text.clone(), str::to_owned)
}

pub(crate) fn checked_weight(
    weight: impl TryInto<Number, Error: Display>,
    from: &dyn Debug,
    to: &dyn Debug,
) -> Result<Number> {
    let fault = match weight.try_into() {
        Ok(weight) if !weight.is_negative() => return Ok(weight),
        Ok(weight) => format!("the weight {} is negative", weight.shown()),
        Err(fault) => fault.to_string(),
    };
    Err(Error::invalid(format!("from {} to {}: {fault}", quoted(&name(from)), quoted(&name(to)))))
}

fn check_size(states: usize, transitions: usize, latest: &dyn Debug) -> Result<()> {
    if states <= MOST_STATES {
        return super::check_size(states, transitions);
    }
    Err(Error::limit(format!(
        "the moves reach more states than the limit of {}, such as {}; let the walk end somewhere",
        grouped(MOST_STATES),
        quoted(&name(latest))
    )))
}
