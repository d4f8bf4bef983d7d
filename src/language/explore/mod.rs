//! The states that a program can reach, and their transitions.

mod guards;
mod index;
mod initial;
pub(super) mod pool;
mod room;
mod weights;

mod batch;
pub(super) mod choices;
mod search;
mod shape;

use std::sync::Arc;

use self::choices::Choices;
use self::guards::Guards;
use self::index::Index;
use self::search::Search;
use self::shape::Shape;
use self::weights::Rescaled;
use super::selection::conditions;
use super::syntax::{Earner, ModelType};
use super::{Program, State, States, Term};
use crate::chain::{self, Chain, INIT, Names, Sparse};
use crate::error::Result;
use crate::host::{Event, Host};
use crate::message::Warning;
use crate::number::Number;

pub(crate) const DEADLOCK: &str = "deadlock";

/// A program with its reachable states, of which the initial ones come first.
#[derive(Clone)]
pub(crate) struct Space {
    pub(crate) program: Arc<Program>,
    guards: Arc<Guards>,
    normalizes: bool,
    /// Where this holds, the search has not gone on.
    stop: Option<Term>,
    pub(crate) states: Arc<States>,
    index: Arc<Index>,
}

/// The transitions of a space: a row for each state, or in a decision process for each choice.
#[derive(Clone, Default)]
pub(crate) struct Rows {
    pub(crate) weights: Sparse<Number>,
    /// Whether the search has stopped in some state that it could have gone on from.
    pub(crate) is_cut_short: bool,
    /// How many each state of a decision process has.
    choices: Vec<usize>,
    /// The command that each of those comes from.
    commands: Vec<u32>,
    initial_states: usize,
    deadlocks: Vec<usize>,
    is_rounded: bool,
    rescaled: Option<Rescaled>,
}

impl Space {
    /// With `normalizes`, a command's probabilities need only be in proportion.
    pub(crate) fn explore(
        program: Program,
        stop: Option<Term>,
        normalizes: bool,
        host: &Host,
    ) -> Result<(Self, Rows)> {
        host.tell(Event::Stage("exploring"));
        let guards: Vec<_> = program.commands.iter().map(|command| &command.guard).collect();
        let guards = Guards::new(&guards, program.layout.width());
        let unexplored = Self {
            program: program.into(),
            guards: guards.into(),
            normalizes,
            stop,
            states: Arc::default(),
            index: Index::new().into(),
        };
        let shape = host.shared(|shape: &Shape| shape.fits(&unexplored));
        if let Some(found) = shape.and_then(|shape| shape.refill(&unexplored)) {
            return Ok(found);
        }
        let Search { states, index, rows, .. } = Search::run(&unexplored, host)?;
        let mut space = Self { states: states.into(), index: index.into(), ..unexplored };
        host.share(space.states.count(), || Shape::new(&space, &rows));
        // Only the rewards of actions look states up again.
        let mut items = space.program.rewards.iter().flat_map(|structure| &structure.items);
        if !items.any(|item| matches!(item.earner, Earner::Action(_))) {
            space.index = Index::new().into();
        }
        Ok((space, rows))
    }

    pub(super) fn choices(&self) -> Choices<'_> {
        Choices::new(&self.program, &self.guards, self.normalizes)
    }

    /// A condition that has no value in a state does not stop the search, and fails later.
    #[inline]
    pub(super) fn stops_in(&self, state: State) -> bool {
        self.stop.as_ref().is_some_and(|stop| stop.holds(state).unwrap_or(false))
    }

    pub(super) fn number_of(&self, words: &[u64]) -> usize {
        let number = self.index.find(&self.states, words);
        number.expect("the search has reached every outcome")
    }

    /// That some probabilities were rescaled, if they were.
    pub(crate) fn warning(&self, rows: &Rows) -> Option<Warning> {
        let Rescaled { state, span, sum } = rows.rescaled.as_ref()?;
        Some(Warning::new(format!(
            "line {}: in the state {}, the probabilities sum to {}, and are rescaled to 1",
            span.line(),
            self.states.name(*state),
            sum.shown()
        )))
    }

    /// The chain or the process, with only the labels that are built in.
    pub(crate) fn chain(&self, rows: Rows) -> Result<Chain> {
        let states = Arc::clone(&self.states);
        let names = Names::Derived(Arc::new(move |state| states.name(state)));
        let initial = 0..rows.initial_states;
        let labels = vec![
            (INIT.to_owned(), initial.clone().collect()),
            (DEADLOCK.to_owned(), rows.deadlocks),
        ];
        let plain = match rows.choices.iter().any(|&choices| choices > 1) {
            true => Chain::of_choices(
                chain::Choices::new(
                    &rows.choices,
                    rows.weights,
                    rows.commands,
                    self.command_names(),
                ),
                names,
            ),
            false => Chain::new(rows.weights, names),
        };
        Ok(Chain {
            conditions: Some(conditions(&self.program.scope, &self.states, &labels)),
            has_rates: self.program.kind == ModelType::Ctmc,
            is_rounded: rows.is_rounded,
            initial: initial.map(|state| (state, Number::ONE)).collect(),
            labels,
            ..plain
        })
    }

    /// Each is called by its action, or else by its line. The last is that of a state without any.
    fn command_names(&self) -> Vec<String> {
        let names = self.program.commands.iter().map(|command| match command.action {
            0 => format!("line {}", command.span.line()),
            action => self.program.actions[action].name.clone(),
        });
        names.chain([String::new()]).collect()
    }
}
