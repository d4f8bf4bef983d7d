//! What a chain's states are called.

use std::borrow::Cow;
use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// A text in Unicode's composed form, in which `é` is the same however it was typed.
#[inline]
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect() }
}

#[derive(Clone)]
pub(crate) enum Names {
    /// State i is called `first + i`.
    Numbered {
        first: usize,
    },
    Listed(Vec<String>),
    /// Worked out when asked, since a corridor can have forty million.
    Derived(Arc<dyn Fn(usize) -> String + Send + Sync + RefUnwindSafe>),
}

impl Names {
    pub(crate) fn of(&self, state: usize) -> Cow<'_, str> {
        match self {
            Self::Numbered { first } => (first + state).to_string().into(),
            Self::Listed(names) => names[state].as_str().into(),
            Self::Derived(name) => name(state).into(),
        }
    }

    /// The state with this name, among `count` states.
    pub(crate) fn find(&self, name: &str, count: usize) -> Option<usize> {
        match self {
            Self::Numbered { first } => {
                name.parse::<usize>().ok()?.checked_sub(*first).filter(|&state| state < count)
            }
            _ => (0..count).find(|&state| self.of(state) == name),
        }
    }
}

impl fmt::Debug for Names {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Numbered { first } => write!(f, "{first}.."),
            Self::Listed(names) => names.fmt(f),
            Self::Derived(_) => f.write_str("derived"),
        }
    }
}
