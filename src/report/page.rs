//! A report as text: figures as people say them, in aligned rows.

use std::fmt::{self, Formatter};

use unicode_width::UnicodeWidthStr;

use super::bounds::Bounds;
use super::unit::Unit;
use crate::maze::{Clock, Stay};
use crate::message::{Remedy, counted, printable};
use crate::number::{Fraction, Number, Quantity, rounded_up};

/// Where a report is being written. `writeln!` works on it.
pub(super) struct Page<'a, 'b> {
    pub(super) out: &'a mut Formatter<'b>,
    pub(super) style: Style,
    pub(super) read_as: Option<&'a str>,
    pub(super) files: &'a [String],
    pub(super) bounds: &'a Bounds,
}

/// Lines of a label and its value.
#[derive(Default)]
pub(super) struct Facts(Vec<Vec<String>>);

impl Facts {
    pub(super) fn add(&mut self, label: impl Into<String>, value: impl Into<String>) {
        self.0.push(vec![label.into(), value.into()]);
    }

    pub(super) fn maybe(&mut self, label: impl Into<String>, value: Option<String>) {
        self.0.extend(value.map(|value| vec![label.into(), value]));
    }
}

impl Page<'_, '_> {
    pub(super) fn write_fmt(&mut self, text: fmt::Arguments) -> fmt::Result {
        self.out.write_fmt(text)
    }

    /// Writes rows in columns: the first `text_columns` flush left, the others flush right.
    pub(super) fn table(&mut self, text_columns: usize, rows: &[Vec<String>]) -> fmt::Result {
        // Longer cells, such as big fractions, just push their row out.
        const WIDEST: usize = 50;
        let mut widths = Vec::new();
        for row in rows {
            widths.resize(widths.len().max(row.len()), 0);
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = cell.width().clamp(*width, WIDEST);
            }
        }
        for row in rows {
            let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
                let gap = " ".repeat(width.saturating_sub(cell.width()));
                if column < text_columns { format!("{cell}{gap}") } else { gap + cell }
            });
            writeln!(self, "{}", printable(cells.collect::<Vec<_>>().join("  ").trim_end()))?;
        }
        Ok(())
    }

    /// Writes the main facts, and under them what was read and written.
    pub(super) fn summary(&mut self, mut facts: Facts) -> fmt::Result {
        facts.maybe("Read as", self.read_as.map(str::to_owned));
        facts.maybe("Wrote", (!self.files.is_empty()).then(|| self.files.join(", ")));
        self.facts(&facts)
    }

    pub(super) fn facts(&mut self, facts: &Facts) -> fmt::Result {
        self.table(2, &facts.0)
    }

    /// Says what a list has left out.
    pub(super) fn more(&mut self, count: usize, noun: &str) -> fmt::Result {
        match count {
            0 => Ok(()),
            _ => writeln!(self, "and {}, which the JSON lists", counted(count, noun)),
        }
    }

    /// Writes more facts, after a blank line.
    pub(super) fn section(&mut self, facts: &Facts) -> fmt::Result {
        writeln!(self)?;
        self.facts(facts)
    }
}

/// How figures are spelled.
#[derive(Clone, Copy)]
pub(super) struct Style {
    digits: usize,
    /// Whether the reader chose that number.
    is_asked: bool,
    pub(super) unit: Unit,
}

impl Style {
    /// No float has more.
    const ALL: usize = 17;
    pub(super) const USUAL: Self = Self { digits: 6, is_asked: false, unit: Unit::Steps };

    /// With the digits that a format's precision or `#` asks for.
    pub(super) fn of(format: &Formatter, unit: Unit) -> Self {
        let asked = format.precision().or(format.alternate().then_some(Self::ALL));
        let digits = asked.unwrap_or(Self::USUAL.digits).clamp(1, Self::ALL);
        Self { digits, is_asked: asked.is_some(), unit }
    }

    /// For a figure that rests on the clock.
    pub(super) fn rough(self) -> Self {
        Self { digits: self.digits.min(3), ..self }
    }

    /// For figures that rest on a sample, one of which has this standard error. Its last digit is
    /// in the place of the error's second.
    pub(super) fn beside(self, figure: &Quantity, error: &Quantity) -> Self {
        let digits = (figure.log10().floor() - error.log10().floor() + 2.0)
            .clamp(2.0, self.digits.max(2) as f64);
        if self.is_asked || digits.is_nan() {
            self
        } else {
            Self { digits: digits as usize, ..self }
        }
    }

    /// A figure and its standard error, as in `5.0` and `2.4`.
    pub(super) fn sampled(self, figure: &Quantity, error: &Quantity) -> [String; 2] {
        let usual = if self.is_asked { self } else { Self::USUAL };
        let (style, place) = (usual.beside(figure, error), error.log10().floor() - 1.0);
        if self.is_asked || !(-6.0..7.0).contains(&place) || figure.log10() - place > 8.0 {
            return [
                style.decimal(figure),
                format!("{error:.*}", if self.is_asked { self.digits } else { 2 }),
            ];
        }
        let (unit, decimals) = (10f64.powf(place), -place.min(0.0) as usize);
        [figure, error]
            .map(|own| format!("{:.decimals$}", (own.to_f64() / unit).round() * unit + 0.0))
    }

    /// A figure with its standard error, if it has one.
    pub(super) fn about(self, figure: &Quantity, error: Option<&Quantity>) -> String {
        error.map_or_else(|| self.figure(figure), |error| self.plus_or_minus(figure, error, 1, ""))
    }

