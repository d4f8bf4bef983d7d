//! A frame with two axes, and the marks that go in it.

use super::canvas::{Anchor, Canvas, Font, GREY, INK, Point};

/// Colours that stay apart for colour-blind readers (Okabe and Ito).
pub(super) const BLUE: &str = "#0072b2";
pub(super) const VERMILION: &str = "#d55e00";
pub(super) const GREEN: &str = "#009e73";
pub(super) const PURPLE: &str = "#b8609a";

const TICK: Font = Font::new(12.0, Anchor::Middle);
const TITLE: Font = Font::new(13.0, Anchor::Middle);

pub(super) enum Label {
    Text(String),
    PowerOfTen(i64),
}

/// A range of coordinates, with the places to mark in it.
pub(super) struct Axis {
    pub(super) title: String,
    pub(super) range: (f64, f64),
    pub(super) ticks: Vec<(f64, Label)>,
}

impl Axis {
    /// From 0 to `high`.
    pub(super) fn linear(title: &str, high: f64, least_step: f64) -> Self {
        let step = round_step(high).max(least_step);
        let places = (-step.log10().floor()).max(0.0) as usize;
        let values = (0..=(high / step + 1e-9) as usize).map(|index| index as f64 * step);
        let ticks = values.map(|value| (value, Label::Text(format!("{value:.places$}"))));
        Self { title: title.to_owned(), range: (0.0, high), ticks: ticks.collect() }
    }

    /// For coordinates that are decimal logarithms. `low` is a whole number.
    pub(super) fn logarithmic(title: &str, low: f64, high: f64) -> Self {
        let Self { title, ticks, .. } = Self::linear(title, high - low, 1.0);
        let ticks =
            ticks.iter().map(|(above, _)| (low + above, Label::PowerOfTen((low + above) as i64)));
        Self { title, range: (low, high), ticks: ticks.collect() }
    }

    fn share(&self, value: f64) -> f64 {
        (value - self.range.0) / (self.range.1 - self.range.0)
    }
}

/// 1, 2 or 5 times a power of ten, such that at most ten steps cover `span`.
fn round_step(span: f64) -> f64 {
    let unit = 10f64.powf((span / 10.0).log10().floor());
    [1.0, 2.0, 5.0]
        .map(|factor| factor * unit)
        .into_iter()
        .find(|step| span / step <= 10.0)
        .unwrap_or(10.0 * unit)
}

/// Where a pair of axes lies on the canvas.
pub(super) struct Frame {
    pub(super) corner: Point,
    pub(super) size: (f64, f64),
    pub(super) across: Axis,
    pub(super) up: Axis,
}

impl Frame {
    /// The canvas point of a pair of coordinates, kept within the frame.
    pub(super) fn place(&self, (x, y): Point) -> Point {
        let (x, y) = (self.across.share(x).clamp(0.0, 1.0), self.up.share(y).clamp(0.0, 1.0));
        (self.corner.0 + x * self.size.0, self.corner.1 + (1.0 - y) * self.size.1)
    }

    /// Draws the grid, the axes and their labels.
    pub(super) fn draw(&self, canvas: &mut Canvas) {
        const GRID: &str = "#e6e6e6";
        let (left, top) = self.corner;
        let (right, bottom) = (left + self.size.0, top + self.size.1);
        let label = |canvas: &mut Canvas, at: Point, font: Font, label: &Label| match label {
            Label::Text(text) => canvas.text(at, font, text),
            Label::PowerOfTen(exponent) => canvas.power_of_ten(at, font, *exponent),
        };
        for (value, text) in &self.across.ticks {
            let x = self.place((*value, 0.0)).0;
            canvas.line(&[(x, top), (x, bottom)], GRID, 0.7);
            canvas.line(&[(x, bottom), (x, bottom + 4.0)], INK, 1.0);
            label(canvas, (x, bottom + 16.0), TICK, text);
        }
        for (value, text) in &self.up.ticks {
            let y = self.place((0.0, *value)).1;
            canvas.line(&[(left, y), (right, y)], GRID, 0.7);
            canvas.line(&[(left - 4.0, y), (left, y)], INK, 1.0);
            label(canvas, (left - 8.0, y), Font { anchor: Anchor::End, ..TICK }, text);
        }
        canvas.line(&[(left, top), (left, bottom), (right, bottom)], INK, 1.0);
        canvas.text(((left + right) / 2.0, bottom + 40.0), TITLE, &self.across.title);
        canvas.upright_text((22.0, (top + bottom) / 2.0), TITLE, &self.up.title);
    }

