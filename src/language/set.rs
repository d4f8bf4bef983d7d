//! Sets of states, and the set in which a condition holds.

use std::ops::{Deref, Not};
use std::sync::Arc;

use super::{States, Term};
use crate::error::Result;
use crate::parallel;

const STATES_A_TASK: usize = 1 << 15;

/// Whether each state, by its number, is a member.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Set(Arc<[bool]>);

impl Set {
    pub(crate) fn members(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.0.len()).filter(|&state| self.0[state])
    }

    pub(crate) fn and(&self, other: &Self) -> Self {
        self.iter().zip(other.iter()).map(|(a, b)| a & b).collect()
    }
}

impl Not for &Set {
    type Output = Set;

    fn not(self) -> Set {
        self.iter().map(|is_member| !is_member).collect()
    }
}

impl Deref for Set {
    type Target = [bool];

    fn deref(&self) -> &[bool] {
        &self.0
    }
}

impl FromIterator<bool> for Set {
    fn from_iter<I: IntoIterator<Item = bool>>(are_members: I) -> Self {
        Self(are_members.into_iter().collect())
    }
}

impl States {
    pub(crate) fn set_of(&self, members: &[usize]) -> Set {
        let mut are_members = vec![false; self.count()];
        members.iter().for_each(|&state| are_members[state] = true);
        Set(are_members.into())
    }

    pub(crate) fn satisfying(&self, condition: &Term) -> Result<Set> {
        let mut are_members = vec![false; self.count()];
        let tasks = (0..).step_by(STATES_A_TASK).zip(are_members.chunks_mut(STATES_A_TASK));
        let outcomes = parallel::map(tasks, |(first, part)| {
            (first..).zip(part).try_for_each(|(number, is_member)| {
                *is_member =
                    condition.holds(self.get(number)).map_err(|e| self.blame(number, e))?;
                Ok(())
            })
        });
        outcomes.into_iter().collect::<Result<()>>().map(|()| Set(are_members.into()))
    }
}
