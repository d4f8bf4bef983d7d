//! Bars in rows: one for each scenario, or a tornado's two for each parameter.

use super::scale::{Scale, extent};
use super::{TOP, WIDTH};
use crate::message::grouped;
use crate::number::{Quantity, Wide};
use crate::plot::Picture;
use crate::plot::axis::Axis;
use crate::plot::canvas::{Anchor, Canvas, Font, GREY, INK, SMALL};
use crate::plot::chart::{BLUE, Mark, Panel, Series, VERMILION, headed};

const ROW: f64 = 30.0;
const MOST_ROWS: usize = 30;
const NAME: Font = Font::new(12.0, Anchor::End);

/// A parameter's low and high, each with the figure that it gives.
pub(crate) struct Swing {
    pub(crate) name: String,
    pub(crate) ends: [(String, Option<Wide>); 2],
}

/// Where the names end and the bars begin.
fn left_of<'a>(names: impl Iterator<Item = &'a str>) -> f64 {
    (names.map(|name| NAME.width_of(name)).fold(0.0, f64::max) + 30.0).clamp(98.0, 260.0)
}

/// Row i lies from −i − 1 to −i.
fn rows(left: f64, top: f64, count: usize, across: &Scale) -> Panel {
    let up = Axis { title: String::new(), range: -(count as f64)..0.0, ticks: Vec::new() };
    Panel::new([(left, top), (WIDTH - 48.0, top + ROW * count as f64)], across.axis.clone(), up)
}

fn bar(row: usize, from: f64, to: f64) -> [(f64, f64); 2] {
    [(from, -(row as f64) - 0.18), (to, -(row as f64) - 0.82)]
}

fn name_rows<'a>(canvas: &mut Canvas, panel: &Panel, names: impl Iterator<Item = &'a str>) {
    let (left, top) = panel.frame[0];
    for (row, name) in names.enumerate() {
        canvas.text(
            (left - 10.0, top + ROW * (row as f64 + 0.5)),
            NAME,
            &NAME.fitted(name, left - 20.0),
        );
    }
}

/// Beside the end of a bar, on the side away from its base.
fn label(canvas: &mut Canvas, panel: &Panel, row: usize, (end, is_right): (f64, bool), text: &str) {
    let (x, y) = panel.place((end, -(row as f64) - 0.5));
    let (anchor, gap) = if is_right { (Anchor::Start, 5.0) } else { (Anchor::End, -5.0) };
    canvas.text((x + gap, y), Font { anchor, ..SMALL }, &SMALL.fitted(text, 80.0));
}

fn shown(figure: Wide) -> String {
    Quantity::rounded(figure, 0.0).to_digits(4)
}

fn note(rows: usize) -> String {
    if rows > MOST_ROWS {
        format!("The first {MOST_ROWS} of {}.", grouped(rows))
    } else {
        String::new()
    }
}

/// A panel for each figure, which has a value for each name.
pub(crate) fn bars(
    title: &str,
    names: &[String],
    figures: &[(String, Vec<Option<Wide>>)],
) -> Picture {
    let count = names.len().min(MOST_ROWS);
    let some = || names[..count].iter().map(String::as_str);
    let (left, height) = (left_of(some()), ROW * count as f64 + 66.0);
    let mut canvas =
        headed((WIDTH, TOP + height * figures.len() as f64), left, title, &[&note(names.len())]);
    for (place, (across, values)) in figures.iter().enumerate() {
        let known = values[..count].iter().flatten().copied();
        let mut x = Scale::of(across, known.clone(), 0.15);
        if !x.is_logarithmic() {
            x = Scale::linear(across, extent(known.chain([Wide::ZERO])), 0.15);
        }
        let base = if x.is_logarithmic() { x.axis.range.start } else { 0.0 };
        let mut panel = rows(left, TOP + height * place as f64, count, &x);
        let corners = values[..count]
            .iter()
            .enumerate()
            .filter_map(|(row, value)| Some(bar(row, base, x.place((*value)?))));
        panel.series.push(Series(Mark::Boxes(BLUE), corners.flatten().collect(), None));
        canvas = panel.draw_on(canvas);
        name_rows(&mut canvas, &panel, some());
        for (row, value) in values[..count].iter().enumerate() {
            let end = value.map_or(base, |value| x.place(value));
            label(
                &mut canvas,
                &panel,
                row,
                (end, end >= base),
                &value.map_or("none".to_owned(), shown),
            );
        }
    }
    canvas.finish()
}

/// The widest swing comes first.
pub(crate) fn tornado(title: &str, across: &str, base: Option<Wide>, all: &[Swing]) -> Picture {
    let swings = &all[..all.len().min(MOST_ROWS)];
    let names = || swings.iter().map(|swing| swing.name.as_str());
    let ends = swings.iter().flat_map(|swing| &swing.ends).filter_map(|end| end.1);
    let x = Scale::of(across, ends.chain(base), 0.16);
    let centre = base.map_or(x.axis.range.start, |base| x.place(base));
    let mut panel = rows(left_of(names()), TOP + 14.0, swings.len(), &x);
    // The shorter of two bars on one side is drawn last.
    for (row, swing) in swings.iter().enumerate() {
        let sides = swing.ends.iter().zip([BLUE, VERMILION]);
        let mut sides: Vec<_> =
            sides.filter_map(|(end, colour)| Some((x.place(end.1?), colour))).collect();
        sides.sort_by(|a, b| (b.0 - centre).abs().total_cmp(&(a.0 - centre).abs()));
        panel.series.extend(
            sides.into_iter().map(|(end, colour)| {
                Series(Mark::Boxes(colour), bar(row, centre, end).into(), None)
            }),
        );
    }
    let legend =
        "Blue is a parameter's low value and orange its high one, which stand at the bars' ends.";
    let [(left, top), (_, bottom)] = panel.frame;
    let mut canvas = panel.draw_on(headed(
        (WIDTH, bottom + 60.0),
        left,
        title,
        &[&format!("{legend} {}", note(all.len()))],
    ));
    name_rows(&mut canvas, &panel, names());
    let middle = panel.place((centre, 0.0)).0;
    canvas.line(&[(middle, top - 4.0), (middle, bottom)], INK, 1.0);
    let font = Font { colour: GREY, ..Font::new(11.0, Anchor::Middle) };
    canvas.text(
        (middle, top - 12.0),
        font,
        &format!("base: {}", base.map_or("none".to_owned(), shown)),
    );
    for (row, Swing { ends: [low, high], .. }) in swings.iter().enumerate() {
        let [from, to] = [low, high].map(|end| end.1.map_or(centre, |figure| x.place(figure)));
        for ((value, figure), end, is_right) in [(low, from, from > to), (high, to, from <= to)] {
            let outer = if is_right { end.max(centre) } else { end.min(centre) };
            label(
                &mut canvas,
                &panel,
                row,
                (outer, is_right),
                &format!("{value}{}", figure.map_or(": none", |_| "")),
            );
        }
    }
    canvas.finish()
}
