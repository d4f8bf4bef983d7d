//! The distribution of a walk's time: the cumulative curve above, the density below.

use super::Picture;
use super::canvas::{Anchor, Canvas, Font, GREY, Point};
use super::chart::{Axis, BLUE, Frame, Mark, VERMILION, heading, legend};
use crate::number::{Quantity, Wide};
use crate::study::{Bin, Profile};

const TITLE: &str = "How long the walk takes";
const LEFT: f64 = 84.0;
const WIDTH: f64 = 650.0;

/// The left end, the right end and the height.
type Bar = (f64, f64, Wide);

/// The chance of having arrived and its density, with the mean, the median and the 99% point.
pub fn distribution(profile: &Profile) -> Picture {
    let time = TimeScale::new(profile);
    let (chance_unit, chance_note) = unit_for(wide(&profile.reach_probability));
    let chance = |figure: &Quantity| (wide(figure) / chance_unit).to_f64();
    let upper = Frame {
        corner: (LEFT, 116.0),
        size: (WIDTH, 210.0),
        across: time.axis(false),
        up: Axis::linear(
            &format!("Chance of having arrived{chance_note}"),
            1.02 * chance(&profile.reach_probability),
            0.0,
        ),
    };
    let solved = time.bars(profile, |bin| Some(&bin.density));
    let simulated = time.bars(profile, |bin| bin.simulated_density.as_ref());
    let tallest = solved.iter().chain(&simulated).map(|bar| bar.2).fold(Wide::ZERO, Wide::max);
    let (unit, note) = unit_for(tallest);
    let title =
        format!("Chance per {}{note}", if profile.is_logarithmic { "decade" } else { "step" });
    let up = Axis::linear(&title, 1.08 * (tallest / unit).to_f64().max(1e-3), 0.0);
    let lower = Frame { corner: (LEFT, 366.0), size: (WIDTH, 210.0), across: time.axis(true), up };

    let mut canvas = Canvas::new(760.0, 636.0, TITLE);
    let subtitle = match profile.is_sure {
        true => "Every walk arrives in the end.".to_owned(),
        false => format!("A walk arrives at all with chance {:.4}.", profile.reach_probability),
    };
    heading(&mut canvas, LEFT, TITLE, &subtitle);
    upper.draw(&mut canvas);
    lower.draw(&mut canvas);
    let line = Mark::Line(BLUE, "none");
    for &(from, to, height) in &simulated {
        let (top_left, bottom_right) =
            (lower.place((from, (height / unit).to_f64())), lower.place((to, 0.0)));
        canvas.rectangle(
            top_left,
            (bottom_right.0 - top_left.0, bottom_right.1 - top_left.1),
            Mark::BAR,
        );
    }
    let is_stairs = is_stairs(profile);
    let outline = |&(from, to, height): &Bar| {
        let ends = if is_stairs { [from, to] } else { [(from + to) / 2.0; 2] };
        ends.map(|x| (x, (height / unit).to_f64()))
    };
    lower.curve(&mut canvas, solved.iter().flat_map(outline), line);
    let points: Vec<Point> =
        profile.bins.iter().map(|bin| (time.of(&bin.last_step), chance(&bin.cumulative))).collect();
    let corners = points.windows(2).flat_map(|pair| {
        [pair[0], if is_stairs { (pair[1].0, pair[0].1) } else { pair[1] }, pair[1]]
    });
    upper.curve(&mut canvas, corners, line);

    if !simulated.is_empty() {
        let left = legend_left(&lower, solved.iter().chain(&simulated), tallest);
        let entries = [(line, "Solved"), (Mark::Bar, "Simulated")];
        legend(&mut canvas, (left, lower.corner.1 + 4.0), &entries);
    }
    mark_times(&mut canvas, profile, &time, [&upper, &lower]);
    canvas.finish()
}

/// A place along the top of the frame where the legend hides no bar, if there is one.
fn legend_left<'a>(frame: &Frame, bars: impl Iterator<Item = &'a Bar>, tallest: Wide) -> f64 {
    const LEGEND_WIDTH: f64 = 110.0;
    const USUAL: f64 = LEFT + WIDTH - 240.0;
    let across = |steps: f64| frame.place((steps, 0.0)).0;
    let tall: Vec<_> = bars.filter(|bar| bar.2 >= tallest * 0.8).collect();
    let is_clear = |&left: &f64| {
        tall.iter().all(|bar| across(bar.1) < left || across(bar.0) > left + LEGEND_WIDTH)
    };
    let others = (1..(WIDTH - LEGEND_WIDTH) as usize / 8).map(|step| LEFT + 8.0 * step as f64);
    std::iter::once(USUAL).chain(others).find(is_clear).unwrap_or(USUAL)
}

