//! A search that serves again, for a program that differs only in its weights.
//!
//! Two states are of one kind if they enable the same commands, agree in the variables that any weight
//! reads, and have their outcomes in the same order. Their rows then have the same weights, whatever the
//! parameters are. So only one state of each kind is expanded again.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::batch::Batch;
use super::choices::Choices;
use super::{Rows, Space};
use crate::language::state::{Field, State};
use crate::parallel;

const STATES_A_TASK: usize = 1 << 14;
/// With more kinds than one for so many states, a new search is as quick.
const LEAST_STATES_A_KIND: usize = 4;

pub(super) struct Shape {
    space: Space,
    rows: Rows,
    /// They are sorted out when a second program has this shape.
    kinds: OnceLock<Option<Kinds>>,
}

struct Kinds {
    of: Vec<u32>,
    /// The first state of each kind, ascending, and which of its weights are 0.
    examples: Vec<(usize, Vec<Option<bool>>)>,
}

impl Shape {
    pub(super) fn new(space: &Space, rows: &Rows) -> Self {
        Self { space: space.clone(), rows: rows.clone(), kinds: OnceLock::new() }
    }

    pub(super) fn fits(&self, other: &Space) -> bool {
        self.space.program.differs_only_in_weights(&other.program)
            && self.space.stop == other.stop
            && self.space.normalizes == other.normalizes
    }

    /// What a search of a space that fits would find. `None` if a weight has become 0 or ceased to be,
    /// or if one is at fault, which the search then reports.
    pub(super) fn refill(&self, unexplored: &Space) -> Option<(Space, Rows)> {
        let kinds = parallel::kept(&self.kinds, || Ok(Kinds::new(&self.space))).ok()?;
        let Kinds { of, examples } = kinds.as_ref()?;
        let (states, index) = (Arc::clone(&self.space.states), Arc::clone(&self.space.index));
        let space = Space { states, index, ..unexplored.clone() };
        let (mut choices, mut batch) = (space.choices(), Batch::new(&space));
        let mut sample = Rows::default();
        let mut ends = vec![0];
        for (example, zeros) in examples {
            if space.zeros(&mut choices, *example)? != *zeros {
                return None;
            }
            batch.load(&space.states, *example..example + 1);
            batch.expand().ok()?;
            batch.look_up();
            batch.write_down(&mut sample).ok()?;
            ends.push(sample.weights.entry_count());
        }
        let of_kind = |&kind: &u32| {
            &sample.weights.all_values()[ends[kind as usize]..ends[kind as usize + 1]]
        };
        let mut weights = Vec::with_capacity(self.rows.weights.entry_count());
        of.iter().map(of_kind).for_each(|own| weights.extend_from_slice(own));
        let rows = Rows {
            weights: self.rows.weights.with_values(weights),
            choices: self.rows.choices.clone(),
            commands: self.rows.commands.clone(),
            deadlocks: self.rows.deadlocks.clone(),
            is_rounded: sample.is_rounded,
            rescaled: sample.rescaled,
            ..self.rows
        };
        Some((space, rows))
    }
}

impl Kinds {
    fn new(space: &Space) -> Option<Self> {
        let count = space.states.count();
        let read = space.program.fields_of_weights();
        let parts = parallel::map((0..count).step_by(STATES_A_TASK), |first| {
            let (mut choices, mut known) = (space.choices(), Signatures::default());
            let mut signature = Vec::new();
            let mut of = Vec::new();
            for state in first..count.min(first + STATES_A_TASK) {
                space.sign(&mut choices, &read, space.states.get(state), &mut signature)?;
                of.push(known.number(&signature, state));
            }
            Some((known, of))
        });
        let (mut all, mut of) = (Signatures::default(), Vec::with_capacity(count));
        for (known, part) in parts.into_iter().collect::<Option<Vec<_>>>()? {
            let numbers: Vec<_> = known
                .firsts
                .iter()
                .map(|(signature, state)| all.number(signature, *state))
                .collect();
            of.extend(part.into_iter().map(|own| numbers[own as usize]));
            if all.firsts.len() * LEAST_STATES_A_KIND > count {
                return None;
            }
        }
        let mut choices = space.choices();
        let examples =
            all.firsts.iter().map(|&(_, state)| Some((state, space.zeros(&mut choices, state)?)));
        Some(Self { examples: examples.collect::<Option<_>>()?, of })
    }
}

/// Numbers the distinct signatures as they come.
#[derive(Default)]
struct Signatures {
    numbers: HashMap<Vec<u64>, u32>,
    /// Each with the first state that had it.
    firsts: Vec<(Vec<u64>, usize)>,
}

impl Signatures {
    fn number(&mut self, signature: &[u64], state: usize) -> u32 {
        if let Some(&known) = self.numbers.get(signature) {
            return known;
        }
        self.numbers.insert(signature.to_vec(), self.firsts.len() as u32);
        self.firsts.push((signature.to_vec(), state));
        self.firsts.len() as u32 - 1
    }
}

impl Space {
    /// Writes what tells a state's kind. It is empty where the search stops.
    fn sign(
        &self,
        choices: &mut Choices,
        read: &[Field],
        state: State,
        signature: &mut Vec<u64>,
    ) -> Option<()> {
        signature.clear();
        if self.stops_in(state) {
            return Some(());
        }
        choices.clear();
        choices.expand(state).ok()?;
        // Each outcome's target and place, sorted as a row is. Only their order and their ties count.
        let outcomes = 0..choices.chances.len();
        signature.extend(
            outcomes.map(|at| (self.number_of(choices.target(at)) as u64) << 32 | at as u64),
        );
        signature.sort_unstable();
        let mut last = None;
        for entry in signature.iter_mut() {
            let is_tie = last.replace(*entry >> 32) == Some(*entry >> 32);
            *entry = u64::from(is_tie) << 32 | *entry & u64::from(u32::MAX);
        }
        signature.extend(choices.enabled.iter().map(|&command| command as u64));
        signature.extend(read.iter().map(|field| field.offset(state.words)));
        signature.push(choices.enabled.len() as u64);
        Some(())
    }

    /// For each branch that a state enables, whether its weight is 0. A command that waits for a partner
    /// need not have weights.
    fn zeros(&self, choices: &mut Choices, state: usize) -> Option<Vec<Option<bool>>> {
        let state = self.states.get(state);
        let (mut enabled, mut zeros) = (Vec::new(), Vec::new());
        if !self.stops_in(state) {
            self.guards.find_enabled(state, &mut enabled).ok()?;
        }
        for command in enabled {
            let first = choices.weights.of(command, state).ok();
            let branches = 0..self.program.commands[command].branches.len();
            zeros.extend(branches.map(|branch| {
                Some(first?.is_none_or(|first| choices.weights.is_zero(first + branch)))
            }));
        }
        Some(zeros)
    }
}
