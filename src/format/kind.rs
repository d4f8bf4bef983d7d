//! The list of formats: for each its names, its mark in the content, its reader and its writer.

use std::fmt;
use std::io::{self, Write};
use std::path::Path;
use std::str::FromStr;

use super::model_checker::{drn, explicit, prism, storm};
use super::table::{self, Declared, Form};
use super::words::{self, integers, lines};
use super::{Account, Description, dot, file, foreign, matrix_market, maze, rules};
use crate::chain::Chain;
use crate::chain::builder::{Options, check_bulk};
use crate::error::{Error, Result};
use crate::host::Host;
use crate::maze::Maze;
use crate::message::{Message, Warning, quoted};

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
    /// `rules`: a model in the PRISM language. Read only.
    Rules,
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
const NAMES: [(Format, &[&str]); 13] = [
    (Format::Table, &["table", "csv", "tsv", "xlsx"]),
    (Format::Matrix, &["matrix"]),
    (Format::Edges, &["edges", "edge-list", "edgelist"]),
    (Format::MatrixMarket, &["mtx", "matrix-market", "mm"]),
    (Format::Prism, &["prism", "tra", "pexp"]),
    (Format::Rules, &["rules", "pm", "sm", "nm"]),
    (Format::Storm, &["storm"]),
    (Format::Drn, &["drn"]),
    (Format::Dot, &["dot", "gv"]),
    (Format::Drawing, &["maze", "txt", "drawing"]),
    (Format::Td4, &["td4"]),
    (Format::Td6, &["td6"]),
    (Format::Td7, &["td7"]),
];

/// Writes one format to a stream, and notes what is lost.
type Writer = fn(&mut dyn Write, &Chain, &mut Vec<Warning>) -> io::Result<()>;

impl Format {
    /// The format that a path's extension stands for, looking past a final `.gz`.
    pub fn of_path(path: impl AsRef<Path>) -> Option<Self> {
        file::extension(path.as_ref()).parse().ok()
    }

    pub(super) fn table_form(self) -> Option<Form> {
        match self {
            Self::Table => Some(Form::Either),
            Self::Matrix => Some(Form::Matrix),
            Self::Edges => Some(Form::Edges),
            _ => None,
        }
    }

    /// Whether the format holds a maze rather than a chain.
    pub fn is_for_mazes(self) -> bool {
        matches!(self, Self::Drawing | Self::Td4 | Self::Td6 | Self::Td7)
    }

    pub(super) fn chain_writer(self, chain: &Chain) -> Result<Writer> {
        check_bulk(chain.weights.entries().map(|(.., weight)| weight))?;
        Ok(match self {
            Self::Table if chain.state_count() <= table::LEGIBLE => table::write_matrix,
            Self::Table | Self::Edges => table::write_edges,
            Self::Matrix => table::check_matrix(chain).map(|()| table::write_matrix)?,
            Self::MatrixMarket => matrix_market::write,
            Self::Prism => prism::write,
            Self::Drn => drn::write,
            Self::Dot => dot::write,
            Self::Drawing | Self::Td4 | Self::Td6 | Self::Td7 => {
                return Err(Error::invalid(
                    "a chain is no maze; write it as CSV, or in another format for chains",
                ));
            }
            Self::Rules => {
                return Err(Error::invalid(
                    "the PRISM language is only read; write .tra or .pexp for PRISM",
                ));
            }
            Self::Storm => {
                return Err(Error::invalid(
                    "Storm's explicit files are only read; write DRN for Storm",
                ));
            }
        })
    }

    pub(super) fn maze_bytes(self, maze: &Maze) -> Result<Vec<u8>> {
        match self {
            Self::Drawing => Ok(maze.to_string().into_bytes()),
            Self::Td6 => maze::write_design(maze, 2),
            Self::Td7 => maze::write_design(maze, 3),
            _ => Err(Error::invalid(format!(
                "a maze is not written as {self}; use .td6, .td7 or .txt"
            ))),
        }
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

/// Where some bytes come from, and the settings to read them with.
pub(super) struct Source<'a> {
    pub(super) host: &'a Host,
    pub(super) path: Option<&'a Path>,
    pub(super) extension: String,
    /// The format that was asked for, if any.
    pub(super) format: Option<Format>,
    pub(super) sheet: Option<&'a str>,
    pub(super) ride: Option<&'a str>,
    pub(super) declared: &'a Declared,
    pub(super) style: maze::Style,
    pub(super) options: Options,
}

impl Source<'_> {
    /// Reads a format that is told by its bytes, and otherwise decodes them as text.
    pub(super) fn read(&self, bytes: Vec<u8>, account: &mut Account) -> Result<Description> {
        let Self { format, options, declared, .. } = *self;
        foreign::refuse(&bytes)?;
        let name = self.path.map(file::name).unwrap_or_default();
        if let Some(park) = maze::Park::read(&bytes, &name, account) {
            if format.is_some() || self.sheet.is_some() {
                return Err(Error::invalid(
                    "this is a saved park; leave out the settings for other files",
                ));
            }
            return park?.maze(self.ride, account).map(Description::Maze);
        } else if self.ride.is_some() {
            return Err(Error::invalid("{ride} applies only to a saved park; leave it out"));
        }
        if bytes.starts_with(file::ZIP) {
            let Some(form) = format.unwrap_or(Format::Table).table_form() else {
                return Err(Error::invalid("this is a workbook; leave out {format}"));
            };
            let parse =
                |grid, account: &mut Account| table::chain(grid, form, options, declared, account);
            let sheet = (self.sheet, Message::of("{sheet}"));
            return table::in_workbook(&bytes, sheet, account, parse).map(Description::Chain);
        } else if self.sheet.is_some() {
            return Err(Error::invalid("{sheet} applies only to an .xlsx workbook; leave it out"));
        }
        let is_named_design = matches!(format, Some(Format::Td4 | Format::Td6 | Format::Td7));
        if is_named_design || maze::is_design(&bytes, &self.extension) {
            return match format.is_none_or(Format::is_for_mazes) {
                true => maze::read_design(&bytes, account).map(Description::Maze),
                false => Err(Error::invalid("this is a track design; leave out {format}")),
            };
        }
        // These are the largest files, and need no decoding.
        if matches!(format, None | Some(Format::MatrixMarket)) && matrix_market::is_plain(&bytes) {
            declared.refuse_columns()?;
            return matrix_market::read(&bytes, options, account).map(Description::Chain);
        }
        self.read_text(words::text_of(bytes, account)?, account)
    }

