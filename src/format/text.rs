//! Text: its encodings, its lines, and the numbers in them.

use std::sync::atomic::{AtomicUsize, Ordering};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::chain::builder::check_digits;
use crate::error::{Error, ErrorKind, Result, quoted};
use crate::number::Number;

/// UTF-8, UTF-16 or else Windows-1252, as text whose lines end in LF or CRLF.
pub(super) fn decode(bytes: Vec<u8>) -> Result<String> {
    let marked = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
    let mut text = match marked.or_else(|| unmarked_utf16(&bytes)) {
        Some(encoding) => {
            let (text, is_damaged) = encoding.decode_with_bom_removal(&bytes);
            if is_damaged {
                let line = text.split('\u{fffd}').next().unwrap_or("").split('\n').count();
                let name = encoding.name();
                let message = format!("the {name} text is truncated or damaged; save it again");
                return Err(Error::invalid(message).at_line(line));
            }
            text.into_owned()
        }
        None => String::from_utf8(bytes).unwrap_or_else(|other| {
            WINDOWS_1252.decode_without_bom_handling(other.as_bytes()).0.into_owned()
        }),
    };
    // DOS ends a file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\x1a').len());
    let bytes = text.as_bytes();
    if memchr::memchr(0, bytes).is_some() {
        return Err(Error::invalid(
            "this is not text in UTF-8, UTF-16 or Windows-1252; save it as CSV or .xlsx",
        ));
    }
    let ends_a_line = |at: usize| !matches!(bytes.get(at + 1), Some(b'\n' | b'\r'));
    if memchr::memchr_iter(b'\r', bytes).any(ends_a_line) {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    Ok(text)
}

/// Digits and separators in UTF-16 have a zero in every other byte.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let zeros = |side| bytes.iter().take(1000).skip(side).step_by(2).filter(|&&b| b == 0).count();
    let many = bytes.len().min(1000) / 8;
    match (zeros(0) > many, zeros(1) > many) {
        (false, true) => Some(UTF_16LE),
        (true, false) => Some(UTF_16BE),
        _ => None,
    }
}

/// The lines that are not blank, trimmed, each after its number.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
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

/// An error with its message rewritten, and its kind and line kept.
pub(super) fn reworded(error: &Error, reword: impl FnOnce(&str) -> String) -> Error {
    let text = error.to_string();
    let place = error.line().map(|line| format!("line {line}: ")).unwrap_or_default();
    let message = reword(text.strip_prefix(&place).unwrap_or(&text));
    let new = match error.kind() {
        ErrorKind::Limit => Error::limit(message),
        _ => Error::invalid(message),
    };
    error.line().into_iter().fold(new, Error::at_line)
}
