//! What the user should hear about input that was accepted.

use std::fmt;

/// A remark about input that was read, or output that was written, all the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    message: String,
    is_note: bool,
}

impl Warning {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), is_note: false }
    }

    pub(crate) fn note(message: impl Into<String>) -> Self {
        Self { message: message.into(), is_note: true }
    }

    /// Whether this only says how the input was understood, with nothing changed or lost.
    pub fn is_note(&self) -> bool {
        self.is_note
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// What follows the first of `count` like things in a message: nothing, or ` (and 2 more)`.
pub(crate) fn and_more(count: usize) -> String {
    match count {
        0 | 1 => String::new(),
        _ => format!(" (and {} more)", crate::number::grouped(count - 1)),
    }
}
