//! Rewards and costs that a walk collects.

use crate::error::{Error, Result};
use crate::message::{Message, quoted};
use crate::number::Number;

/// What a walk earns, or with a negative sign pays, on each step. What is not listed is 0.
///
/// ```
/// use hedgewalk::{Chain, Question, Reward};
///
/// let chain = Chain::from_edges([("ill", "ill", 0.75), ("ill", "well", 0.25)])?;
/// let fees = Reward::new().in_state(0, (-30).into()).on_transition(0, 1, 100.into());
/// let answer = Question::new(&chain).reward(fees).exact().solve()?;
/// assert_eq!(answer.expected_reward().unwrap().to_string(), "-20");
/// # Ok::<(), hedgewalk::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Reward {
    pub(crate) per_state: Vec<(usize, Number)>,
    pub(crate) per_transition: Vec<(usize, usize, Number)>,
    /// In a decision process, each with its state and its choice.
    pub(crate) per_choice: Vec<(usize, usize, Number)>,
    /// Some values are irrational, and are held to more digits than any float has.
    pub(crate) is_rounded: bool,
}

impl Reward {
    /// No reward anywhere.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds `value` to every step that starts in `state`, or with rates to each unit of time there.
    #[must_use]
    pub fn in_state(mut self, state: usize, value: Number) -> Self {
        self.per_state.push((state, value));
        self
    }

    /// Adds `value` to every step or jump from `from` to `to`.
    #[must_use]
    pub fn on_transition(mut self, from: usize, to: usize, value: Number) -> Self {
        self.per_transition.push((from, to, value));
        self
    }

    /// Earns what `other` does as well.
    pub(crate) fn add(&mut self, other: Self) {
        self.per_state.extend(other.per_state);
        self.per_transition.extend(other.per_transition);
        self.per_choice.extend(other.per_choice);
        self.is_rounded |= other.is_rounded;
    }

    /// Fails if it could not come to an exact fraction.
    pub(crate) fn check_exact(&self) -> Result<()> {
        match self.is_rounded {
            true => Err(Error::invalid(
                "some rewards are irrational, so their mean is no fraction; leave out {exact}",
            )),
            false => Ok(()),
        }
    }
}

/// A model's reward structure that could not be read whole. Only asking for it is an error.
#[derive(Clone, Debug)]
pub(crate) struct UnreadReward {
    pub(crate) name: String,
    pub(crate) fault: Message,
}

impl UnreadReward {
    pub(super) fn is_called(&self, name: &str) -> bool {
        self.name == name || self.name.strip_suffix('_') == Some(name)
    }

    pub(super) fn refusal(&self) -> Error {
        let subject = format!("the reward {} could not be read: ", quoted(&self.name));
        Error::invalid(Message::from(subject).joined(&self.fault))
    }
}
