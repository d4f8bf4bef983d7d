//! The chain that a model stands for, with all that a chain from any other file can have.

use super::syntax::{Definitions, Model};
use super::{Parameters, Program, Space};
use crate::chain::{Chain, UnreadReward};
use crate::error::{ErrorKind, Result};
use crate::host::Host;
use crate::message::Warning;

/// What a model is explored with.
#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub(crate) parameters: Parameters,
    pub(crate) normalizes: bool,
    /// Rewards take much time and memory, and most commands have no use for them.
    pub(crate) skips_rewards: bool,
}

impl Model {
    pub(crate) fn chain(
        &self,
        settings: &Settings,
        host: &Host,
    ) -> Result<(Chain, Option<Warning>)> {
        let program = Program::new(self, &Definitions::default(), &settings.parameters)?;
        let (space, rows) = Space::explore(program, None, settings.normalizes, host)?;
        let warning = space.warning(&rows);
        let mut chain = space.chain(rows)?;

        if !settings.skips_rewards {
            space.add_rewards(&mut chain, host)?;
        }
        // A label that has no value is an error only where it is named.
        for (name, _) in &self.definitions.labels {
            let states = chain.select(&format!("\"{}\"", name.text()));
            chain.labels.extend(states.map(|states| (name.text().to_owned(), states)));
        }
        Ok((chain, warning))
    }
}

impl Space {
    /// A reward that has no value is an error only where it is named.
    pub(crate) fn add_rewards(&self, chain: &mut Chain, host: &Host) -> Result<()> {
        for (structure, name) in self.program.reward_names().into_iter().enumerate() {
            match self.reward(structure, chain, host) {
                Ok(reward) => chain.rewards.push((name, reward)),
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                Err(error) => {
                    chain.unread_rewards.push(UnreadReward { name, fault: error.message() })
                }
            }
        }
        Ok(())
    }
}
