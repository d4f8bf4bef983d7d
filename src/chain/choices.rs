//! What makes a chain a decision process: several rows for a state, of which a strategy picks one.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::{Chain, Names, Reward, Sparse};
use crate::error::{Error, Result};
use crate::message::quoted;
use crate::number::{Fraction, Number};

/// In a strategy, the pick of a state for which it says nothing.
pub(crate) const UNDECIDED: u32 = u32::MAX;

/// Which way a strategy is to push a figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Best {
    /// As low as possible.
    Min,
    /// As high as possible.
    Max,
}

/// Every state has at least one choice, and every choice at least one outcome.
#[derive(Debug)]
pub(crate) struct Choices {
    /// State s has the choices `first[s]..first[s + 1]`.
    first: Vec<u32>,
    /// For each choice, weights as in a chain's row.
    pub(crate) rows: Sparse<Number>,
    /// For each choice, its place among the `names`.
    pub(crate) actions: Vec<u32>,
    names: Vec<String>,
}

/// A process while it is read. Each choice is one more state, so its row is checked like any other.
#[derive(Clone, Debug)]
pub(crate) struct Unfolding {
    pub(crate) states: usize,
    names: Names,
    /// Each choice's state and action.
    choices: Vec<(usize, String)>,
}

impl Best {
    pub(crate) fn opposite(self) -> Self {
        if self == Self::Min { Self::Max } else { Self::Min }
    }
}

impl Choices {
    /// `counts` has the number of rows of each state.
    pub(crate) fn new(
        counts: &[usize],
        rows: Sparse<Number>,
        actions: Vec<u32>,
        names: Vec<String>,
    ) -> Self {
        let mut first = vec![0];
        counts.iter().for_each(|&count| first.push(first[first.len() - 1] + count as u32));
        Self { first, rows, actions, names }
    }

    pub(crate) fn state_count(&self) -> usize {
        self.first.len() - 1
    }

    pub(crate) fn count(&self) -> usize {
        self.rows.row_count()
    }

    #[inline]
    pub(crate) fn of(&self, state: usize) -> Range<usize> {
        self.first[state] as usize..self.first[state + 1] as usize
    }

    /// The strategy that always takes the first.
    pub(crate) fn firsts(&self) -> Vec<u32> {
        self.first[..self.state_count()].to_vec()
    }

    /// Where its action does not tell it from the state's others, it has its position too.
    pub(crate) fn name(&self, state: usize, choice: usize) -> String {
        let action = |choice: usize| &self.names[self.actions[choice] as usize];
        let (name, position) = (action(choice), choice - self.of(state).start + 1);
        match self.of(state).filter(|&other| action(other) == name).count() {
            _ if name.is_empty() => format!("choice {position}"),
            1 => name.clone(),
            _ => format!("{name} (choice {position})"),
        }
    }

    /// The chance that a choice leads to a state.
    pub(crate) fn chance(&self, choice: usize, to: usize) -> Fraction {
        let Ok(at) = self.rows.columns(choice).binary_search(&(to as u32)) else {
            return Fraction::ZERO;
        };
        let weights = self.rows.values(choice);
        weights[at].to_fraction() / super::builder::exact_sum(weights)
    }

    /// The transitions that any choice has.
    fn union(&self) -> Sparse<Number> {
        let (mut union, mut row) =
            (Sparse::with_capacity(self.state_count(), self.rows.entry_count()), Vec::new());
        for state in 0..self.state_count() {
            self.of(state).for_each(|choice| row.extend_from_slice(self.rows.columns(choice)));
            row.sort_unstable();
            row.dedup();
            row.drain(..).for_each(|to: u32| union.push(to as usize, Number::ONE));
            union.end_row();
        }
        union
    }
}

impl Chain {
    pub(crate) fn of_choices(choices: Choices, names: Names) -> Self {
        let union = choices.union();
        Self { choices: Some(choices.into()), ..Self::new(union, names) }
    }

    /// The choice of a state that has this name.
    pub(crate) fn choice(&self, state: usize, action: &str) -> Result<usize> {
        let choices = self.choices.as_deref().expect("it is a process");
        let named = || choices.of(state).map(|choice| (choice, choices.name(state, choice)));
        named().find(|(_, name)| name == action).map(|(choice, _)| choice).ok_or_else(|| {
            let known = crate::message::listed(named().map(|(_, name)| quoted(&name)));
            let (state, action) = (quoted(&self.name(state)), quoted(action));
            Error::invalid(format!("the state {state} has no action {action}; it has {known}"))
        })
    }

    /// The chain that a process is if each state takes its pick. A walk rests where there is none.
    pub(crate) fn following(&self, picks: &[u32]) -> Self {
        let Some(choices) = &self.choices else { return self.clone() };
        let mut weights = Sparse::default();
        for &pick in picks {
            if pick != UNDECIDED {
                choices
                    .rows
                    .row(pick as usize)
                    .for_each(|(to, weight)| weights.push(to, weight.clone()));
            }
            weights.end_row();
        }
        let rewards =
            self.rewards.iter().map(|(name, own)| (name.clone(), own.following(choices, picks)));
        let undecided = (0..picks.len()).filter(|&state| picks[state] == UNDECIDED).collect();
        Self { weights, choices: None, rewards: rewards.collect(), undecided, ..self.clone() }
    }

