//! The canvas as a back end for plotters. Its units are whole, so they are tenths of ours.

use std::convert::Infallible;
use std::sync::Once;

use plotters::style::{FontStyle, IntoFont, RGBColor, TextStyle, register_font};
use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
    FontTransform,
};

use super::canvas::{Anchor, Canvas, Font, Point, hex};

const FINE: f64 = 10.0;
/// Plotters sizes a font by its height from descender to ascender, which is this many ems.
const HEIGHT: f64 = 1.164;

/// A length in plotters' units.
pub(super) fn fine(length: f64) -> u32 {
    (length * FINE).round() as u32
}

/// Our font at this size, for plotters to measure.
pub(super) fn lettering(size: f64, colour: RGBColor) -> TextStyle<'static> {
    const FAMILY: &str = "hedgewalk";
    static REGISTERED: Once = Once::new();
    REGISTERED.call_once(|| _ = register_font(FAMILY, FontStyle::Normal, dejavu::sans::regular()));
    (FAMILY, size * FINE * HEIGHT).into_font().color(&colour)
}

fn point((x, y): BackendCoord) -> Point {
    (f64::from(x) / FINE, f64::from(y) / FINE)
}

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

impl DrawingBackend for Canvas {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        (fine(self.size.0), fine(self.size.1))
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, at: BackendCoord, colour: BackendColor) -> Drawn {
        self.draw_rect(at, (at.0 + 1, at.1 + 1), &colour, true)
    }

    fn draw_line<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
    ) -> Drawn {
        self.draw_path([from, to], style)
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
        fill: bool,
    ) -> Drawn {
        let corners = [from, (to.0, from.1), to, (from.0, to.1), from];
        if fill { self.fill_polygon(corners, style) } else { self.draw_path(corners, style) }
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Drawn {
        if style.color().alpha > 0.0 {
            let points: Vec<_> = path.into_iter().map(point).collect();
            self.line(&points, &hex(style.color().rgb), f64::from(style.stroke_width()) / FINE);
        }
        Ok(())
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> Drawn {
        self.polygon(&corners.into_iter().map(point).collect::<Vec<_>>(), &hex(style.color().rgb));
        Ok(())
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        centre: BackendCoord,
        radius: u32,
        style: &S,
        fill: bool,
    ) -> Drawn {
        if fill {
            self.disc(point(centre), f64::from(radius) / FINE, &hex(style.color().rgb));
        }
        Ok(())
    }

    /// Plotters asks this only to set the labels of a right axis flush right, far from their ticks.
    fn estimate_text_size<S: BackendTextStyle>(
        &self,
        _: &str,
        _: &S,
    ) -> Result<(u32, u32), DrawingErrorKind<Infallible>> {
        Ok((0, 0))
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: BackendCoord) -> Drawn {
        let anchor = match style.anchor().h_pos {
            HPos::Left => Anchor::Start,
            HPos::Center => Anchor::Middle,
            HPos::Right => Anchor::End,
        };
        let font = Font {
            size: (style.size() / HEIGHT).round() / FINE,
            anchor,
            colour: &hex(style.color().rgb),
        };
        let down = match style.anchor().v_pos {
            VPos::Top => 0.45 * font.size,
            VPos::Center => 0.0,
            VPos::Bottom => -0.6 * font.size,
        };
        match (style.transform(), point(at)) {
            (FontTransform::Rotate270, (x, y)) => {
                self.turned_text((x + down, y), font, -90.0, text)
            }
            (FontTransform::Rotate90, (x, y)) => self.turned_text((x - down, y), font, 90.0, text),
            (_, (x, y)) => self.text((x, y + down), font, text),
        }
        Ok(())
    }
}
