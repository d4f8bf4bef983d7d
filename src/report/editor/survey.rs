//! The figures that follow each edit.

use serde::{Deserialize, Serialize};

use super::plan::Draft;
use crate::analysis::Answer;
use crate::chain::graph::{UNREACHED, distances};
use crate::error::Result;
use crate::maze::{Clock, Guest};
use crate::number::{Quantity, Wide};
use crate::report::page::{Style, at_most};
use crate::report::run::Run;
use crate::report::timing::Timing;

#[derive(Debug, Deserialize)]
pub(super) struct Survey {
    #[serde(flatten)]
    draft: Draft,
    has_heat: bool,
}

/// The stay and the steps are `None` if a guest can be trapped.
#[derive(Debug, Serialize)]
pub(super) struct Figures {
    stay: Option<String>,
    in_game: Option<String>,
    steps: Option<String>,
    error: Option<String>,
    complaining: String,
    arriving: String,
    /// Of those who arrive, for the watched guests to close in on. It may be past the doubles.
    mean_steps: Option<Quantity>,
    mean_steps_said: Option<String>,
    shortest_path: Option<usize>,
    /// The cells of one such path.
    path: Vec<usize>,
    /// The cells that guests reach, and from which they cannot get out.
    trapped: Vec<usize>,
    heat: Option<Heat>,
}

/// The expected visits to each cell, on a logarithmic scale from 0 to 1.
#[derive(Debug, Serialize)]
struct Heat {
    shades: Vec<Option<f32>>,
    /// The visits at 0 and at 1.
    legend: [String; 2],
}

impl Survey {
    pub(super) fn find(&self, run: &mut Run) -> Result<Figures> {
        let guest = self.draft.guest(run)?;
        let style = Style::USUAL;
        let mut question = guest.question();
        question.all_states = self.has_heat;
        let (problem, answer) = question.solved(&[])?;
        let timing = Timing::new(Clock::default(), None, &problem, &answer)?;
        let (is_sure, mean) = (answer.trap().is_none(), answer.steps_given_reached());
        let (stay, steps) = (timing.stay.as_ref().filter(|_| is_sure), mean.filter(|_| is_sure));
        let (path, trapped) = ways(&guest, &answer);
        Ok(Figures {
            stay: stay.map(ToString::to_string),
            in_game: stay.map(|stay| stay.in_game()),
            steps: steps.map(|steps| style.decimal(steps)),
            error: steps.map(|steps| at_most(steps.error_bound())),
            complaining: timing.complaints(style),
            arriving: style.rough().brief_chance(answer.reach_probability()),
            mean_steps: mean.cloned(),
            mean_steps_said: mean.map(|mean| style.decimal(mean)),
            shortest_path: guest.shortest_path(&answer),
            path,
            trapped,
            heat: heat(&guest, &guest.by_cell(answer)),
        })
    }
}

/// The cells of a shortest path, and those of the traps.
fn ways(guest: &Guest, answer: &Answer) -> (Vec<usize>, Vec<usize>) {
    let (chain, starts) = (guest.chain(), || answer.starts().iter().map(|&(state, _)| state));
    let reached = distances(&chain.weights, starts());
    let left = guest.steps_left();
    let nearer = |&state: &usize| {
        chain.weights.row(state).map(|(to, _)| to).find(|&to| left[to] < left[state])
    };
    let first = starts().filter(|&state| left[state] != UNREACHED).min_by_key(|&state| left[state]);
    let path = std::iter::successors(first, nearer).filter_map(|state| guest.cell(state));
    let lost = (0..left.len()).filter(|&at| reached[at] != UNREACHED && left[at] == UNREACHED);
    let mut trapped: Vec<_> = lost.filter_map(|state| guest.cell(state)).collect();
    trapped.dedup();
    (path.collect(), trapped)
}

fn heat(guest: &Guest, by_cell: &Answer) -> Option<Heat> {
    let table = by_cell.per_state()?;
    let visited = || {
        let cells = table.states.iter().zip(&table.visits);
        cells.filter_map(|(&state, visits)| {
            Some((guest.cell(state)?, visits.log10())).filter(|(_, log)| log.is_finite())
        })
    };
    let logs = || visited().map(|(_, log)| log);
    let (least, most) = (logs().reduce(f64::min)?, logs().reduce(f64::max)?);
    // Visits that differ by little should not look as if they differed by much.
    let span = (most - least).max(2f64.log10());
    let mut shades = vec![None; guest.maze().ground.len()];
    visited().for_each(|(cell, log)| shades[cell] = Some(((log - least) / span) as f32));
    let legend = [0.0, 1.0].map(|share| {
        let visits = Wide::exp2((least + share * span) / std::f64::consts::LOG10_2);
        Quantity::rounded(visits, 0.0).to_digits(2)
    });
    Some(Heat { shades, legend })
}
