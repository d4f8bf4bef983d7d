//! What the graph of a process tells without any arithmetic.

use crate::chain::graph::Components;
use crate::chain::{Choices, Sparse};
use crate::error::Result;
use crate::host::Host;

pub(super) struct Graph<'a> {
    pub(super) choices: &'a Choices,
    /// The state of each choice.
    pub(super) owners: Vec<u32>,
    /// For each state, the choices that may lead to it.
    into: Sparse<()>,
    pub(super) host: Host,
}

/// The maximal sets of states in which a strategy can stay for ever.
pub(super) struct EndComponents {
    /// For each state, the first of its component, or else itself.
    pub(super) first: Vec<u32>,
    /// Whether each choice stays in its state's component.
    pub(super) is_internal: Vec<bool>,
}

impl<'a> Graph<'a> {
    pub(super) fn new(choices: &'a Choices, host: &Host) -> Self {
        let states = choices.state_count();
        let owners =
            (0..states).flat_map(|state| choices.of(state).map(move |_| state as u32)).collect();
        let into = Sparse::from_entries(states, (), || {
            choices.rows.entries().map(|(choice, to, _)| (to, choice, ()))
        });
        Self { choices, owners, into, host: host.clone() }
    }

    /// Whether each choice is of one of these states.
    pub(super) fn choices_of(&self, states: &[bool]) -> Vec<bool> {
        self.owners.iter().map(|&owner| states[owner as usize]).collect()
    }

    /// The `goal`, and the states from which some strategy may get there by `allowed` choices. Each of
    /// those picks one that may lead nearer.
    pub(super) fn may_reach(
        &self,
        goal: &[bool],
        allowed: &[bool],
        picks: &mut [u32],
    ) -> Vec<bool> {
        self.backwards(goal, |choice, owner| {
            if allowed[choice] {
                picks[owner] = choice as u32;
            }
            allowed[choice]
        })
    }

    /// The `goal`, and the states from which every strategy may get there. The choices that may are no
    /// longer `allowed`, so those that are left avoid it for ever.
    pub(super) fn cannot_avoid(&self, goal: &[bool], allowed: &mut [bool]) -> Vec<bool> {
        let count = |state| self.choices.of(state).filter(|&choice| allowed[choice]).count() as u32;
        let mut left: Vec<_> = (0..goal.len()).map(count).collect();
        let reached = self.backwards(goal, |choice, owner| {
            let was_allowed = std::mem::take(&mut allowed[choice]);
            left[owner] -= u32::from(was_allowed);
            was_allowed && left[owner] == 0
        });
        allowed
            .iter_mut()
            .zip(&self.owners)
            .for_each(|(allowed, &owner)| *allowed &= !goal[owner as usize]);
        reached
    }

    /// The `goal`, and the states from which some strategy surely gets there. Each of those picks such
    /// a strategy's choice, and only the choices that stay among them are still `allowed`.
    pub(super) fn can_ensure(
        &self,
        goal: &[bool],
        allowed: &mut [bool],
        picks: &mut [u32],
    ) -> Result<Vec<bool>> {
        let mut hopeful = self.may_reach(goal, allowed, picks);
        while hopeful.contains(&false) {
            self.host.check_cancelled()?;
            let lost = self.cannot_avoid(&not(&hopeful), allowed);
            hopeful = self.may_reach(goal, allowed, picks);
            if hopeful.iter().zip(&lost).all(|(hopeful, lost)| hopeful != lost) {
                break;
            }
        }
        Ok(hopeful)
    }

    /// A search from the `goal`. A state is added when a choice of its own leads into the set and `joins`.
    fn backwards(&self, goal: &[bool], mut joins: impl FnMut(usize, usize) -> bool) -> Vec<bool> {
        let mut reached = goal.to_vec();
        let mut queue: Vec<_> =
            (0..goal.len() as u32).filter(|&state| goal[state as usize]).collect();
        let mut done = 0;
        while let Some(&state) = queue.get(done) {
            for &choice in self.into.columns(state as usize) {
                let owner = self.owners[choice as usize] as usize;
                if !reached[owner] && joins(choice as usize, owner) {
                    reached[owner] = true;
                    queue.push(owner as u32);
                }
            }
            done += 1;
        }
        reached
    }

    /// Of the choices that are `kept`. Those that leave a strongly connected part go, until none does.
    pub(super) fn end_components(&self, mut kept: Vec<bool>) -> Result<EndComponents> {
        let states = self.choices.state_count();
        let mut first: Vec<_> = (0..states as u32).collect();
        loop {
            self.host.check_cancelled()?;
            let stuck: Vec<_> = (0..states)
                .map(|state| !self.choices.of(state).any(|choice| kept[choice]))
                .collect();
            self.cannot_avoid(&stuck, &mut kept);
            if !kept.contains(&true) {
                return Ok(EndComponents { first, is_internal: kept });
            }
            let parts = self.components(&kept, &first);
            let mut is_settled = true;
            for (choice, kept) in kept.iter_mut().enumerate().filter(|(_, kept)| **kept) {
                let own = parts.of[self.owners[choice] as usize];
                *kept = self
                    .choices
                    .rows
                    .columns(choice)
                    .iter()
                    .all(|&to| parts.of[to as usize] == own);
                is_settled &= *kept;
            }
            if is_settled {
                first =
                    parts.of.iter().map(|&part| parts.members.columns(part as usize)[0]).collect();
                return Ok(EndComponents { first, is_internal: kept });
            }
        }
    }

    /// The strongly connected components of the `allowed` choices, with each state merged into its `node`.
    pub(super) fn components(&self, allowed: &[bool], node: &[u32]) -> Components {
        let edges = || {
            (0..allowed.len()).filter(|&choice| allowed[choice]).flat_map(|choice| {
                let from = node[self.owners[choice] as usize] as usize;
                self.choices
                    .rows
                    .columns(choice)
                    .iter()
                    .map(move |&to| (from, node[to as usize] as usize, ()))
            })
        };
        let graph = Sparse::from_entries(node.len(), (), edges);
        Components::new(node.len(), |state| graph.columns(state))
    }

    /// Each state that has an `allowed` choice picks its first.
    pub(super) fn pick_any(&self, allowed: &[bool], picks: &mut [u32]) {
        for choice in (0..allowed.len()).rev().filter(|&choice| allowed[choice]) {
            picks[self.owners[choice] as usize] = choice as u32;
        }
    }
}

pub(super) fn not(set: &[bool]) -> Vec<bool> {
    set.iter().map(|is_member| !is_member).collect()
}

pub(super) fn both(one: &[bool], other: &[bool]) -> Vec<bool> {
    one.iter().zip(other).map(|(one, other)| one & other).collect()
}
