//! The sweep's chart.

use std::ops::Range;
use std::path::Path;

use super::axis::{Axis, landmarks, power_of_ten, round_times, round_values};
use super::canvas::{Anchor, Canvas, Font};
use super::chart::{BLUE, GREEN, Mark, PURPLE, Panel, Series, VERMILION, headed};
use super::{Picture, sketch};
use crate::format::sweep_output;
use crate::host::Output;
use crate::maze::{Clock, Rule, Stay};
use crate::number::Quantity;
use crate::study::{Sampling, Sweep, SweepPoint, Unit};

/// Over a longer span the short corridors and the contrasting curves would vanish on plain axes.
const LONGEST_PLAIN: usize = 500;
const WIDTH: f64 = 860.0;
const LEFT: f64 = 98.0;
const RIGHT: f64 = 732.0;

const METHODS: [(Sampling, Mark, &str); 2] = [
    (Sampling::Direct, Mark::Dots(VERMILION), "Simulated by direct walks"),
    (Sampling::Splitting, Mark::Diamonds(VERMILION), "Simulated by splitting"),
];

/// `expected-steps.csv`, `.png` and `.svg` in a folder.
pub(crate) fn sweep_outputs<'a>(sweep: &'a Sweep, unit: Unit, folder: &Path) -> Vec<Output<'a>> {
    let (table, picture) = (sweep_output(sweep, folder), Chart::new(sweep, unit).draw());
    let pictures =
        ["png", "svg"].map(|kind| picture.clone().output(&table.path.with_extension(kind)));
    std::iter::once(table).chain(pictures).collect()
}

/// Expected steps against length: the solved curves, and the simulated points with error bars.
/// On that scale the bars are tiny, so a second frame shows them as deviations from the curve.
struct Chart<'a> {
    sweep: &'a Sweep,
    unit: Unit,
    /// A long sweep has the logarithm of both coordinates.
    is_long: bool,
}

impl<'a> Chart<'a> {
    fn new(sweep: &'a Sweep, unit: Unit) -> Self {
        let (shortest, longest) = (*sweep.series.lengths.start(), *sweep.series.lengths.end());
        Self { sweep, unit, is_long: longest > LONGEST_PLAIN && longest > 10 * shortest }
    }

    fn x(&self, point: &SweepPoint) -> f64 {
        if self.is_long { (point.n as f64).log10() } else { point.n as f64 }
    }

    fn y(&self, figure: &Quantity) -> f64 {
        // Game years begin far below 1, so there the exponent is not counted from 0.
        let floor = if self.unit == Unit::GameTime { -4.0 } else { 0.0 };
        if self.is_long { (figure.log10() - floor).max(0.3).log10() } else { figure.log10() }
    }

