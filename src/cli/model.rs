//! The flags that many commands share: which model, and where its walk starts and ends.

use std::path::PathBuf;

use hedgewalk::format::{Format, Records};
use hedgewalk::maze::Rule;
use hedgewalk::report;

use super::{Outcome, console, count};

#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
pub struct ModelArgs {
    /// A maze (a drawing, a track design, a saved park) or a chain (CSV, .xlsx, Matrix Market,
    /// PRISM, Storm, DRN); - for standard input. Or give --corridor
    #[arg(value_name = "MODEL", required_unless_present = "corridor", conflicts_with = "corridor")]
    #[arg(help_heading = None::<&str>)]
    file: Option<PathBuf>,

    /// The file's format, where its content does not tell: matrix, edges, mtx, prism, storm, drn,
    /// maze, td6
    #[arg(long)]
    format: Option<Format>,

    /// The workbook's sheet, by name or by number from 1
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,

    /// The maze of a saved park, by its number or its name; `hedgewalk rides` lists them
    #[arg(long, value_name = "NUMBER|NAME")]
    ride: Option<String>,

    /// The character that is hedge in a drawing
    #[arg(long, value_name = "CHARACTER", allow_hyphen_values = true)]
    wall: Option<char>,

    /// The characters that each cell of a drawing is wide, not counting a thin wall
    #[arg(long, value_name = "N")]
    cell_width: Option<usize>,

    /// Each listed edge runs both ways, as a door does, and each row is divided by its sum
    #[arg(long, conflicts_with = "substochastic")]
    undirected: bool,

    /// The columns sum to 1, not the rows
    #[arg(long)]
    transpose: bool,

    /// The entries are counts or weights: divide each row by its sum
    #[arg(long, conflicts_with = "substochastic")]
    normalize: bool,

    /// What a row lacks of 1 leads to a state named exit
    #[arg(long)]
    substochastic: bool,

    /// The entries are rates, in continuous time; times are then in the rates' own unit
    #[arg(long, conflicts_with = "normalize")]
    rates: bool,

    /// The file holds observations: a log of id,time,state, a walk on each line, or counts of moves
    #[arg(long)]
    observed: bool,

    /// Remove these states, such as withdrawn ratings, and rescale each row
    #[arg(long, value_name = "S,...", allow_hyphen_values = true)]
    drop: Vec<String>,

    /// The corridor with N repeats of the inlet pattern
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    corridor: Option<String>,

    /// The corridor's inlets, one cell each: a list of left, right, both, none [default: left]
    #[arg(long, value_name = "PATTERN")]
    inlets: Option<String>,

    /// How guests choose their way: rct2, openrct2, or uniform for a plain random walk [default:
    /// rct2, but openrct2 in a .park or a .td7]
    #[arg(long)]
    rule: Option<Rule>,

    #[command(flatten)]
    table: TableArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "What a table holds")]
pub struct TableArgs {
    /// Each column's role, by its heading or its position from 1; the others are ignored. Edges have
    /// from, to and value, count or mean; a log id, time and state; a panel steps=A:B:C; paths have
    /// path and endings=A:B
    #[arg(long, value_name = "ROLE=HEADING,...")]
    columns: Vec<String>,

    /// Keep only the lines with these values, as for one strategy or segment
    #[arg(long = "where", value_name = "HEADING=VALUE,...")]
    filter: Vec<String>,

    /// The format of a log's dates in strftime notation, such as %m/%d/%Y
    #[arg(long, value_name = "FORMAT")]
    dates: Option<String>,

    /// The words that say that nothing was observed, such as NA; '' for none
    #[arg(long, value_name = "WORD,...", allow_hyphen_values = true)]
    missing: Option<String>,

    /// What a log's lines are: steps (an even step, with missed observations) or order (each line is
    /// a step, whatever its time). It implies --observed
    #[arg(long, value_name = "KIND")]
    records: Option<Records>,
}

impl TableArgs {
    pub fn onto(self, mut model: report::Model) -> report::Model {
        let joined = |texts: Vec<String>| (!texts.is_empty()).then(|| texts.join(","));
        model.columns = joined(self.columns);
        model.filter = joined(self.filter);
        model.dates = self.dates;
        model.missing = self.missing;
        model.records = self.records;
        model
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Walk")]
pub struct WalkArgs {
    #[command(flatten)]
    route: RouteArgs,

    /// Start in a weighted mix of states, from a table of state,weight (of a workbook: FILE#SHEET)
    #[arg(long, value_name = "FILE", conflicts_with = "from")]
    starts: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct RouteArgs {
    /// Start here, or in one of these with equal chance: states, labels, or a maze's ROW,COL
    #[arg(long, value_name = "S,...", allow_hyphen_values = true)]
    from: Vec<String>,

    /// The target [default: the exit, or else every closed class]
    #[arg(long, value_name = "S,...", allow_hyphen_values = true)]
    to: Vec<String>,

    /// Count the walk as failed once it is in one of these
    #[arg(long, value_name = "S,...", allow_hyphen_values = true)]
    avoid: Vec<String>,
}

impl ModelArgs {
    pub fn request(self) -> Outcome<report::Model> {
        console::expect_input(self.file.as_deref());
        let model = request!(Model from self: file, format, sheet, ride, wall, cell_width, undirected,
            transpose, normalize, substochastic, rates, observed, drop, rule;
            corridor = count::length("--corridor", self.corridor)?,
            inlets = self.inlets.as_deref().map(str::parse).transpose()?);
        Ok(self.table.onto(model))
    }
}

impl WalkArgs {
    pub fn request(self) -> report::Walk {
        request!(Walk from self.route: from, to, avoid; starts = self.starts)
    }
}

impl RouteArgs {
    pub fn request(self) -> report::Walk {
        request!(Walk from self: from, to, avoid;)
    }
}
