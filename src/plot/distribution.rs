//! The distribution of a walk's time: the cumulative curve above, the density below.

use plotters::chart::SeriesLabelPosition::{Coordinate, LowerRight, UpperLeft};

use super::Picture;
use super::axis::{Axis, landmarks, round_times, unit_for, unit_for_chance, wide};
use super::backend::fine;
use super::canvas::Point;
use super::chart::{BLUE, GREEN, Mark, PURPLE, Panel, SAND, Series, VERMILION, headed};
use crate::maze::Clock;
use crate::number::{Quantity, Wide};
use crate::study::{Bin, Profile};

const LEFT: f64 = 98.0;
const RIGHT: f64 = 748.0;

/// The left end, the right end and the height.
type Bar = (f64, f64, Wide);

/// The chance of having arrived and its density, with the mean, the median and the 99% point.
/// A walk with a clock gets a scale of time too.
pub(crate) fn distribution(profile: &Profile, model: &str, clock: Option<Clock>) -> Picture {
    let title = format!("How long the walk takes in {model}");
    let subtitle = match profile.is_sure {
        true => "Every walk arrives in the end.".to_owned(),
        false => format!("A walk arrives at all with chance {:.4}.", profile.reach_probability),
    };
    let scale = StepScale::new(profile);
    let top = if clock.is_some() { 112.0 } else { 72.0 };
    let mut upper = cumulative(profile, &scale, [(LEFT, top), (RIGHT, top + 220.0)]);
    let mut lower = density(profile, &scale, [(LEFT, top + 260.0), (RIGHT, top + 470.0)]);
    upper.seconds[0] = clock.map(|clock| scale.times(clock, profile));
    for (mark, x, name) in marks(profile, &scale, clock) {
        let upright = |panel: &Panel| {
            Vec::from_iter(x.into_iter().flat_map(|x| [(x, 0.0), (x, panel.up.range.end)]))
        };
        upper.series.insert(upper.series.len() - 1, Series(mark, upright(&upper), Some(name)));
        lower.series.push(Series(mark, upright(&lower), None));
    }
    lower.draw_on(upper.draw_on(headed((780.0, top + 528.0), LEFT, &title, &[&subtitle]))).finish()
}

fn cumulative(profile: &Profile, scale: &StepScale, frame: [Point; 2]) -> Panel {
    let (unit, note) = unit_for_chance(wide(&profile.reach_probability));
    let chance = |figure: &Quantity| (wide(figure) / unit).to_f64();
    let points: Vec<Point> = profile
        .bins
        .iter()
        .map(|bin| (scale.of(&bin.last_step), chance(&bin.cumulative)))
        .collect();
    let corners = points.windows(2).flat_map(|pair| {
        [pair[0], if is_stairs(profile) { (pair[1].0, pair[0].1) } else { pair[1] }, pair[1]]
    });
    let up = Axis::linear(
        &format!("Chance of having arrived{note}"),
        0.0..1.02 * chance(&profile.reach_probability),
        7,
    );
    let mut panel = Panel::new(frame, scale.axis(false), up);
    // The legend goes below the curve if that has risen by the middle, and otherwise above it.
    let has_risen =
        points.iter().any(|&(x, y)| panel.across.share(x) < 0.5 && panel.up.share(y) > 0.35);
    panel.legend = if has_risen { LowerRight } else { UpperLeft };
    panel.series.push(Series(Mark::Line(BLUE), corners.collect(), None));
    panel
}

