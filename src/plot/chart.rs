//! A panel of axes and series, drawn by plotters.

use std::cell::RefCell;
use std::convert::Infallible;
use std::rc::Rc;

use plotters::element::{DashedPathElement, DynElement, ErrorBarOrientV, IntoDynElement};
use plotters::prelude::*;

use super::axis::Axis;
use super::backend::{fine, lettering};
use super::canvas::{Anchor, Canvas, Font, GREY, HEADING, Point};

/// Colours that stay apart for colour-blind readers (Okabe and Ito).
pub(super) const BLUE: RGBColor = RGBColor(0x00, 0x72, 0xb2);
pub(super) const VERMILION: RGBColor = RGBColor(0xd5, 0x5e, 0x00);
pub(super) const GREEN: RGBColor = RGBColor(0x00, 0x9e, 0x73);
pub(super) const PURPLE: RGBColor = RGBColor(0xb8, 0x60, 0x9a);
pub(super) const SAND: RGBColor = RGBColor(0xf3, 0xc9, 0xa5);
const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);

/// The room for the labels and the title of an axis on the left, below, on the right and above.
const ROOM: [f64; 4] = [84.0, 46.0, 112.0, 42.0];

/// How a series is drawn.
#[derive(Clone, Copy)]
pub(super) enum Mark {
    Line(RGBColor),
    /// With the lengths of a dash and of a gap.
    Dashes(RGBColor, f64, f64),
    Dots(RGBColor),
    Diamonds(RGBColor),
    /// Small and pale, for a cloud of them.
    Specks(RGBColor),
    /// Each two points are opposite corners of one.
    Boxes(RGBColor),
    /// Each two points are the ends of an error bar.
    Intervals,
}

/// A mark, its points, and its name in the legend if it has one.
pub(super) struct Series(pub(super) Mark, pub(super) Vec<Point>, pub(super) Option<String>);

pub(super) struct Panel {
    /// The top left and the bottom right corner of what the axes enclose.
    pub(super) frame: [Point; 2],
    pub(super) across: Axis,
    pub(super) up: Axis,
    /// Second scales, above and on the right.
    pub(super) seconds: [Option<Axis>; 2],
    pub(super) series: Vec<Series>,
    pub(super) legend: SeriesLabelPosition,
}

impl Panel {
    pub(super) fn new(frame: [Point; 2], across: Axis, up: Axis) -> Self {
        Self {
            frame,
            across,
            up,
            seconds: [None, None],
            series: Vec::new(),
            legend: SeriesLabelPosition::UpperLeft,
        }
    }

    /// The canvas point of a pair of coordinates.
    pub(super) fn place(&self, (x, y): Point) -> Point {
        let [(left, top), (right, bottom)] = self.frame;
        (left + self.across.share(x) * (right - left), bottom - self.up.share(y) * (bottom - top))
    }

    pub(super) fn draw_on(&self, canvas: Canvas) -> Canvas {
        let size = canvas.size;
        let shared = Rc::new(RefCell::new(canvas));
        self.draw(&(&shared).into(), size).expect("a canvas takes any shape");
        Rc::into_inner(shared).expect("the chart has let go").into_inner()
    }

    fn draw(
        &self,
        area: &DrawingArea<Canvas, plotters::coord::Shift>,
        (width, height): Point,
    ) -> Result<(), DrawingAreaErrorKind<Infallible>> {
        let ([(left, top), (right, bottom)], [above, beside]) = (self.frame, self.seconds.clone());
        let [right_room, top_room] = [(&beside, ROOM[2]), (&above, ROOM[3])]
            .map(|(axis, room)| axis.as_ref().map_or(0.0, |_| room));
        let second_titles = [&above, &beside]
            .map(|axis| axis.as_ref().map_or(String::new(), |axis| axis.title.clone()));
        let mut chart = ChartBuilder::on(area)
            .margin_left(fine(left - ROOM[0]))
            .y_label_area_size(fine(ROOM[0]))
            .margin_bottom(fine(height - bottom - ROOM[1]))
            .x_label_area_size(fine(ROOM[1]))
            .margin_right(fine(width - right - right_room))
            .right_y_label_area_size(fine(right_room))
            .margin_top(fine(top - top_room))
            .top_x_label_area_size(fine(top_room))
            .build_cartesian_2d(self.across.clone(), self.up.clone())?
            .set_secondary_coord(
                above.unwrap_or(self.across.clone()),
                beside.unwrap_or(self.up.clone()),
            );
        let (label, title, rule) =
            (lettering(12.0, INK), lettering(13.0, INK), INK.stroke_width(fine(1.0)));
        chart
            .configure_mesh()
            .light_line_style(TRANSPARENT)
            .bold_line_style(RGBColor(0xe6, 0xe6, 0xe6).stroke_width(fine(0.7)))
            .axis_style(rule)
            .set_all_tick_mark_size(fine(4.0))
            .label_style(label.clone())
            .axis_desc_style(title.clone())
            .x_desc(&self.across.title)
            .y_desc(&self.up.title)
            .draw()?;
        chart
            .configure_secondary_axes()
            .axis_style(rule)
            .set_all_tick_mark_size(fine(4.0))
            .label_style(label.clone())
            .axis_desc_style(title)
            .x_desc(&second_titles[0])
            .y_desc(&second_titles[1])
            .draw()?;
        for &Series(mark, ref points, ref name) in &self.series {
            let drawn = match mark {
                Mark::Intervals => chart.draw_series(points.chunks(2).map(error_bar))?,
                _ => chart.draw_series(mark.shapes(points))?,
            };
            if let Some(name) = name {
                drawn.label(name).legend(move |at| mark.key(at));
            }
        }
        if self.series.iter().any(|series| series.2.is_some()) {
            let mut legend = chart.configure_series_labels();
            legend.position(self.legend.clone()).label_font(label).background_style(WHITE);
            legend.margin(fine(8.0)).legend_area_size(fine(36.0)).draw()?;
        }
        Ok(())
    }
}

