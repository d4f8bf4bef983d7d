//! A maze from above, with each cell coloured by a figure of the walk.

mod plan;
mod scale;

use super::Picture;
use super::canvas::{Anchor, Canvas, Font, GREY, Point};
use crate::analysis::{Answer, Question};
use crate::error::{Error, Result};
use crate::maze::{Guest, Maze};
use crate::number::{Quantity, grouped};
use plan::{ENTRANCE, EXIT, HEDGE, Plan};
use scale::{ENDLESS, NEVER, Scale};

const LONGEST_SIDE: usize = 2500;
const MOST_CELLS: usize = 1_500_000;
const MARGIN: f64 = 20.0;
const SMALL: Font = Font { size: 11.0, anchor: Anchor::Start, colour: GREY };

/// What a heat map's colours show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shading {
    /// The expected visits to each cell, where the start counts as one.
    #[default]
    Visits,
    /// The expected steps left for a guest who is put down in each cell.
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
    let maze = guest.maze();
    check_size(maze)?;
    let answer = guest.by_cell(Question::new(guest.chain()).all_states().solve()?);
    let table = answer.per_state().expect("all states were asked for");
    let (title, column) = match shading {
        Shading::Visits => ("Expected visits to each cell", &table.visits),
        Shading::StepsLeft => ("Expected steps left from each cell", &table.expected_steps),
    };
    let mut figures = vec![None; maze.ground.len()];
    for (cell, figure) in table
        .states
        .iter()
        .zip(column.iter())
        .filter_map(|(&state, figure)| Some((guest.cell(state)?, figure)))
    {
        figures[cell] = Some(figure);
    }
    // An avoided cell ends the walk; nobody stays there.
    let ends = guest.gates.failures.iter().filter(|gate| maze.doors(**gate).is_empty());
    ends.for_each(|gate| figures[gate.cell()] = None);
    let picture = draw(guest, &figures, title, &subtitle(guest, &answer));
    Ok((picture, answer))
}

fn check_size(maze: &Maze) -> Result<()> {
    let (rows, columns) = (maze.rows(), maze.columns());
    if rows.max(columns) <= LONGEST_SIDE && rows * columns <= MOST_CELLS {
        return Ok(());
    }
    let [rows, columns, most, side] = [rows, columns, MOST_CELLS, LONGEST_SIDE].map(grouped);
    Err(Error::limit(format!(
        "a maze of {rows} × {columns} cells is past a heat map's limit of {most} cells and {side} \
         a side; `solve -o FILE.csv` writes the same figures"
    )))
}

fn subtitle(guest: &Guest, answer: &Answer) -> String {
    let steps = match answer.trap() {
        Some(trap) => format!("guests can be trapped at {}", guest.chain().name(trap.state)),
        None => format!("{} expected steps", brief(answer.expected_steps(), 4)),
    };
    let maze = guest.maze();
    format!(
        "{} × {} cells, {} rule: {steps}",
        grouped(maze.rows()),
        grouped(maze.columns()),
        guest.rule()
    )
}

/// About this many digits, and no exponent on a number that is short without one.
fn brief(figure: &Quantity, digits: usize) -> String {
    match figure.to_f64() {
        short
            if (10f64.powi(digits as i32 - 1)..10f64.powi(digits as i32 + 2)).contains(&short) =>
        {
            grouped(short.round() as u64)
        }
        _ => format!("{figure:.digits$}"),
    }
}

fn draw(guest: &Guest, figures: &[Option<&Quantity>], title: &str, subtitle: &str) -> Picture {
    const LEGEND_WIDTH: f64 = 190.0;
    const LEGEND_HEIGHT: f64 = 430.0;
    let (plan, scale) = (Plan::new(guest), Scale::new(figures.iter().copied().flatten()));
    let heading = Font::new(17.0, Anchor::Start);
    let (right, bottom) = plan.far_corner();
    let text_width = heading.width_of(title).max(SMALL.width_of(subtitle));
    let width = (right + LEGEND_WIDTH).max(text_width + 2.0 * MARGIN);
    let height = bottom.max(LEGEND_HEIGHT) + MARGIN;

    let mut canvas = Canvas::new(width * plan.zoom, height * plan.zoom, title);
    canvas.add(format!(r#"<g transform="scale({})">"#, plan.zoom));
    canvas.text((MARGIN, 24.0), heading, title);
    canvas.text((MARGIN, 46.0), SMALL, subtitle);
    plan.draw(&mut canvas, figures, &scale);

    let shown = || figures.iter().flatten();
    let keys = [
        (ENTRANCE, "S: start", true),
        (EXIT, "E: exit or target", true),
        (GREY, "X: ends the walk too", !guest.gates.failures.is_empty()),
        (HEDGE, "hedge", true),
        (NEVER, "never visited", shown().any(|figure| figure.is_zero())),
        (ENDLESS, "infinite: a trap", shown().any(|figure| figure.is_infinite())),
    ];
    let keys = keys.into_iter().filter(|&(.., is_shown)| is_shown);
    legend(
        &mut canvas,
        (right + MARGIN, plan::TOP),
        &scale,
        keys.map(|(colour, label, _)| (colour, label)),
    );
    canvas.add("</g>");
    canvas.finish()
}

fn legend<'a>(
    canvas: &mut Canvas,
    (left, top): Point,
    scale: &Scale,
    keys: impl Iterator<Item = (&'a str, &'a str)>,
) {
    let below = scale.draw(canvas, (left, top));
    for (row, (colour, label)) in keys.enumerate() {
        let y = below + 18.0 * row as f64;
        canvas.rectangle((left, y), (12.0, 12.0), colour);
        canvas.text((left + 18.0, y + 6.0), SMALL, label);
    }
}