    pub(super) fn chance_about(self, chance: &Quantity, error: Option<&Quantity>) -> String {
        error.map_or_else(
            || self.chance(chance),
            |error| self.plus_or_minus(chance, error, 100, "%"),
        )
    }

    fn plus_or_minus(self, figure: &Quantity, error: &Quantity, scale: u8, unit: &str) -> String {
        let [scaled, error] = [figure, error].map(|own| own.times(&Quantity::exact(scale.into())));
        let [value, error] = self.sampled(&scaled, &error);
        let text = format!("{value}{unit} ± {error}{unit}");
        if figure.is_exact() { format!("{figure} ({text})") } else { text }
    }

    pub(super) fn decimal(self, figure: &Quantity) -> String {
        format!("{figure:.*}", self.digits)
    }

    /// For a table: the fraction, or else the decimal.
    pub(super) fn brief(self, figure: &Quantity) -> String {
        if figure.is_exact() { figure.to_string() } else { self.decimal(figure) }
    }

    /// A fraction has its decimal beside it.
    pub(super) fn figure(self, figure: &Quantity) -> String {
        self.in_unit(figure, "")
    }

    /// With its unit, unless that is the rates' own.
    pub(super) fn steps(self, steps: &Quantity) -> String {
        let unit = if self.brief(steps) == "1" { " step" } else { " steps" };
        self.in_unit(steps, self.unit.choose(unit, ""))
    }

    /// A whole number of steps, in full if it is known to the step, with its time.
    pub(super) fn quantile(self, steps: &Quantity, clock: Option<Clock>) -> String {
        let is_settled = steps.error_bound() == 0.0 && steps.log10() < 12.0;
        let text = if is_settled { Self { digits: Self::ALL, ..self } } else { self }.steps(steps);
        match clock {
            _ if steps.is_infinite() => "never, since fewer arrive at all".to_owned(),
            Some(clock) => format!("{text} ({})", clock.stay(steps)),
            None => text,
        }
    }

    fn in_unit(self, figure: &Quantity, unit: &str) -> String {
        let text = self.brief(figure);
        if text.contains('/') || (figure.is_exact() && text.len() > 12) {
            format!("{text}{unit} (about {})", self.decimal(figure))
        } else if figure.error_bound() >= 1.0 && self.unit == Unit::Time && figure.is_zero() {
            format!("{text} (or too small to tell)")
        } else if figure.error_bound() >= 1.0 {
            format!("{text}{unit} (no digit is certain; use {})", Remedy::Setting("exact"))
        } else {
            text + unit
        }
    }

    /// As in `57.1429%`, `4/7 (57.1429%)` or `2.9e-26% (1 in 3.4e27)`.
    pub(super) fn chance(self, chance: &Quantity) -> String {
        let (text, is_fraction) = (self.brief_chance(chance), self.brief(chance).contains('/'));
        if chance.error_bound() >= 1.0 {
            self.figure(chance)
        } else if chance.log10() < -2.0 && !chance.is_zero() {
            let odds = Quantity::exact(1.into()).over(chance);
            format!("{text} (1 in {})", odds.to_digits(3))
        } else if is_fraction {
            format!("{text} ({})", self.percent(chance))
        } else {
            text
        }
    }

    /// For a table: the fraction, or else the percentage.
    pub(super) fn brief_chance(self, chance: &Quantity) -> String {
        if chance.is_exact() { chance.to_string() } else { self.percent(chance) }
    }

    fn percent(self, chance: &Quantity) -> String {
        let text = self.decimal(&chance.times(&Quantity::exact(100.into())));
        let least = chance.to_f64() * (1.0 - chance.error_bound());
        match text.parse::<f64>() {
            // What is not certain must not read as if it were.
            Ok(100.0..) if chance.error_bound() > 0.0 || chance.to_string() != "1" => {
                let nines =
                    (-(1.0 - least).max(1e-15).log10() - 0.01).min(self.digits as f64) as i32;
                let below = 100.0 - 10f64.powi(2 - nines);
                format!("over {below:.*}%", (nines - 2).max(0) as usize)
            }
            Ok(whole @ 10.0..) if text.contains('e') => format!("{whole}%"),
            _ => text + "%",
        }
    }
}

/// A share as it was asked for, however many digits it has.
pub(super) fn percentage(share: &Number) -> String {
    match share.bulk() < 200 {
        true => format!("{}%", Number::from_fraction(share.to_fraction() * Fraction::from(100))),
        false => format!("A share of {}", share.shown()),
    }
}

/// As in `at most 4.3e-12`.
pub(super) fn at_most(bound: f64) -> String {
    format!("at most {:.1e}", rounded_up(bound, 2))
}

/// A stay in real and in game time, and at what pace.
pub(super) fn estimate(clock: Clock, stay: &Stay) -> String {
    let pace = match clock.energy() {
        Some(energy) => format!("at energy {energy}"),
        None => "for a new guest".to_owned(),
    };
    format!("{stay}, or {} in the game, {pace}", stay.in_game())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chances_read_as_people_say_them() {
        let said =
            |chance: f64, bound| Style::USUAL.chance(&Quantity::rounded(chance.into(), bound));
        assert_eq!(said(4.0 / 7.0, 1e-15), "57.1429%");
        assert_eq!(said(0.0081, 1e-15), "0.81% (1 in 123)");
        assert_eq!(said(2.5e-28, 1e-15), "2.5e-26% (1 in 4e27)");
        assert_eq!(said(1.0 - 1e-12, 1e-15), "over 99.9999%");
        assert_eq!(said(1.0, 2e-4), "over 99.9%");
        assert_eq!([said(1.0, 0.0), said(0.0, 0.0)], ["100%", "0%"]);
    }
}
