//! A decision process from a function that offers each state's actions.

use std::borrow::Cow;
use std::fmt::{Debug, Display};
use std::hash::Hash;

use super::{Decision, Objective};
use crate::analysis::Question;
use crate::chain::builder::{Explored, checked_weight};
use crate::chain::{Best, Chain, Names, Reward, Unfolding};
use crate::error::Result;
use crate::number::Number;

/// A Markov decision process: a chain in whose states there is a choice of actions.
///
/// ```
/// use hedgewalk::{Action, Best, Objective, Process};
///
/// // One turn of Pig: roll on and risk a 1, or hold and keep the total.
/// let turn = Process::explore(Some(0), |&total| match total {
///     Some(total @ ..100) => vec![
///         Action::new("roll", (1..=6).map(|die| ((die > 1).then_some(total + die), 1))),
///         Action::new("hold", [(None, 1)]).earning(total.into()),
///     ],
///     Some(total) => vec![Action::new("hold", [(None, 1)]).earning(total.into())],
///     None => vec![],
/// })?;
/// let strategy = turn.decide(Best::Max, Objective::Reward).solve()?;
/// assert_eq!(format!("{:.4}", strategy.value()), "8.142");
/// assert_eq!(strategy.action(turn.select("Some(21)")?[0]).unwrap(), "hold");
/// # Ok::<(), hedgewalk::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Process {
    pub(super) chain: Chain,
    pub(super) reward: Reward,
}

/// One thing that can be done in a state.
#[derive(Clone, Debug)]
#[must_use]
pub struct Action<S, W> {
    name: String,
    moves: Vec<(S, W)>,
    earning: Number,
}

impl<S, W> Action<S, W> {
    /// The states that can follow, with weights as in [`Chain::explore`].
    pub fn new(name: impl Display, moves: impl IntoIterator<Item = (S, W)>) -> Self {
        Self { name: name.to_string(), moves: moves.into_iter().collect(), earning: Number::ZERO }
    }

    /// With a reward, or a cost, each time that it is taken.
    pub fn earning(self, earning: Number) -> Self {
        Self { earning, ..self }
    }
}

impl Process {
    /// All states that some strategy reaches from `start`, which is state 0. A state without an action
    /// is an ending.
    ///
    /// # Errors
    /// As for [`Chain::explore`].
    pub fn explore<S, W, A>(start: S, mut actions: impl FnMut(&S) -> A) -> Result<Self>
    where
        S: Clone + Eq + Hash + Debug,
        W: TryInto<Number, Error: Display>,
        A: IntoIterator<Item = Action<S, W>>,
    {
        let mut explored = Explored::new(start);
        let (mut choices, mut earnings) = (Vec::new(), Vec::new());
        while let Some((from, state)) = explored.next() {
            for (position, Action { name, moves, earning }) in
                actions(&state).into_iter().enumerate()
            {
                for (next, weight) in moves {
                    explored.add(choices.len(), checked_weight(weight, &state, &next)?, next)?;
                }
                choices.push((from, name));
                earnings.push((from, position, earning));
            }
        }
        let (names, entries) = explored.finish()?;
        let mut unfolding = Unfolding::new(names.len(), Names::Listed(names));
        choices.iter().for_each(|(state, action)| _ = unfolding.add(*state, action));
        let chain = entries.into_process(&unfolding)?;
        let first =
            |state: usize| chain.choices.as_ref().map_or(0, |choices| choices.of(state).start);
        let per_choice =
            earnings.into_iter().map(|(state, at, earned)| (state, first(state) + at, earned));
        Ok(Self { reward: Reward { per_choice: per_choice.collect(), ..Reward::new() }, chain })
    }

    /// The number of states.
    pub fn state_count(&self) -> usize {
        self.chain.state_count()
    }

    /// As [`Chain::name`].
    pub fn name(&self, state: usize) -> Cow<'_, str> {
        self.chain.name(state)
    }

    /// As [`Chain::select`].
    ///
    /// # Errors
    /// If no state is called so.
    pub fn select(&self, text: &str) -> Result<Vec<usize>> {
        self.chain.select(text)
    }

    /// Asks for the strategy that makes a figure least or greatest.
    pub fn decide(&self, best: Best, objective: Objective) -> Decision<'_> {
        let question = Question::new(&self.chain);
        Decision { question, best, objective, reward: &self.reward, horizon: None, discount: None }
    }
}
