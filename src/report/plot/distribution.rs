//! `plot distribution`.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::format::table_output;
use crate::host::Output;
use crate::maze::Clock;
use crate::number::Quantity;
use crate::plot;
#[cfg(feature = "clap")]
use crate::report::flags;
use crate::report::json::{Keyed, Named};
use crate::report::model::Model;
use crate::report::page::{Facts, Page};
use crate::report::run::{Run, Wanted, refuse};
use crate::report::walk::Walk;
use crate::study::{Bin, Profile, Simulation};

/// The chance of having arrived by each step and its density, with mean, median and 99% point.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(
    feature = "clap",
    command(after_help = "Examples:
  hedgewalk plot distribution --corridor 200 -o distribution.png
  hedgewalk plot distribution loans.csv --walks 100000 --csv data.csv -o loans.svg")
)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Distribution {
    /// The picture to write, as .png or .svg.
    #[cfg_attr(feature = "clap", arg(short, long, value_name = "FILE"))]
    #[cfg_attr(feature = "clap", arg(default_value = "distribution.png"))]
    pub output: Option<PathBuf>,
    /// Also write the chart's data to this CSV file.
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub csv: Option<PathBuf>,
    /// Lay a histogram of this many simulated walks over the density.
    #[cfg_attr(feature = "clap", arg(long, value_name = "W", value_parser = flags::count))]
    pub walks: Option<u64>,
    /// The seed of their random numbers. The default is 0.
    #[cfg_attr(feature = "clap", arg(long, requires = "walks"))]
    pub seed: Option<u64>,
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
pub(in crate::report) struct Findings {
    reach_probability: Quantity,
    #[serde(flatten)]
    mean: Keyed,
    quantiles: Named,
    #[serde(skip)]
    is_sure: bool,
    #[serde(skip)]
    clock: Option<Clock>,
}

impl Distribution {
    pub(in crate::report) fn find(&self, run: &mut Run) -> Result<Findings> {
        refuse(&[("seed", self.seed.is_some() && self.walks.is_none())], "simulated {walks}")?;
        let wanted =
            [self.csv.as_deref().map(Wanted::Table), self.output.as_deref().map(Wanted::Picture)];
        run.prepare(self.walk.inputs(&self.model), wanted.into_iter().flatten())?;
        let subject = self.model.load(run)?;
        let name = self.model.title(run, &subject);
        let clock = (!subject.is_chain()).then(Clock::default);
        let walker = self.walk.walker(run, &self.model, subject)?;
        let question = self.walk.question(run, &walker)?;
        let simulation =
            self.walks.map(|walks| Simulation::new().walks(walks).seed(self.seed.unwrap_or(0)));
        run.stage("solving");
        let profile = Profile::new(&question, simulation.as_ref())?;
        run.warn(self.walk.finished(&profile.mean));
        let picture =
            self.output.iter().map(|file| plot::distribution(&profile, &name, clock).output(file));
        run.write(self.csv.iter().map(|file| table(file, &profile)).chain(picture).collect())?;

        let Profile { reach_probability, mean, median, ninety_nine, is_sure, .. } = profile;
        let quantiles = Named(vec![("0.5".into(), median), ("0.99".into(), ninety_nine)]);
        let mean = run.unit.mean_of_arrivals(mean);
        Ok(Findings { reach_probability, mean, quantiles, is_sure, clock })
    }
}

fn table<'a>(file: &Path, profile: &'a Profile) -> Output<'a> {
    let header = [
        if profile.has_rates { "time" } else { "steps" },
        "cumulative",
        "density",
        "simulated_density",
    ];
    let row = |bin: &Bin| {
        let figures = [&bin.last_step, &bin.cumulative, &bin.density].into_iter();
        figures.chain(&bin.simulated_density).map(Quantity::to_string).collect::<Vec<_>>()
    };
    let columns = row(&profile.bins[0]).len();
    table_output(file, header.into_iter().take(columns), profile.bins.iter().map(row))
}

impl Findings {
    pub(in crate::report) fn write(&self, page: &mut Page) -> fmt::Result {
        let (mut facts, style) = (Facts::default(), page.style);
        facts.maybe(
            "Chance of arriving",
            (!self.is_sure).then(|| style.chance(&self.reach_probability)),
        );
        facts.add(style.unit.mean_label(self.is_sure), style.figure(&self.mean.1));
        for (share, steps) in ["50%", "99%"].into_iter().zip(self.quantiles.figures()) {
            facts.add(format!("{share} arrive within"), style.quantile(steps, self.clock));
        }
        page.summary(facts)
    }
}
