//! Rewards and costs that a walk collects.

use crate::number::Number;

/// What a walk earns, or with a negative sign pays, on each step. What is not listed is 0.
#[derive(Clone, Debug, Default)]
pub struct Reward {
    pub(crate) per_state: Vec<(usize, Number)>,
    pub(crate) per_transition: Vec<(usize, usize, Number)>,
}

impl Reward {
    /// No reward anywhere.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds `value` to every step that starts in `state`.
    #[must_use]
    pub fn in_state(mut self, state: usize, value: Number) -> Self {
        self.per_state.push((state, value));
        self
    }

    /// Adds `value` to every step from `from` to `to`.
    #[must_use]
    pub fn on_transition(mut self, from: usize, to: usize, value: Number) -> Self {
        self.per_transition.push((from, to, value));
        self
    }
}
