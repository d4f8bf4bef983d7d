//! The choices of one state, and the outcomes of each.

use std::ops::Range;

use super::guards::Guards;
use super::pool::Pooled;
use super::weights::Weights;
use crate::error::{Error, Result};
use crate::language::Program;
use crate::language::limits::MOST_OUTCOMES;
use crate::language::program::{Branch, Update};
use crate::language::state::State;
use crate::message::{grouped, quoted};

/// One enabled command of each party to an action.
pub(in crate::language) struct Choice {
    pub(in crate::language) action: usize,
    /// That of the first party. A state without any has one more than there are.
    pub(super) command: usize,
    pub(in crate::language) outcomes: Range<usize>,
}

/// The choices of the state that was expanded last, and the outcomes of all since it was cleared.
pub(in crate::language) struct Choices<'a> {
    program: &'a Program,
    guards: &'a Guards,
    width: usize,
    pub(in crate::language) weights: Weights<'a>,
    pub(in crate::language) list: Vec<Choice>,
    /// The words of each outcome's state, and its weight.
    pub(super) targets: Vec<u64>,
    pub(in crate::language) chances: Vec<Pooled>,
    /// The commands whose guards hold.
    pub(super) enabled: Vec<usize>,

    /// The commands of an action that can happen, each with where its weights begin.
    ready: Vec<(usize, usize)>,
    parties: Vec<Party>,
}

struct Party {
    ready: Range<usize>,
    chosen: usize,
}

impl<'a> Choices<'a> {
    pub(in crate::language) fn new(
        program: &'a Program,
        guards: &'a Guards,
        normalizes: bool,
    ) -> Self {
        Self {
            program,
            guards,
            width: program.layout.width(),
            weights: Weights::new(program, normalizes),
            list: Vec::new(),
            targets: Vec::new(),
            chances: Vec::new(),
            enabled: Vec::new(),
            ready: Vec::new(),
            parties: Vec::new(),
        }
    }

    #[inline(always)]
    pub(in crate::language) fn target(&self, outcome: usize) -> &[u64] {
        &self.targets[outcome * self.width..][..self.width]
    }

    pub(in crate::language) fn clear(&mut self) {
        self.targets.clear();
        self.chances.clear();
    }

    /// Adds a choice that changes nothing.
    #[inline(always)]
    pub(super) fn stay_in(&mut self, state: State) {
        let outcomes = self.chances.len()..self.chances.len() + 1;
        self.list.push(Choice { action: 0, command: self.program.commands.len(), outcomes });
        self.begin(state);
    }

    #[inline(always)]
    fn begin(&mut self, state: State) {
        state.words.iter().for_each(|&word| self.targets.push(word));
        self.chances.push(Pooled::ONE);
    }

    pub(in crate::language) fn expand(&mut self, state: State) -> Result<()> {
        self.list.clear();
        let commands = &self.program.commands;
        let mut enabled = std::mem::take(&mut self.enabled);
        self.guards.find_enabled(state, &mut enabled)?;
        for own in enabled.chunk_by(|&a, &b| commands[a].action == commands[b].action) {
            let action = commands[own[0]].action;
            if self.gather_parties(action, own, state)? {
                self.add_choices(action, state)?;
            }
        }
        self.enabled = enabled;
        Ok(())
    }

    /// Whether each party has a command that is enabled and has some weight.
    fn gather_parties(&mut self, action: usize, enabled: &[usize], state: State) -> Result<bool> {
        let Program { commands, actions, .. } = self.program;
        let parties = || enabled.chunk_by(|&a, &b| commands[a].party == commands[b].party);
        if actions[action].parties > 1 && parties().count() < actions[action].parties {
            return Ok(false);
        }
        self.ready.clear();
        self.parties.clear();
        for party in parties() {
            let first = self.ready.len();
            for &command in party {
                self.ready
                    .extend(self.weights.of(command, state)?.map(|weights| (command, weights)));
            }
            if self.ready.len() == first {
                return Ok(false);
            }
            self.parties.push(Party { ready: first..self.ready.len(), chosen: first });
        }
        Ok(true)
    }

    /// One for each combination of the parties' commands.
    fn add_choices(&mut self, action: usize, state: State) -> Result<()> {
        loop {
            let first = self.chances.len();
            self.begin(state);
            for party in 0..self.parties.len() {
                let (command, weights) = self.ready[self.parties[party].chosen];
                self.multiply(first, command, weights, state)?;
            }
            let (command, _) = self.ready[self.parties[0].chosen];
            self.list.push(Choice { action, command, outcomes: first..self.chances.len() });

            let has_more = |party: &Party| party.chosen + 1 < party.ready.end;
            let Some(next) = self.parties.iter().rposition(has_more) else { return Ok(()) };
            self.parties[next].chosen += 1;
            self.parties[next + 1..].iter_mut().for_each(|party| party.chosen = party.ready.start);
        }
    }

    /// Replaces each outcome from the `first` on by one for each branch of a command.
    #[inline]
    fn multiply(
        &mut self,
        first: usize,
        command: usize,
        weights: usize,
        state: State,
    ) -> Result<()> {
        let command = &self.program.commands[command];
        let (so_far, width) = (first..self.chances.len(), self.width);
        let earlier = first - self.list.first().map_or(first, |choice| choice.outcomes.start);
        if earlier + so_far.len() * command.branches.len() > MOST_OUTCOMES {
            let fault = format!("the outcomes are past the limit of {}", grouped(MOST_OUTCOMES));
            return Err(command.span.mark(Error::limit(fault)));
        }
        let mut in_place = None;
        for (at, branch) in (weights..).zip(&command.branches) {
            let weight = self.weights.lists[at];
            if weight == Pooled::ZERO {
                continue;
            } else if in_place.is_none() {
                in_place = Some((branch, weight));
                continue;
            }
            let copies = self.chances.len()..self.chances.len() + so_far.len();
            so_far.clone().for_each(|at| self.chances.push(self.chances[at]));
            (so_far.start * width..so_far.end * width)
                .for_each(|at| self.targets.push(self.targets[at]));
            self.take(branch, weight, copies, state)?;
        }
        let (branch, weight) = in_place.expect("a ready command has some weight");
        self.take(branch, weight, so_far, state)
    }

    /// Applies a branch to some outcomes. No other party has written to its variables.
    #[inline(always)]
    fn take(
        &mut self,
        branch: &Branch,
        weight: Pooled,
        outcomes: Range<usize>,
        state: State,
    ) -> Result<()> {
        let width = self.width;
        let targets = &mut self.targets[outcomes.start * width..outcomes.end * width];
        for update in &branch.updates {
            let value = update.value.value(state)?;
            if !(update.field.low..=update.field.high).contains(&value) {
                return Err(out_of_range(self.program, update, value));
            }
            update.field.set_in_each(targets, width, value);
        }
        if weight != Pooled::ONE {
            for chance in &mut self.chances[outcomes] {
                *chance = self.weights.pool.times(*chance, weight)?;
            }
        }
        Ok(())
    }
}

#[cold]
fn out_of_range(program: &Program, Update { field, span, .. }: &Update, value: i64) -> Error {
    let variable = program.layout.variables.iter().find(|variable| variable.field == *field);
    span.invalid(format!(
        "this sets {} to {value}, outside its range [{}..{}]; widen the range, or narrow the guard",
        quoted(&variable.expect("an update has a variable").name),
        field.low,
        field.high
    ))
}
