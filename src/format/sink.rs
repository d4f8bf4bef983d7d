//! Compressing what is written to a file whose name asks for it.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::source;

/// Runs `write` on `out`, through gzip if `path` ends in `.gz`.
pub(super) fn compressing(
    path: &Path,
    out: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    if !source::is_gzip(path) {
        return write(out);
    }
    let mut buffer = BufWriter::new(GzEncoder::new(out, Compression::default()));
    write(&mut buffer)?;
    buffer.into_inner()?.finish().map(drop)
}
