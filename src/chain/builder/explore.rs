//! A chain from a function that gives each state's moves.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fmt::{Debug, Display};
use std::hash::Hash;

use super::ChainBuilder;
use crate::chain::Chain;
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
        let mut builder = Self::new();
        let mut numbers = HashMap::from([(start.clone(), 0)]);
        let mut states = vec![start];
        let mut from = 0;
        while from < states.len() {
            for (next, weight) in moves(&states[from]) {
                let weight = checked(weight.try_into(), &states[from], &next)?;
                if weight.is_zero() {
                    continue;
                }
                let to = match numbers.entry(next) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(new) => {
                        states.push(new.key().clone());
                        *new.insert(states.len() - 1)
                    }
                };
                builder.transition(from, to, weight);
                check_size(states.len(), builder.entries.weights.len(), &states[from])?;
            }
            from += 1;
        }
        drop(numbers);
        states.iter().try_for_each(|state| builder.add_new(state))?;
        Ok(builder)
    }

    fn add_new(&mut self, state: &dyn Debug) -> Result<()> {
        let (name, next) = (name(state), self.named.len());
        if self.state(&name) == next {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "two states print as {}; make Debug tell them apart",
            quoted(&name)
        )))
    }
}

fn name(state: &dyn Debug) -> String {
    let text = format!("{state:?}");
    text.strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .map_or(text.clone(), str::to_owned)
}

fn checked(
    weight: Result<Number, impl Display>,
    from: &dyn Debug,
    to: &dyn Debug,
) -> Result<Number> {
    let fault = match weight {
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
