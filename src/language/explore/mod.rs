//! The states that a program can reach, by a breadth-first search.
//!
//! Threads expand a batch of states side by side, and then take turns to number the new ones. So
//! nothing depends on how many threads there are.

mod guards;
mod index;
mod initial;
pub(super) mod pool;
mod room;
mod weights;

pub(super) mod choices;
mod worker;

use std::sync::Arc;

use self::choices::Choices;
use self::guards::Guards;
use self::index::{Hash, Index};
use self::weights::Rescaled;
use self::worker::Worker;
use super::program::Initial;
use super::selection::conditions;
use super::syntax::ModelType;
use super::{Program, State, States, Term};
use crate::chain::{Chain, INIT, Names, Sparse};
use crate::error::{Error, Result};
use crate::host::{Event, Host};
use crate::message::Warning;
use crate::number::Number;
use crate::parallel;

/// The outcomes that are worth a task, and the states that it takes at the most.
const OUTCOMES_A_TASK: usize = 1 << 15;
const MOST_STATES_A_TASK: usize = 1 << 12;
/// Fewer outcomes are not worth waking a thread for.
const LEAST_OUTCOMES_A_TASK: usize = 1 << 9;
/// The words of states and the transitions between two looks at the limits.
const WORK_BETWEEN_CHECKS: usize = 1 << 19;

pub(crate) const DEADLOCK: &str = "deadlock";

/// A program with its reachable states, of which the initial ones come first.
pub(crate) struct Space {
    pub(crate) program: Program,
    guards: Guards,
    normalizes: bool,
    /// Where this holds, the search has not gone on.
    stop: Option<Term>,
    pub(crate) states: Arc<States>,
    index: Index,
}

/// The transitions of a space: a row for each state, or in a decision process for each choice.
#[derive(Default)]
pub(crate) struct Rows {
    pub(crate) weights: Sparse<Number>,
    /// Whether the search has stopped in some state that it could have gone on from.
    pub(crate) is_cut_short: bool,
    /// How many each state of a decision process has.
    choices: Vec<usize>,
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
            program,
            guards,
            normalizes,
            stop,
            states: Arc::default(),
            index: Index::default(),
        };
        let mut search = Search::new(&unexplored, host)?;
        while search.done < search.states.count() {
            search.next_batch()?;
        }
        let Search { states, index, rows, .. } = search;
        Ok((Self { states: states.into(), index, ..unexplored }, rows))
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
        let number = self.index.find(&self.states, words, Hash::of(words));
        number.expect("the search has reached every outcome") as usize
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

    /// The chain, with only the labels that are built in. A decision process is one if no state has
    /// a choice.
    pub(crate) fn chain(&self, rows: Rows) -> Result<Chain> {
        if let Some(state) = rows.choices.iter().position(|&choices| choices > 1) {
            return Err(Error::invalid(format!(
                "this is a decision process (mdp), in which the state {} has {} choices, but only \
                 chains are solved; begin the model with dtmc if a choice is to be made at random",
                self.states.name(state),
                rows.choices[state]
            )));
        }
        let states = Arc::clone(&self.states);
        let names = Names::Derived(Arc::new(move |state| states.name(state)));
        let initial = 0..rows.initial_states;
        let labels = vec![
            (INIT.to_owned(), initial.clone().collect()),
            (DEADLOCK.to_owned(), rows.deadlocks),
        ];
        Ok(Chain {
            conditions: Some(conditions(&self.program.scope, &self.states, &labels)),
            has_rates: self.program.kind == ModelType::Ctmc,
            is_rounded: rows.is_rounded,
            initial: initial.map(|state| (state, Number::ONE)).collect(),
            labels,
            ..Chain::new(rows.weights, names)
        })
    }
}

struct Search<'a> {
    space: &'a Space,
    host: &'a Host,
    states: States,
    index: Index,
    rows: Rows,
    /// The states that have their rows.
    done: usize,
    workers: Vec<Worker<'a>>,
    /// As in the last batch.
    outcomes_a_state: usize,
    next_check: usize,
}

impl<'a> Search<'a> {
    fn new(space: &'a Space, host: &'a Host) -> Result<Self> {
        let layout = &space.program.layout;
        let mut search = Self {
            space,
            host,
            states: States::new(layout),
            index: Index::default(),
            rows: Rows::default(),
            done: 0,
            workers: Vec::new(),
            outcomes_a_state: OUTCOMES_A_TASK,
            next_check: 0,
        };
        match &space.program.initial {
            Initial::State(words) => search.start_in(words)?,
            Initial::Where(condition, span) => {
                initial::for_each((condition, span), layout, |words| search.start_in(words))?;
                if search.states.count() == 0 {
                    return Err(span.invalid("no state satisfies this, so a walk cannot start"));
                }
            }
        }
        search.rows.initial_states = search.states.count();
        Ok(search)
    }

    fn start_in(&mut self, words: &[u64]) -> Result<()> {
        self.index.find_or_add(&mut self.states, words, Hash::of(words));
        self.check()
    }

    fn next_batch(&mut self) -> Result<()> {
        let waiting = self.states.count() - self.done;
        let worthwhile = waiting.saturating_mul(self.outcomes_a_state) / LEAST_OUTCOMES_A_TASK;
        let tasks = match worthwhile.min(waiting) {
            0 | 1 => 1,
            worthwhile => worthwhile.min(2 * rayon::current_num_threads()),
        };
        let share = (OUTCOMES_A_TASK / self.outcomes_a_state).clamp(1, MOST_STATES_A_TASK);
        let batch = self.done..self.done + waiting.min(tasks * share);
        while self.workers.len() < tasks {
            self.workers.push(Worker::new(self.space));
        }

        let Self { states, index, rows, .. } = self;
        let workers = &mut self.workers[..tasks];
        let cut = |task: usize| batch.start + batch.len() * task / tasks;
        side_by_side(workers, &|task, worker| {
            worker.expand(cut(task)..cut(task + 1), states, index)
        })?;
        workers.iter_mut().for_each(|worker| worker.number_unknown(states, index));
        side_by_side(workers, &|_, worker| worker.merge())?;
        let before = rows.weights.entry_count();
        workers.iter_mut().for_each(|worker| worker.hand_over(rows));

        let outcomes = (rows.weights.entry_count() - before) * states.width.div_ceil(4);
        self.outcomes_a_state = outcomes.div_ceil(batch.len()).max(self.outcomes_a_state / 2);
        self.done = batch.end;
        self.check()
    }

    fn check(&mut self) -> Result<()> {
        let transitions = self.rows.weights.entry_count();
        let work = self.states.count() * self.states.width + transitions;
        if work < self.next_check {
            return Ok(());
        }
        self.next_check = work + WORK_BETWEEN_CHECKS;
        self.host.tell(Event::States(self.states.count()));
        room::check(&self.states, transitions, self.host)
    }
}

/// Gives the error of the first worker that has one.
fn side_by_side(
    workers: &mut [Worker],
    work: &(dyn Fn(usize, &mut Worker) -> Result<()> + Sync),
) -> Result<()> {
    match workers {
        [only] => work(0, only),
        _ => parallel::map(workers.iter_mut().enumerate(), |(task, own)| work(task, own))
            .into_iter()
            .collect(),
    }
}
