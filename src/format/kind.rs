//! The formats, their names and their extensions.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use super::file;
use crate::error::{Error, Result};
use crate::message::quoted;

/// A kind of file. It is parsed from the name given with each variant, or from an extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// `table`: a matrix or an edge list, as text with any separator or in an `.xlsx` workbook.
    Table,
    /// `matrix`: a table with a row and a column for each state.
    Matrix,
    /// `edges`: a table with a line `from,to,probability` for each transition.
    Edges,
    /// `mtx`: Matrix Market.
    MatrixMarket,
    /// `prism`: PRISM's explicit files, `.tra` with its companions or `.pexp`.
    Prism,
    /// `storm`: Storm's explicit files. Read only.
    Storm,
    /// `drn`: Storm's direct encoding.
    Drn,
    /// `dot`: a Graphviz drawing. Written only.
    Dot,
    /// `maze`: a maze drawn as text, in blocks or with thin walls.
    Drawing,
    /// `td4`: a maze's design from the first RollerCoaster Tycoon. Read only.
    Td4,
    /// `td6`: a maze's design from RollerCoaster Tycoon 2.
    Td6,
    /// `td7`: a maze's design from OpenRCT2.
    Td7,
}

/// Each format's name, and then what else it goes by.
const NAMES: [(Format, &[&str]); 12] = [
    (Format::Table, &["table", "csv", "tsv", "xlsx"]),
    (Format::Matrix, &["matrix"]),
    (Format::Edges, &["edges", "edge-list", "edgelist"]),
    (Format::MatrixMarket, &["mtx", "matrix-market", "mm"]),
    (Format::Prism, &["prism", "tra", "pexp"]),
    (Format::Storm, &["storm"]),
    (Format::Drn, &["drn"]),
    (Format::Dot, &["dot", "gv"]),
    (Format::Drawing, &["maze", "txt", "drawing"]),
    (Format::Td4, &["td4"]),
    (Format::Td6, &["td6"]),
    (Format::Td7, &["td7"]),
];

impl Format {
    /// The format that a path's extension stands for, looking past a final `.gz`.
    pub fn of_path(path: impl AsRef<Path>) -> Option<Self> {
        file::extension(path.as_ref()).parse().ok()
    }

    pub(super) fn is_table(self) -> bool {
        matches!(self, Self::Table | Self::Matrix | Self::Edges)
    }

    /// Whether the format holds a maze rather than a chain.
    pub fn is_for_mazes(self) -> bool {
        matches!(self, Self::Drawing | Self::Td4 | Self::Td6 | Self::Td7)
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.to_lowercase();
        let known = NAMES.iter().find(|(_, names)| names.contains(&name.as_str()));
        known.map(|&(format, _)| format).ok_or_else(|| {
            let names = NAMES.map(|(_, names)| names[0]).join(", ");
            Error::usage(format!("{} is no format; use one of {names}", quoted(text)))
        })
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let known = NAMES.iter().find(|(format, _)| format == self);
        f.pad(known.map_or("", |(_, names)| names[0]))
    }
}
