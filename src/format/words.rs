//! A file's text: its lines, and the words and numbers in them.

use std::sync::atomic::{AtomicUsize, Ordering};

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use super::Account;
use crate::chain::builder::check_digits;
use crate::error::{Error, Result};
use crate::message::quoted;
use crate::number::Number;

pub(super) fn text_of(bytes: Vec<u8>, account: &mut Account) -> Result<String> {
    let (text, encoding) = crate::text::decode(bytes)?;
    if encoding != UTF_8 {
        account.took(format!("in {}", encoding.name()));
    }
    account.code_page = (![UTF_8, UTF_16LE, UTF_16BE].contains(&encoding)).then(|| encoding.name());
    Ok(text)
}

/// The lines that are not blank, trimmed, each after its number.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// Gives each of these lines and its number to `parse`, and says in which one an error arose.
pub(super) fn parse_lines<'a>(
    mut lines: impl Iterator<Item = (usize, &'a str)>,
    mut parse: impl FnMut(usize, &'a str) -> Result<()>,
) -> Result<()> {
    lines.try_for_each(|(number, line)| parse(number, line).map_err(|error| error.at_line(number)))
}

/// A count or an index. One too large to hold comes out past every limit.
pub(super) fn integer(word: &str) -> Option<usize> {
    let is_digits = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    is_digits.then(|| word.parse().unwrap_or(usize::MAX))
}

/// A line of nothing but counts.
pub(super) fn integers(line: &str) -> Option<Vec<usize>> {
    line.split_ascii_whitespace().map(integer).collect()
}

/// The state that a file numbered from 0 means by `word`.
pub(super) fn state(word: &str, count: usize) -> Result<usize> {
    match integer(word) {
        Some(state) if state < count => Ok(state),
        Some(_) => Err(Error::invalid(format!(
            "state {} is out of range; the states are numbered from 0 to {}",
            quoted(word),
            count.saturating_sub(1)
        ))),
        None => Err(expected("a state's number", word)),
    }
}

pub(super) fn expected(what: &str, found: &str) -> Error {
    Error::invalid(format!("expected {what}, but found {}", quoted(found)))
}

/// Holds a file to the count in its header.
pub(super) fn check_count(what: &str, promised: usize, found: usize) -> Result<()> {
    let cause = match found.cmp(&promised) {
        std::cmp::Ordering::Equal => return Ok(()),
        std::cmp::Ordering::Less => "the file is truncated, or the count is wrong",
        std::cmp::Ordering::Greater => "correct the count, or remove the extra lines",
    };
    Err(Error::invalid(format!("the header promises {promised} {what}, but has {found}; {cause}")))
}

/// Parses one file's numbers, and limits how far they may swell in memory.
#[derive(Debug, Default)]
pub(super) struct Numbers {
    swelling: AtomicUsize,
}

impl Numbers {
    #[inline]
    pub(super) fn parse(&self, text: impl AsRef<[u8]>) -> Result<Number> {
        let text = text.as_ref();
        let number = Number::parse(text)?;
        self.charge(&number, text.len()).map(|()| number)
    }

    /// Accounts for a number that took `written` bytes of the file.
    #[inline]
    pub(super) fn charge(&self, number: &Number, written: usize) -> Result<()> {
        // A short decimal stays short, whatever its exponent.
        if number.bulk() <= written || number.printed().is_some() {
            return Ok(());
        }
        let digits = number.bulk() - written;
        check_digits(self.swelling.fetch_add(digits, Ordering::Relaxed) + digits)
    }
}
