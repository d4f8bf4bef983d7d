//! The sweep's chart, and the files that a sweep leaves.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Picture;
use super::canvas::Canvas;
use super::chart::{Axis, BLUE, Frame, GREEN, Label, Mark, PURPLE, VERMILION, heading, legend};
use crate::error::{Error, Result};
use crate::file::Batch;
use crate::number::Quantity;
use crate::study::{Sampling, Sweep, SweepPoint};

/// Beyond this length the short corridors and the contrasting curves would vanish on plain axes.
const LONGEST_PLAIN: usize = 500;
const TITLE: &str = "How long a guest takes to cross the corridor";
const LEFT: f64 = 92.0;

type Curve = (Mark, &'static str, fn(&SweepPoint) -> &Quantity);
const CURVES: [Curve; 3] = [
    (Mark::Line(BLUE, "none"), "Left inlets, original rule", |point| &point.expected_steps),
    (Mark::Line(GREEN, "7 4"), "Either side, OpenRCT2 rule", |point| &point.openrct2),
    (Mark::Line(PURPLE, "2 3"), "Right inlets, original rule", |point| &point.right_inlets),
];
const METHODS: [(Sampling, Mark, &str); 2] = [
    (Sampling::Direct, Mark::Dot(VERMILION), "Simulated by direct walks"),
    (Sampling::Splitting, Mark::Diamond(VERMILION), "Simulated by splitting"),
];

/// Expected steps against length: the solved curves, and the simulated points with error bars.
/// On that scale the bars are tiny, so a second frame shows them as deviations from the curve.
pub fn sweep(sweep: &Sweep) -> Picture {
    let points = sweep.points();
    let last = points.last().expect("a sweep has a point");
    let is_long = last.n > LONGEST_PLAIN;
    let across = |n: usize| if is_long { (n as f64).log10() } else { n as f64 };
    let up =
        |steps: &Quantity| if is_long { steps.log10().max(0.0).log10() } else { steps.log10() };
    let percent = |steps: &Quantity, point: &SweepPoint| {
        100.0 * (steps.over(&point.expected_steps).to_f64() - 1.0)
    };
    let simulated: Vec<_> = points.iter().filter_map(Simulated::new).collect();
    let deviations = simulated
        .iter()
        .flat_map(|each| each.steps.iter().map(|steps| percent(steps, each.point).abs()));
    let [upper, lower] =
        frames(is_long, across(last.n), up(&last.expected_steps), deviations.fold(1.0, f64::max));

    let mut canvas = Canvas::new(760.0, 620.0, TITLE);
    heading(
        &mut canvas,
        LEFT,
        TITLE,
        "Lines are solved. Points are simulated, with 95% intervals as error bars.",
    );
    upper.draw(&mut canvas);
    lower.draw(&mut canvas);
    let mut key = Vec::new();
    for (mark, name, steps) in CURVES {
        upper.curve(
            &mut canvas,
            points.iter().map(|point| (across(point.n), up(steps(point)))),
            mark,
        );
        key.push((mark, name));
    }
    lower.curve(&mut canvas, [0.0, across(last.n)].into_iter().map(|x| (x, 0.0)), CURVES[0].0);
    for (sampling, mark, name) in METHODS {
        let own = simulated.iter().filter(|each| each.sampling == sampling);
        for Simulated { point, steps, .. } in own.clone() {
            upper.error_bar(&mut canvas, across(point.n), steps.each_ref().map(up), mark);
            lower.error_bar(
                &mut canvas,
                across(point.n),
                steps.each_ref().map(|steps| percent(steps, point)),
                mark,
            );
        }
        key.extend((own.count() > 0).then_some((mark, name)));
    }
    legend(&mut canvas, (LEFT + 14.0, upper.corner.1 + 8.0), &key);
    canvas.finish()
}

struct Simulated<'a> {
    point: &'a SweepPoint,
    sampling: Sampling,
    /// The interval's low end, the mean, and its high end.
    steps: [Quantity; 3],
}

impl<'a> Simulated<'a> {
    fn new(point: &'a SweepPoint) -> Option<Self> {
        let estimate = point.estimate.as_ref()?;
        let (low, high) = estimate.interval()?;
        Some(Self {
            point,
            sampling: estimate.sampling,
            steps: [low, estimate.mean.clone()?, high],
        })
    }
}

/// Axes that reach these coordinates. A long sweep has the logarithm of both.
fn frames(is_long: bool, widest: f64, highest: f64, largest_deviation: f64) -> [Frame; 2] {
    let across = |title| match is_long {
        true => Axis::logarithmic(title, 0.0, widest * 1.02),
        false => Axis::linear(title, widest * 1.02 + 0.2, 1.0),
    };
    let steps = if is_long {
        let ticks = (0..=highest as u32)
            .map(|power| (f64::from(power), Label::PowerOfTen(10i64.pow(power))));
        let title = "Expected steps (exponent on a log scale)".to_owned();
        Axis { title, range: (-0.45, highest + 0.15), ticks: ticks.collect() }
    } else {
        Axis::logarithmic("Expected steps", 0.0, (highest * 1.03).max(1.0))
    };
    let tick = if largest_deviation < 5.0 {
        largest_deviation.floor()
    } else {
        5.0 * (largest_deviation / 5.0).floor()
    };
    let ticks = [(-tick, format!("−{tick}%")), (0.0, "0".to_owned()), (tick, format!("+{tick}%"))];
    let deviation = Axis {
        title: "Simulated vs solved".to_owned(),
        range: (-1.1 * largest_deviation, 1.1 * largest_deviation),
        ticks: ticks.map(|(value, text)| (value, Label::Text(text))).into(),
    };
    [
        Frame { corner: (LEFT, 68.0), size: (644.0, 340.0), across: across(""), up: steps },
        Frame {
            corner: (LEFT, 446.0),
            size: (644.0, 116.0),
            across: across("Inlets, n"),
            up: deviation,
        },
    ]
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
