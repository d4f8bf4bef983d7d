//! `plot heatmap`.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::number::Quantity;
use crate::plot::{Shading, heatmap};
#[cfg(feature = "clap")]
use crate::report::flags;
use crate::report::model::Model;
use crate::report::page::{Facts, Page};
use crate::report::run::Run;
use crate::report::walk::Walk;

/// A maze or corridor from above, each cell coloured by its expected visits or steps left.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(mut_args(flags::hiding(&["starts"]))))]
#[cfg_attr(
    feature = "clap",
    command(after_help = "Examples:
  hedgewalk plot heatmap maze.td6 -o heatmap.png
  hedgewalk plot heatmap --corridor 12 --show steps -o steps.svg")
)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Heatmap {
    /// The picture to write, as .png or .svg.
    #[cfg_attr(feature = "clap", arg(short, long, value_name = "FILE"))]
    #[cfg_attr(feature = "clap", arg(default_value = "heatmap.png"))]
    pub output: Option<PathBuf>,
    /// What the colours show.
    #[cfg_attr(feature = "clap", arg(long, value_enum, default_value_t))]
    pub show: Shading,
    /// Where the walk starts and ends.
    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(flatten)]
    pub walk: Walk,
    /// The maze or corridor.
    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(flatten)]
    pub model: Model,
}

#[derive(Debug, Serialize)]
pub(in crate::report) struct Findings {
    expected_steps: Quantity,
    trap: Option<String>,
}

impl Heatmap {
    pub(in crate::report) fn find(&self, run: &mut Run) -> Result<Findings> {
        let guest = self.walk.guest(run, &self.model, self.output.as_deref(), "a heat map")?;
        run.stage("solving");
        let (picture, answer) = heatmap(&guest, self.show)?;
        run.write(Vec::from_iter(self.output.as_ref().map(|file| picture.output(file))))?;

        let expected_steps = answer.expected_steps().clone();
        run.warn(self.walk.finished(&expected_steps));
        let trap = answer.trap().map(|trap| guest.chain().name(trap.state).into_owned());
        Ok(Findings { expected_steps, trap })
    }
}

impl Findings {
    pub(in crate::report) fn write(&self, page: &mut Page) -> fmt::Result {
        let trapped =
            self.trap.as_ref().map(|trap| format!("inf, since the walk can be trapped in {trap}"));
        let mut facts = Facts::default();
        facts.add(
            "Expected steps",
            trapped.unwrap_or_else(|| page.style.figure(&self.expected_steps)),
        );
        page.summary(facts)
    }
}
