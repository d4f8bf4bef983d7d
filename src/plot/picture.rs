//! A finished picture, and its two file formats.

use std::io::{self, Write};
use std::path::Path;

use resvg::{tiny_skia, usvg};

use crate::error::{Error, Result};
use crate::file::Batch;

/// Pixels of the PNG for each unit of the SVG: sharp in print and on dense screens.
const PIXELS_PER_UNIT: f32 = 2.0;

/// A chart or a drawing, ready to be saved as SVG or PNG.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub(super) svg: String,
}

impl Picture {
    /// Whether `path` ends in `.png` or `.svg`, so that [`Picture::save`] can write it.
    pub fn can_save_as(path: impl AsRef<Path>) -> bool {
        has_extension(path.as_ref(), "png") || has_extension(path.as_ref(), "svg")
    }

    /// The picture as an SVG document.
    pub fn svg(&self) -> &str {
        &self.svg
    }

    /// Replaces the file at `path`, whole or not at all. Its extension picks PNG or SVG.
    ///
    /// # Errors
    /// If the extension is neither, or the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let mut batch = Batch::default();
        self.stage(&mut batch, path.as_ref())?;
        batch.commit()
    }

    pub(crate) fn stage(&self, batch: &mut Batch, path: &Path) -> Result<()> {
        if !Self::can_save_as(path) {
            return Err(Error::invalid("a picture's name must end in .png or .svg").in_file(path));
        }
        batch.stage(path, |out| match has_extension(path, "png") {
            true => self.write_png(out),
            false => out.write_all(self.svg.as_bytes()),
        })
    }

    fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        let resolvers = usvg::Resolvers { font: &EmbeddedFont, ..Default::default() };
        let tree = usvg::Tree::from_str(&self.svg, &usvg::Options::default(), &resolvers)
            .map_err(io::Error::other)?;
        let pixels = |units: f32| (units * PIXELS_PER_UNIT).ceil() as u32;
        let mut image =
            tiny_skia::Pixmap::new(pixels(tree.size().width()), pixels(tree.size().height()))
                .ok_or_else(|| io::Error::other("the picture is too large"))?;
        let scale = tiny_skia::Transform::from_scale(PIXELS_PER_UNIT, PIXELS_PER_UNIT);
        resvg::render(&tree, scale, &mut image.as_mut());
        out.write_all(&image.encode_png().map_err(io::Error::other)?)
    }
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// DejaVu Sans for all text, so that no system font is needed.
struct EmbeddedFont;

impl usvg::FontResolver for EmbeddedFont {
    fn select_font(&self, _: &usvg::Font) -> Option<usvg::FontKey> {
        Some(usvg::FontKey(0))
    }

    fn select_fallback(
        &self,
        _: char,
        _: &usvg::Font,
        _: &[usvg::FontKey],
    ) -> Option<usvg::FontKey> {
        None
    }

    fn load(&self, _: usvg::FontKey) -> Option<usvg::FontData> {
        Some(usvg::FontData::new(dejavu::sans::regular(), 0))
    }
}
