//! Drawing shapes and text as SVG. Units are points, from the top left corner.

use super::Picture;

/// A place on the canvas: across, then down.
pub(super) type Point = (f64, f64);

/// The colour of text and axes.
pub(super) const INK: &str = "#222222";
/// The colour of captions and secondary marks.
pub(super) const GREY: &str = "#666666";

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

    /// About how wide a text is, erring on the wide side.
    pub(super) fn width_of(&self, text: &str) -> f64 {
        0.6 * self.size * text.chars().count() as f64
    }
}

#[derive(Debug)]
pub(super) struct Canvas {
    svg: String,
}

impl Canvas {
    /// A white canvas. The title is for screen readers and is not drawn.
    pub(super) fn new(width: f64, height: f64, title: &str) -> Self {
        let (width, height) = (width.ceil(), height.ceil());
        let mut canvas = Self { svg: String::new() };
        canvas.add(format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="DejaVu Sans, Verdana, sans-serif">"#
        ));
        canvas.add(format!("<title>{}</title>", escaped(title)));
        canvas.rectangle((0.0, 0.0), (width, height), "white");
        canvas
    }

    /// Any SVG element. Users' text must go through [`Canvas::text`] instead.
    pub(super) fn add(&mut self, element: impl AsRef<str>) {
        self.svg.push_str(element.as_ref());
        self.svg.push('\n');
    }

    pub(super) fn rectangle(&mut self, (x, y): Point, (width, height): (f64, f64), fill: &str) {
        self.add(format!(
            r#"<rect x="{x:.2}" y="{y:.2}" width="{width:.2}" height="{height:.2}" fill="{fill}"/>"#
        ));
    }

    pub(super) fn line(&mut self, points: &[Point], colour: &str, width: f64) {
        self.dashed_line(points, colour, width, "none");
    }

    /// `dashes` are the lengths of stroke and gap, as in `"6 3"`.
    pub(super) fn dashed_line(&mut self, points: &[Point], colour: &str, width: f64, dashes: &str) {
        let points: Vec<_> = points.iter().map(|(x, y)| format!("{x:.2},{y:.2}")).collect();
        self.add(format!(
            r#"<polyline points="{}" fill="none" stroke="{colour}" stroke-width="{width}" stroke-linejoin="round" stroke-dasharray="{dashes}"/>"#,
            points.join(" ")
        ));
    }

    /// A line of text whose letters are centred vertically on the point.
    pub(super) fn text(&mut self, at: Point, font: Font, text: &str) {
        self.markup(at, font, 0.0, &escaped(text));
    }

    /// A text that reads from bottom to top.
    pub(super) fn upright_text(&mut self, at: Point, font: Font, text: &str) {
        self.markup(at, font, -90.0, &escaped(text));
    }

    /// 10 with a raised `exponent`.
    pub(super) fn power_of_ten(&mut self, at: Point, font: Font, exponent: i64) {
        let (rise, size) = (0.4 * font.size, 0.75 * font.size);
        let exponent = exponent.to_string().replace('-', "−");
        let raised =
            format!(r#"10<tspan dy="-{rise:.1}" font-size="{size:.1}">{exponent}</tspan>"#);
        self.markup(at, font, 0.0, &raised);
    }

    fn markup(&mut self, (x, y): Point, font: Font, degrees: f64, markup: &str) {
        let Font { size, anchor, colour } = font;
        let anchor = match anchor {
            Anchor::Start => "start",
            Anchor::Middle => "middle",
            Anchor::End => "end",
        };
        let baseline = y + 0.35 * size;
        let turn = match degrees {
            0.0 => String::new(),
            _ => format!(r#" transform="rotate({degrees} {x:.2} {y:.2})""#),
        };
        self.add(format!(
            r#"<text x="{x:.2}" y="{baseline:.2}" font-size="{size}" text-anchor="{anchor}" fill="{colour}"{turn}>{markup}</text>"#
        ));
    }

    pub(super) fn finish(mut self) -> Picture {
        self.add("</svg>");
        Picture { svg: self.svg }
    }
}

/// Text that XML reads as the same text. Characters that XML cannot hold become U+FFFD.
fn escaped(text: &str) -> String {
    let forbidden = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(forbidden, "\u{fffd}")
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
