//! The charts of a model's sweep.

mod bars;
mod curves;
mod plane;
mod scale;

use plotters::style::RGBColor;

pub(crate) use self::bars::{Swing, bars, tornado};
pub(crate) use self::curves::{curves, histograms};
pub(crate) use self::plane::{Strategy, plane};
pub(crate) use self::scale::round_above;
use super::canvas::{Anchor, Canvas, Font, Point, hex};
use super::chart::{BLUE, GREEN, Mark, PURPLE, VERMILION};

const WIDTH: f64 = 800.0;
const LEFT: f64 = 98.0;
/// Where a chart with a key beside it ends.
const RIGHT: f64 = 620.0;
const TOP: f64 = 72.0;
const COLOURS: [RGBColor; 4] = [BLUE, VERMILION, GREEN, PURPLE];
/// There are no more lines than colours and kinds of dash.
const MOST_LINES: usize = 3 * COLOURS.len();

fn colour(line: usize) -> RGBColor {
    COLOURS[line % COLOURS.len()]
}

fn mark(line: usize) -> Mark {
    match line / COLOURS.len() {
        0 => Mark::Line(colour(line)),
        1 => Mark::Dashes(colour(line), 7.0, 4.0),
        _ => Mark::Dashes(colour(line), 2.0, 3.0),
    }
}

/// The names of some lines, beside the chart, where they hide nothing.
fn key<'a>(canvas: &mut Canvas, (left, top): Point, names: impl Iterator<Item = &'a str>) {
    let font = Font::new(12.0, Anchor::Start);
    for (line, name) in names.enumerate() {
        let (RGBColor(r, g, b), height) = (colour(line), top + 8.0 + 19.0 * line as f64);
        let (dash, gap) =
            if let Mark::Dashes(_, dash, gap) = mark(line) { (dash, gap) } else { (24.0, 1.0) };
        for start in (0..24).step_by((dash + gap) as usize).map(f64::from) {
            canvas.line(
                &[(left + start, height), (left + (start + dash).min(24.0), height)],
                &hex([r, g, b]),
                1.8,
            );
        }
        canvas.text((left + 30.0, height), font, &font.fitted(name, WIDTH - left - 36.0));
    }
}
