//! Chances over time: a line for each state, named at its end.

use plotters::style::RGBColor;

use super::Picture;
use super::axis::{Axis, unit_for, unit_for_chance, wide};
use super::canvas::{Anchor, Font, Point, hex};
use super::chart::{BLUE, GREEN, Mark, PURPLE, Panel, Series, VERMILION, headed};
use crate::message::grouped;
use crate::number::{Number, Quantity, Wide};

const FRAME: [Point; 2] = [(98.0, 72.0), (640.0, 432.0)];
const WIDTH: f64 = 780.0;
/// There are no more lines than colours. Beyond the first four, each is dashed.
const COLOURS: [RGBColor; 4] = [BLUE, VERMILION, GREEN, PURPLE];
/// The most points on a line.
const MOST_POINTS: usize = 2000;

/// Of many series, the highest are drawn.
pub(crate) fn trace(
    title: &str,
    times: &[Number],
    has_rates: bool,
    series: &[(String, Vec<Quantity>)],
) -> Picture {
    let peak = |chances: &[Quantity]| chances.iter().map(wide).fold(Wide::ZERO, Wide::max);
    let mut shown: Vec<_> =
        series.iter().enumerate().map(|(at, (_, chances))| (at, peak(chances))).collect();
    shown.sort_by(|a, b| b.1.log10().total_cmp(&a.1.log10()));
    shown.truncate(2 * COLOURS.len());
    let highest =
        shown.first().map(|&(_, peak)| peak).filter(|peak| !peak.is_zero()).unwrap_or(Wide::ONE);
    shown.sort_by_key(|&(at, _)| at);

    let end = times.last().map(Number::to_wide).filter(|end| !end.is_zero()).unwrap_or(Wide::ONE);
    let (time_unit, note) = unit_for(end);
    let range = 0.0..(end / time_unit).to_f64();
    let across = match has_rates {
        false if note.is_empty() => Axis::whole("Steps", range, 11),
        _ => {
            Axis::linear(&format!("{}{note}", if has_rates { "Time" } else { "Steps" }), range, 11)
        }
    };
    let (unit, note) = unit_for_chance(highest);
    let up = Axis::linear(&format!("Chance{note}"), 0.0..1.02 * (highest / unit).to_f64(), 8);
    let mut panel = Panel::new(FRAME, across, up);

    // An odd stride keeps a grid's parity from hiding half of the chances.
    let (stride, last) = ((times.len() / MOST_POINTS) | 1, times.len() - 1);
    let mut names = Vec::new();
    for (line, &(at, _)) in shown.iter().enumerate() {
        let (name, chances) = &series[at];
        let point = |row: usize| {
            ((times[row].to_wide() / time_unit).to_f64(), (wide(&chances[row]) / unit).to_f64())
        };
        let colour = COLOURS[line % COLOURS.len()];
        let mark =
            if line < COLOURS.len() { Mark::Line(colour) } else { Mark::Dashes(colour, 6.0, 3.0) };
        let points = (0..last).step_by(stride).chain([last]).map(point).collect();
        panel.series.push(Series(mark, points, None));
        names.push((panel.place(point(last)).1, name, colour));
    }

    let subtitle = format!("The {} highest of {} lines.", shown.len(), grouped(series.len()));
    let subtitles = if shown.len() < series.len() { &[&*subtitle][..] } else { &[] };
    let mut canvas = panel.draw_on(headed((WIDTH, 490.0), FRAME[0].0, title, subtitles));
    names.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (&(end, name, RGBColor(r, g, b)), height) in names.iter().zip(apart(&names)) {
        let (colour, left) = (hex([r, g, b]), FRAME[1].0 + 18.0);
        let font = Font { colour: &colour, ..Font::new(12.0, Anchor::Start) };
        canvas.line(&[(FRAME[1].0 + 3.0, end), (left - 3.0, height)], &colour, 0.8);
        canvas.text((left, height), font, &font.fitted(name, WIDTH - left - 6.0));
    }
    canvas.finish()
}

/// Heights near these ascending ones, but a line of text apart and within the frame.
fn apart<T, U>(names: &[(f64, T, U)]) -> Vec<f64> {
    const LINE: f64 = 15.0;
    let mut least = FRAME[0].1;
    let place = |(at, &(wanted, ..)): (usize, &(f64, T, U))| {
        let height = wanted.max(least).min(FRAME[1].1 - LINE * (names.len() - 1 - at) as f64);
        least = height + LINE;
        height
    };
    names.iter().enumerate().map(place).collect()
}
