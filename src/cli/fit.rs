//! The flags of `fit`.

use std::path::PathBuf;

use hedgewalk::format::Format;
use hedgewalk::report;

use super::console;
use super::model::TableArgs;

/// The chain that observations suggest: counts, chances and standard errors
///
/// Every other command works on that chain when it is given --observed.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hedgewalk fit customers.csv
  hedgewalk fit tickets.csv --columns id=ticket,time=changed,state=queue --records order
  hedgewalk solve customers.csv --observed --sensitivity
  hedgewalk convert customers.csv --observed -o matrix.csv")]
pub struct Fit {
    /// A log of id,time,state, a walk on each line, paths with counts, or counts of moves; - for
    /// standard input
    file: PathBuf,

    /// Give the chances as exact fractions
    #[arg(long)]
    exact: bool,

    /// The layout of counts, where the content does not tell: matrix, edges
    #[arg(long)]
    format: Option<Format>,

    /// The workbook's sheet, by name or by number from 1
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,

    /// Counts have their sources above the columns, not beside the rows
    #[arg(long)]
    transpose: bool,

    /// Remove these states, and the moves into them
    #[arg(long, value_name = "S,...", allow_hyphen_values = true)]
    drop: Vec<String>,

    /// It goes without saying here
    #[arg(long, hide = true)]
    observed: bool,

    /// It is refused, with the reason
    #[arg(long, hide = true)]
    rates: bool,

    #[command(flatten)]
    table: TableArgs,
}

impl Fit {
    pub fn request(self) -> report::Fit {
        console::expect_input([self.file.as_path()]);
        let model = request!(Model from self: format, sheet, transpose, drop, observed, rates;
            file = Some(self.file.clone()));
        request!(Fit from self: exact; model = self.table.onto(model))
    }
}
