//! A figure for each cell of a maze, for a heat map.

use serde::Deserialize;

use crate::analysis::{Answer, Question};
use crate::error::{Error, Result};
use crate::host::Host;
use crate::maze::{Guest, Maze};
use crate::message::grouped;
use crate::number::Quantity;

const LONGEST_SIDE: usize = 2500;
const MOST_CELLS: usize = 1_500_000;

/// What a heat map's colours show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Shading {
    /// The expected visits to each cell, where the start counts as one.
    #[default]
    #[serde(rename = "visits")]
    Visits,
    /// The expected steps left for a guest who is put down in each cell.
    #[serde(rename = "steps")]
    #[cfg_attr(feature = "clap", value(name = "steps"))]
    StepsLeft,
}

pub(crate) struct Heat<'a> {
    pub(crate) guest: &'a Guest,
    pub(crate) shading: Shading,
    /// Cell by cell.
    pub(crate) answer: Answer,
}

impl<'a> Heat<'a> {
    pub(crate) fn new(guest: &'a Guest, shading: Shading, host: &Host) -> Result<Self> {
        check_size(guest.maze())?;
        let answer = guest.by_cell(Question::new(guest.chain()).on(host).all_states().solve()?);
        Ok(Self { guest, shading, answer })
    }

    /// The figure of each cell that has one.
    pub(crate) fn figures(&self) -> Vec<Option<&Quantity>> {
        let (guest, maze) = (self.guest, self.guest.maze());
        let table = self.answer.per_state().expect("all states were asked for");
        let column = match self.shading {
            Shading::Visits => &table.visits,
            Shading::StepsLeft => &table.expected_steps,
        };
        let mut figures = vec![None; maze.ground.len()];
        for (&state, figure) in table.states.iter().zip(column) {
            guest.cell(state).into_iter().for_each(|cell| figures[cell] = Some(figure));
        }
        // An avoided cell ends the walk; nobody stays there.
        let ends = guest.gates.failures.iter().filter(|gate| maze.doors(**gate).is_empty());
        ends.for_each(|gate| figures[gate.cell()] = None);
        figures
    }
}

fn check_size(maze: &Maze) -> Result<()> {
    let (rows, columns) = (maze.rows(), maze.columns());
    if rows.max(columns) <= LONGEST_SIDE && rows * columns <= MOST_CELLS {
        return Ok(());
    }
    let [rows, columns, most, side] = [rows, columns, MOST_CELLS, LONGEST_SIDE].map(grouped);
    let fault = format!(
        "a maze of {rows} × {columns} cells is past a heat map's limit of {most} cells and \
         {side} a side"
    );
    Err(Error::limit(fault).advise("{!solve} with {output=FILE.csv} writes the same figures"))
}
