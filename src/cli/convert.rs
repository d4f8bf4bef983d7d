//! `convert`: the same model in another format.

use std::error::Error;
use std::io;
use std::path::{Path, PathBuf};

use hedgewalk::Chain;
use hedgewalk::format::{Format, write_chain, write_chain_to};
use serde_json::json;

use super::console::{printable, with_progress};
use super::model::{ModelArgs, tell_all};
use super::{Console, Failure, Outcome};

const EXAMPLES: &str = "Examples:
  hedgewalk convert --corridor 20 -o corridor.mtx
  hedgewalk convert counts.xlsx --normalize -o loans.drn
  hedgewalk convert loans.csv --as dot | dot -Tsvg > loans.svg";

/// Write a model in another format: CSV, Matrix Market, PRISM, DRN or Graphviz DOT
///
/// Probabilities are written without loss. Whatever else the format cannot hold gets a warning.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The file to write: .csv, .mtx, .tra, .pexp, .drn or .dot, each also with .gz
    /// [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The format to write: csv, matrix, edges, mtx, prism, drn or dot [default: by the
    /// extension; csv on standard output]
    #[arg(long = "as", value_name = "FORMAT")]
    written_as: Option<Format>,

    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: Args, console: &mut Console) -> Outcome {
    let Some(path) = args.output.filter(|path| path != Path::new("-")) else {
        if console.json {
            return Err(Failure::Usage("--json needs standard output; add -o FILE".to_owned()));
        }
        let chain = args.model.load()?.into_chain();
        return print(&chain, args.written_as.unwrap_or(Format::Table), console);
    };
    let format = args.written_as.or_else(|| Format::of_path(&path)).ok_or_else(|| {
        Failure::Input(format!(
            "{}: the extension names no format; use .csv, .mtx, .tra, .pexp, .drn or .dot, or --as",
            path.display()
        ))
    })?;
    let chain = args.model.load()?.into_chain();
    tell_all(&with_progress("writing", |_| write_chain(&path, &chain, format))?);

    let (file, states) = (path.display().to_string(), chain.state_count());
    if console.json {
        let format = format.to_string();
        return console.print_json(&json!({ "file": file, "format": format, "states": states }));
    }
    let plural = if states == 1 { "" } else { "s" };
    Ok(writeln!(console, "Wrote {states} state{plural} to {}", printable(&file))?)
}

fn print(chain: &Chain, format: Format, console: &mut Console) -> Outcome {
    let warnings = write_chain_to(console.stream(), chain, format).map_err(|error| match error
        .source()
        .and_then(|cause| cause.downcast_ref::<io::Error>())
    {
        Some(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => error.into(),
    })?;
    tell_all(&warnings);
    Ok(())
}
