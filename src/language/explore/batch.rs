//! Some states on their way to their rows: expanded, then numbered, then written down.

use std::ops::Range;

use super::choices::Choices;
use super::index::{Index, hash};
use super::pool::Pooled;
use super::{Rows, Space};
use crate::chain::builder::check_size;
use crate::error::Result;
use crate::language::States;
use crate::language::state::State;
use crate::language::syntax::ModelType;

pub(super) struct Batch<'a> {
    space: &'a Space,
    pub(super) numbers: Range<usize>,
    /// A copy, since more states are added while these are expanded.
    words: Vec<u64>,
    choices: Choices<'a>,
    /// For each outcome the hash of its target, and later that target's number.
    targets: Vec<u32>,
    /// Where the outcomes of each row end.
    row_ends: Vec<usize>,
    /// The rows of each state of a decision process.
    row_counts: Vec<usize>,
    commands: Vec<u32>,
    deadlocks: Vec<usize>,
    has_stopped: bool,
    row: Vec<(u32, Pooled)>,
}

impl<'a> Batch<'a> {
    pub(super) fn new(space: &'a Space) -> Self {
        Self {
            space,
            numbers: 0..0,
            words: Vec::new(),
            choices: space.choices(),
            targets: Vec::new(),
            row_ends: Vec::new(),
            row_counts: Vec::new(),
            commands: Vec::new(),
            deadlocks: Vec::new(),
            has_stopped: false,
            row: Vec::new(),
        }
    }

    pub(super) fn load(&mut self, states: &States, numbers: Range<usize>) {
        self.words.clear();
        self.words.extend_from_slice(states.words_of(numbers.clone()));
        self.numbers = numbers;
    }

    pub(super) fn outcomes(&self) -> usize {
        self.targets.len()
    }

    pub(super) fn expand(&mut self) -> Result<()> {
        let layout = &self.space.program.layout;
        let words = std::mem::take(&mut self.words);
        for (number, words) in self.numbers.clone().zip(words.chunks_exact(layout.width())) {
            self.add(State { words, number }).map_err(|error| layout.blame(words, error))?;
        }
        self.words = words;
        self.targets.extend(self.choices.targets.chunks_exact(layout.width()).map(hash));
        Ok(())
    }

    #[inline]
    fn add(&mut self, state: State) -> Result<()> {
        self.choices.list.clear();
        let stops = self.space.stops_in(state);
        if !stops {
            self.choices.expand(state)?;
        }
        if self.choices.list.is_empty() {
            self.has_stopped |= stops;
            self.deadlocks.extend((!stops).then_some(state.number));
            self.choices.stay_in(state);
        }
        if self.space.program.kind == ModelType::Mdp {
            self.row_ends.extend(self.choices.list.iter().map(|choice| choice.outcomes.end));
            self.commands.extend(self.choices.list.iter().map(|choice| choice.command as u32));
            self.row_counts.push(self.choices.list.len());
        } else {
            // Each choice sums to 1 and a row's weights are in proportion, so all are as likely.
            self.row_ends.push(self.choices.chances.len());
        }
        check_size(1, self.choices.chances.len())
    }

    pub(super) fn number(&mut self, states: &mut States, index: &mut Index) {
        index.number(states, &self.choices.targets, &mut self.targets);
    }

    /// The same, in a space that has all its states.
    pub(super) fn look_up(&mut self) {
        for (outcome, target) in self.targets.iter_mut().enumerate() {
            *target = self.space.number_of(self.choices.target(outcome)) as u32;
        }
    }

    /// Sorts each row by its targets, and adds up the weights of each. The batch is then empty.
    pub(super) fn write_down(&mut self, rows: &mut Rows) -> Result<()> {
        let Choices { chances, weights, .. } = &mut self.choices;
        let mut start = 0;
        for end in self.row_ends.drain(..) {
            self.row.clear();
            self.row.extend((start..end).map(|outcome| (self.targets[outcome], chances[outcome])));
            self.row.sort_unstable_by_key(|&(target, _)| target);
            for parts in self.row.chunk_by(|a, b| a.0 == b.0) {
                let (target, first) = parts[0];
                let sum = parts[1..]
                    .iter()
                    .try_fold(first, |sum, part| weights.pool.plus(sum, part.1))?;
                rows.weights.push(target as usize, weights.pool.get(sum).clone());
            }
            rows.weights.end_row();
            start = end;
        }
        rows.choices.append(&mut self.row_counts);
        rows.commands.append(&mut self.commands);
        rows.deadlocks.append(&mut self.deadlocks);
        rows.is_cut_short |= self.has_stopped;
        rows.is_rounded |= weights.pool.is_rounded;
        if rows.rescaled.is_none() {
            rows.rescaled = weights.rescaled.take();
        }
        weights.forget_if_full();
        self.targets.clear();
        self.choices.clear();
        Ok(())
    }
}
