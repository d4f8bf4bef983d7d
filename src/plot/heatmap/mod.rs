//! A maze from above, with each cell coloured by a figure of the walk.

mod hedges;
mod plan;
mod scale;

use serde::Deserialize;

use super::Picture;
use super::canvas::{GREY, HEDGE, MARGIN, SMALL};
use crate::analysis::Answer;
use crate::error::Result;
use crate::maze::{Gate, Guest, Maze};
use crate::message::grouped;
use crate::number::Quantity;
pub(crate) use hedges::hedges;
use plan::{ENTRANCE, EXIT, Plan};
use scale::{ENDLESS, NEVER, Scale};

const MOST_CELLS: usize = 1_500_000;
const LONGEST_SIDE: usize = 2500;
/// The width of the legend, and how far down it reaches.
const LEGEND: (f64, f64) = (190.0, 446.0);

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

/// Solves a guest's walk and draws it on the maze. Returns the answer too, cell by cell.
///
/// Equal steps of the scale are equal steps in lightness. The scale is logarithmic where a linear
/// one would leave most cells alike.
///
/// ```
/// use hedgewalk::maze::{Corridor, Guest, Route, Rule};
/// use hedgewalk::plot::{Shading, heatmap};
///
/// let guest = Guest::new(&Corridor::new(30)?.maze()?, Rule::Rct2, &Route::new())?;
/// let (picture, _) = heatmap(&guest, Shading::Visits)?;
/// assert!(picture.svg().contains("logarithmic"));
/// # Ok::<(), hedgewalk::Error>(())
/// ```
///
/// # Errors
/// If the maze has more than 1,500,000 cells or 2,500 on a side, or solving it is past a limit.
pub fn heatmap(guest: &Guest, shading: Shading) -> Result<(Picture, Answer)> {
    Maze::check_size(
        [guest.maze().rows(), guest.maze().columns()],
        "a heat map's",
        MOST_CELLS,
        LONGEST_SIDE,
    )
    .map_err(|error| error.advise("{!solve} with {output=FILE.csv} writes the same figures"))?;
    let answer = guest.by_cell(guest.question().all_states().solve()?);
    let (title, quantity, remark) = match shading {
        Shading::Visits => ("Where guests spend their steps in", "Expected visits", ""),
        Shading::StepsLeft => (
            "How far the way out is in",
            "Expected steps left",
            " Each figure is for a guest put down there, not one who walked there.",
        ),
    };
    let figures = &figures(guest, &answer, shading);
    let shown = || figures.iter().copied().flatten();
    let scale = Scale::new(quantity, shown());
    let plan = Plan::new(guest);
    let mut canvas = plan.sheet(title, &format!("{}.{remark}", subtitle(guest, &answer)), LEGEND);
    plan.draw(&mut canvas, |cell| figures[cell].map_or("white", |figure| scale.colour(figure)));
    plan.label(&mut canvas, figures, &scale);

    let keys = [
        (ENTRANCE, "S: start", true),
        (EXIT, "E: exit or target", true),
        (GREY, "X: ends the walk too", !guest.gates.failures.is_empty()),
        (HEDGE, "hedge", true),
        (NEVER, "never visited", shown().any(Quantity::is_zero)),
        (ENDLESS, "infinite: a trap", shown().any(Quantity::is_infinite)),
    ];
    let left = plan.far_corner().0 + MARGIN;
    let mut y = scale.draw(&mut canvas, (left, plan::TOP));
    for (colour, label, _) in keys.into_iter().filter(|&(.., is_shown)| is_shown) {
        canvas.rectangle((left, y), (12.0, 12.0), colour);
        canvas.text((left + 18.0, y + 6.0), SMALL, label);
        y += 18.0;
    }
    Ok((canvas.finish(), answer))
}

/// The figure of each cell that has one.
fn figures<'a>(guest: &Guest, by_cell: &'a Answer, shading: Shading) -> Vec<Option<&'a Quantity>> {
    let table = by_cell.per_state().expect("all states were asked for");
    let column = match shading {
        Shading::Visits => &table.visits,
        Shading::StepsLeft => &table.expected_steps,
    };
    // An avoided cell ends the walk; nobody stays there.
    let is_walked = |&cell: &usize| guest.gates.failures.binary_search(&Gate::Cell(cell)).is_err();
    let mut figures = vec![None; guest.maze().ground.len()];
    for (&state, figure) in table.states.iter().zip(column) {
        if let Some(cell) = guest.cell(state).filter(is_walked) {
            figures[cell] = Some(figure);
        }
    }
    figures
}

fn subtitle(guest: &Guest, answer: &Answer) -> String {
    let steps = match answer.trap() {
        Some(trap) => format!("guests can be trapped at {}", guest.chain().name(trap.state)),
        None => format!("{} expected steps", brief(answer.expected_steps(), 4)),
    };
    let [rows, columns] = [guest.maze().rows(), guest.maze().columns()].map(grouped);
    format!("{rows} × {columns} cells, {} rule: {steps}", guest.rule())
}

/// About this many digits, and no exponent on a number that is short without one.
fn brief(figure: &Quantity, digits: usize) -> String {
    let short = 10f64.powi(digits as i32 - 1)..10f64.powi(digits as i32 + 2);
    match short.contains(&figure.to_f64()) {
        true => grouped(figure.to_f64().round() as u64),
        false => format!("{figure:.digits$}"),
    }
}