/// Dashed lines through both frames, each labelled on a line of its own so that none collide.
fn mark_times(canvas: &mut Canvas, profile: &Profile, time: &TimeScale, frames: [&Frame; 2]) {
    let mean = if profile.is_sure { "mean" } else { "mean of those that arrive" };
    let mut marks = vec![
        ("median", &profile.median),
        (mean, &profile.mean),
        ("99% within", &profile.ninety_nine),
    ];
    marks.retain(|(_, steps)| !steps.is_infinite());
    marks.sort_by(|a, b| a.1.log10().total_cmp(&b.1.log10()));
    for (row, (name, steps)) in marks.into_iter().enumerate() {
        let (x, y) = (frames[0].place((time.of(steps), 0.0)).0, 72.0 + 15.0 * row as f64);
        let digits = if steps.log10() < 6.0 { (steps.log10() as usize + 1).max(3) } else { 3 };
        let mut text = format!("{name} {steps:.digits$}");
        if time.of(steps) > time.range.1 {
            text += " →";
        } else {
            for (frame, top) in frames.into_iter().zip([y - 5.0, frames[1].corner.1]) {
                canvas.dashed_line(
                    &[(x, top), (x, frame.corner.1 + frame.size.1)],
                    VERMILION,
                    1.0,
                    "4 3",
                );
            }
        }
        let font = Font { colour: GREY, ..Font::new(12.0, Anchor::Start) };
        match x + font.width_of(&text) < LEFT + WIDTH + 10.0 {
            true => canvas.text((x + 5.0, y), font, &text),
            false => canvas.text((x - 5.0, y), Font { anchor: Anchor::End, ..font }, &text),
        }
    }
}

/// Few steps are drawn as the staircase that they are, and many as a smooth curve.
fn is_stairs(profile: &Profile) -> bool {
    !profile.is_logarithmic && profile.bins[1].last_step.to_f64() == 1.0
}

fn wide(figure: &Quantity) -> Wide {
    figure.to_wide().unwrap_or(Wide::ZERO)
}

/// A power of ten to count a figure in, if plain digits would not do, and the words for it.
fn unit_for(figure: Wide) -> (Wide, String) {
    match figure.log10().floor() {
        -2.0..=4.0 | f64::NEG_INFINITY => (Wide::ONE, String::new()),
        power => {
            let raised = |c: char| {
                c.to_digit(10)
                    .and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize))
                    .unwrap_or('⁻')
            };
            let exponent: String = power.to_string().chars().map(raised).collect();
            (
                crate::number::Long::power_of_ten(power as i64).to_wide(),
                format!(" (× 10{exponent})"),
            )
        }
    }
}

/// Steps as a coordinate: in some unit, or as their logarithm.
struct TimeScale {
    unit: Option<(Wide, String)>,
    range: (f64, f64),
}

impl TimeScale {
    fn new(profile: &Profile) -> Self {
        let (first, last) =
            (&profile.bins[1].last_step, &profile.bins[profile.bins.len() - 1].last_step);
        let mut scale = Self {
            unit: (!profile.is_logarithmic).then(|| unit_for(wide(last))),
            range: (0.0, 0.0),
        };
        scale.range =
            (if profile.is_logarithmic { scale.of(first).floor() } else { 0.0 }, scale.of(last));
        scale
    }

    fn of(&self, steps: &Quantity) -> f64 {
        self.unit
            .as_ref()
            .map_or(steps.log10().max(0.0), |(unit, _)| (wide(steps) / *unit).to_f64())
    }

    fn axis(&self, has_title: bool) -> Axis {
        let title = |note: &str| if has_title { format!("Steps{note}") } else { String::new() };
        match &self.unit {
            Some((_, note)) => {
                Axis::linear(&title(note), self.range.1, if note.is_empty() { 1.0 } else { 0.0 })
            }
            None => Axis::logarithmic(&title(""), self.range.0, self.range.1),
        }
    }

    /// Each bin's bar, whose height on a logarithmic axis is per decade.
    fn bars(&self, profile: &Profile, density: fn(&Bin) -> Option<&Quantity>) -> Vec<Bar> {
        let bar = |pair: &[Bin]| {
            let (from, to, density) = (
                self.of(&pair[0].last_step),
                self.of(&pair[1].last_step),
                wide(density(&pair[1])?),
            );
            let steps = wide(&pair[1].last_step) - wide(&pair[0].last_step);
            Some(match &self.unit {
                None => (from, to, density * steps * (1.0 / (to - from))),
                // A bin of whole steps is centred on them.
                Some((unit, _)) => {
                    let half_step = (Wide::from(0.5) / *unit).to_f64();
                    (from + half_step, to + half_step, density)
                }
            })
        };
        let at_once = density(&profile.bins[0]).filter(|_| is_stairs(profile));
        let at_once = at_once.map(|chance| (0.0, 0.5, wide(chance)));
        at_once.into_iter().chain(profile.bins.windows(2).filter_map(bar)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Chain, Question};

    /// Of a walk along a line of three states, which ends in the last.
    fn profile(starts: &[usize]) -> Profile {
        let chain = Chain::from_edges([("a", "b", 1.0), ("b", "c", 1.0)]).unwrap();
        Profile::new(&Question::new(&chain).from(starts.to_vec()), None, &|_| ()).unwrap()
    }

    fn bars(profile: &Profile) -> Vec<Bar> {
        TimeScale::new(profile).bars(profile, |bin| Some(&bin.density))
    }

    #[test]
    fn walks_of_no_steps_have_a_bar() {
        let (from, to, height) = bars(&profile(&[0, 2]))[0];
        assert_eq!((from, to, height.to_f64()), (0.0, 0.5, 0.5));
    }

    #[test]
    fn the_legend_keeps_off_the_bars() {
        let profile = profile(&[0, 2]);
        let across = TimeScale::new(&profile).axis(true);
        let up = Axis::linear("", 1.0, 0.0);
        let frame = Frame { corner: (LEFT, 0.0), size: (WIDTH, 1.0), across, up };
        let left = legend_left(&frame, bars(&profile).iter(), Wide::from(0.5));
        assert!((frame.place((0.5, 0.0)).0..frame.place((1.0, 0.0)).0).contains(&left));
    }
}