    /// A mark at the middle of three heights, on a bar between the other two.
    pub(super) fn error_bar(&self, canvas: &mut Canvas, x: f64, heights: [f64; 3], mark: Mark) {
        let [(x, low), middle, (_, high)] = heights.map(|y| self.place((x, y)));
        let bar =
            [(x - 2.5, low), (x + 2.5, low), (x, low), (x, high), (x - 2.5, high), (x + 2.5, high)];
        canvas.line(&bar, GREY, 0.8);
        mark.draw(canvas, &[middle]);
    }

    pub(super) fn curve(
        &self,
        canvas: &mut Canvas,
        points: impl Iterator<Item = Point>,
        mark: Mark,
    ) {
        mark.draw(canvas, &points.map(|point| self.place(point)).collect::<Vec<_>>());
    }
}

/// How a series is drawn.
#[derive(Clone, Copy)]
pub(super) enum Mark {
    /// A colour and its dashes.
    Line(&'static str, &'static str),
    Dot(&'static str),
    Diamond(&'static str),
    Bar,
}

impl Mark {
    /// The colour of a histogram's bars.
    pub(super) const BAR: &str = "#f3c9a5";

    fn draw(self, canvas: &mut Canvas, points: &[Point]) {
        match (self, points) {
            (Self::Line(colour, _), [_]) => Self::Dot(colour).draw(canvas, points),
            (Self::Line(colour, dashes), _) => canvas.dashed_line(points, colour, 1.8, dashes),
            (Self::Bar, _) => points.iter().for_each(|(x, y)| canvas.rectangle((x - 10.0, y - 5.0), (20.0, 10.0), Self::BAR)),
            (Self::Dot(colour), _) => points.iter().for_each(|(x, y)| {
                canvas.add(format!(r#"<circle cx="{x:.2}" cy="{y:.2}" r="2.4" fill="{colour}"/>"#));
            }),
            (Self::Diamond(colour), _) => points.iter().for_each(|(x, y)| {
                canvas.add(format!(
                    r#"<path d="M{x:.2} {y:.2}m0-3.2l3.2 3.2-3.2 3.2-3.2-3.2z" fill="white" stroke="{colour}" stroke-width="1.1"/>"#
                ));
            }),
        }
    }
}

/// A title with a smaller line under it, at the top of the canvas.
pub(super) fn heading(canvas: &mut Canvas, left: f64, title: &str, subtitle: &str) {
    canvas.text((left, 24.0), Font::new(17.0, Anchor::Start), title);
    canvas.text((left, 46.0), Font { colour: GREY, ..Font::new(12.0, Anchor::Start) }, subtitle);
}

/// A key to the series, one to a line, from this corner down.
pub(super) fn legend(canvas: &mut Canvas, (left, top): Point, entries: &[(Mark, &str)]) {
    const LINE: f64 = 19.0;
    let font = Font::new(12.0, Anchor::Start);
    let width = entries.iter().map(|(_, text)| 0.88 * font.width_of(text)).fold(0.0, f64::max);
    canvas.rectangle((left, top), (width + 48.0, LINE * entries.len() as f64 + 8.0), "white");
    for (row, (mark, text)) in entries.iter().enumerate() {
        let y = top + 4.0 + LINE * (row as f64 + 0.5);
        match mark {
            Mark::Line(..) => mark.draw(canvas, &[(left + 6.0, y), (left + 34.0, y)]),
            _ => mark.draw(canvas, &[(left + 20.0, y)]),
        }
        canvas.text((left + 42.0, y), font, text);
    }
}
