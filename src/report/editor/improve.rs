//! The hedges that matter most, and the search.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::plan::{Draft, Plan, with_both_ends};
use crate::error::{Error, Result};
use crate::maze::{Edit, Route, Stay};
use crate::report::design::seconds;
use crate::report::model::for_the_game;
use crate::report::page::Style;
use crate::report::run::Run;
use crate::study::{self, Action, Side, leads, single_changes};

/// The changes that are offered at each end.
const FEW: usize = 3;
/// The share of the progress that goes to the ranking. The rest is for the leaders' stays.
const RANKING: f64 = 0.9;

/// An edit, with the figures that the maze will have after it.
#[derive(Debug, Serialize)]
pub(super) struct Advice {
    edit: Edit,
    words: String,
    steps: String,
    stay: String,
}

/// The changes that make the maze fastest, and those that make it slowest.
pub(super) fn advise(draft: &Draft, run: &Run) -> Result<[Vec<Advice>; 2]> {
    let guest = draft.guest(run)?;
    let changes = single_changes(&guest, &run.host.part(0.0, RANKING))?;
    let host = &run.host.part(RANKING, 1.0);
    let (steps_now, now) = guest.maze().steps_and_stay(draft.rule, host)?;
    let mut ends = [Vec::new(), Vec::new()];
    for (end, lead) in leads(&changes, &steps_now).into_iter().enumerate() {
        for (rank, at) in lead.into_iter().take(FEW).enumerate() {
            host.progress((end * FEW + rank) as f64 / (2 * FEW) as f64);
            let (change, mut maze) = (changes[at].0, guest.maze().clone());
            let side = if change.side == Side::Below { 2 } else { 1 };
            let is_there = change.action == Action::Add;
            let edit = Edit::Hedge { cell: change.cell, side, is_there };
            maze.edit(edit)?;
            let (steps, stay) = maze.steps_and_stay(draft.rule, host)?;
            let words = change.action.described(change.side, maze.place(change.cell));
            let gain = (stay.seconds().log10() - now.seconds().log10()) * [-1.0, 1.0][end];
            let (steps, stay) = (Style::USUAL.decimal(&steps), stay.to_string());
            ends[end].push((gain, Advice { edit, words, steps, stay }));
        }
    }
    // Guests tire, so the order of the stays can differ from that of the steps.
    Ok(ends.map(|mut lead| {
        lead.sort_by(|one, other| other.0.total_cmp(&one.0));
        lead.into_iter().filter(|&(gain, _)| gain > 0.0).map(|(_, advice)| advice).collect()
    }))
}

/// One round of the search. The page shows its maze, and may ask for another from there.
#[derive(Debug, Deserialize)]
pub(super) struct Search {
    #[serde(flatten)]
    draft: Draft,
    aim: Option<String>,
    /// It may move the doorways, and take the whole rectangle round the plot.
    is_free: bool,
    milliseconds: u64,
    seed: u64,
}

#[derive(Debug, Serialize)]
pub(super) struct Round {
    plan: Plan,
    stay: String,
    has_met_aim: bool,
}

impl Search {
    pub(super) fn find(&self, run: &mut Run) -> Result<Round> {
        let (aim, rule) = (self.aim.as_deref().map(seconds).transpose()?, self.draft.rule);
        let maze = with_both_ends(self.draft.maze()?)?;
        let (_, before) = maze.steps_and_stay(rule, &run.host)?;
        if before.seconds().is_infinite() {
            return Err(Error::invalid(
                "the search needs a maze that every guest can finish; remove a hedge first",
            ));
        }
        let search = if self.is_free {
            study::Search::starting_from(&for_the_game(run, maze.clone(), rule, &Route::new())?)?
        } else {
            study::Search::within(&maze)?
        };
        let duration = Duration::from_millis(self.milliseconds);
        let mut search = search.rule(rule).seed(self.seed).duration(duration).on(&run.host);
        search.aim = aim;
        let found = search.run(|_| ())?.maze;
        let (_, after) = found.steps_and_stay(rule, &run.host)?;
        // The search counts steps and opens one-way walls, so its best can be worse than its start.
        let miss = |stay: &Stay| match (stay.seconds().log10(), aim) {
            (f64::INFINITY, _) => f64::INFINITY,
            (height, Some(aim)) => (height - aim.log10()).abs(),
            (height, None) => -height,
        };
        let (maze, stay) =
            if miss(&after) < miss(&before) { (found, after) } else { (maze, before) };
        let has_met_aim =
            aim.is_some_and(|aim| (stay.seconds().to_f64() / aim - 1.0).abs() <= 0.01);
        Ok(Round { plan: Plan::new(&maze, rule)?, stay: stay.to_string(), has_met_aim })
    }
}
