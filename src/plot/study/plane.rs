//! The plane of cost and effect, with the frontier of the strategies that are not dominated.

use plotters::style::RGBColor;

use super::scale::{Scale, extent};
use super::{LEFT, RIGHT, TOP, WIDTH, colour};
use crate::message::grouped;
use crate::number::{Quantity, Wide};
use crate::plot::Picture;
use crate::plot::canvas::{Anchor, Font, INK, SMALL, hex};
use crate::plot::chart::{Mark, Panel, Series, headed};

/// The most draws of all strategies together that are drawn.
const MOST_SPECKS: usize = 2000;
const MOST_NAMED: usize = 12;

/// Each place is an effect and a cost.
pub(crate) struct Strategy {
    pub(crate) name: String,
    pub(crate) at: (Wide, Wide),
    /// It is not known if another has no figures.
    pub(crate) is_dominated: Option<bool>,
    pub(crate) ratio: Option<Quantity>,
    pub(crate) cloud: Vec<(Wide, Wide)>,
}

pub(crate) fn plane(title: &str, [across, up]: [&str; 2], strategies: &[Strategy]) -> Picture {
    let specks = MOST_SPECKS / strategies.len().max(1);
    let all = strategies.iter().flat_map(|own| own.cloud.iter().take(specks).chain([&own.at]));
    let x = Scale::linear(across, extent(all.clone().map(|at| at.0)), 0.08);
    let y = Scale::linear(up, extent(all.map(|at| at.1)), 0.08);
    let place = |at: &(Wide, Wide)| (x.place(at.0), y.place(at.1));
    let mut panel =
        Panel::new([(LEFT, TOP + 12.0), (RIGHT, TOP + 400.0)], x.axis.clone(), y.axis.clone());
    for (line, own) in strategies.iter().enumerate() {
        panel.series.push(Series(
            Mark::Specks(colour(line)),
            own.cloud.iter().take(specks).map(place).collect(),
            None,
        ));
    }
    let mut frontier: Vec<_> = strategies
        .iter()
        .filter(|own| own.is_dominated == Some(false))
        .map(|own| place(&own.at))
        .collect();
    frontier.sort_by(|a, b| a.0.total_cmp(&b.0));
    panel.series.push(Series(Mark::Line(RGBColor(0x22, 0x22, 0x22)), frontier, None));

    let draws = strategies.iter().map(|own| own.cloud.len()).max().unwrap_or(0);
    let cloud = format!(
        "Large marks are means, and small ones the first {} draws of each.",
        grouped(draws.min(specks))
    );
    let notes =
        ["The line joins those that are not dominated.", if draws > 0 { &cloud } else { "" }];
    let mut canvas = panel.draw_on(headed((WIDTH, TOP + 460.0), LEFT, title, &notes));
    let font = Font::new(12.0, Anchor::Start);
    for (line, own) in strategies.iter().enumerate() {
        let RGBColor(r, g, b) = colour(line);
        let beside = (RIGHT + 26.0, TOP + 22.0 + 34.0 * line as f64);
        for at in
            [panel.place(place(&own.at))].into_iter().chain((line < MOST_NAMED).then_some(beside))
        {
            canvas.disc(at, 8.6, INK);
            canvas.disc(at, 7.8, &hex([r, g, b]));
            canvas.text(
                at,
                Font { colour: "#ffffff", ..Font::new(10.0, Anchor::Middle) },
                &(line + 1).to_string(),
            );
        }
        let standing = match (&own.ratio, own.is_dominated) {
            (Some(ratio), _) => format!("{} a unit", ratio.to_rounded().to_digits(4)),
            (_, Some(is_dominated)) => {
                if is_dominated { "dominated" } else { "cheapest" }.to_owned()
            }
            _ => String::new(),
        };
        if line < MOST_NAMED {
            canvas.text(
                (beside.0 + 16.0, beside.1),
                font,
                &font.fitted(&own.name, WIDTH - beside.0 - 22.0),
            );
            canvas.text((beside.0 + 16.0, beside.1 + 14.0), SMALL, &standing);
        }
    }
    canvas.finish()
}
