//! The sparse Markov chain that every model becomes.

mod absorbing;
pub(crate) mod builder;
mod choices;
mod dropping;
pub(crate) mod graph;
mod names;
mod packed;
mod reward;
mod selection;
mod sparse;
pub(crate) mod walk;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use absorbing::{Absorbing, Class};
pub use choices::Best;
pub(crate) use choices::{Choices, UNDECIDED, Unfolding};
pub(crate) use dropping::Dropped;
pub(crate) use names::{Names, composed};
pub(crate) use packed::Packed;
pub use reward::Reward;
pub(crate) use reward::UnreadReward;
pub(crate) use selection::Conditions;
pub(crate) use sparse::Sparse;
pub(crate) use walk::Walk;

use crate::error::{Error, Result};
use crate::message::quoted;
use crate::number::{Number, Real, relative_bound};

/// The label of the initial states.
pub(crate) const INIT: &str = "init";

/// The weights that a transition was given, in order, by its source and target.
pub(crate) type Repeats = BTreeMap<(usize, usize), Vec<Number>>;

/// The weight that each row lacks, where that was put down to rounding. It could as well be a way
/// out.
pub(crate) type Shortfalls = Vec<(usize, Number)>;

/// A finite Markov chain, held exactly. It moves in steps, or at [rates](Chain::has_rates).
///
/// States are numbered from 0 in the order of their source, and each has a name. Make one with
/// [`Chain::from_edges`], [`Chain::explore`], a [`ChainBuilder`](crate::ChainBuilder), a
/// [`Reader`](crate::format::Reader), or from a matrix of nalgebra or ndarray:
///
/// ```
/// use hedgewalk::{Chain, Question, ndarray::array};
///
/// let chain = Chain::try_from(&array![[0.5, 0.5], [0.0, 1.0]])?;
/// assert_eq!(Question::new(&chain).fundamental_matrix()?.to_array2()?, array![[2.0]]);
/// # Ok::<(), hedgewalk::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Chain {
    /// Positive weights, sorted by column and without repeats. A transition's probability is its
    /// weight over its row's sum, so rescaling a row costs nothing and loses nothing. A state
    /// with an empty row is absorbing.
    pub(crate) weights: Sparse<Number>,
    /// The weights are rates. Those probabilities are then the jump chain's, and a visit lasts
    /// for an exponential time whose mean is 1 over the row's sum.
    pub(crate) has_rates: bool,
    /// Some weights are irrational, and are held to more digits than any float has.
    pub(crate) is_rounded: bool,
    pub(crate) names: Names,
    pub(crate) conditions: Option<Conditions>,
    /// Named sets of states.
    pub(crate) labels: Vec<(String, Vec<usize>)>,
    /// The model's own starts, with positive weights. Without any, a walk starts in state 0.
    pub(crate) initial: Vec<(usize, Number)>,
    /// The model's own target, if it has one: the way out of a maze, or the missing mass.
    pub(crate) exits: Vec<usize>,
    /// Absorbing states where the walk has failed: a maze's avoided cells and its other exits.
    pub(crate) failures: Vec<usize>,
    pub(crate) rewards: Vec<(String, Reward)>,
    pub(crate) unread_rewards: Vec<UnreadReward>,
    pub(crate) dropped: Dropped,
    /// The transitions that were given more than once, by which their rewards are averaged.
    pub(crate) repeats: Repeats,
    pub(crate) shortfalls: Shortfalls,
    /// Those of a decision process, whose `weights` only show which transitions there are.
    pub(crate) choices: Option<Arc<Choices>>,
    /// The states for which the strategy that it follows has no action.
    pub(crate) undecided: Vec<usize>,
}

impl Chain {
    pub(crate) fn new(weights: Sparse<Number>, names: Names) -> Self {
        debug_assert!((0..weights.row_count()).all(|row| {
            weights.columns(row).is_sorted_by(|left, right| left < right)
                && weights.values(row).iter().all(|w| !w.is_zero() && !w.is_negative())
        }));
        Self {
            weights,
            has_rates: false,
            is_rounded: false,
            names,
            conditions: None,
            labels: Vec::new(),
            initial: Vec::new(),
            exits: Vec::new(),
            failures: Vec::new(),
            rewards: Vec::new(),
            unread_rewards: Vec::new(),
            dropped: Dropped::default(),
            repeats: Repeats::new(),
            shortfalls: Vec::new(),
            choices: None,
            undecided: Vec::new(),
        }
    }