    fn read_text(&self, text: String, account: &mut Account) -> Result<Description> {
        let Self { host, path, options, declared, .. } = *self;
        if text.trim_start().is_empty() {
            return Err(Error::invalid(
                "it is empty; give a maze, a matrix or a list of transitions",
            ));
        }
        let format = self.format.unwrap_or_else(|| match format_of(&text, &self.extension) {
            _ if declared.columns.is_some() => Format::Table,
            // Walks of numbers, or of short names, can look like these.
            Format::Drawing | Format::Prism if options.observed && self.extension != "tra" => {
                Format::Table
            }
            format => format,
        });
        let format = if format == Format::Prism && rules::is_model(&text, "") {
            Format::Rules
        } else {
            format
        };
        let chain = match format {
            Format::Rules => {
                let shown = path.map(|path| host.shown(path));
                return Ok(Description::Rules(rules::read(text, shown, options, account)?.into()));
            }
            Format::Table if options.observed => {
                let grid = table::observed_in_text(&text, declared, account)?;
                drop(text);
                table::chain(grid, Form::Either, options, declared, account)
            }
            Format::Table | Format::Matrix | Format::Edges => {
                let grid = table::in_text(&text, None, account)?;
                let form = format.table_form().unwrap_or(Form::Either);
                table::chain(grid, form, options, declared, account)
            }
            Format::MatrixMarket => matrix_market::read(text.as_bytes(), options, account),
            Format::Prism | Format::Storm => explicit::read(&text, host, path, options, account),
            Format::Drn => drn::read(&text, options, account),
            Format::Dot => Err(Error::invalid(
                "Graphviz DOT is written but not read; give the table that it was drawn from",
            )),
            Format::Drawing | Format::Td4 | Format::Td6 | Format::Td7 => {
                return maze::read_drawing(&text, self.style, account).map(Description::Maze);
            }
        };
        chain.map(Description::Chain)
    }
}

/// The format of a text. The extension only decides whose error a broken file gets.
fn format_of(text: &str, extension: &str) -> Format {
    let is_remark = |line: &str| line.starts_with('#') || line.starts_with("//");
    let mut content = lines(text).map(|(_, line)| line).filter(|line| !is_remark(line));
    let (first, second) = (content.next().unwrap_or(""), content.next().unwrap_or(""));
    let mut remarks = lines(text).map(|(_, line)| line).take_while(|line| is_remark(line));
    let is_one_word = first.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_model_type = ["dtmc", "ctmc", "mdp", "ma", "pomdp"].contains(&&*first.to_lowercase());

    if matrix_market::has_banner(first.as_bytes()) {
        Format::MatrixMarket
    } else if rules::is_model(text, extension) {
        Format::Rules
    } else if ["@type", "@value_type", "@parameters"].iter().any(|key| first.starts_with(key)) {
        Format::Drn
    } else if is_model_type && (storm::is_transition(second) || extension == "tra") {
        Format::Storm
    } else if prism::are_counts(first, second)
        || (remarks.any(|line| line.starts_with("# Transitions (")) && integers(first).is_some())
    {
        Format::Prism
    } else if first.starts_with("digraph") && text.trim_end().ends_with('}') {
        Format::Dot
    } else if maze::is_drawing(text) {
        Format::Drawing
    } else {
        match extension {
            _ if first.contains([',', ';']) => Format::Table,
            "tra" if is_one_word => Format::Storm,
            "tra" | "pexp" => Format::Prism,
            "drn" => Format::Drn,
            "mtx" if first.starts_with('%') || integers(first).is_some() => Format::MatrixMarket,
            _ => Format::Table,
        }
    }
}
