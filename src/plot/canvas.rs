//! Drawing shapes and text as SVG. Units are points, from the top left corner.

use super::font;
use super::picture::{Lettering, Picture};

/// A place on the canvas: across, then down.
pub(super) type Point = (f64, f64);

/// The colour of text and axes.
pub(super) const INK: &str = "#222222";
/// The colour of captions and secondary marks.
pub(super) const GREY: &str = "#666666";

pub(super) const HEDGE: &str = "#17351f";

/// The room beside a plan or a board.
pub(super) const MARGIN: f64 = 20.0;
pub(super) const HEADING: Font = Font::new(17.0, Anchor::Start);
pub(super) const SMALL: Font = Font { size: 11.0, anchor: Anchor::Start, colour: GREY };

/// Which part of a text lies at its point.
#[derive(Clone, Copy, Debug)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

/// How a text is set.
#[derive(Clone, Copy, Debug)]
pub(super) struct Font<'a> {
    pub(super) size: f64,
    pub(super) anchor: Anchor,
    pub(super) colour: &'a str,
}

impl Font<'_> {
    pub(super) const fn new(size: f64, anchor: Anchor) -> Self {
        Self { size, anchor, colour: INK }
    }

    /// How wide a text is, with a little to spare for a viewer that takes another font.
    pub(super) fn width_of(&self, text: &str) -> f64 {
        1.03 * self.size * font::width(text)
    }

    /// As much of a text as fits in this width.
    pub(super) fn fitted(&self, text: &str, width: f64) -> String {
        let cuts = text.char_indices().take(400).map(|(at, _)| format!("{}…", &text[..at]));
        match self.width_of(text) <= width {
            true => text.to_owned(),
            false => cuts.take_while(|cut| self.width_of(cut) <= width).last().unwrap_or_default(),
        }
    }
}

#[derive(Debug)]
pub(super) struct Canvas {
    pub(super) size: Point,
    /// All that is drawn is enlarged by this.
    zoom: f64,
    picture: Picture,
}

impl Canvas {
    /// A white canvas. The title is for screen readers and is not drawn.
    pub(super) fn new(width: f64, height: f64, title: &str) -> Self {
        Self::zoomed((width, height), 1.0, title)
    }

    pub(super) fn zoomed(size: Point, zoom: f64, title: &str) -> Self {
        let (width, height) = ((size.0 * zoom).ceil(), (size.1 * zoom).ceil());
        let mut canvas =
            Self { size, zoom, picture: Picture { svg: String::new(), letterings: Vec::new() } };
        canvas.add(format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="DejaVu Sans, Verdana, sans-serif">"#
        ));
        canvas.add(format!("<title>{}</title>", escaped(title)));
        canvas.rectangle((0.0, 0.0), (width, height), "white");
        canvas.add(format!(r#"<g transform="scale({zoom})">"#));
        canvas
    }

    /// Any SVG element. Users' text must go through [`Canvas::text`] instead.
    pub(super) fn add(&mut self, element: impl AsRef<str>) {
        self.picture.svg.extend([element.as_ref(), "\n"]);
    }

    pub(super) fn rectangle(&mut self, (x, y): Point, (width, height): (f64, f64), fill: &str) {
        self.add(format!(
            r#"<rect x="{x:.2}" y="{y:.2}" width="{width:.2}" height="{height:.2}" fill="{fill}"/>"#
        ));
    }

    pub(super) fn line(&mut self, points: &[Point], colour: &str, width: f64) {
        self.add(format!(
            r#"<polyline points="{}" fill="none" stroke="{colour}" stroke-width="{width}" stroke-linejoin="round"/>"#,
            listed(points)
        ));
    }

    pub(super) fn polygon(&mut self, corners: &[Point], fill: &str) {
        self.add(format!(r#"<polygon points="{}" fill="{fill}"/>"#, listed(corners)));
    }

    pub(super) fn disc(&mut self, (x, y): Point, radius: f64, fill: &str) {
        self.add(format!(r#"<circle cx="{x:.2}" cy="{y:.2}" r="{radius}" fill="{fill}"/>"#));
    }

    /// A line of text whose letters are centred vertically on the point. It lies over all shapes.
    pub(super) fn text(&mut self, at: Point, font: Font, text: &str) {
        self.turned_text(at, font, 0.0, text);
    }

    /// Turned clockwise about the point.
    pub(super) fn turned_text(&mut self, (x, y): Point, font: Font, degrees: f64, text: &str) {
        let (Font { size, colour, .. }, text) = (font, legible(text));
        let (anchor, behind) = match font.anchor {
            _ if text.is_empty() => return,
            Anchor::Start => ("start", 0.0),
            Anchor::Middle => ("middle", 0.5),
            Anchor::End => ("end", 1.0),
        };
        let baseline = y + 0.35 * size;
        let turn = match degrees {
            0.0 => String::new(),
            _ => format!(r#" transform="rotate({degrees} {x:.2} {y:.2})""#),
        };
        self.add(format!(
            r#"<text x="{x:.2}" y="{baseline:.2}" font-size="{size}" text-anchor="{anchor}" fill="{colour}"{turn}>{}</text>"#,
            escaped(&text)
        ));
        let ((sin, cos), scale) = (degrees.to_radians().sin_cos(), size / f64::from(font::UNITS));
        let (along, below) = (-behind * size * font::width(&text), baseline - y);
        let origin = (x + along * cos - below * sin, y + along * sin + below * cos);
        let matrix = [scale * cos, scale * sin, -scale * sin, scale * cos, origin.0, origin.1];
        let colour = u32::from_str_radix(&colour[1..], 16).expect("a colour in hexadecimal");
        self.picture.letterings.push(Lettering {
            text,
            colour,
            matrix: matrix.map(|entry| ((entry * self.zoom) as f32).to_bits()),
        });
    }

    pub(super) fn finish(mut self) -> Picture {
        self.add("</g>\n</svg>");
        self.picture
    }
}

pub(super) fn hex(colour: impl Into<[u8; 3]>) -> String {
    let [red, green, blue] = colour.into();
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The start, length and value of each run of equal values. One shape for each keeps a file small.
pub(super) fn runs<T: Copy + PartialEq>(
    values: &[Option<T>],
) -> impl Iterator<Item = (usize, usize, T)> {
    let mut end = 0;
    values.chunk_by(|one, next| one == next).filter_map(move |run| {
        end += run.len();
        Some((end - run.len(), run.len(), run[0]?))
    })
}

fn listed(points: &[Point]) -> String {
    points.iter().map(|(x, y)| format!("{x:.2},{y:.2}")).collect::<Vec<_>>().join(" ")
}

/// Characters that XML cannot hold become U+FFFD.
fn legible(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}

/// Text that XML reads as the same text.
fn escaped(text: &str) -> String {
    legible(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        let mut canvas = Canvas::new(100.0, 20.0, "</title>");
        canvas.text((0.0, 10.0), Font::new(10.0, Anchor::Start), "<script>&\u{1b}");
        let picture = canvas.finish();
        assert!(picture.svg().contains("&lt;script&gt;&amp;\u{fffd}<"));
        let folder = tempfile::tempdir().unwrap();
        picture.save(folder.path().join("text.png")).unwrap();
    }
}