    /// The chain on some ascending `states`, which it never leaves if it rests in those that `stop`
    /// it.
    pub(crate) fn restricted(&self, states: &[usize], stop: impl Fn(usize) -> bool + Sync) -> Self {
        let mut places = vec![0; self.state_count()];
        states.iter().zip(0..).for_each(|(&state, place)| places[state] = place);
        let length = |place: usize| {
            if stop(states[place]) { 0 } else { self.weights.span(states[place]).len() }
        };
        let fill = |place: usize, columns: &mut [u32], values: &mut [Number]| {
            columns[0] = place as u32;
            for (at, (to, weight)) in
                self.weights.row(states[place]).take(length(place)).enumerate()
            {
                (columns[at], values[at]) = (places[to], weight.clone());
            }
        };
        let (weights, _) =
            Sparse::from_rows(states.len(), (Number::ONE, ()), |at| length(at).max(1), fill);
        self.with_weights(weights)
    }

    /// A chain of the same kind, with nothing but these weights.
    pub(crate) fn with_weights(&self, weights: Sparse<Number>) -> Self {
        let plain = Self::new(weights, Names::Numbered { first: 0 });
        Self { has_rates: self.has_rates, is_rounded: self.is_rounded, ..plain }
    }

    /// Fails if no answer could be an exact fraction.
    pub(crate) fn check_exact(&self) -> Result<()> {
        match self.is_rounded {
            true => Err(Error::invalid(
                "some weights are irrational, so no answer is a fraction; leave out {exact}",
            )),
            false => Ok(()),
        }
    }

    /// Whether it is a continuous-time chain (CTMC). Whatever would count steps is then a real
    /// time in the rates' own unit, and a reward in a state is earned for each unit of time.
    ///
    /// ```
    /// use hedgewalk::{ChainBuilder, Question};
    ///
    /// let mut builder = ChainBuilder::new().rates(true);
    /// builder.edge("new", "worn", "0.5".parse()?).edge("worn", "failed", 4.into());
    /// let (chain, _) = builder.build()?;
    /// assert!(chain.has_rates());
    /// assert_eq!(Question::new(&chain).exact().solve()?.expected_steps().to_string(), "9/4");
    /// # Ok::<(), hedgewalk::Error>(())
    /// ```
    pub fn has_rates(&self) -> bool {
        self.has_rates
    }

    /// The number of states.
    pub fn state_count(&self) -> usize {
        self.weights.row_count()
    }

    /// The number of transitions with a positive probability. A state that was given none has none.
    pub fn transition_count(&self) -> usize {
        self.choices.as_ref().map_or(&self.weights, |choices| &choices.rows).entry_count()
    }

