//! `hedges`: which hedge to move.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[cfg(feature = "clap")]
use super::flags;
use super::model::Model;
use super::page::{Facts, Page, at_most, estimate};
use super::run::Run;
use super::walk::Walk;
use crate::error::Result;
use crate::maze::{Clock, Rule, Stay};
use crate::message::{counted, grouped};
use crate::number::Quantity;
use crate::study::{Action, Side, leads, single_changes};

/// Which hedge to move: the expected steps after each single change to a maze.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(mut_args(flags::hiding(&["starts"]))))]
#[cfg_attr(
    feature = "clap",
    command(after_help = "Examples:
  hedgewalk hedges maze.txt -o hedges.png
  hedgewalk hedges my.park --ride 3 --json")
)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Hedges {
    /// Mark the changes that matter most on the plan, as .png or .svg.
    #[cfg_attr(feature = "clap", arg(short, long, value_name = "FILE"))]
    pub output: Option<PathBuf>,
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
pub(super) struct Findings {
    expected_steps: Quantity,
    rule: Rule,
    changes: Vec<Outcome>,
    /// Which changes make it the fastest, and which the slowest that can be finished.
    #[serde(skip)]
    leads: [Vec<usize>; 2],
    #[serde(skip)]
    stay: Stay,
}

#[derive(Debug, Serialize)]
struct Outcome {
    cell: String,
    side: Side,
    change: Action,
    expected_steps: Quantity,
}

impl Hedges {
    pub(super) fn find(&self, run: &mut Run) -> Result<Findings> {
        let guest = self.walk.guest(run, &self.model, self.output.as_deref(), "moving a hedge")?;
        run.stage("trying each hedge");
        let changes = single_changes(&guest, &run.host)?;
        let (expected_steps, stay) = Clock::default().steps_and_stay(&guest.question())?;
        let leads = leads(&changes, &expected_steps);
        #[cfg(feature = "plot")]
        if let Some(file) = &self.output {
            let marked =
                leads.each_ref().map(|lead| lead.iter().map(|&at| changes[at].clone()).collect());
            run.write(vec![crate::plot::hedges(&guest, &expected_steps, &marked).output(file)])?;
        }
        let changes = changes.into_iter().map(|(change, expected_steps)| Outcome {
            cell: guest.maze().place(change.cell).to_string(),
            side: change.side,
            change: change.action,
            expected_steps,
        });
        Ok(Findings { expected_steps, rule: guest.rule(), changes: changes.collect(), leads, stay })
    }
}

impl Findings {
    pub(super) fn write(&self, page: &mut Page) -> fmt::Result {
        let (mut facts, style, now) = (Facts::default(), page.style, &self.expected_steps);
        let endless =
            self.changes.iter().filter(|outcome| outcome.expected_steps.is_infinite()).count();
        facts.add("Expected steps", format!("{}, under the {} rule", style.figure(now), self.rule));
        facts.maybe(
            "Estimated time",
            (!now.is_infinite()).then(|| estimate(Clock::default(), &self.stay)),
        );
        let tried = counted(self.changes.len(), "single change");
        facts.add(
            "Tried",
            format!("{tried}, of which {} would leave guests stuck", grouped(endless)),
        );
        facts.maybe("Relative error", page.bounds.get("changes").map(at_most));
        page.summary(facts)?;
        for (heading, lead) in
            ["Fastest", "Slowest"].into_iter().zip(&self.leads).filter(|(_, lead)| !lead.is_empty())
        {
            let mut rows =
                vec![[heading, "expected steps", "times as long"].map(String::from).into()];
            for Outcome { cell, side, change, expected_steps } in
                lead.iter().map(|&at| &self.changes[at])
            {
                let ratio = (!now.is_infinite() && !now.is_zero())
                    .then(|| expected_steps.over(now).to_digits(3));
                rows.push(vec![
                    change.described(*side, cell),
                    style.decimal(expected_steps),
                    ratio.unwrap_or_default(),
                ]);
            }
            writeln!(page)?;
            page.table(1, &rows)?;
        }
        Ok(())
    }
}
