//! The corridor, and how its stay grows with its length.

use std::iter::successors;

use serde::{Deserialize, Serialize};

use super::plan::Plan;
use crate::error::{Error, Result};
use crate::maze::{self, Inlets, Rule, Stay};
use crate::message::grouped;
use crate::number::Quantity;
use crate::report::page::Style;
use crate::report::run::Run;
use crate::study::Formula;

/// A longer corridor takes a browser more than a second or so.
const LONGEST: usize = 100_000;
/// The lines that the chart may have, besides those at powers of ten of years.
const MARKS: [(&str, &str); 10] = [
    ("1s", "a second"),
    ("10s", "10 seconds"),
    ("1min", "a minute"),
    ("10min", "10 minutes"),
    ("1h", "an hour"),
    ("1d", "a day"),
    ("1y", "a year"),
    ("1e3y", "1,000 years"),
    ("1e6y", "a million years"),
    ("1e9y", "a billion years"),
];

#[derive(Debug, Deserialize)]
pub(super) struct Corridor {
    n: usize,
    inlets: Inlets,
    rule: Rule,
}

/// Heights, here and in the chart, are the logarithms of seconds.
#[derive(Debug, Serialize)]
pub(super) struct Figures {
    height: f64,
    steps: String,
    stay: String,
    years: String,
    in_game: String,
    formula: String,
}

#[derive(Debug, Serialize)]
pub(super) struct Chart {
    /// Lengths with their heights. They lie closest where the curve bends, near the start.
    points: Vec<(usize, f64)>,
    marks: Vec<(f64, String)>,
}

impl Corridor {
    pub(super) fn plan(&self, _: &Run) -> Result<Plan> {
        Plan::new(&self.of_length(self.n)?.maze()?, self.rule)
    }

    fn of_length(&self, n: usize) -> Result<maze::Corridor> {
        if n > LONGEST {
            let fault = format!("the length is past a browser's limit of {}", grouped(LONGEST));
            return Err(Error::limit(fault).advise("{corridor} takes longer ones"));
        }
        maze::Corridor::with_inlets(n, self.inlets.clone())
    }

    fn steps_and_stay(&self, n: usize, run: &Run) -> Result<(Quantity, Stay)> {
        self.of_length(n)?.steps_and_stay(self.rule, false, &run.host)
    }

    pub(super) fn figures(&self, run: &Run) -> Result<Figures> {
        let (steps, stay) = self.steps_and_stay(self.n, run)?;
        Ok(Figures {
            height: stay.seconds().log10(),
            steps: Style::USUAL.decimal(&steps),
            stay: stay.to_string(),
            years: stay.seconds().over(&seconds("1y")?).to_digits(3),
            in_game: stay.in_game(),
            formula: Formula::derive(&self.inlets, self.rule)?.to_string(),
        })
    }

    /// The stays of the corridors up to this one.
    pub(super) fn growth(&self, run: &Run) -> Result<Chart> {
        let mut points = Vec::new();
        for n in successors(Some(self.n), |&n| (n > 1).then_some(n - n.div_ceil(4))) {
            points.push((n, self.steps_and_stay(n, run)?.1.seconds().log10()));
        }
        let mut marks = Vec::new();
        for (time, words) in MARKS {
            marks.push((seconds(time)?.log10(), words.to_owned()));
        }
        let (year, top) = (seconds("1y")?.log10(), points[0].1);
        let unit = 10usize.pow((top.max(20.0) / 2.0).log10() as u32);
        let powers = (1..).map(|count| count * unit).take_while(|&power| power as f64 <= top);
        marks.extend(powers.map(|power| (year + power as f64, format!("1e{power} years"))));
        Ok(Chart { points, marks })
    }
}

fn seconds(time: &str) -> Result<Quantity> {
    Ok(Stay::parse(time)?.map_or(Quantity::INFINITE, |stay| stay.seconds()))
}
