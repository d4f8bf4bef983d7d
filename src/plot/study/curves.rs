//! Figures against a parameter, and how figures spread over random draws. Each figure has a panel.

use super::scale::Scale;
use super::{LEFT, MOST_LINES, RIGHT, TOP, WIDTH, colour, key, mark};
use crate::message::grouped;
use crate::number::Wide;
use crate::plot::Picture;
use crate::plot::canvas::{Canvas, Point};
use crate::plot::chart::{Mark, Panel, Series, headed};

/// A figure's title, and each line's name with its data.
type Figure<T> = (String, Vec<(String, Vec<T>)>);

/// Up to so many points on a line are marked.
const FEW_POINTS: usize = 30;
const MOST_POINTS: usize = 2000;
const BINS: usize = 50;

/// A canvas with the key to the lines, and the frame of each figure.
fn layout<T>(title: &str, figures: &[Figure<T>]) -> (Canvas, Vec<[Point; 2]>) {
    const GAP: f64 = 62.0;
    let lines = &figures[0].1;
    let height = if figures.len() == 1 { 360.0 } else { 230.0 };
    let note = format!("The first {MOST_LINES} of {} lines.", grouped(lines.len()));
    let notes = if lines.len() > MOST_LINES { &[&*note][..] } else { &[] };
    let mut canvas =
        headed((WIDTH, TOP + (height + GAP) * figures.len() as f64), LEFT, title, notes);
    let has_key = lines.iter().any(|(name, _)| !name.is_empty());
    if has_key {
        key(
            &mut canvas,
            (RIGHT + 18.0, TOP),
            lines.iter().take(MOST_LINES).map(|(name, _)| &**name),
        );
    }
    let right = if has_key { RIGHT } else { WIDTH - 48.0 };
    let tops = (0..figures.len()).map(|panel| TOP + (height + GAP) * panel as f64);
    (canvas, tops.map(|top| [(LEFT, top), (right, top + height)]).collect())
}

pub(crate) fn curves(title: &str, across: &str, figures: &[Figure<(Wide, Wide)>]) -> Picture {
    let (canvas, frames) = layout(title, figures);
    let panels = figures.iter().zip(frames).map(|((up, lines), frame)| {
        let lines = &lines[..lines.len().min(MOST_LINES)];
        let points = lines.iter().flat_map(|(_, points)| points);
        let x = Scale::of(across, points.clone().map(|point| point.0), 0.02);
        let y = Scale::of(up, points.map(|point| point.1), 0.04);
        let mut panel = Panel::new(frame, x.axis.clone(), y.axis.clone());
        for (line, (_, points)) in lines.iter().enumerate() {
            let some = points.iter().step_by(points.len() / MOST_POINTS + 1).chain(points.last());
            let mut places: Vec<_> =
                some.map(|point| (x.place(point.0), y.place(point.1))).collect();
            places.sort_by(|a, b| a.0.total_cmp(&b.0));
            places.dedup();
            panel.series.extend(
                (places.len() <= FEW_POINTS)
                    .then(|| Series(Mark::Dots(colour(line)), places.clone(), None)),
            );
            panel.series.push(Series(mark(line), places, None));
        }
        panel
    });
    panels.fold(canvas, |canvas, panel| panel.draw_on(canvas)).finish()
}

/// One sample has bars, and several have outlines.
pub(crate) fn histograms(title: &str, figures: &[Figure<Wide>]) -> Picture {
    let (canvas, frames) = layout(title, figures);
    let panels = figures.iter().zip(frames).map(|((across, samples), frame)| {
        let samples = &samples[..samples.len().min(MOST_LINES)];
        let x = Scale::of(across, samples.iter().flat_map(|(_, values)| values).copied(), 0.02);
        let bins = samples
            .iter()
            .map(|(_, values)| values.len().isqrt())
            .max()
            .unwrap_or(0)
            .clamp(8, BINS);
        let shares = samples.iter().map(|(_, values)| {
            let mut shares = vec![0.0; bins];
            for &value in values {
                shares[((x.axis.share(x.place(value)) * bins as f64) as usize).min(bins - 1)] +=
                    100.0 / values.len() as f64;
            }
            shares
        });
        let shares: Vec<_> = shares.collect();
        let highest = shares.iter().flatten().copied().fold(1.0, f64::max);
        let y = Scale::linear("Draws, in %", (Wide::ZERO, highest.into()), 0.04);
        let (start, width) =
            (x.axis.range.start, (x.axis.range.end - x.axis.range.start) / bins as f64);
        let mut panel = Panel::new(frame, x.axis, y.axis);
        for (line, own) in shares.iter().enumerate() {
            let bins = (0..).zip(own).map(|(bin, &share)| (start + width * f64::from(bin), share));
            panel.series.push(match shares.len() {
                1 => {
                    let corners = bins.flat_map(|(left, share)| {
                        [(left + 0.05 * width, 0.0), (left + 0.95 * width, share)]
                    });
                    Series(Mark::Boxes(colour(line)), corners.collect(), None)
                }
                _ => Series(
                    mark(line),
                    bins.flat_map(|(left, share)| [(left, share), (left + width, share)]).collect(),
                    None,
                ),
            });
        }
        panel
    });
    panels.fold(canvas, |canvas, panel| panel.draw_on(canvas)).finish()
}
