//! Collecting a file's rewards.

use std::collections::HashSet;

use crate::chain::{Chain, Reward};
use crate::error::{Error, Result, quoted};
use crate::number::Number;

/// Rewards as they are read, held against the chain.
pub(super) struct Rewards<'a> {
    chain: &'a Chain,
    seen: HashSet<(usize, Option<usize>)>,
    reward: Reward,
}

impl<'a> Rewards<'a> {
    pub(super) fn new(chain: &'a Chain) -> Self {
        Self { chain, seen: HashSet::new(), reward: Reward::new() }
    }

    pub(super) fn add(&mut self, from: usize, to: Option<usize>, value: Number) -> Result<()> {
        let name = |state| quoted(&self.chain.name(state));
        let subject = || match to {
            Some(to) => format!("transition from {} to {}", name(from), name(to)),
            None => format!("state {}", name(from)),
        };
        if !self.seen.insert((from, to)) {
            return Err(Error::invalid(format!("duplicate value for the {}; keep one", subject())));
        }
        let targets = self.chain.weights.columns(from);
        match to {
            None => self.reward.per_state.push((from, value)),
            Some(to) if targets.binary_search(&(to as u32)).is_ok() => {
                self.reward.per_transition.push((from, to, value));
            }
            Some(to) if value.is_zero() || (targets.is_empty() && to == from) => {}
            Some(_) => {
                let message = format!("the model has no {}; remove this reward", subject());
                return Err(Error::invalid(message));
            }
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Reward {
        self.reward
    }
}
