//! One thread's share of a batch of states, from their choices to their rows.

use std::ops::Range;

use super::choices::Choices;
use super::index::{Hash, Index};
use super::pool::Pooled;
use super::{Rows, Space};
use crate::chain::builder::check_size;
use crate::error::Result;
use crate::language::States;
use crate::language::state::State;
use crate::language::syntax::ModelType;

/// Marks a target that is no state's number yet, but a place among the unknown ones.
const UNKNOWN: u32 = 1 << 31;

pub(super) struct Worker<'a> {
    pub(super) choices: Choices<'a>,
    space: &'a Space,
    keeps_choices_apart: bool,
    /// The target and the weight of each outcome, and where each row of them ends.
    entries: Vec<(u32, Pooled)>,
    row_ends: Vec<usize>,
    /// The rows of each state, if choices are kept apart.
    row_counts: Vec<usize>,
    deadlocks: Vec<usize>,
    has_stopped: bool,
    unknown_words: Vec<u64>,
    unknown_hashes: Vec<Hash>,
    unknown_numbers: Vec<u32>,
}

impl<'a> Worker<'a> {
    pub(super) fn new(space: &'a Space) -> Self {
        Self {
            choices: space.choices(),
            space,
            keeps_choices_apart: space.program.kind == ModelType::Mdp,
            entries: Vec::new(),
            row_ends: Vec::new(),
            row_counts: Vec::new(),
            deadlocks: Vec::new(),
            has_stopped: false,
            unknown_words: Vec::new(),
            unknown_hashes: Vec::new(),
            unknown_numbers: Vec::new(),
        }
    }

    /// Finds the outcomes of some states, and the numbers of the targets that have one.
    pub(super) fn expand(
        &mut self,
        numbers: Range<usize>,
        states: &States,
        index: &Index,
    ) -> Result<()> {
        for number in numbers {
            self.add(states.get(number), states, index)
                .map_err(|error| states.blame(number, error))?;
            if self.entries.len() >= UNKNOWN as usize / 8 {
                check_size(states.count(), self.entries.len())?;
            }
        }
        Ok(())
    }

    #[inline]
    fn add(&mut self, state: State, states: &States, index: &Index) -> Result<()> {
        let first_row = self.row_ends.len();
        let stops = self.space.stops_in(state);
        if !stops {
            self.choices.expand(state)?;
        }
        if stops || self.choices.list.is_empty() {
            self.has_stopped |= stops;
            self.deadlocks.extend((!stops).then_some(state.number));
            self.entries.push((state.number as u32, Pooled::ONE));
            self.row_ends.push(self.entries.len());
        } else {
            let first = self.entries.len();
            self.look_up(states, index);
            match self.keeps_choices_apart {
                true => self
                    .row_ends
                    .extend(self.choices.list.iter().map(|own| first + own.outcomes.end)),
                // Each choice sums to 1, and a row's weights are in proportion, so choices are even.
                false => self.row_ends.push(self.entries.len()),
            }
        }
        self.row_counts.extend(self.keeps_choices_apart.then(|| self.row_ends.len() - first_row));
        Ok(())
    }

    #[inline]
    fn look_up(&mut self, states: &States, index: &Index) {
        for (outcome, &weight) in self.choices.chances.iter().enumerate() {
            let words = self.choices.target(outcome);
            let hash = Hash::of(words);
            let target = index.find(states, words, hash).unwrap_or_else(|| {
                self.unknown_words.extend(words.iter().copied());
                self.unknown_hashes.push(hash);
                UNKNOWN + self.unknown_hashes.len() as u32 - 1
            });
            self.entries.push((target, weight));
        }
    }

    /// Workers take turns at this, so that numbers are those of a plain breadth-first search.
    pub(super) fn number_unknown(&mut self, states: &mut States, index: &mut Index) {
        self.unknown_numbers.clear();
        for (words, &hash) in
            self.unknown_words.chunks_exact(states.width).zip(&self.unknown_hashes)
        {
            self.unknown_numbers.push(index.find_or_add(states, words, hash));
        }
        self.unknown_words.clear();
        self.unknown_hashes.clear();
    }

    /// Sorts each row by its targets, and adds up the weights of each.
    pub(super) fn merge(&mut self) -> Result<()> {
        for (target, _) in self.entries.iter_mut().filter(|(target, _)| *target >= UNKNOWN) {
            *target = self.unknown_numbers[(*target - UNKNOWN) as usize];
        }
        let (mut start, mut kept) = (0, 0);
        for end in &mut self.row_ends {
            self.entries[start..*end].sort_unstable_by_key(|&(target, _)| target);
            for at in start..*end {
                let (target, weight) = self.entries[at];
                if at > start && self.entries[kept - 1].0 == target {
                    let sum = &mut self.entries[kept - 1].1;
                    *sum = self.choices.weights.pool.plus(*sum, weight)?;
                } else {
                    self.entries[kept] = (target, weight);
                    kept += 1;
                }
            }
            start = std::mem::replace(end, kept);
        }
        Ok(())
    }

    /// Gives up its rows, and is then ready for more states.
    pub(super) fn hand_over(&mut self, rows: &mut Rows) {
        let weights = &mut self.choices.weights;
        let mut start = 0;
        for end in self.row_ends.drain(..) {
            for &(target, weight) in &self.entries[start..end] {
                rows.weights.push(target as usize, weights.pool.get(weight).clone());
            }
            rows.weights.end_row();
            start = end;
        }
        self.entries.clear();
        rows.choices.append(&mut self.row_counts);
        rows.deadlocks.append(&mut self.deadlocks);
        rows.is_cut_short |= self.has_stopped;
        rows.is_rounded |= weights.pool.is_rounded;
        if rows.rescaled.is_none() {
            rows.rescaled = weights.rescaled.take();
        }
        weights.forget_if_full();
    }
}
