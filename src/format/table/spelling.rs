//! Numbers as spreadsheets spell them, in any locale.

use std::borrow::Cow;

use crate::error::{Error, Result};
use crate::format::words::Numbers;
use crate::message::quoted;
use crate::number::Number;

/// In a file with no other letter to tell its code page by, £ and ¥ are decoded as Ł and Ľ.
const CURRENCIES: [char; 6] = ['$', '€', '£', '¥', 'Ł', 'Ľ'];

pub(in crate::format) fn is_number(text: &str) -> bool {
    let is_spelled = |text: Cow<str>| match mark(&text) {
        Mark::Misplaced => false,
        Mark::Decimal(b'.') | Mark::None if !text.contains(',') => Number::is_spelled(&text),
        Mark::Decimal(mark) | Mark::Either(mark) => Number::is_spelled(&with_point(&text, mark)),
        Mark::None => false,
    };
    !text.starts_with(|c: char| c.is_alphabetic() && !CURRENCIES.contains(&c))
        && is_spelled(tidy(text))
}

/// heemod and others write `C` for the complement: what the row lacks of 1.
pub(super) fn is_rest(text: &str) -> bool {
    text == "C"
}

/// Whether a cell holds what a spreadsheet shows in place of a value.
pub(super) fn is_error(text: &str) -> bool {
    const ERRORS: &str = "#N/A #NV #REF! #BEZUG! #VALUE! #WERT! #DIV/0! #NAME? #NUM! #NULL! #SPILL! \
                          #CALC! #DATA! #GETTING_DATA =formula";
    text.starts_with(['#', '=']) && ERRORS.split(' ').any(|error| error == text)
}

/// Whether a cell is what only a program writes for a missing value.
#[inline]
pub(super) fn is_no_value(text: &str) -> bool {
    matches!(text, "NaN" | "nan" | "<NA>" | "NaT" | "\\N" | "(blank)" | "(Leer)" | "(vide)")
        || matches!(text, "[NULL]" | "<NULL>" | "<null>" | "(null)")
        || is_error(text)
}

/// The same, or a word that most often means it.
#[inline]
pub(super) fn is_void(text: &str) -> bool {
    matches!(text, "NA" | "N/A" | "n/a" | "NULL" | "?" | ".") || is_no_value(text)
}

pub(super) fn is_dash(text: &str) -> bool {
    matches!(text, "-" | "−" | "–" | "—")
}

/// The whole number that a cell holds, be it written `3`, `3.0` or `3.000e+00`.
pub(in crate::format) fn whole_number(text: &str) -> Option<u64> {
    if !text.starts_with(|c: char| c.is_ascii_digit())
        || text.len() > 30
        || text.contains(['%', '/'])
    {
        return None;
    }
    let (digits, exponent) =
        Number::parse_prefix(text.as_bytes()).filter(|x| x.1.is_empty())?.0.printed()?;
    let power = 10u64.checked_pow(exponent.unsigned_abs())?;
    if exponent < 0 {
        (digits % power == 0).then(|| digits / power)
    } else {
        digits.checked_mul(power)
    }
}

/// Undoes what a number's format adds: currency, brackets or a dash for the sign, grouping by
/// blanks or apostrophes, a blank before `%`, and a dash for zero.
fn tidy(text: &str) -> Cow<'_, str> {
    let is_plain = |byte: u8| byte.is_ascii_digit() || b".,eE+-/%".contains(&byte);
    if text != "-" && text.bytes().all(is_plain) {
        return text.into();
    }
    let mut text = text.replace(CURRENCIES, "").replace(['−', '–', '—'], "-");
    let bracketed = text.trim().strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    // `(1,2)` is more likely the name of a state.
    if let Some(inside) = bracketed.filter(|inside| !matches!(mark(inside), Mark::Decimal(b','))) {
        text = format!("-{inside}");
    }
    let is_gap = |c: char| c.is_whitespace() || c == '\'' || c == '’';
    let (mut tidied, mut has_mark) = (String::new(), false);
    for part in text.split(is_gap) {
        let digits = part.bytes().take_while(u8::is_ascii_digit).count();
        if digits > 0 && digits != 3 && tidied.ends_with(|c: char| c.is_ascii_digit())
            || digits > 0 && has_mark && !tidied.ends_with('/')
        {
            tidied.push(' '); // two numbers, and not one in groups
        }
        tidied.push_str(part);
        has_mark |= part.contains(['.', ',']);
    }
    if tidied == "-" { "0".into() } else { tidied.into() }
}

/// What a number shows about its decimal mark.
enum Mark {
    None,
    Decimal(u8),
    /// As in `1,700`, this may be the decimal mark or set thousands apart.
    Either(u8),
    Misplaced,
}

