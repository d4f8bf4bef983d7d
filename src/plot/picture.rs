//! A finished picture, and its two file formats.

use std::io::{self, Write};
use std::path::Path;

use resvg::{tiny_skia, usvg};

use super::font;
use crate::error::{Error, Result};
use crate::format::{extension, is_picture};
use crate::host::{Host, Output};

/// Pixels of the PNG for each unit of the SVG: sharp in print and on dense screens.
const PIXELS_PER_UNIT: f32 = 2.0;

/// A chart or a drawing, ready to be saved as SVG or PNG.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub(super) svg: String,
    /// Its texts once more, since the renderer draws only shapes.
    pub(super) letterings: Vec<Lettering>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Lettering {
    pub(super) text: String,
    pub(super) colour: u32,
    /// From the font's units to the picture's, as the bits of floats.
    pub(super) matrix: [u32; 6],
}

impl Picture {
    /// The picture as an SVG document.
    pub fn svg(&self) -> &str {
        &self.svg
    }

    /// Replaces the file at `path`, whole or not at all. Its extension picks PNG or SVG.
    ///
    /// # Errors
    /// If the extension is neither, or the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        if !is_picture(path.as_ref()) {
            return Err(Error::invalid("a picture's name must end in .png or .svg").in_file(path));
        }
        Host::disk().write(vec![self.clone().output(path.as_ref())])
    }

    pub(crate) fn output(self, path: &Path) -> Output<'static> {
        let is_png = extension(path) == "png";
        Output::new(path, move |out| {
            if is_png { self.write_png(out) } else { out.write_all(self.svg.as_bytes()) }
        })
    }

    fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        let resolvers = usvg::Resolvers::default();
        let tree = usvg::Tree::from_str(&self.svg, &usvg::Options::default(), &resolvers)
            .map_err(io::Error::other)?;
        let pixels = |units: f32| (units * PIXELS_PER_UNIT).ceil() as u32;
        let mut image =
            tiny_skia::Pixmap::new(pixels(tree.size().width()), pixels(tree.size().height()))
                .ok_or_else(|| io::Error::other("the picture is too large"))?;
        let scale = tiny_skia::Transform::from_scale(PIXELS_PER_UNIT, PIXELS_PER_UNIT);
        resvg::render(&tree, scale, &mut image.as_mut());
        for Lettering { text, colour, matrix } in &self.letterings {
            let ([a, b, c, d, x, y], [_, red, green, blue]) =
                (matrix.map(f32::from_bits), colour.to_be_bytes());
            let place = tiny_skia::Transform::from_row(a, b, c, d, x, y).post_concat(scale);
            let mut paint = tiny_skia::Paint::default();
            paint.set_color_rgba8(red, green, blue, u8::MAX);
            if let Some(outline) = font::outline(text) {
                image.fill_path(&outline, &paint, tiny_skia::FillRule::Winding, place, None);
            }
        }
        out.write_all(&image.encode_png().map_err(io::Error::other)?)
    }
}
