//! `simulate`: a Monte Carlo estimate, held against the solver.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

#[cfg(feature = "clap")]
use super::flags;
use super::json::Keyed;
use super::model::Model;
use super::page::{Facts, Page};
use super::run::Run;
use super::unit::Unit;
use super::walk::Walk;
use crate::error::Result;
use crate::message::{Remedy, grouped};
use crate::number::Quantity;
use crate::study::{Estimate, Sampling, Simulation, Verdict};

/// A Monte Carlo estimate of the expected steps or time, held against the solver.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(
    feature = "clap",
    command(after_help = "Examples:
  hedgewalk simulate --corridor 10 --walks 1000000
  hedgewalk simulate --corridor 100

The exit status is 3 if the simulation and the solver disagree.")
)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Simulate {
    /// The number of walks, or for splitting the walkers in each stage. The default is up to
    /// 1,000,000, or what takes a few seconds.
    #[cfg_attr(feature = "clap", arg(long, value_name = "W", value_parser = flags::count))]
    pub walks: Option<u64>,
    /// The seed of the random numbers.
    #[cfg_attr(feature = "clap", arg(long, default_value_t = 0))]
    pub seed: u64,
    /// How to sample. By default it is whichever can finish.
    #[cfg_attr(feature = "clap", arg(long, default_value = "auto"))]
    #[cfg_attr(feature = "clap", arg(value_parser = flags::sampling()))]
    // With its full path, clap leaves the option to the parser.
    pub method: std::option::Option<Sampling>,
    /// Where the walk starts and ends.
    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(flatten)]
    pub walk: Walk,
    /// The chain or maze.
    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(flatten)]
    pub model: Model,
}

#[derive(Debug, Serialize)]
pub(super) struct Findings {
    #[serde(flatten)]
    estimate: Estimate,
    seed: u64,
}

impl Simulate {
    pub(super) fn find(&self, run: &mut Run) -> Result<Findings> {
        run.prepare(self.walk.inputs(&self.model), [])?;
        let subject = self.model.load(run)?;
        let walker = self.walk.walker(run, &self.model, subject)?;
        let question = self.walk.question(run, &walker)?;
        let simulation = self.method.into_iter().fold(Simulation::new(), Simulation::sampling);
        let simulation = self.walks.into_iter().fold(simulation, Simulation::walks);
        run.stage("simulating");
        let estimate = simulation.seed(self.seed).run(&question, |_| ())?;
        run.warn(self.walk.finished(&estimate.expected_steps));
        Ok(Findings { estimate, seed: self.seed })
    }
}

impl Serialize for Estimate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Keys<'a> {
            method: Sampling,
            walks: u64,
            steps: u64,
            #[serde(serialize_with = "super::bounds::left_out")]
            mean: &'a Option<Quantity>,
            #[serde(serialize_with = "super::bounds::left_out")]
            standard_error: &'a Option<Quantity>,
            #[serde(flatten)]
            expected: Keyed<&'a Quantity>,
            #[serde(serialize_with = "super::bounds::left_out")]
            allowance: &'a Option<Quantity>,
            agrees: Option<bool>,
            inconclusive_because: Option<&'a String>,
            false_alarm_rate: f64,
        }
        let (agrees, inconclusive_because) = match &self.verdict {
            Verdict::Inconclusive(reason) => (None, Some(reason)),
            verdict => (Some(*verdict == Verdict::Agrees), None),
        };
        let Estimate { sampling: method, walks, steps, false_alarm_rate, .. } = *self;
        let Estimate { mean, standard_error, expected_steps, allowance, .. } = self;
        Keys {
            method,
            walks,
            steps,
            mean,
            standard_error,
            expected: Unit::of(self.has_rates).mean(expected_steps),
            allowance,
            agrees,
            inconclusive_because,
            false_alarm_rate,
        }
        .serialize(serializer)
    }
}

impl Estimate {
    /// A simulated figure to the digit that its standard error reaches, and one more.
    pub(super) fn to_its_error(&self, figure: &Quantity) -> String {
        let error = self.standard_error.as_ref().map_or(f64::NEG_INFINITY, Quantity::log10);
        figure.to_digits((figure.log10().floor() - error.floor() + 2.0).clamp(2.0, 12.0) as usize)
    }

    fn verdict_in_words(&self) -> String {
        let Estimate { verdict, allowance, expected_steps, false_alarm_rate, .. } = self;
        let runs = grouped((1.0 / false_alarm_rate).round());
        let rate = format!("a right answer fails this test at most once in {runs} runs");
        match (verdict, allowance) {
            (Verdict::Agrees, Some(allowance)) if allowance.log10() > expected_steps.log10() => {
                let unit = Unit::of(self.has_rates).choose(" steps", "");
                format!(
                    "no contradiction, but so few walks could be off by {allowance:.2}{unit}; \
                     use more {}",
                    Remedy::Setting("walks")
                )
            }
            (Verdict::Agrees, _) => format!("they agree; {rate}"),
            (Verdict::Inconclusive(reason), _) => format!("inconclusive: {reason}"),
            (Verdict::Disagrees, _) => format!("THEY DISAGREE; {rate}"),
        }
    }
}

impl Findings {
    pub(super) fn disagrees(&self) -> bool {
        self.estimate.verdict == Verdict::Disagrees
    }

    pub(super) fn write(&self, page: &mut Page) -> fmt::Result {
        let Self { estimate, seed } = self;
        let mean = match (&estimate.mean, &estimate.standard_error) {
            (None, _) => "none".to_owned(),
            (Some(mean), None) => page.style.steps(mean),
            (Some(mean), Some(error)) => {
                format!(
                    "{} ± {}{} (standard error)",
                    estimate.to_its_error(mean),
                    error.to_digits(2),
                    page.style.unit.choose(" steps", "")
                )
            }
        };
        let (walks, steps) = (grouped(estimate.walks), grouped(estimate.steps));
        let work = match estimate.sampling {
            Sampling::Direct if estimate.walks == 1 => "1 direct walk".to_owned(),
            Sampling::Direct => format!("{walks} direct walks"),
            Sampling::Splitting => format!("splitting with {walks} walkers a stage"),
        };
        let mut facts = Facts::default();
        facts.add("Simulated mean", mean);
        facts.add(page.style.unit.mean_label(true), page.style.figure(&estimate.expected_steps));
        facts.add("Verdict", estimate.verdict_in_words());
        facts.add(
            "Simulated",
            format!("{work}, {steps} {}, seed {seed}", page.style.unit.choose("steps", "jumps")),
        );
        page.summary(facts)
    }
}
