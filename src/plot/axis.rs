//! Axes for figures of any magnitude. Plotters chooses the round values, and these are the words.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::{RangedCoordf64, RangedCoordi64};

use crate::maze::{REAL_UNITS, Stay};
use crate::message::grouped;
use crate::number::{Long, Quantity, Wide};

/// A range of coordinates, with the places to mark in it.
#[derive(Clone)]
pub(super) struct Axis {
    pub(super) title: String,
    pub(super) range: Range<f64>,
    pub(super) ticks: Vec<(f64, String)>,
}

/// At most so many round values in a range.
pub(super) fn round_values(range: Range<f64>, most: usize) -> Vec<f64> {
    let values = RangedCoordf64::from(range).key_points(most).into_iter();
    values.map(|value| format!("{value:.11e}").parse().unwrap_or(value)).collect()
}

fn whole_values(range: &Range<f64>, most: usize) -> Vec<i64> {
    let (low, high) = (range.start.ceil() as i64, range.end.floor() as i64);
    if low < high {
        RangedCoordi64::from(low..high).key_points(most)
    } else {
        (low..=high).collect()
    }
}

/// Round figures whose decimal logarithms lie in a range, as their digits and their power of ten.
pub(super) fn round_magnitudes(range: Range<f64>, most: usize) -> Vec<(f64, i64)> {
    let (span, power) = (range.end - range.start, range.start.floor());
    if span > 3.0 {
        whole_values(&range, most).into_iter().map(|power| (1.0, power)).collect()
    } else if span > 0.9 {
        let powers = power as i64..=range.end as i64;
        let all = powers.flat_map(|power| [1f64, 2.0, 5.0].map(|digit| (digit, power)));
        all.filter(|&(digit, power)| range.contains(&(digit.log10() + power as f64))).collect()
    } else {
        let values =
            round_values(10f64.powf(range.start - power)..10f64.powf(range.end - power), most);
        values.into_iter().map(|digits| (digits, power as i64)).collect()
    }
}

/// Labels of one style: all plain if all are short, and otherwise all with powers of ten.
pub(super) fn labels(figures: &[(f64, i64)]) -> Vec<String> {
    let is_plain = figures
        .iter()
        .all(|&(digits, power)| (-3.0..5.9).contains(&(digits.log10() + power as f64)));
    let tidy = |value: f64| format!("{value:.9e}").parse().unwrap_or(value);
    let is_bare = figures.iter().all(|&(digits, _)| digits == 1.0);
    let label = |&(digits, power): &(f64, i64)| match is_plain {
        true => plain(tidy(digits * 10f64.powi(power as i32))),
        false if is_bare => power_of_ten(power),
        false => format!("{}×{}", tidy(digits), power_of_ten(power)),
    };
    figures.iter().map(label).collect()
}

fn plain(value: f64) -> String {
    if value >= 1e3 && value.fract() == 0.0 { grouped(value) } else { (value + 0.0).to_string() }
}

pub(super) fn power_of_ten(power: i64) -> String {
    let raised =
        |c: char| c.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize));
    "10".chars().chain(power.to_string().chars().map(|c| raised(c).unwrap_or('⁻'))).collect()
}

/// A power of ten to count a figure in, if plain digits would not do, and the words for it.
pub(super) fn unit_for(figure: Wide) -> (Wide, String) {
    match figure.log10().floor() {
        -2.0..=5.0 | f64::NEG_INFINITY => (Wide::ONE, String::new()),
        power => (
            Long::power_of_ten(power as i64).to_wide(),
            format!(" (× {})", power_of_ten(power as i64)),
        ),
    }
}

/// Percent, unless even the highest chance is below 1%.
pub(super) fn unit_for_chance(highest: Wide) -> (Wide, String) {
    if highest.log10() < -2.0 { unit_for(highest) } else { (Wide::from(0.01), ", in %".into()) }
}

pub(super) fn wide(figure: &Quantity) -> Wide {
    figure.to_wide().unwrap_or(Wide::ZERO)
}

