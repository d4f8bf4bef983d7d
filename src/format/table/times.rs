//! The times of a log, as numbers or dates, and the intervals between them.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use chrono::format::{Item, Parsed, StrftimeItems, parse, parse_and_remainder};
use chrono::{Datelike, Month, NaiveTime, Timelike, Weekday};
use rayon::prelude::*;

use crate::error::Error;
use crate::format::Account;
use crate::format::table::cells::{Grid, Separator};
use crate::format::table::spelling::{self, Spelling};
use crate::message::{Message, counted, quoted};

const DAY: f64 = 86_400.0;
const MEAN_MONTH: f64 = 365.2425 / 12.0 * DAY;
/// Intervals that differ by this share are the same. Fractions may be rounded, as twelfths of a year are.
const SLACK: f64 = 2e-3;
const SLACK_OF_FRACTIONS: f64 = 15e-3;

/// Ways to write a date, with `-` for any of `-/.` or a blank.
const DATES: [&str; 22] = [
    "%Y-%m-%d",
    "%d-%m-%Y",
    "%m-%d-%Y",
    "%d-%m-%y",
    "%m-%d-%y",
    "%y-%m-%d",
    "%d-%B-%Y",
    "%d-%B-%y",
    "%d%B%Y",
    "%B-%d,-%Y",
    "%B-%d-%Y",
    "%Y-%m",
    "%m-%Y",
    "%B-%Y",
    "%Y-%B",
    "%B-%y",
    "%YM%m",
    "%YQ%q",
    "%Y-Q%q",
    "Q%q-%Y",
    "%G-W%V",
    "",
];
/// Those that pass for numbers, with their lengths.
const PACKED: [(&str, RangeInclusive<usize>); 5] =
    [("%Y%m%d", 8..=8), ("%Y%m", 6..=6), ("%G%V", 6..=6), ("%Y-%m", 7..=7), ("%m-%Y", 6..=7)];