    /// A process is a chain only if no state has a choice.
    pub(crate) fn without_choices(self) -> Result<Self> {
        let Some(choices) = &self.choices else { return Ok(self) };
        match (0..self.state_count()).find(|&state| choices.of(state).len() > 1) {
            None => Ok(self.following(&choices.firsts())),
            Some(state) => Err(Error::invalid(format!(
                "this is a decision process, in which the state {} has {} choices",
                quoted(&self.name(state)),
                choices.of(state).len()
            ))
            .advise(
                "{!solve} finds a strategy with {best=min} or {best=max}, and {follow} takes one",
            )),
        }
    }
}

impl Reward {
    /// What the picked choices earn is paid on their transitions.
    pub(crate) fn following(&self, choices: &Choices, picks: &[u32]) -> Self {
        let targets = |state: usize| match picks[state] {
            UNDECIDED => &[][..],
            pick => choices.rows.columns(pick as usize),
        };
        let mut per_transition = self.per_transition.clone();
        per_transition.retain(|&(from, to, _)| targets(from).binary_search(&(to as u32)).is_ok());
        for (state, _, value) in self.per_choice.iter().filter(|own| picks[own.0] as usize == own.1)
        {
            per_transition
                .extend(targets(*state).iter().map(|&to| (*state, to as usize, value.clone())));
        }
        Self {
            per_state: self.per_state.clone(),
            per_transition,
            per_choice: Vec::new(),
            is_rounded: self.is_rounded,
        }
    }

    /// What a step by each choice earns on average.
    pub(crate) fn by_choice(&self, choices: &Choices) -> Vec<Number> {
        let mut earnings = vec![Number::ZERO; choices.count()];
        let mut add = |choice: usize, value: &Number| {
            earnings[choice] = if earnings[choice].is_zero() {
                value.clone()
            } else {
                earnings[choice].plus(value)
            };
        };
        for (state, value) in &self.per_state {
            choices.of(*state).for_each(|choice| add(choice, value));
        }
        self.per_choice.iter().for_each(|(_, choice, value)| add(*choice, value));
        for (from, to, value) in &self.per_transition {
            for choice in choices.of(*from) {
                add(choice, &Number::compact(value.to_fraction() * choices.chance(choice, *to)));
            }
        }
        earnings
    }
}

impl Unfolding {
    pub(crate) fn new(states: usize, names: Names) -> Self {
        Self { states, names, choices: Vec::new() }
    }

    /// The state that stands for a new choice.
    pub(crate) fn add(&mut self, state: usize, action: &str) -> usize {
        self.choices.push((state, action.to_owned()));
        self.count() - 1
    }

    pub(crate) fn count(&self) -> usize {
        self.states + self.choices.len()
    }

    pub(crate) fn names(&self) -> Names {
        let own = self.clone();
        Names::Derived(Arc::new(move |at| {
            match at.checked_sub(own.states).map(|at| &own.choices[at]) {
                Some((state, action)) => format!("{}: {action}", own.names.of(*state)),
                None => own.names.of(at).into_owned(),
            }
        }))
    }

    /// The process, from the chain with a state for each choice. A state without any stays as it is,
    /// and so does an exit, which comes after all of those.
    pub(crate) fn fold(&self, unfolded: &Chain) -> Chain {
        let (last, count) = (self.states, self.states + unfolded.state_count() - self.count());
        let owners = || self.choices.iter().enumerate().map(|(at, own)| (own.0, at, ()));
        let by_state = Sparse::from_entries(count, (), owners);
        let (mut rows, mut counts, mut actions) = (Sparse::default(), Vec::new(), Vec::new());
        let (mut names, mut places) = (Vec::new(), HashMap::new());
        for state in 0..count {
            let own = if state == last { unfolded.exits[0] } else { state };
            let listed =
                by_state.row(state).map(|(at, ())| (self.states + at, &*self.choices[at].1));
            counts.push(listed.len().max(1));
            for (row, action) in listed.chain(by_state.span(state).is_empty().then_some((own, "")))
            {
                unfolded
                    .weights
                    .row(row)
                    .for_each(|(to, weight)| rows.push(to.min(last), weight.clone()));
                if unfolded.weights.span(row).is_empty() {
                    rows.push(state, Number::ONE);
                }
                rows.end_row();
                actions.push(*places.entry(action).or_insert_with(|| {
                    names.push(action.to_owned());
                    names.len() as u32 - 1
                }));
            }
        }
        let own = |state: usize| {
            unfolded.name(if state == last { unfolded.exits[0] } else { state }).into_owned()
        };
        let states = if count == last {
            self.names.clone()
        } else {
            Names::Listed((0..count).map(own).collect())
        };
        let process = Chain::of_choices(Choices::new(&counts, rows, actions, names), states);
        Chain {
            is_rounded: unfolded.is_rounded,
            exits: unfolded.exits.iter().map(|&exit| exit.min(last)).collect(),
            ..process
        }
    }
}
