//! The sweep without a model: a corridor's expected steps and time against its length.

use std::fmt;
use std::iter::once;

use serde::{Serialize, Serializer};

use super::Sweep;
use crate::error::Result;
use crate::maze::{Inlets, Rule, Stay};
use crate::message::grouped;
use crate::number::Quantity;
use crate::report::bounds::{self, Bounds};
use crate::report::json::Times;
use crate::report::page::{Facts, Page, Style};
use crate::report::run::Run;
use crate::simulate::limits::FALSE_ALARM_RATE;
use crate::study::{self, Estimate, Series, SweepPoint, Verdict};

#[derive(Debug, Serialize)]
pub(in crate::report) struct Findings {
    inlets: Inlets,
    rule: Rule,
    seed: u64,
    agrees: bool,
    false_alarm_rate: f64,
    /// Each has its own bounds.
    #[serde(serialize_with = "bounds::left_out")]
    points: Vec<Point>,
    #[serde(skip)]
    is_simulated: bool,
}

#[derive(Debug, Serialize)]
struct Point {
    n: usize,
    expected_steps: Quantity,
    #[serde(flatten)]
    times: Times,
    #[serde(serialize_with = "ratio")]
    growth_ratio: Option<f64>,
    right_inlets: Quantity,
    openrct2: Quantity,
    error_bounds: Bounds,
    #[serde(serialize_with = "bounds::left_out")]
    simulation: Option<Estimate>,
    #[serde(skip)]
    stay: Stay,
}

impl Sweep {
    pub(super) fn of_the_corridor(&self, run: &mut Run) -> Result<Findings> {
        let shortest = self.min.unwrap_or(1);
        let lengths = shortest..=self.max.unwrap_or(shortest.saturating_add(59));
        let seed = (!self.no_simulation).then_some(self.seed);
        let inlets = self.solve.model.inlets.clone().unwrap_or_default();
        let rule = self.solve.model.rule.unwrap_or_default();
        let series = Series { lengths, inlets, rule, is_exact: self.solve.exact, seed };
        run.stage("sweeping");
        let sweep = study::Sweep::new(series, &run.host)?;
        if let Some(folder) = &self.out {
            #[cfg(feature = "plot")]
            let outputs = crate::plot::sweep_outputs(&sweep, self.unit, folder);
            #[cfg(not(feature = "plot"))]
            let outputs = vec![crate::format::sweep_output(&sweep, folder)];
            run.host.make_folder(folder)?;
            run.write(outputs)?;
        }
        let mut estimates = sweep.points().iter().flat_map(|point| &point.estimate);
        Ok(Findings {
            agrees: estimates.all(|estimate| estimate.verdict != Verdict::Disagrees),
            false_alarm_rate: FALSE_ALARM_RATE,
            points: sweep.points().iter().cloned().map(Point::new).collect(),
            inlets: sweep.series.inlets,
            rule,
            seed: self.seed,
            is_simulated: seed.is_some(),
        })
    }
}

impl Point {
    fn new(point: SweepPoint) -> Self {
        let point = Self {
            n: point.n,
            expected_steps: point.expected_steps,
            times: Times::from(&point.stay),
            growth_ratio: point.growth,
            right_inlets: point.right_inlets,
            openrct2: point.openrct2,
            error_bounds: Bounds::default(),
            simulation: point.estimate,
            stay: point.stay,
        };
        Self { error_bounds: Bounds::of(&point), ..point }
    }

    fn row(&self, style: Style) -> Vec<String> {
        let growth = self.growth_ratio.map(|growth| format!("{growth:.4}")).unwrap_or_default();
        let mut row = vec![
            self.n.to_string(),
            style.brief(&self.expected_steps),
            self.stay.to_string(),
            growth,
        ];
        if let Some(estimate) = &self.simulation {
            let shown = |figure: &_| estimate.to_its_error(figure);
            let interval = estimate
                .interval()
                .map(|(low, high)| format!("{} to {}", shown(&low), shown(&high)));
            let note = match estimate.verdict {
                Verdict::Agrees => "",
                Verdict::Disagrees => " DISAGREES",
                Verdict::Inconclusive(_) => " (inconclusive)",
            };
            row.extend(
                [estimate.mean.as_ref().map(shown), interval].map(Option::unwrap_or_default),
            );
            row.push(format!("{}{note}", estimate.sampling));
        }
        row
    }
}

impl Findings {
    pub(super) fn disagrees(&self) -> bool {
        !self.agrees
    }

    pub(super) fn write(&self, page: &mut Page) -> fmt::Result {
        let header =
            ["n", "expected steps", "real time", "ratio", "simulated", "95% interval", "method"];
        let rows: Vec<_> = self.points.iter().map(|point| point.row(page.style)).collect();
        let header = header.iter().take(rows[0].len()).map(|&heading| heading.to_owned());
        page.table(0, &once(header.collect()).chain(rows).collect::<Vec<_>>())?;
        let (each, rule) = (self.inlets.repeat_noun(), self.rule);
        writeln!(
            page,
            "\nThe corridor has {}, and guests follow the {rule} rule.",
            self.inlets.described("n")
        )?;
        writeln!(
            page,
            "The time is a new guest's mean stay, and the ratio is the growth for each {each}."
        )?;
        if self.is_simulated {
            self.write_check(page)?;
        }
        page.summary(Facts::default())
    }

    fn write_check(&self, page: &mut Page) -> fmt::Result {
        let estimates = || self.points.iter().flat_map(|point| &point.simulation);
        let count = estimates().count();
        if count > 0 {
            let agreeing =
                estimates().filter(|estimate| estimate.verdict == Verdict::Agrees).count();
            let runs = grouped((1.0 / self.false_alarm_rate).round());
            writeln!(page, "{agreeing} of {count} simulated points agree with the solver.")?;
            writeln!(page, "Chance alone fails a whole sweep at most once in {runs} runs.")?;
            let missed = estimates().filter(|estimate| estimate.misses()).count();
            let expected = count as f64 / 20.0;
            writeln!(
                page,
                "One 95% interval in 20 is expected to miss the solved value: {expected} of \
                 these, and {missed} did."
            )?;
        }
        self.points.get(count).iter().try_for_each(|first| {
            writeln!(page, "From n = {} on, corridors are too long to simulate.", first.n)
        })
    }
}

/// JSON has it as a string.
fn ratio<S: Serializer>(ratio: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    match serializer.is_human_readable() {
        true => ratio.map(|ratio| ratio.to_string()).serialize(serializer),
        false => ratio.serialize(serializer),
    }
}
