//! Which words in a column say that nothing was observed.

use std::collections::HashMap;

use crate::error::{Error, Result};
use crate::format::table::cells::Grid;
use crate::format::table::spelling::{self, is_number};
use crate::message::{Message, quoted};

/// The most that a word may take of a column and still mark the odd missed observation.
const FEW: f64 = 0.2;

pub(super) struct Missing(Vec<String>);

impl Missing {
    /// `NA` is also North America, and `None` a degree of pain. So such a word is taken unasked
    /// only where the column's other names leave no doubt. A program's own columns have none.
    pub(super) fn among<'a>(
        texts: impl Iterator<Item = &'a str> + Clone,
        grid: &Grid,
    ) -> Result<Self> {
        let is_doubtful =
            |text: &str| spelling::is_void(text) || matches!(text, "None" | "null" | "-");
        if let Some(words) = &grid.declared.missing {
            let words = words.split(',').map(str::trim).filter(|word| !word.is_empty());
            return Ok(Self(words.map(str::to_owned).collect()));
        } else if grid.is_in_memory() || !texts.clone().any(is_doubtful) {
            return Ok(Self(Vec::new()));
        }
        let mut counts = HashMap::<_, usize>::new();
        texts.for_each(|text| *counts.entry(text).or_default() += 1);
        let total: usize = counts.values().sum();
        let (mut words, names): (Vec<_>, Vec<_>) =
            counts.keys().copied().partition(|text| is_doubtful(text));
        words.retain(|word| !spelling::is_no_value(word));
        words.sort_unstable();
        let mut missing = Vec::new();
        for &word in &words {
            let has_its_like = names.iter().any(|name| is_capital(name) == is_capital(word));
            let is_rare = counts[word] as f64 <= FEW * total as f64 || counts[word] == 1;
            match spelling::is_void(word) {
                _ if word != "-" && names.iter().all(|name| is_number(name)) => {
                    missing.push(word.to_owned())
                }
                true if is_rare && !has_its_like => missing.push(word.to_owned()),
                false if has_its_like => {}
                _ => {
                    let doubt = format!(
                        "this is ambiguous: {} may be a name, or say that nothing was seen; add ",
                        quoted(word)
                    );
                    let advice = Message::from(doubt)
                        .setting("missing", words.join(","))
                        .and(" if nothing was, or ");
                    return Err(Error::invalid(
                        advice.setting("missing", "").and(" if it is a name"),
                    ));
                }
            }
        }
        Ok(Self(missing))
    }

    /// The text of a cell, unless it says that nothing was observed.
    #[inline]
    pub(super) fn seen<'a>(&self, cell: Option<&'a str>) -> Option<&'a str> {
        cell.filter(|text| !spelling::is_no_value(text) && !self.0.iter().any(|word| word == text))
    }
}

/// Whether a name begins with a capital. A mark is like no other name.
fn is_capital(name: &str) -> Option<bool> {
    name.chars().find(|c| c.is_alphanumeric()).map(char::is_uppercase)
}
