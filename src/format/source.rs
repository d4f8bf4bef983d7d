//! Getting at a file's bytes, within limits, and undoing gzip.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use flate2::read::MultiGzDecoder;
use rayon::prelude::*;

use crate::error::{Error, Result};

const MEGABYTE: u64 = 1_000_000;
/// The most bytes that a file may have or expand to.
const MOST_BYTES: u64 = 2000 * MEGABYTE;
/// Compressed data may always expand to this size, and past it by [`MOST_EXPANSION`] times.
const FREE_EXPANSION: u64 = 250 * MEGABYTE;
const MOST_EXPANSION: u64 = 200;
/// The most bytes of a stream that is neither text nor compressed.
const MOST_BINARY: u64 = 16 * MEGABYTE;

const GZIP: &[u8] = b"\x1f\x8b";
pub(super) const ZIP: &[u8] = b"PK\x03\x04";

/// A file's contents, expanded if it is gzipped.
pub(super) fn read(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(cannot_read)?;
    let metadata = file.metadata().map_err(cannot_read)?;
    match metadata.len() {
        length if length > MOST_BYTES => Err(too_large()),
        length if length > MEGABYTE && metadata.is_file() => {
            expand(read_in_parallel(path, length).map_err(cannot_read)?)
        }
        _ => read_stream(file),
    }
}

/// Most of the time goes on touching fresh memory, which threads can share.
fn read_in_parallel(path: &Path, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length as usize];
    let part = bytes.len().div_ceil(rayon::current_num_threads().min(8));
    bytes.par_chunks_mut(part).enumerate().try_for_each(|(index, bytes)| {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start((index * part) as u64))?;
        file.read_exact(bytes)
    })?;
    Ok(bytes)
}

/// All of a stream, expanded if it is gzipped.
pub(super) fn read_stream(stream: impl Read) -> Result<Vec<u8>> {
    expand(drain(stream, MOST_BYTES, cannot_read, too_large)?)
}

fn expand(bytes: Vec<u8>) -> Result<Vec<u8>> {
    if !bytes.starts_with(GZIP) {
        return Ok(bytes);
    }
    let most = most_expanded(bytes.len());
    let damaged = |error| {
        Error::invalid(format!("the gzip data is truncated or damaged ({error}); copy it again"))
    };
    drain(MultiGzDecoder::new(&bytes[..]), most, damaged, || expands_too_far(most))
}

fn drain(
    mut stream: impl Read,
    most: u64,
    failed: impl Fn(io::Error) -> Error,
    too_large: impl Fn() -> Error,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let head = stream.by_ref().take(MOST_BINARY).read_to_end(&mut bytes).map_err(&failed)?;
    if (head as u64) < MOST_BINARY {
        return Ok(bytes);
    }
    let is_compressed = bytes.starts_with(GZIP) || bytes.starts_with(ZIP);
    if !is_compressed && memchr::memmem::find(&bytes, &[0; 4]).is_some() {
        let most = MOST_BINARY / MEGABYTE;
        return Err(Error::limit(format!("this is no text, and past the limit of {most} MB")));
    }
    stream.take(most + 1 - MOST_BINARY).read_to_end(&mut bytes).map_err(&failed)?;
    if bytes.len() as u64 > most { Err(too_large()) } else { Ok(bytes) }
}

/// The most bytes that compressed data of this size may expand to.
pub(super) fn most_expanded(compressed: usize) -> u64 {
    (compressed as u64 * MOST_EXPANSION).clamp(FREE_EXPANSION, MOST_BYTES)
}

pub(super) fn expands_too_far(most: u64) -> Error {
    Error::limit(format!(
        "it expands past the limit of {} MB for compressed data of its size; give it as plain text",
        most / MEGABYTE
    ))
}

fn too_large() -> Error {
    Error::limit(format!("it is past the limit of {} MB for a file", MOST_BYTES / MEGABYTE))
}

fn cannot_read(error: io::Error) -> Error {
    Error::io("read it", error)
}

pub(super) fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// A path without any final `.gz`.
pub(super) fn plain(path: &Path) -> std::path::PathBuf {
    if is_gzip(path) { path.with_extension("") } else { path.to_owned() }
}

/// A path's extension in lower case, looking past a final `.gz`.
pub(super) fn extension(path: &Path) -> String {
    plain(path).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
