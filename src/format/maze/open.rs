//! Opening a file that must hold a maze or a saved park.

use std::path::Path;

use super::Park;
use crate::error::Result;
use crate::format::{Account, file};
use crate::host::Host;
#[cfg(feature = "editor")]
use crate::{error::Error, format::words, maze::Maze};

/// The saved park in a file, if that is what it holds.
pub(crate) fn park_or_none(
    host: &Host,
    path: &Path,
    account: &mut Account,
) -> Result<Option<Park>> {
    let park = file::read(host, path, account)
        .and_then(|bytes| Park::read(&bytes, &file::name(path), account).transpose());
    park.inspect(|park| park.iter().for_each(|park| account.is(park.described())))
        .map_err(|error| error.in_file(host.shown(path)))
}

/// The design or the drawing in a file. Unlike a `Reader`, it links none of the chains' formats,
/// which are a quarter of a page's download.
#[cfg(feature = "editor")]
pub(crate) fn maze_in(host: &Host, path: &Path, account: &mut Account) -> Result<Maze> {
    file::read(host, path, account)
        .and_then(|bytes| design_or_drawing(bytes, &file::extension(path), account))
        .map_err(|error| error.in_file(host.shown(path)))
}

#[cfg(feature = "editor")]
fn design_or_drawing(bytes: Vec<u8>, extension: &str, account: &mut Account) -> Result<Maze> {
    const ADVICE: &str = "open a saved park, a track design, or a maze drawn as text";
    if super::is_design(&bytes, extension) {
        return super::read_design(&bytes, account);
    }
    let no_maze = || Error::invalid("this is no maze").advise(ADVICE);
    let text = words::text_of(bytes, account).map_err(|_| no_maze())?;
    let mut read = || super::read_drawing(&text, super::Style::default(), account);
    match words::lines(&text).count() {
        0 => Err(Error::invalid("the file is empty").advise(ADVICE)),
        _ if super::is_drawing(&text) => read(),
        // A grid of 0 and 1 is no drawing at first sight, but a table must not pass for one.
        2.. if !text.contains(|digit| matches!(digit, '2'..='9')) => read().map_err(|_| no_maze()),
        _ => Err(no_maze()),
    }
}
