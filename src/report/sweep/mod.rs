//! `sweep`: one question, answered for many values of a model's parameters.

mod corridor;
mod plan;
mod point;

#[cfg(feature = "plot")]
mod charts;
mod study;
mod tables;

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use self::study::Study;
#[cfg(feature = "clap")]
use super::flags;
use super::page::Page;
use super::run::{Run, refuse};
use super::solve::Solve;
use crate::error::{Error, Result};
use crate::study::Unit;

/// Answer one question for many values of the parameters, with a table and a chart.
///
/// The points are a range such as `--set p=0.1:0.05:0.9`, scenarios, each parameter's low and high, or
/// random draws. The question is that of solve, or the long run with `--in`, or a property. Without a
/// model, it gives a corridor's expected steps against its length, with a Monte Carlo check.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(mut_args(flags::for_a_sweep)))]
#[cfg_attr(
    feature = "clap",
    command(after_help = "Examples:
  hedgewalk sweep
  hedgewalk sweep --inlets both --min 3 --max 12 --exact --no-simulation
  hedgewalk sweep plant.sm --set repair_time=5:5:60 --in down
  hedgewalk sweep care.csv --parameters p.csv --reward r.csv --horizon 40 --tornado
  hedgewalk sweep care.csv --parameters p.csv --reward r.csv --horizon 40 --scenarios s.csv --ratio cost/qaly --draws 10000")
)]
#[serde(default)]
#[non_exhaustive]
pub struct Sweep {
    /// A file of properties.
    #[cfg_attr(feature = "clap", arg(index = 2, value_name = "PROPERTIES"))]
    pub properties: Option<PathBuf>,
    /// A table of named cases: a column scenario, then one for each parameter. A blank keeps its value.
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub scenarios: Option<PathBuf>,
    /// Take each parameter to its low and its high in turn. With two scenarios and `--ratio`, the chart
    /// is of that ratio.
    #[cfg_attr(feature = "clap", arg(long))]
    pub tornado: bool,
    /// Draw the parameters from their distributions so many times. Scenarios share each draw.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", value_parser = flags::count))]
    pub draws: Option<u64>,
    /// Compare the scenarios by two rewards: which are dominated, and what each added unit costs.
    #[cfg_attr(feature = "clap", arg(long, value_name = "COST/EFFECT"))]
    pub ratio: Option<String>,
    /// Ask for the long-run share of time in these states.
    #[cfg_attr(
        feature = "clap",
        arg(long = "in", value_name = "S,...", allow_hyphen_values = true)
    )]
    #[serde(rename = "in")]
    pub inside: Vec<String>,
    /// Ask for this property: its name, its position from 1, or its text. It may be repeated.
    #[cfg_attr(feature = "clap", arg(short, long, value_name = "P", allow_hyphen_values = true))]
    #[serde(deserialize_with = "super::json::one_or_several")]
    pub property: Vec<String>,
    /// The folder for sweep.csv, .png and .svg, which for the corridor are called expected-steps. Only
    /// the command line writes them unasked.
    #[cfg_attr(feature = "clap", arg(long, value_name = "DIR", default_value = "output"))]
    pub out: Option<PathBuf>,
    /// The seed of the random numbers.
    #[cfg_attr(feature = "clap", arg(long, default_value_t = 0))]
    pub seed: u64,
    /// The shortest corridor. The default is 1.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", allow_negative_numbers = true))]
    #[cfg_attr(feature = "clap", arg(value_parser = flags::length, help_heading = "The corridor"))]
    pub min: Option<usize>,
    /// The longest corridor, by default 59 more than the shortest. Of up to 60 lengths each is
    /// solved, and of more a spread.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", allow_negative_numbers = true))]
    #[cfg_attr(feature = "clap", arg(value_parser = flags::length, help_heading = "The corridor"))]
    pub max: Option<usize>,
    /// Only solve, without the Monte Carlo check.
    #[cfg_attr(feature = "clap", arg(long, help_heading = "The corridor"))]
    pub no_simulation: bool,
    /// What the chart's axis measures.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_enum, default_value_t, help_heading = "The corridor")
    )]
    pub unit: Unit,
    /// The model and the question. The corridor takes only its `exact`, `inlets` and `rule`.
    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(flatten)]
    pub solve: Solve,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub(super) enum Findings {
    Corridor(corridor::Findings),
    Study(Study),
}

impl Sweep {
    pub(super) fn find(&self, run: &mut Run) -> Result<Findings> {
        if self.solve.model.file.is_some() {
            let of_the_corridor = [
                ("min", self.min.is_some()),
                ("max", self.max.is_some()),
                ("unit", self.unit != Unit::default()),
                ("no_simulation", self.no_simulation),
            ];
            refuse(&of_the_corridor, "the corridor; for a model, give {set} a range")?;
            return Study::new(self, run).map(Findings::Study);
        }
        let mut plain = Solve { exact: self.solve.exact, ..Solve::default() };
        plain.model.inlets.clone_from(&self.solve.model.inlets);
        plain.model.rule = self.solve.model.rule;
        let has_points = self.scenarios.is_some()
            || self.tornado
            || self.draws.is_some()
            || self.ratio.is_some();
        if self.solve != plain || has_points || !self.inside.is_empty() || !self.property.is_empty()
        {
            return Err(Error::usage(
                "name a model for these settings; the corridor's lengths go from {min} to {max}",
            ));
        }
        self.of_the_corridor(run).map(Findings::Corridor)
    }
}

impl Findings {
    pub(super) fn disagrees(&self) -> bool {
        matches!(self, Self::Corridor(findings) if findings.disagrees())
    }

    pub(super) fn failures(&self) -> Vec<&Error> {
        if let Self::Study(study) = self { study.failures() } else { Vec::new() }
    }

    pub(super) fn write(&self, page: &mut Page) -> fmt::Result {
        match self {
            Self::Corridor(findings) => findings.write(page),
            Self::Study(study) => study.write(page),
        }
    }
}