/// Times that people know, whose logarithms in seconds lie in a range. Beyond a year they are
/// powers of ten.
pub(super) fn landmarks(range: Range<f64>) -> Vec<(Stay, String)> {
    let [.., year] = REAL_UNITS.map(Stay::of_unit);
    let names = ["a second", "a minute", "an hour", "a day", "a year"].map(String::from);
    let in_years = |seconds: f64| seconds - year.seconds().log10();
    let years = in_years(range.start).max(0.0)..in_years(range.end);
    let years: Vec<_> = whole_values(&years, 6)
        .into_iter()
        .filter(|&power| power > 0)
        .map(|power| (1.0, power))
        .collect();
    let many = years.iter().zip(labels(&years)).map(|(&(_, power), count)| {
        (year.times(Long::power_of_ten(power).to_wide()), format!("{count} years"))
    });
    let all = REAL_UNITS.map(Stay::of_unit).into_iter().zip(names).chain(many);
    all.filter(|(stay, _)| range.contains(&stay.seconds().log10())).collect()
}

/// Round times up to `end`, in the largest unit of which it has a few, and the words for that unit.
pub(super) fn round_times(end: &Stay) -> (Vec<(Stay, String)>, String) {
    let count =
        |unit| end.seconds().over(&Stay::of_unit(unit).seconds()).to_wide().unwrap_or(Wide::ONE);
    let unit =
        REAL_UNITS.into_iter().rfind(|&unit| count(unit).to_f64() >= 3.0).unwrap_or(REAL_UNITS[0]);
    let (power, note) = unit_for(count(unit));
    let values = round_values(0.0..(count(unit) / power).to_f64(), 9).into_iter();
    let times = values.map(|value| (Stay::of_unit(unit).times(power * value), plain(value)));
    (times.collect(), format!(", in {}s{note}", unit.1))
}

impl Axis {
    pub(super) fn linear(title: &str, range: Range<f64>, most: usize) -> Self {
        let ticks =
            round_values(range.clone(), most).into_iter().map(|value| (value, plain(value)));
        Self { title: title.to_owned(), range, ticks: ticks.collect() }
    }

    pub(super) fn whole(title: &str, range: Range<f64>, most: usize) -> Self {
        let ticks =
            whole_values(&range, most).into_iter().map(|value| (value as f64, grouped(value)));
        Self { title: title.to_owned(), range, ticks: ticks.collect() }
    }

    /// For coordinates that are decimal logarithms, since the figures may not fit a double.
    pub(super) fn logarithmic(title: &str, range: Range<f64>, most: usize) -> Self {
        let figures = round_magnitudes(range.clone(), most);
        let places = figures.iter().map(|&(digits, power)| digits.log10() + power as f64);
        Self { title: title.to_owned(), range, ticks: places.zip(labels(&figures)).collect() }
    }

    /// Another scale on the same range. Of marks nearer than this share of it, the later is kept.
    pub(super) fn beside(&self, title: &str, mut ticks: Vec<(f64, String)>, apart: f64) -> Self {
        ticks.retain(|(place, _)| self.range.contains(place));
        ticks.reverse();
        ticks.dedup_by(|next, kept| self.share(kept.0) - self.share(next.0) < apart);
        Self { title: title.to_owned(), range: self.range.clone(), ticks }
    }

    /// How far along it a coordinate lies, from 0 to 1.
    pub(super) fn share(&self, value: f64) -> f64 {
        ((value - self.range.start) / (self.range.end - self.range.start)).clamp(0.0, 1.0)
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        from + (self.share(*value) * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.ticks.iter().map(|&(value, _)| value).collect()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        self.ticks.iter().filter(|(place, _)| place == value).map(|(_, label)| &**label).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_range_gets_a_few_ticks_of_one_style() {
        let ticks = |range| {
            Axis::logarithmic("", range, 8).ticks.into_iter().map(|tick| tick.1).collect::<Vec<_>>()
        };
        assert_eq!(ticks(0.6..1.8), ["5", "10", "20", "50"]);
        assert_eq!(ticks(5.2..6.4), ["2×10⁵", "5×10⁵", "1×10⁶", "2×10⁶"]);
        assert_eq!(ticks(0.0..10.3), ["10⁰", "10²", "10⁴", "10⁶", "10⁸", "10¹⁰"]);
        for (low, span) in [(0.7, 0.1), (731.2, 0.5), (-400.0, 3.1), (3.0, 146_000.0)] {
            assert!((2..=10).contains(&ticks(low..low + span).len()), "{low} {span}");
        }
    }
}
