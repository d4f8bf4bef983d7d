//! From a chain or a maze to a file or a stream. Each format warns about what it cannot hold.

use std::io::Write;
use std::path::Path;

use super::model_checker::explicit;
use super::{Format, file};
use crate::chain::Chain;
use crate::error::{Error, Result};
use crate::host::{Host, Output};
use crate::maze::Maze;
use crate::message::{Warning, grouped};

/// Writes a chain to a file, whole or not at all, and gzipped if its name ends in `.gz`. Returns a
/// warning for everything that the format cannot hold.
///
/// [`Format::Table`] is a matrix for up to 200 states and an edge list beyond. With
/// [`Format::Prism`], a `.tra` file gets its `.lab`, `.sta` and reward files beside it.
///
/// ```
/// use hedgewalk::Chain;
/// use hedgewalk::format::{Format, write_chain};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("coin.csv");
/// let chain = Chain::from_edges([("toss", "toss", 0.5), ("toss", "heads", 0.5)])?;
/// write_chain(&path, &chain, Format::Matrix)?;
/// assert_eq!(std::fs::read_to_string(&path)?, ",toss,heads\ntoss,0.5,0.5\nheads,0,1\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the format is one that is only read, the chain is past its limit, or writing fails.
pub fn write_chain(path: impl AsRef<Path>, chain: &Chain, format: Format) -> Result<Vec<Warning>> {
    store_chain(&Host::disk(), path.as_ref(), chain, format)
}

pub(crate) fn store_chain(
    host: &Host,
    path: &Path,
    chain: &Chain,
    format: Format,
) -> Result<Vec<Warning>> {
    let (write, mut warnings) = (format.chain_writer(chain)?, Vec::new());
    match (format, file::extension(path).as_str()) {
        (_, "xlsx" | "tsv") => {
            return Err(Error::invalid("tables are written as CSV; name it .csv").in_file(path));
        }
        (Format::Prism, "tra") => return explicit::write(host, path, chain),
        _ => host.write(vec![file::output(path, |out| write(out, chain, &mut warnings))])?,
    }
    if format == Format::Drn && file::is_gzip(path) {
        warnings.push(Warning::new(
            "this is plain gzip, which Storm does not read; unpack it for Storm",
        ));
    }
    Ok(warnings)
}

/// As [`write_chain`], but to a stream, which had best be buffered. PRISM's files become one, in
/// the `.pexp` form.
///
/// # Errors
/// As [`write_chain`].
pub fn write_chain_to(mut out: impl Write, chain: &Chain, format: Format) -> Result<Vec<Warning>> {
    let mut warnings = Vec::new();
    let written =
        format.chain_writer(chain)?(&mut out, chain, &mut warnings).and_then(|()| out.flush());
    written.map(|()| warnings).map_err(|error| Error::io("write the chain", error))
}

/// Writes a maze to a file, whole or not at all, and gzipped if its name ends in `.gz`.
///
/// ```
/// use hedgewalk::format::{Format, Reader, write_maze};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("comb.td6");
/// let maze = "+E+E+\n|   |\n+-+ +\n|   |\n+S+S+".parse()?;
/// write_maze(&path, &maze, Format::Td6)?;
/// assert!(Reader::new().read(&path)?.1.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the format is not [`Format::Drawing`], [`Format::Td6`] or [`Format::Td7`], a design cannot
/// hold the maze, or writing fails.
pub fn write_maze(path: impl AsRef<Path>, maze: &Maze, format: Format) -> Result<()> {
    Host::disk().write(vec![maze_output(path.as_ref(), maze, format)?.0])
}

/// The file of a maze, and a warning if the game would rather have another format.
pub(crate) fn maze_output(
    path: &Path,
    maze: &Maze,
    format: Format,
) -> Result<(Output<'static>, Option<Warning>)> {
    /// From this many tiles, OpenRCT2 saves a maze as TD7.
    const MANY_TILES: usize = 2000;
    let bytes = format.maze_bytes(maze).map_err(|error| error.in_file(path))?;
    let tiles = maze.tile_count();
    let warning = (format == Format::Td6 && tiles >= MANY_TILES).then(|| {
        let (tiles, many) = (grouped(tiles), grouped(MANY_TILES));
        Warning::new(format!(
            "the maze has {tiles} tiles, and from {many} on the game wants .td7, not .td6"
        ))
    });
    Ok((file::output(path, move |out| out.write_all(&bytes)), warning))
}