fn error_bar(ends: &[Point]) -> ErrorBar<f64, f64, ErrorBarOrientV<f64, f64>> {
    let ((x, low), (_, high)) = (ends[0], ends[1]);
    let style = RGBColor(0x66, 0x66, 0x66).stroke_width(fine(0.8));
    ErrorBar::new_vertical(x, low, low, high, style, fine(5.0))
}

type Shape<C> = DynElement<'static, Canvas, C>;

impl Mark {
    fn shapes<C: Copy + 'static>(self, points: &[C]) -> Vec<Shape<C>> {
        let (line, each) =
            (|colour: RGBColor| colour.stroke_width(fine(1.8)), points.iter().copied());
        match self {
            Self::Line(colour) | Self::Dashes(colour, ..) if points.len() == 1 => {
                Self::Dots(colour).shapes(points)
            }
            Self::Line(colour) => vec![PathElement::new(points, line(colour)).into_dyn()],
            Self::Dashes(colour, dash, gap) => {
                vec![
                    DashedPathElement::new(points.to_vec(), fine(dash), fine(gap), line(colour))
                        .into_dyn(),
                ]
            }
            Self::Dots(colour) => {
                each.map(|at| Circle::new(at, fine(2.4), colour.filled()).into_dyn()).collect()
            }
            Self::Diamonds(colour) => {
                let diamond = |r: i32, colour: RGBColor| {
                    Polygon::new([(0, -r), (r, 0), (0, r), (-r, 0)], colour)
                };
                let (outer, inner) = (fine(4.0) as i32, fine(2.4) as i32);
                each.map(|at| {
                    (EmptyElement::at(at) + diamond(outer, colour) + diamond(inner, WHITE))
                        .into_dyn()
                })
                .collect()
            }
            Self::Specks(RGBColor(r, g, b)) => {
                let [r, g, b] = [r, g, b].map(|part| part / 2 + 120);
                each.map(|at| Circle::new(at, fine(1.3), RGBColor(r, g, b).filled()).into_dyn())
                    .collect()
            }
            Self::Boxes(colour) => points
                .chunks(2)
                .map(|ends| Rectangle::new([ends[0], ends[1]], colour.filled()).into_dyn())
                .collect(),
            Self::Intervals => Self::Boxes(SAND).shapes(points),
        }
    }

    /// Its sample in a legend.
    fn key(self, (x, y): (i32, i32)) -> Shape<(i32, i32)> {
        let (long, high) = (fine(28.0) as i32, fine(5.0) as i32);
        let points = match self {
            Self::Line(_) | Self::Dashes(..) => vec![(x, y), (x + long, y)],
            Self::Dots(_) | Self::Diamonds(_) | Self::Specks(_) => vec![(x + long / 2, y)],
            Self::Boxes(_) | Self::Intervals => vec![(x, y - high), (x + long, y + high)],
        };
        self.shapes(&points).remove(0)
    }
}

/// A white canvas with a title at the top, and smaller lines under it.
pub(super) fn headed((width, height): Point, left: f64, title: &str, lines: &[&str]) -> Canvas {
    let mut canvas = Canvas::new(width, height, title);
    let small = Font { colour: GREY, ..Font::new(12.0, Anchor::Start) };
    let room = width - left - 12.0;
    canvas.text((left, 24.0), HEADING, &HEADING.fitted(title, room));
    for (row, line) in lines.iter().enumerate() {
        canvas.text((left, 46.0 + 17.0 * row as f64), small, &small.fitted(line, room));
    }
    canvas
}