const CLOCKS: [&str; 6] =
    ["%H:%M:%S%.f", "%H:%M", "%H:%M:%S%.f %#z", "%H:%M %#z", "%I:%M:%S %p", "%I:%M %p"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Time {
    /// The number, or for a date the seconds.
    pub(super) value: f64,
    calendar: Option<Calendar>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Calendar {
    month: i32,
    day: u8,
    /// The days since a Monday long ago.
    days: i32,
    /// Whether it is the month's first or last day, or its first or last working day.
    is_first_day: bool,
    is_last_day: bool,
    second: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Interval {
    Months(i32),
    /// From one working day to the next, over the weekend too.
    Weekday,
    /// The bits of a single float, which ignore the rounding of a difference of decimals.
    Seconds(u32),
    Number(u32),
}

impl Time {
    pub(super) fn number(value: f64) -> Self {
        Self { value, calendar: None }
    }

    /// The time since an earlier one, and the same in months if they are whole.
    #[inline]
    pub(super) fn since(&self, earlier: &Self) -> (Interval, Option<Interval>) {
        let span = ((self.value - earlier.value) as f32).to_bits();
        let Some((a, b)) = earlier.calendar.zip(self.calendar) else {
            return (Interval::Number(span), None);
        };
        // February has no 30th.
        let is_clamped =
            a.day.min(b.day) >= 28 && if a.day < b.day { a.is_last_day } else { b.is_last_day };
        let is_aligned = a.day == b.day
            || is_clamped
            || (a.is_first_day && b.is_first_day)
            || (a.is_last_day && b.is_last_day);
        let is_whole = is_aligned && a.second == b.second && a.month < b.month;
        (Interval::Seconds(span), is_whole.then_some(Interval::Months(b.month - a.month)))
    }

    /// The steps since an earlier time, which are whole if they are nearly so.
    #[inline]
    pub(super) fn steps_since(&self, earlier: &Self, step: Interval) -> f64 {
        let (span, days) = (self.value - earlier.value, earlier.calendar.zip(self.calendar));
        let length = match (step, self.since(earlier).1) {
            (Interval::Months(step), Some(Interval::Months(months))) => {
                return f64::from(months) / f64::from(step);
            }
            (Interval::Months(step), _) => return span / (f64::from(step) * MEAN_MONTH),
            (Interval::Weekday, _) => DAY,
            (Interval::Seconds(bits) | Interval::Number(bits), _) => f32::from_bits(bits).into(),
        };
        let weekends =
            days.filter(|_| step == Interval::Weekday).map_or(0, |(a, b)| b.days / 7 - a.days / 7);
        let steps = (span - f64::from(2 * weekends) * DAY) / length;
        let slack = match days {
            // Summer time makes a day an hour longer or shorter.
            Some((a, b)) if a.second == b.second && length >= DAY => 3600.0 / length + 1e-9,
            None if length.fract() != 0.0 => SLACK_OF_FRACTIONS,
            _ => SLACK,
        };
        if (steps - steps.round()).abs() <= slack { steps.round() } else { steps }
    }

    pub(super) fn is_a_date(&self) -> bool {
        self.calendar.is_some()
    }

    /// Whether its clock was not that of UTC.
    pub(super) fn has_an_offset(&self) -> bool {
        self.calendar.is_some_and(|own| (self.value.floor() - f64::from(own.second)) % DAY != 0.0)
    }

    pub(super) fn is_on_a_weekday(&self) -> bool {
        self.calendar.is_some_and(|own| own.days % 7 < 5)
    }
}

impl Interval {
    pub(super) fn is_a_day(self) -> bool {
        self == Self::Seconds((DAY as f32).to_bits())
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = match *self {
            Self::Months(n) if n % 12 == 0 => {
                return f.write_str(&counted(n as usize / 12, "year"));
            }
            Self::Months(n) => return f.write_str(&counted(n as usize, "month")),
            Self::Weekday => return f.write_str("1 weekday"),
            Self::Number(bits) => return f32::from_bits(bits).fmt(f),
            Self::Seconds(bits) => f32::from_bits(bits),
        };
        let units = [(86_400.0, "day"), (3600.0, "hour"), (60.0, "minute"), (1.0, "second")];
        match units.into_iter().find(|(unit, _)| seconds % unit == 0.0) {
            Some((unit, name)) => f.write_str(&counted((seconds / unit) as usize, name)),
            None => write!(f, "{seconds} seconds"),
        }
    }
}

/// One way to write dates, with or without a time of day.
struct Pattern<'p> {
    text: &'p str,
    /// The user gave it, so it stands for itself alone.
    is_given: bool,
    date: Vec<Item<'p>>,
    clocks: [Vec<Item<'static>>; 6],
}

impl<'p> Pattern<'p> {
    fn new(text: &'p str) -> Self {
        let clocks = CLOCKS.map(|text| StrftimeItems::new(text).collect());
        Self { text, is_given: false, date: StrftimeItems::new(text).collect(), clocks }
    }

    fn read(&self, text: &str) -> Option<Time> {
        let spelled =
            if self.is_given { text.to_owned() } else { text.replace(['/', '.', ' '], "-") };
        let mut fields = Parsed::new();
        let rest = parse_and_remainder(&mut fields, &spelled, self.date.iter()).ok()?;
        let rest = &text[text.len() - rest.len()..];
        if let Some(seconds) = fields.timestamp() {
            return rest.is_empty().then(|| Time::number(seconds as f64));
        }
        // A missing part is the first of its kind. Setting one that is there has no effect.
        if fields.year().or(fields.year_mod_100()).or(fields.isoyear()).is_none() {
            let _ = fields.set_year(2000);
        }
        let _ = match (
            fields.quarter(),
            fields.isoweek().or(fields.week_from_mon()).or(fields.week_from_sun()),
        ) {
            (_, Some(_)) => fields.set_weekday(Weekday::Mon),
            _ if fields.ordinal().is_some() => Ok(()),
            (quarter, _) => {
                let _ = fields.set_month(quarter.map_or(1, |own| i64::from(3 * own - 2)));
                fields.set_day(1)
            }
        };
        let date = fields.to_naive_date().ok()?;
        let (clock, offset) = match rest.strip_prefix(['T', ' ']) {
            _ if self.text.is_empty() => self.clock(rest)?,
            Some(clock) => self.clock(clock.trim_end_matches(" UTC"))?,
            None if !rest.is_empty() => return None,
            None => {
                let _ = fields.set_minute(0);
                (fields.to_naive_time().unwrap_or(NaiveTime::MIN), fields.offset().unwrap_or(0))
            }
        };
        let second = clock.num_seconds_from_midnight();
        let within = f64::from(second) - f64::from(offset) + f64::from(clock.nanosecond()) / 1e9;
        let calendar = Calendar {
            month: 12 * date.year() + date.month() as i32,
            day: date.day() as u8,
            days: date.num_days_from_ce() - 1,
            is_first_day: date.day() <= if date.weekday() == Weekday::Mon { 3 } else { 1 },
            is_last_day: u32::from(date.num_days_in_month()) - date.day()
                <= if date.weekday() == Weekday::Fri { 2 } else { 0 },
            second,
        };
        let value = f64::from(date.to_epoch_days()) * DAY + within;
        (1000..3000).contains(&date.year()).then_some(Time { value, calendar: Some(calendar) })
    }

    fn clock(&self, text: &str) -> Option<(NaiveTime, i32)> {
        self.clocks.iter().find_map(|items| {
            let mut fields = Parsed::new();
            parse(&mut fields, text, items.iter()).ok()?;
            Some((fields.to_naive_time().ok()?, fields.offset().unwrap_or(0)))
        })
    }

    /// All of them, or else the index of the first that does not fit.
    fn read_all(&self, texts: &[&str]) -> Result<Vec<Time>, usize> {
        let times: Option<_> = texts.par_iter().map(|text| self.read(text)).collect();
        times.ok_or_else(|| texts.iter().position(|text| self.read(text).is_none()).unwrap_or(0))
    }
}

pub(super) fn is_date(text: &str) -> bool {
    static PATTERNS: LazyLock<[Pattern; DATES.len()]> = LazyLock::new(|| DATES.map(Pattern::new));
    text.contains(|c: char| c.is_ascii_digit())
        && !spelling::is_number(text)
        && PATTERNS.iter().any(|pattern| pattern.read(text).is_some())
}

/// A time of day without a date.
pub(super) fn is_clock(text: &str) -> bool {
    text.split_once(':').is_some_and(|(hour, _)| hour.len() <= 2) && is_date(text)
}

pub(super) fn is_time(text: &str) -> bool {
    spelling::is_number(text) || is_date(text)
}

/// The same, or a word that can stand for one, as `week12` and `May` can.
pub(super) fn is_label(text: &str) -> bool {
    is_time(text) || numbered(text).is_some() || month(text).is_some()
}

/// From 1, by its English name.
pub(super) fn month(text: &str) -> Option<u32> {
    text.parse::<Month>().ok().map(|month| month.number_from_month())
}

/// The word and the number of `week12` or `wave_3`.
fn numbered(text: &str) -> Option<(&str, u32)> {
    let (word, number) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
    word.starts_with(char::is_alphabetic).then_some((word, number.parse().ok()?))
}

/// The steps that a heading such as `lag2` or `t-2` counts backwards.
pub(super) fn lag(text: &str) -> Option<u32> {
    let (word, steps) = numbered(text).filter(|_| !is_date(text))?;
    let word = word.to_lowercase();
    let counts_back = ["lag", "prev", "minus"].iter().any(|own| word.contains(own));
    (counts_back || word.ends_with('-')).then_some(steps)
}

/// As in `36:00:00.25`, in seconds.
fn duration(text: &str) -> Option<Time> {
    let (sign, text) = text.strip_prefix('-').map_or((1.0, text), |rest| (-1.0, rest));
    let [hours, minutes, seconds] = text.split(':').collect::<Vec<_>>()[..] else { return None };
    let minutes =
        60.0 * f64::from(hours.parse::<u32>().ok()?) + f64::from(minutes.parse::<u8>().ok()?);
    let seconds = seconds.parse().ok().filter(|own| (0.0..60.0).contains(own))?;
    Some(Time::number(sign * f64::mul_add(minutes, 60.0, seconds)))
}

/// The times of a panel's headings, if they tell their own order. Months have no year, so they do
/// only where each follows the one before, and a `lag2` counts backwards.
pub(super) fn of_headings<'a>(headings: impl IntoIterator<Item = &'a str>) -> Option<Vec<Time>> {
    let texts: Vec<_> = headings.into_iter().collect();
    if let Some(months) = texts.iter().map(|text| month(text)).collect::<Option<Vec<_>>>() {
        let are_in_turn = months.windows(2).all(|two| two[1] == two[0] % 12 + 1);
        return are_in_turn.then(|| (0..months.len()).map(|at| Time::number(at as f64)).collect());
    }
    let grid = Grid::new(Separator::Mark(b','));
    read(&grid, &texts, None, &mut Account::default())
        .ok()
        .filter(|_| !texts.iter().any(|text| lag(text).is_some()))
}

/// The times in the given `format`, or else in the only one that fits them all. An error comes with
/// the index of the text that caused it.
pub(super) fn read(
    grid: &Grid,
    texts: &[&str],
    format: Option<&str>,
    account: &mut Account,
) -> Result<Vec<Time>, (usize, Error)> {
    let no_time = |at: usize, like: String| {
        let fault = Error::invalid(format!("{} is no time{like}", quoted(texts[at])));
        let advice = "correct it, give the format of all dates with {dates}, as in %d.%m.%Y or %b, \
                      or name the other roles with {columns} if the lines are in order";
        (at, fault.advise(advice))
    };
    if let Some(format) = format {
        let pattern = Pattern { is_given: true, ..Pattern::new(format) };
        let times = pattern.read_all(texts);
        let times =
            times.map_err(|at| no_time(at, format!(" in the format {}", quoted(format))))?;
        return check_centuries(format, texts, &times).map(|()| times);
    }
    for (pattern, lengths) in PACKED {
        let is_recent =
            |time: &Time| time.calendar.is_some_and(|own| (1900..2100).contains(&(own.month / 12)));
        if texts.iter().all(|text| lengths.contains(&text.len()) && spelling::is_number(text))
            && let Ok(times) = Pattern::new(pattern).read_all(texts)
            && times.iter().all(is_recent)
        {
            account.took("with dates that are written like numbers");
            return Ok(times);
        }
    }
    let Some(&first) = texts.first() else { return Ok(Vec::new()) };
    if spelling::is_number(first) {
        let spelling =
            Spelling::of(grid.separator == Separator::Mark(b';'), false, texts.iter().copied());
        let number =
            |(at, text): (usize, &&str)| match spelling.number(text).map(|own| own.to_f64()) {
                Ok(value) if value.abs() < 1e30 => Ok(Time::number(value)),
                Err(error) if spelling::is_number(text) => Err((at, error)),
                _ => Err(no_time(at, String::new())),
            };
        return texts.iter().enumerate().map(number).collect();
    }
    let word = numbered(first).filter(|_| !is_date(first)).map(|own| own.0);
    let in_series = |text: &&str| {
        numbered(text).filter(|own| Some(own.0) == word).map(|own| Time::number(own.1.into()))
    };
    if let Some(times) = texts.iter().map(in_series).collect() {
        return Ok(times);
    }
    let (mut found, mut furthest) = (Vec::<(&str, Vec<Time>)>::new(), 0);
    // `Jan-15` is a month of 2015, unless so many follow that they may be days.
    let in_one_month = texts.iter().filter(|text| text.get(..3) == first.get(..3)).count();
    for pattern in DATES.into_iter().chain((in_one_month > 7).then_some("%B-%d")) {
        match Pattern::new(pattern).read_all(texts) {
            Ok(times) if found.iter().all(|(_, others)| *others != times) => {
                found.push((pattern, times))
            }
            Ok(_) => {}
            Err(at) => furthest = furthest.max(at),
        }
    }
    if let [(_, one), (_, other), ..] = &found[..] {
        let at = one.iter().zip(other).position(|(one, other)| one != other).unwrap_or(0);
        return Err((at, ambiguous(texts[at], found.iter().map(|own| own.0))));
    }
    let like = if furthest > 0 {
        format!(" that is written like {}", quoted(first))
    } else {
        String::new()
    };
    let Some((pattern, times)) = found.pop() else {
        return texts
            .iter()
            .map(|text| duration(text))
            .collect::<Option<_>>()
            .ok_or_else(|| no_time(furthest, like));
    };
    if pattern.starts_with("%d-%m") || pattern.starts_with("%m-%d") {
        account.took(format!("with {}", order(pattern)));
    }
    check_centuries(pattern, texts, &times).map(|()| times)
}

/// A year of two digits is taken to lie from 1970 to 2069. That is a guess if the years would lie closer
/// together with the century turning elsewhere, as 65 and 75 do.
fn check_centuries(pattern: &str, texts: &[&str], times: &[Time]) -> Result<(), (usize, Error)> {
    if !["%y", "%D", "%g"].iter().any(|short| pattern.contains(short)) {
        return Ok(());
    }
    let year = |(at, time): (usize, &Time)| Some(((time.calendar?.month - 1) / 12, at));
    let years: BTreeMap<_, _> = times.iter().enumerate().filter_map(year).collect();
    let years = Vec::from_iter(years);
    let span = years.last().zip(years.first()).map_or(0, |(last, first)| last.0 - first.0);
    let Some(pair) = years.windows(2).find(|pair| pair[1].0 - pair[0].0 >= 100 - span) else {
        return Ok(());
    };
    let [early, late] = [0, 1].map(|side| quoted(texts[pair[side].1]));
    let doubt = format!("this is ambiguous: {late} may come before {early} or after it");
    Err((pair[1].1, Error::invalid(doubt).advise("write the years with four digits")))
}

fn order(pattern: &str) -> &'static str {
    match &pattern[..2] {
        "%B" if pattern.ends_with("%y") => "the year last",
        "%B" => "the day last",
        "%d" => "the day first",
        "%m" => "the month first",
        _ => "the year first",
    }
}

/// Offers each of the `patterns`, with the marks that the `date` has between its parts.
fn ambiguous<'p>(date: &str, patterns: impl Iterator<Item = &'p str>) -> Error {
    let mark = date.chars().find(|c| "-/. ".contains(*c)).unwrap_or('-').to_string();
    let doubt = format!(
        "this is ambiguous: no other date settles the order of the parts of {}; add",
        quoted(date)
    );
    let mut message = Message::from(doubt);
    for (pattern, joint) in patterns.zip([" ", ", or ", ", or "]) {
        message = message
            .and(joint)
            .setting("dates", pattern.replace('-', &mark))
            .and(" for ")
            .and(order(pattern));
    }
    Error::invalid(message)
}
