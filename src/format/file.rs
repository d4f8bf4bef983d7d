//! A file's bytes, in and out: within limits, and through gzip and tar.

use std::fs;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;

use super::Account;
use crate::error::{Error, Result};
use crate::host::{Host, Output};
use crate::message::quoted;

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

/// A file's contents, unpacked.
pub(super) fn read(host: &Host, path: &Path, account: &mut Account) -> Result<Vec<u8>> {
    unpack(bytes_of(host, path)?, account)
}

/// A file's contents as they are.
pub(crate) fn bytes_of(host: &Host, path: &Path) -> Result<Vec<u8>> {
    let stream = host.open(path).map_err(cannot_read)?;
    match host.length_on_disk(path) {
        Some(length) if length > MOST_BYTES => Err(too_large()),
        Some(length) if length > MEGABYTE => fs::read(path).map_err(cannot_read),
        _ => drain(stream, MOST_BYTES, cannot_read, too_large),
    }
}

/// All of a stream, unpacked.
pub(super) fn read_stream(stream: impl Read, account: &mut Account) -> Result<Vec<u8>> {
    unpack(drain(stream, MOST_BYTES, cannot_read, too_large)?, account)
}

fn unpack(mut bytes: Vec<u8>, account: &mut Account) -> Result<Vec<u8>> {
    if bytes.starts_with(GZIP) {
        let most = most_expanded(bytes.len());
        let decoder = MultiGzDecoder::new(&bytes[..]);
        bytes = drain(decoder, most, |error| damaged("gzip", error), || expands_too_far(most))?;
        account.took("gzipped");
    }
    if is_tar(&bytes) {
        let (name, contents) = only_member(&bytes)?;
        account.took(format!("from {} in a tar archive", quoted(&name)));
        bytes = contents;
    }
    Ok(bytes)
}

fn is_tar(bytes: &[u8]) -> bool {
    bytes.get(257..262) == Some(b"ustar") && bytes[..257].contains(&0)
}

/// Storm's `.drn.gz` is an archive of one file.
fn only_member(archive: &[u8]) -> Result<(String, Vec<u8>)> {
    let (mut archive, mut members) = (tar::Archive::new(archive), Vec::new());
    let failed = |error| damaged("tar", error);
    for entry in archive.entries().map_err(failed)? {
        let mut entry = entry.map_err(failed)?;
        let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        // The tar of macOS keeps each file's attributes in a second one.
        if entry.header().entry_type().is_file() && !name.starts_with("._") && !name.contains("/._")
        {
            let mut contents = Vec::new();
            entry.read_to_end(&mut contents).map_err(failed)?;
            if (contents.len() as u64) < entry.size() {
                return Err(failed(io::ErrorKind::UnexpectedEof.into()));
            }
            members.push((name, contents));
        }
    }
    let count = members.len();
    members.pop().filter(|_| count == 1).ok_or_else(|| {
        Error::invalid(format!("this is a tar archive of {count} files; unpack it, and give one"))
    })
}

fn damaged(kind: &str, cause: io::Error) -> Error {
    Error::invalid(format!("the {kind} data is truncated or damaged ({cause}); copy it again"))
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
    let is_packed = bytes.starts_with(GZIP) || bytes.starts_with(ZIP) || is_tar(&bytes);
    if !is_packed && memchr::memmem::find(&bytes, &[0; 4]).is_some() {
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

/// The file that `write` fills, through gzip if `path` ends in `.gz`.
pub(super) fn output<'a>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()> + 'a,
) -> Output<'a> {
    if !is_gzip(path) {
        return Output::new(path, write);
    }
    Output::new(path, |out| {
        let mut buffer = BufWriter::new(GzEncoder::new(out, Compression::default()));
        write(&mut buffer)?;
        buffer.into_inner()?.finish().map(drop)
    })
}

pub(super) fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// A path without any final `.gz`.
pub(super) fn plain(path: &Path) -> std::path::PathBuf {
    if is_gzip(path) { path.with_extension("") } else { path.to_owned() }
}

/// A path's extension in lower case, looking past a final `.gz`.
pub(crate) fn extension(path: &Path) -> String {
    plain(path).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether a name ends in `.png` or `.svg`. Pictures are never gzipped.
pub(crate) fn is_picture(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["png", "svg"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// The last part of a path, without a final `.gz`.
pub(super) fn name(path: &Path) -> String {
    plain(path).file_name().unwrap_or_default().to_string_lossy().into_owned()
}