    /// What a state is called.
    ///
    /// # Panics
    /// If there is no such state.
    pub fn name(&self, state: usize) -> Cow<'_, str> {
        assert!(state < self.state_count(), "there is no state {state}");
        self.names.of(state)
    }

    /// The states that can follow `state`, ascending, with their exact probabilities. An absorbing
    /// state follows itself. With rates, these are the chances of the next jump.
    ///
    /// ```
    /// use hedgewalk::maze::{Corridor, Rule};
    ///
    /// let chain = Corridor::new(1)?.chain(Rule::Rct2);
    /// let shown = |(to, probability)| format!("{} {probability}", chain.name(to));
    /// let steps: Vec<_> = chain.transitions(1).map(shown).collect();
    /// assert_eq!(steps, ["inlet(1) 0.75", "exit 0.25"]);
    /// # Ok::<(), hedgewalk::Error>(())
    /// ```
    ///
    /// # Panics
    /// If there is no such state.
    pub fn transitions(&self, state: usize) -> impl Iterator<Item = (usize, Number)> {
        assert!(state < self.state_count(), "there is no state {state}");
        let stay = self.weights.span(state).is_empty().then_some((state, Number::ONE));
        self.probabilities(state).map(|(to, p)| (to, Number::from_fraction(p))).chain(stay)
    }

    /// The same number, if there is such a state.
    pub(crate) fn check_state(&self, state: usize) -> Result<usize> {
        let last = self.state_count() - 1;
        (state <= last).then_some(state).ok_or_else(|| {
            Error::invalid(format!("there is no state {state}; they are numbered from 0 to {last}"))
        })
    }

    /// The reward structure of this name that the chain's file holds, or else the one at this
    /// position, from 1.
    ///
    /// # Errors
    /// If there is none, and the message then lists those that there are; or if a part of it could
    /// not be read.
    pub fn reward(&self, name: &str) -> Result<&Reward> {
        // With a structure left out, the positions of the others are no longer the file's.
        let is_position = name.parse::<usize>().is_ok() && named(&self.rewards, name).is_none();
        let mut unread = self.unread_rewards.iter();
        if let Some(unread) = unread.find(|unread| is_position || unread.is_called(name)) {
            return Err(unread.refusal());
        }
        let by_position =
            || Some(&self.rewards.get(name.parse::<usize>().ok()?.checked_sub(1)?)?.1);
        named(&self.rewards, name).or_else(by_position).ok_or_else(|| {
            let known: Vec<_> = self.rewards.iter().map(|(known, _)| quoted(known)).collect();
            let hint = match known.as_slice() {
                [] => "the model has none, so give a file of rewards".to_owned(),
                known => format!("the model has {}", known.join(", ")),
            };
            Error::invalid(format!("there is no reward called {}; {hint}", quoted(name)))
        })
    }

    /// The transitions out of `state`, with their probabilities.
    #[inline]
    pub(crate) fn probabilities<T: Real>(&self, state: usize) -> impl Iterator<Item = (usize, T)> {
        self.probabilities_where(state, |_| true)
    }

    /// Those of them whose target passes the test.
    #[inline]
    pub(crate) fn probabilities_where<T: Real>(
        &self,
        state: usize,
        test: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = (usize, T)> {
        let total: T = self.total(state);
        let chosen = self.weights.row(state).filter(move |&(to, _)| test(to));
        chosen.map(move |(to, w)| (to, T::from_number(w).over(&total)))
    }

    /// The sum of a state's weights.
    #[inline]
    pub(crate) fn total<T: Real>(&self, state: usize) -> T {
        T::sum_in_parts(self.weights.values(state).iter().map(T::from_number))
    }

    /// The relative error of a floating total or probability, or of any sum of those in one row. It
    /// takes a pass over all rows.
    pub(crate) fn row_bound(&self) -> f64 {
        relative_bound(Number::share_roundings(self.weights.widest_row()))
    }

    /// The mean length of a visit to a state that has transitions.
    pub(crate) fn holding_time<T: Real>(&self, state: usize) -> T {
        if self.has_rates { T::one().over(&self.total(state)) } else { T::one() }
    }

    /// The transitions to other states, with their weights.
    pub(crate) fn departures(
        &self,
        state: usize,
    ) -> impl Iterator<Item = (usize, &Number)> + Clone {
        self.weights.row(state).filter(move |&(to, _)| to != state)
    }

    /// The sum of their weights.
    pub(crate) fn leaving<T: Real>(&self, state: usize) -> T {
        T::sum_in_parts(self.departures(state).map(|(_, weight)| T::from_number(weight)))
    }

    pub(crate) fn is_absorbing(&self, state: usize) -> bool {
        self.departures(state).next().is_none()
    }
}

/// The label or reward of this name. PRISM's files spell one that is a keyword with a final `_`.
fn named<'a, T>(items: &'a [(String, T)], name: &str) -> Option<&'a T> {
    let exact = items.iter().find(|(known, _)| known == name);
    let escaped = || items.iter().find(|(known, _)| known.strip_suffix('_') == Some(name));
    exact.or_else(escaped).map(|(_, item)| item)
}
