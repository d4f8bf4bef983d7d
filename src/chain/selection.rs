//! The states that a user's text stands for.

use std::borrow::Cow;
use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use super::{Chain, Names, composed, named};
use crate::error::{Error, Result};
use crate::message::{nearest, quoted};

/// Finds the states that satisfy a text, for a chain whose states have variables.
#[derive(Clone)]
pub(crate) struct Conditions(pub(crate) Arc<Select>);

type Select = dyn Fn(&str) -> Result<Vec<usize>> + Send + Sync + RefUnwindSafe;

impl Conditions {
    /// For a chain in which each state has this new number, if it is left.
    pub(super) fn renumbered(self, places: Vec<Option<usize>>) -> Self {
        Self(Arc::new(move |text| {
            Ok(self.0(text)?.into_iter().filter_map(|at| places[at]).collect())
        }))
    }
}

impl fmt::Debug for Conditions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("conditions")
    }
}

impl Chain {
    /// The states that `text` stands for: a state's name, a label, or a list of them with commas. In
    /// a model written as rules, it may also be a condition such as `pumps<3 | !power`.
    ///
    /// # Errors
    /// If a name is unknown. The message suggests the nearest one.
    pub fn select(&self, text: &str) -> Result<Vec<usize>> {
        let text = &*composed(text);
        if let Some(Conditions(select)) = &self.conditions {
            return named(&self.labels, text).cloned().map_or_else(|| select(text), Ok);
        } else if let Some(states) = self.named_states(text) {
            return Ok(states);
        }
        let mut states = Vec::new();
        for name in text.split(',').map(str::trim) {
            states.extend(self.named_states(name).ok_or_else(|| self.unknown_state(name))?);
        }
        Ok(states)
    }

    /// The state or the label of this name.
    pub(crate) fn named_states(&self, name: &str) -> Option<Vec<usize>> {
        let state = self.names.find(name, self.state_count()).map(|state| vec![state]);
        state.or_else(|| named(&self.labels, name).cloned())
    }

    pub(crate) fn unknown_state(&self, name: &str) -> Error {
        const MOST_COMPARED: usize = 100_000;
        let listed = match self.names {
            Names::Numbered { .. } => 0,
            _ => self.state_count().min(MOST_COMPARED),
        };
        let labels = self.labels.iter().map(|(label, _)| Cow::from(label));
        let known = labels.chain((0..listed).map(|state| self.name(state)));
        let hint = match nearest(name, known.clone()) {
            Some(near) => format!("did you mean {}?", quoted(&near)),
            None if listed == 0 => {
                let (first, last) = (self.name(0), self.name(self.state_count() - 1));
                let labels: String =
                    known.take(5).map(|label| format!(", {}", quoted(&label))).collect();
                let labels = labels.replacen(", ", ", and the labels include ", 1);
                format!("the states are numbered from {first} to {last}{labels}")
            }
            None => {
                let some: Vec<_> = known.take(5).map(|name| quoted(&name)).collect();
                format!("the names include {}", some.join(", "))
            }
        };
        Error::invalid(format!("no state or label is called {}; {hint}", quoted(name)))
    }
}