    /// A word for the inlets.
    fn sides(&self) -> &'static str {
        match &*self.sweep.series.inlets.to_string() {
            "left" => "left",
            "right" => "right",
            "both" => "paired",
            "none" => "no",
            _ => "mixed",
        }
    }

    fn of_stay(&self, stay: &Stay) -> Quantity {
        if self.unit == Unit::GameTime { stay.game_years() } else { stay.seconds() }
    }

    fn draw(&self) -> Picture {
        let (upper, lower) = (self.upper(), self.lower());
        let series = &self.sweep.series;
        let model = format!(
            "A corridor with {}, under the {} rule.",
            series.inlets.described("n"),
            series.rule
        );
        let model = Font::new(12.0, Anchor::Start).fitted(&model, RIGHT - LEFT - 100.0);
        let title = format!("How long a guest takes in a corridor of {} inlets", self.sides());
        let marks = match (&lower, self.unit) {
            (None, _) => "Lines are solved.",
            (_, Unit::Steps) => "Lines are solved. Points are simulated, with 95% intervals.",
            _ => "Lines are solved. Below, simulated steps have 95% intervals.",
        };
        let canvas = headed(
            (WIDTH, if lower.is_some() { 650.0 } else { 490.0 }),
            LEFT,
            &title,
            &[&model, marks],
        );
        let mut canvas =
            lower.iter().fold(upper.draw_on(canvas), |canvas, panel| panel.draw_on(canvas));
        sketch::corridor(&mut canvas, (RIGHT - 60.0, 40.0), &series.inlets);
        self.label_growth(&mut canvas, &upper);
        canvas.finish()
    }

    fn across(&self, has_title: bool) -> Axis {
        let points = self.sweep.points();
        let (first, last) = (self.x(&points[0]), self.x(&points[points.len() - 1]));
        let noun = if self.sweep.series.inlets.repeat_noun() == "inlet" {
            "Inlets, n"
        } else {
            "Repeats, n"
        };
        let (title, margin) = (if has_title { noun } else { "" }, 0.02 * (last - first));
        match self.is_long {
            true => Axis::logarithmic(title, first..last + margin, 8),
            false => Axis::whole(
                title,
                (first - margin - 0.3).max(0.0) * f64::from(first > 1.0 || last < 12.0)
                    ..last + margin + 0.3,
                10,
            ),
        }
    }

    /// The chosen corridor's curve, and those of the others where they differ from it.
    fn curves(&self) -> Vec<Series> {
        let (points, series) = (self.sweep.points(), &self.sweep.series);
        let rule = match series.rule {
            Rule::Rct2 => "original rule",
            Rule::OpenRct2 => "OpenRCT2 rule",
            Rule::Uniform => "plain random walk",
        };
        let own = format!("With {} inlets", self.sides());
        let styles = [
            (Mark::Line(BLUE), format!("{own}, {rule}")),
            (Mark::Dashes(GREEN, 7.0, 4.0), format!("{own}, OpenRCT2 rule")),
            (Mark::Dashes(PURPLE, 2.0, 3.0), format!("With right inlets, {rule}")),
        ];
        let mut curves: Vec<Series> = Vec::new();
        for (index, (mark, name)) in styles.into_iter().enumerate() {
            let height = |point: &SweepPoint| match self.unit {
                Unit::Steps => {
                    self.y([&point.expected_steps, &point.openrct2, &point.right_inlets][index])
                }
                _ => self.y(&self
                    .of_stay([&point.stay, &point.other_stays[0], &point.other_stays[1]][index])),
            };
            let line: Vec<_> = points.iter().map(|point| (self.x(point), height(point))).collect();
            let is_same =
                |other: &Series| other.1.iter().zip(&line).all(|(a, b)| (a.1 - b.1).abs() < 1e-9);
            if !curves.iter().any(is_same) {
                curves.push(Series(mark, line, Some(name)));
            }
        }
        curves
    }

    fn upper(&self) -> Panel {
        let mut series = self.curves();
        let heights = || series.iter().flat_map(|curve| &curve.1).map(|&(_, y)| y);
        let (low, high) = (heights().fold(f64::MAX, f64::min), heights().fold(f64::MIN, f64::max));
        let (span, is_from_one) =
            ((high - low).max(0.3), self.unit == Unit::Steps && !self.is_long && low < 0.1 * high);
        let range = if is_from_one { 0.0 } else { low - 0.06 * span }..high + 0.04 * span;
        let up = self.up(range);
        let times = Some(self.times(&up)).filter(|axis| !axis.ticks.is_empty());
        if self.unit == Unit::Steps {
            series.extend(self.simulated(true, |_, steps| self.y(steps)));
        }
        let across = self.across(self.sweep.points().iter().all(|point| point.estimate.is_none()));
        Panel {
            series,
            seconds: [None, times],
            ..Panel::new([(LEFT, 88.0), (RIGHT, 432.0)], across, up)
        }
    }

    fn up(&self, range: Range<f64>) -> Axis {
        let (title, floor) = match self.unit {
            Unit::Steps => ("Expected steps", 0),
            Unit::Time => ("Mean stay, in seconds", 0),
            Unit::GameTime => ("Mean stay, in game years", -4),
        };
        if !self.is_long {
            return Axis::logarithmic(title, range, 8);
        }
        let exponents = (0..=range.end as u32).map(|power| 10i64.pow(power));
        let ticks =
            exponents.map(|exponent| (((exponent - floor) as f64).log10(), power_of_ten(exponent)));
        let ticks = ticks.filter(|(place, _)| range.contains(place)).collect();
        Axis { title: format!("{title} (exponent on a log scale)"), range, ticks }
    }

    /// The second scale, of real time. On an axis of steps it is the time that so many take.
    fn times(&self, up: &Axis) -> Axis {
        let seconds = |stay: &Stay| stay.seconds().log10();
        let stays = self
            .sweep
            .points()
            .iter()
            .flat_map(|point| point.other_stays.iter().chain([&point.stay]));
        let longest =
            stays.max_by(|a, b| seconds(a).total_cmp(&seconds(b))).expect("a sweep has a point");
        let title =
            if self.unit == Unit::Steps { "Real time of so many steps" } else { "Real time" };
        let scale = |(times, unit): (Vec<(Stay, String)>, String)| {
            let ticks = times.into_iter().map(|(stay, name)| match self.unit {
                Unit::Steps => (self.y(&Clock::default().steps_of(&stay)), name),
                _ => (self.y(&self.of_stay(&stay)), name),
            });
            up.beside(&format!("{title}{unit}"), ticks.collect(), 0.045)
        };
        let known = scale((landmarks(0.0..seconds(longest) + 0.5), String::new()));
        if known.ticks.len() >= 2 { known } else { scale(round_times(longest)) }
    }

    /// Each simulated mean with its error bar, at the height that `y` gives.
    fn simulated(&self, has_names: bool, y: impl Fn(&SweepPoint, &Quantity) -> f64) -> Vec<Series> {
        let (mut bars, mut means) = (Vec::new(), [Vec::new(), Vec::new()]);
        for point in self.sweep.points() {
            let Some(estimate) = &point.estimate else { continue };
            let (Some(mean), Some((low, high))) = (&estimate.mean, estimate.interval()) else {
                continue;
            };
            let place = |steps| (self.x(point), y(point, steps));
            bars.extend([place(&low), place(&high)]);
            means[usize::from(estimate.sampling != METHODS[0].0)].push(place(mean));
        }
        let means = METHODS.into_iter().zip(means).filter(|(_, points)| !points.is_empty());
        let means = means
            .map(|((_, mark, name), points)| Series(mark, points, has_names.then(|| name.into())));
        std::iter::once(Series(Mark::Intervals, bars, None)).chain(means).collect()
    }

    fn lower(&self) -> Option<Panel> {
        let mut series = self.simulated(false, |point, steps| {
            100.0 * (steps.over(&point.expected_steps).to_f64() - 1.0)
        });
        let widest = 1.1 * series[0].1.iter().map(|(_, y)| y.abs()).reduce(f64::max)?.max(1.0);
        let tick = round_values(0.0..widest, 4).pop()?;
        let ticks =
            vec![(-tick, format!("−{tick}%")), (0.0, "0".to_owned()), (tick, format!("+{tick}%"))];
        let across = self.across(true);
        let up = Axis { title: "Simulated vs solved".into(), range: -widest..widest, ticks };
        let solved = vec![(across.range.start, 0.0), (across.range.end, 0.0)];
        series.insert(0, Series(Mark::Line(BLUE), solved, None));
        Some(Panel { series, ..Panel::new([(LEFT, 474.0), (RIGHT, 592.0)], across, up) })
    }

    /// Says by what factor the curve grows, once that has settled.
    fn label_growth(&self, canvas: &mut Canvas, panel: &Panel) {
        let [.., before, last] = self.sweep.points() else { return };
        let settled = |(before, last): &(f64, f64)| {
            *last > 1.05 && (before - last).abs() < 0.005 * (last - 1.0)
        };
        let Some((_, growth)) = before.growth.zip(last.growth).filter(settled) else { return };
        let curve = &panel.series[0].1;
        let (x, y) = panel.place(
            *curve.iter().rfind(|(x, _)| panel.across.share(*x) < 0.68).unwrap_or(&curve[0]),
        );
        let text = format!(
            "× {} for each {}",
            (growth * 100.0).round() / 100.0,
            self.sweep.series.inlets.repeat_noun()
        );
        canvas.text(
            (x + 12.0, y + 16.0),
            Font { colour: "#0072b2", ..Font::new(14.0, Anchor::Start) },
            &text,
        );
    }
}