fn density(profile: &Profile, scale: &StepScale, frame: [Point; 2]) -> Panel {
    let solved = scale.bars(profile, |bin| Some(&bin.density));
    let simulated = scale.bars(profile, |bin| bin.simulated_density.as_ref());
    let tallest = solved.iter().chain(&simulated).map(|bar| bar.2).fold(Wide::ZERO, Wide::max);
    let (unit, note) = unit_for(tallest);
    let step = if profile.has_rates { "unit of time" } else { "step" };
    let title =
        format!("Chance per {}{note}", if profile.is_logarithmic { "decade" } else { step });
    let y = |height: Wide| (height / unit).to_f64();
    let mut panel = Panel::new(
        frame,
        scale.axis(true),
        Axis::linear(&title, 0.0..1.08 * y(tallest).max(1e-3), 7),
    );
    let outline = solved.iter().flat_map(|&(from, to, height)| {
        if is_stairs(profile) { [from, to] } else { [(from + to) / 2.0; 2] }.map(|x| (x, y(height)))
    });
    let bars = simulated.iter().flat_map(|&(from, to, height)| [(from, y(height)), (to, 0.0)]);
    let name = |name: &str| (!simulated.is_empty()).then(|| name.to_owned());
    panel.series = vec![
        Series(Mark::Boxes(SAND), bars.collect(), name("Simulated")),
        Series(Mark::Line(BLUE), outline.collect(), name("Solved")),
    ];
    let left = legend_left(&panel, solved.iter().chain(&simulated), tallest);
    panel.legend = Coordinate(fine(left - LEFT) as i32, fine(4.0) as i32);
    panel
}

/// A place along the top of the panel where the legend hides no bar, if there is one.
fn legend_left<'a>(panel: &Panel, bars: impl Iterator<Item = &'a Bar>, tallest: Wide) -> f64 {
    const LEGEND_WIDTH: f64 = 116.0;
    const USUAL: f64 = RIGHT - 260.0;
    let across = |steps: f64| panel.place((steps, 0.0)).0;
    let tall: Vec<_> = bars.filter(|bar| bar.2 >= tallest * 0.75).collect();
    let is_clear = |&left: &f64| {
        tall.iter().all(|bar| across(bar.1) < left || across(bar.0) > left + LEGEND_WIDTH)
    };
    let others =
        (1..(RIGHT - LEFT - LEGEND_WIDTH) as usize / 8).map(|step| LEFT + 8.0 * step as f64);
    std::iter::once(USUAL).chain(others).find(is_clear).unwrap_or(USUAL)
}

/// The median, the mean and the 99% point, each with its place unless that is off the chart.
fn marks(
    profile: &Profile,
    scale: &StepScale,
    clock: Option<Clock>,
) -> Vec<(Mark, Option<f64>, String)> {
    let mean = if profile.is_sure { "Mean" } else { "Mean of those that arrive" };
    // The mean steps do not take the mean time, so they get none.
    let marks = [
        (Mark::Dashes(GREEN, 7.0, 4.0), "Median", &profile.median, clock),
        (Mark::Line(VERMILION), mean, &profile.mean, None),
        (Mark::Dashes(PURPLE, 2.0, 3.0), "99% within", &profile.ninety_nine, clock),
    ];
    let mark = |(mark, name, steps, clock): (Mark, &str, &Quantity, Option<Clock>)| {
        let x = Some(scale.of(steps)).filter(|&x| x <= scale.range.end);
        let time = clock.map_or(String::new(), |clock| format!(", {}", clock.stay(steps)));
        let beyond = if x.is_some() { "" } else { " (off the chart)" };
        let unit = if profile.has_rates { "" } else { " steps" };
        (mark, x, format!("{name} {}{unit}{time}{beyond}", steps.to_digits(3)))
    };
    marks.into_iter().filter(|(_, _, steps, _)| !steps.is_infinite()).map(mark).collect()
}

/// Few steps are drawn as the staircase that they are, and many as a smooth curve.
fn is_stairs(profile: &Profile) -> bool {
    !profile.is_logarithmic && !profile.has_rates && profile.bins[1].last_step.to_f64() == 1.0
}

/// Steps as a coordinate: in some unit, or as their logarithm.
struct StepScale {
    unit: Option<(Wide, String)>,
    range: std::ops::Range<f64>,
    has_rates: bool,
}

impl StepScale {
    fn new(profile: &Profile) -> Self {
        let (first, last) =
            (&profile.bins[1].last_step, &profile.bins[profile.bins.len() - 1].last_step);
        let mut scale = Self {
            unit: (!profile.is_logarithmic).then(|| unit_for(wide(last))),
            range: 0.0..0.0,
            has_rates: profile.has_rates,
        };
        scale.range =
            if profile.is_logarithmic { scale.of(first).floor() } else { 0.0 }..scale.of(last);
        scale
    }

