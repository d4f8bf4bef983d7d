//! `convert`: the same model in another format.

use std::error::Error;
use std::io;
use std::path::{Path, PathBuf};

use hedgewalk::Chain;
use hedgewalk::format::{Format, write_chain, write_chain_to, write_maze, write_maze_to};
use hedgewalk::maze::Maze;
use serde_json::json;

use super::console::{printable, with_progress};
use super::model::{Model, ModelArgs, tell_all};
use super::question::RouteArgs;
use super::{Console, Failure, Outcome};

const EXAMPLES: &str = "Examples:
  hedgewalk convert --corridor 20 -o corridor.mtx
  hedgewalk convert counts.xlsx --normalize -o loans.drn
  hedgewalk convert loans.csv --as dot | dot -Tsvg > loans.svg
  hedgewalk convert maze.td6 -o maze.txt
  hedgewalk convert maze.txt --mirror -o mirrored.td6";

/// Write a chain or a maze in another format
///
/// A chain becomes CSV, Matrix Market, PRISM, DRN or Graphviz DOT. Probabilities are written without
/// loss, and whatever else the format cannot hold gets a warning. A maze or a corridor becomes any
/// of those, a drawing, or one of the game's designs.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The file to write: .csv, .mtx, .tra, .pexp, .drn, .dot, .txt, .td6 or .td7, each also with
    /// .gz [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The format to write: csv, matrix, edges, mtx, prism, drn, dot, maze, td6 or td7 [default: by
    /// the extension; on standard output csv, or a maze's drawing]
    #[arg(long = "as", value_name = "FORMAT")]
    written_as: Option<Format>,

    /// Flip a maze or a corridor left to right; cells are then those of the flipped one
    #[arg(long)]
    mirror: bool,

    #[command(flatten, next_help_heading = "Walk, for the chain of a maze")]
    route: RouteArgs,

    #[command(flatten)]
    model: ModelArgs,
}

/// What is to be written.
enum Contents {
    Chain(Chain),
    Maze(Maze),
}

pub fn run(args: Args, console: &mut Console) -> Outcome {
    let Some(path) = args.output.as_ref().filter(|&path| path != Path::new("-")) else {
        if console.json {
            return Err(Failure::Usage("--json needs standard output; add -o FILE".to_owned()));
        }
        let (contents, format) = contents(&args, args.written_as)?;
        return print(&contents, format, console);
    };
    let format = args.written_as.or_else(|| Format::of_path(path)).ok_or_else(|| {
        Failure::Input(format!(
            "{}: the extension names no format; use .csv, .mtx, .tra, .pexp, .drn or .dot, for a \
             maze also .txt, .td6 or .td7, or --as; `hedgewalk plot` draws pictures",
            path.display()
        ))
    })?;
    let file = path.display().to_string();
    let mut object = json!({ "files": [file], "format": format.to_string() });
    let written = match contents(&args, Some(format))?.0 {
        Contents::Chain(chain) => {
            tell_all(&with_progress("writing", |_| write_chain(path, &chain, format))?);
            let states = chain.state_count();
            object["states"] = states.into();
            format!("{states} state{}", if states == 1 { "" } else { "s" })
        }
        Contents::Maze(maze) => {
            write_maze(path, &maze, format)?;
            (object["rows"], object["columns"]) = (maze.rows().into(), maze.columns().into());
            format!("a maze of {} × {} cells", maze.rows(), maze.columns())
        }
    };
    match console.json {
        true => console.print_json(&object),
        false => Ok(writeln!(console, "Wrote {written} to {}", printable(&file))?),
    }
}

/// The model in the form that the format holds. Without a format, a maze stays one.
fn contents(args: &Args, format: Option<Format>) -> Outcome<(Contents, Format)> {
    let model = args.model.load()?;
    let model = if args.mirror { model.mirrored()? } else { model };
    let usual = if matches!(model, Model::Maze(..)) { Format::Drawing } else { Format::Table };
    let format = format.unwrap_or(usual);
    if !format.is_for_mazes() {
        return Ok((Contents::Chain(args.route.chain(&args.model, model)?), format));
    }
    let applies_to = "the chain of a maze, not to its drawing or design";
    args.model.refuse_rule(applies_to)?;
    args.route.refuse(applies_to)?;
    Ok((Contents::Maze(model.into_maze("a drawing or a design")?.0), format))
}

fn print(contents: &Contents, format: Format, console: &mut Console) -> Outcome {
    let written = match contents {
        Contents::Chain(chain) => write_chain_to(console.stream(), chain, format),
        Contents::Maze(maze) => write_maze_to(console.stream(), maze, format).map(|()| Vec::new()),
    };
    let warnings = written.map_err(|error| {
        match error.source().and_then(|cause| cause.downcast_ref::<io::Error>()) {
            Some(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
            _ => error.into(),
        }
    })?;
    tell_all(&warnings);
    Ok(())
}