fn mark(text: &str) -> Mark {
    let Some(place) = text.rfind(['.', ',']) else { return Mark::None };
    let last = text.as_bytes()[place];
    let is_grouped = |text: &str, by: u8| {
        let mut groups = text.trim_start_matches(['-', '+']).split(char::from(by));
        let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
        let is_head = |group: &str| (1..=3).contains(&group.len()) && !group.starts_with('0');
        groups.next().is_some_and(|group| is_head(group) && is_digits(group))
            && groups.all(|group| group.len() == 3 && is_digits(group))
    };
    match text[..place].contains(['.', ',']) {
        false if is_grouped(text, last) => Mark::Either(last),
        false => Mark::Decimal(last),
        true if text.contains('/') => Mark::Decimal(last),
        true if is_grouped(&text[..place], other(last)) => Mark::Decimal(last),
        true if is_grouped(text, last) => Mark::Decimal(other(last)),
        true => Mark::Misplaced,
    }
}

fn other(mark: u8) -> u8 {
    if mark == b'.' { b',' } else { b'.' }
}

/// A number whose decimal mark is `mark`, with a point and no grouping.
fn with_point(text: &str, mark: u8) -> String {
    text.replace(char::from(other(mark)), "").replace(',', ".")
}

/// How one table spells its numbers.
pub(in crate::format) struct Spelling {
    decimal_mark: Option<u8>,
    /// Whether `1.700` is less than 2 even if no other number tells.
    point_is_decimal: bool,
    numbers: Numbers,
}

impl Spelling {
    /// Learns the decimal mark from those of the table's `values` that leave no doubt.
    pub(super) fn of<'a>(
        has_semicolons: bool,
        are_whole: bool,
        values: impl Iterator<Item = &'a str>,
    ) -> Self {
        let (mut point, mut comma) = (false, false);
        for value in values {
            let decimal = match mark(&tidy(value)) {
                Mark::Decimal(mark) => mark,
                Mark::Either(mark)
                    if are_whole && !value.ends_with("000") && (mark == b',' || has_semicolons) =>
                {
                    other(mark)
                }
                _ => continue,
            };
            *(if decimal == b'.' { &mut point } else { &mut comma }) = true;
        }
        let decimal_mark = match (point, comma) {
            (true, false) => Some(b'.'),
            (false, true) => Some(b','),
            _ => None,
        };
        // Semicolons are the sign of a locale that may group thousands with points.
        let point_is_decimal = !comma && !has_semicolons;
        Self { decimal_mark, point_is_decimal, numbers: Numbers::default() }
    }

    pub(in crate::format) fn number(&self, cell: &str) -> Result<Number> {
        let text = tidy(cell);
        let decimal_mark = match mark(&text) {
            Mark::None | Mark::Misplaced => None,
            Mark::Decimal(mark) => Some(mark),
            Mark::Either(b'.') if self.point_is_decimal => None,
            Mark::Either(mark) => Some(self.decimal_mark.ok_or_else(|| {
                let (large, small) = (with_point(&text, other(mark)), with_point(&text, mark));
                Error::invalid(format!(
                    "{} is ambiguous: its mark may be decimal or set thousands apart; write {small}0 \
                     or {large}",
                    quoted(cell)
                ))
            })?),
        };
        let parsed = match decimal_mark {
            Some(mark) if mark == b',' || text.contains(',') => {
                self.numbers.parse(with_point(&text, mark))
            }
            _ => self.numbers.parse(&*text),
        };
        parsed.map_err(|error| if is_number(cell) { error } else { not_a_number(cell) })
    }
}

pub(super) fn not_a_number(cell: &str) -> Error {
    let remedy = match cell.to_lowercase().as_str() {
        "na" | "nan" | "n/a" | "#n/a" | "null" | "none" | "<na>" => "write 0 if that is meant",
        formula if formula.starts_with('=') => {
            "open the file in a spreadsheet and save it, which stores the formula's value"
        }
        date if is_date(date) => "a spreadsheet takes a typed 1/2 for a date, so write =1/2 or 0.5",
        error if is_error(&error.to_uppercase()) => "mend the formula that gave it",
        name if name
            .split(['+', '-', '/'])
            .any(|term| term.trim().starts_with(char::is_alphabetic))
            || name.contains(['*', '(']) =>
        {
            let fault = Error::invalid(format!("{} is not a number", quoted(cell)));
            return fault.advise("write it like 0.25, 1/4 or 25%, or give a formula's names their values with {set} or {parameters}");
        }
        _ => "write it like 0.25, 1/4 or 25%",
    };
    Error::invalid(format!("{} is not a number; {remedy}", quoted(cell)))
}

/// As in `2024-01-31`, perhaps with a time.
fn is_date(text: &str) -> bool {
    let fits = |(byte, pattern): (u8, u8)| {
        if pattern == b'-' { byte == b'-' } else { byte.is_ascii_digit() }
    };
    text.len() >= 10 && text.bytes().zip(*b"0000-00-00").all(fits)
}

/// A cell's value without regard to the rest of its table, which is enough to judge its size.
pub(super) fn roughly(cell: &str) -> Option<f64> {
    let text = tidy(cell);
    let mark = if let Mark::Decimal(mark) = mark(&text) { mark } else { b'.' };
    Number::parse_short(with_point(&text, mark).as_bytes()).map(|number| number.to_f64())
}