    fn of(&self, steps: &Quantity) -> f64 {
        let least = if self.has_rates { f64::MIN } else { 0.0 };
        self.unit
            .as_ref()
            .map_or(steps.log10().max(least), |(unit, _)| (wide(steps) / *unit).to_f64())
    }

    fn axis(&self, has_title: bool) -> Axis {
        let name = if self.has_rates { "Time" } else { "Steps" };
        let note = self.unit.as_ref().map(|(_, note)| note.as_str());
        let title = if has_title { [name, note.unwrap_or("")].concat() } else { String::new() };
        let axis = match note {
            Some("") if !self.has_rates => Axis::whole,
            Some(_) => Axis::linear,
            None => Axis::logarithmic,
        };
        axis(&title, self.range.clone(), 9)
    }

    /// Round times, each at the steps that a guest has taken by then.
    fn times(&self, clock: Clock, profile: &Profile) -> Axis {
        const TITLE: &str = "Real time for a new guest";
        let end = clock.stay(&profile.bins[profile.bins.len() - 1].last_step);
        let ((times, unit), apart) = match profile.is_logarithmic {
            true => {
                ((landmarks(self.range.start - 0.3..end.seconds().log10()), String::new()), 0.12)
            }
            false => (round_times(&end), 0.05),
        };
        let ticks = times.into_iter().map(|(stay, name)| (self.of(&clock.steps_of(&stay)), name));
        self.axis(false).beside(&format!("{TITLE}{unit}"), ticks.collect(), apart)
    }

    /// Each bin's bar, whose height on a logarithmic axis is per decade.
    fn bars(&self, profile: &Profile, density: fn(&Bin) -> Option<&Quantity>) -> Vec<Bar> {
        let bar = |pair: &[Bin]| {
            let [from, to] = [0, 1].map(|end| self.of(&pair[end].last_step));
            let density = wide(density(&pair[1])?);
            let steps = wide(&pair[1].last_step) - wide(&pair[0].last_step);
            Some(match &self.unit {
                None => (from, to, density * steps * (1.0 / (to - from))),
                Some(_) if self.has_rates => (from, to, density),
                // A bin of whole steps is centred on them.
                Some((unit, _)) => {
                    let half_step = (Wide::from(0.5) / *unit).to_f64();
                    (from + half_step, to + half_step, density)
                }
            })
        };
        let at_once = density(&profile.bins[0]).filter(|_| is_stairs(profile));
        let at_once = at_once.map(|chance| (0.0, 0.5, wide(chance)));
        // On a logarithmic axis, a real time of 0 is infinitely far away.
        let bins = &profile.bins[usize::from(self.has_rates && self.unit.is_none())..];
        at_once.into_iter().chain(bins.windows(2).filter_map(bar)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Chain, Question};

    /// Of a walk along a line of three states, which ends in the last.
    fn profile(starts: &[usize]) -> Profile {
        let chain = Chain::from_edges([("a", "b", 1.0), ("b", "c", 1.0)]).unwrap();
        Profile::new(&Question::new(&chain).from(starts.to_vec()), None).unwrap()
    }

    fn bars(profile: &Profile) -> Vec<Bar> {
        StepScale::new(profile).bars(profile, |bin| Some(&bin.density))
    }

    #[test]
    fn walks_of_no_steps_have_a_bar() {
        let (from, to, height) = bars(&profile(&[0, 2]))[0];
        assert_eq!((from, to, height.to_f64()), (0.0, 0.5, 0.5));
    }

    #[test]
    fn the_legend_keeps_off_the_bars() {
        let profile = profile(&[0, 2]);
        let panel = density(&profile, &StepScale::new(&profile), [(LEFT, 0.0), (RIGHT, 1.0)]);
        let left = legend_left(&panel, bars(&profile).iter(), Wide::from(0.5));
        assert!((panel.place((0.5, 0.0)).0..panel.place((1.0, 0.0)).0).contains(&left));
    }
}
