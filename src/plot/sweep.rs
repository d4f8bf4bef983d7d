//! The sweep's chart, and the files that a sweep leaves.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Picture;
use super::canvas::{Canvas, INK};
use super::chart::{Axis, BLUE, Frame, GREEN, Label, Mark, PURPLE, VERMILION, heading, legend};
use crate::error::{Error, Result};
use crate::file::Batch;
use crate::number::Quantity;
use crate::study::{Sampling, Sweep, SweepPoint};

/// Beyond this length the short corridors and the contrasting curves would vanish on plain axes.
const LONGEST_PLAIN: usize = 500;
const TITLE: &str = "How long a guest takes to cross the corridor";

/// Expected steps against length: the solved curves, and the simulated points with error bars.
pub fn sweep(sweep: &Sweep) -> Picture {
    let points = sweep.points();
    let last = points.last().expect("a sweep has a point");
    let is_long = last.n > LONGEST_PLAIN;
    let across = |n: usize| if is_long { (n as f64).log10() } else { n as f64 };
    let up =
        |steps: &Quantity| if is_long { steps.log10().max(0.0).log10() } else { steps.log10() };
    let frame = frame(is_long, across(last.n), up(&last.expected_steps));

    let mut canvas = Canvas::new(760.0, 520.0, TITLE);
    heading(
        &mut canvas,
        frame.corner.0,
        TITLE,
        "Lines are solved. Points are simulated, with 95% intervals as error bars.",
    );
    frame.draw(&mut canvas);
    let mut key = Vec::new();
    type Series = (Mark, &'static str, fn(&SweepPoint) -> &Quantity);
    let curves: [Series; 3] = [
        (Mark::Line(BLUE, "none"), "Left inlets, original rule", |point| &point.expected_steps),
        (Mark::Line(GREEN, "7 4"), "Either side, OpenRCT2 rule", |point| &point.openrct2),
        (Mark::Line(PURPLE, "2 3"), "Right inlets, original rule", |point| &point.right_inlets),
    ];
    for (mark, name, steps) in curves {
        frame.curve(
            &mut canvas,
            points.iter().map(|point| (across(point.n), up(steps(point)))),
            mark,
        );
        key.push((mark, name));
    }
    let methods = [
        (Sampling::Direct, Mark::Dot(VERMILION), "Simulated by direct walks"),
        (Sampling::Splitting, Mark::Diamond(VERMILION), "Simulated by splitting"),
    ];
    for (sampling, mark, name) in methods {
        let mut means = Vec::new();
        for point in points {
            let estimate = point.estimate.as_ref().filter(|estimate| estimate.sampling == sampling);
            let Some((mean, (low, high))) =
                estimate.and_then(|e| e.mean.as_ref().zip(e.interval()))
            else {
                continue;
            };
            let [(x, low), (_, high)] =
                [low, high].map(|end| frame.place((across(point.n), up(&end))));
            let bar = [
                (x - 4.2, low),
                (x + 4.2, low),
                (x, low),
                (x, high),
                (x - 4.2, high),
                (x + 4.2, high),
            ];
            canvas.line(&bar, INK, 0.6);
            means.push((across(point.n), up(mean)));
        }
        key.extend((!means.is_empty()).then_some((mark, name)));
        frame.curve(&mut canvas, means.into_iter(), mark);
    }
    legend(&mut canvas, (frame.corner.0 + 14.0, frame.corner.1 + 8.0), &key);
    canvas.finish()
}

/// Axes that reach these coordinates. A long sweep has the logarithm of both.
fn frame(is_long: bool, widest: f64, highest: f64) -> Frame {
    let (across, up) = if is_long {
        let ticks = (0..=highest as u32)
            .map(|power| (f64::from(power), Label::PowerOfTen(10i64.pow(power))));
        let title = "Expected steps (the exponent on a logarithmic scale)".to_owned();
        let up = Axis { title, range: (-0.45, highest + 0.15), ticks: ticks.collect() };
        (Axis::logarithmic("Inlets, n", widest * 1.02), up)
    } else {
        (
            Axis::linear("Inlets, n", widest * 1.02 + 0.2, 1.0),
            Axis::logarithmic("Expected steps", (highest * 1.03).max(1.0)),
        )
    };
    Frame { corner: (92.0, 68.0), size: (644.0, 394.0), across, up }
}

/// Writes `expected-steps.csv`, `.png` and `.svg` into a folder, and returns their paths. Earlier
/// files are replaced only when all three are ready.
///
/// # Errors
/// If the folder cannot be made or a file cannot be written.
pub fn save_sweep(results: &Sweep, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
    let folder = folder.as_ref();
    fs::create_dir_all(folder)
        .map_err(|error| Error::io("make this folder", error).in_file(folder))?;
    let [csv, png, svg] =
        ["csv", "png", "svg"].map(|kind| folder.join(format!("expected-steps.{kind}")));
    let (picture, mut batch) = (sweep(results), Batch::default());
    batch.stage(&csv, |out| write_csv(results, out))?;
    picture.stage(&mut batch, &png)?;
    picture.stage(&mut batch, &svg)?;
    batch.commit()?;
    Ok(vec![csv, png, svg])
}

fn write_csv(sweep: &Sweep, out: &mut dyn Write) -> io::Result<()> {
    writeln!(
        out,
        "n,expected_steps,error_bound,growth_ratio,method,walks,simulated_mean,standard_error,right_inlets,openrct2"
    )?;
    for SweepPoint { n, expected_steps, growth, estimate, right_inlets, openrct2 } in sweep.points()
    {
        let figure = |figure: &Option<Quantity>| {
            figure.as_ref().map(|x| format!("{x:.8}")).unwrap_or_default()
        };
        let simulated = estimate.as_ref().map_or(",,,".to_owned(), |estimate| {
            let (mean, error) = (figure(&estimate.mean), figure(&estimate.standard_error));
            format!("{},{},{mean},{error}", estimate.sampling, estimate.walks)
        });
        let growth = growth.map(|growth| format!("{growth:.9}")).unwrap_or_default();
        let bound = expected_steps.error_bound();
        writeln!(
            out,
            "{n},{expected_steps:#},{bound:.2e},{growth},{simulated},{right_inlets:#},{openrct2:#}"
        )?;
    }
    Ok(())
}
